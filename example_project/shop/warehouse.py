"""Embedded ClickHouse, filled from recorded messages in place of a broker and a connector."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dagster as dg

ROOT = Path(__file__).parent.parent


class Warehouse(dg.ConfigurableResource):
    def query(self, sql: str) -> list[dict[str, Any]]:
        from chdb.session import Session  # Large, and a blocked asset has no use for it.

        with Session() as session:
            # A Null table runs its views on what is inserted, as a Kafka table on what it reads.
            session.query(re.sub(r"Kafka\(.*?\)", "Null", ddl()))
            for topic, message in messages():
                table = topic.rpartition(".")[2]
                session.query(f"INSERT INTO kafka_{table} FORMAT JSONEachRow {message}")
            rows = str(session.query(sql, "JSONEachRow"))
        return [json.loads(row) for row in rows.splitlines()]


def ddl() -> str:
    return "".join(path.read_text() for path in sorted(ROOT.glob("warehouse/*.sql")))


def messages() -> Iterator[tuple[str, str]]:
    """Each topic and recorded message, without the columns that the connector does not list."""
    config = json.loads((ROOT / "cdc/connector.json").read_text())["config"]
    entries = (config.get("column.include.list") or ".*").split(",")
    listed = re.compile("|".join(map(str.strip, entries)), re.IGNORECASE)
    for path in sorted(ROOT.glob("recordings/*.jsonl")):
        _, schema, table = path.stem.split(".")
        for line in path.read_text().splitlines():
            sent = {
                name: value
                for name, value in json.loads(line).items()
                if name.startswith("__") or listed.fullmatch(f"{schema}.{table}.{name}")
            }
            yield path.stem, json.dumps(sent)
