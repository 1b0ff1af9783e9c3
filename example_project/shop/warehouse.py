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
            for statement in (*_tables(), *_messages()):
                session.query(statement)
            rows = str(session.query(sql, "JSONEachRow"))
        return [json.loads(row) for row in rows.splitlines()]


def _tables() -> Iterator[str]:
    """A Null table runs its views on what is inserted, as a Kafka table does on what it reads."""
    for path in sorted(ROOT.glob("warehouse/*.sql")):
        yield re.sub(r"Kafka\(.*?\)", "Null", path.read_text())


def _messages() -> Iterator[str]:
    """The recordings hold every column, so leave out those that the connector does not list."""
    config = json.loads((ROOT / "cdc/connector.json").read_text())["config"]
    listed = re.compile("|".join(config["column.include.list"].split(",")))
    for path in sorted(ROOT.glob("recordings/*.jsonl")):
        _, schema, table = path.stem.split(".")
        for line in path.read_text().splitlines():
            sent = {
                name: value
                for name, value in json.loads(line).items()
                if name.startswith("__") or listed.fullmatch(f"{schema}.{table}.{name}")
            }
            yield f"INSERT INTO kafka_{table} FORMAT JSONEachRow {json.dumps(sent)}"
