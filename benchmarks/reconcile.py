"""Times `cdclint reconcile` against reladiff on a Postgres of its own, and measures its memory."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import Command, measure
from tests.support.postgres import Postgres, postgres_server

_DIFFERING = 100
_COLUMNS = ("customer_id", "status", "total", "created_at", "note")
_TABLE = """
    CREATE TABLE {name} AS SELECT
        n::bigint AS id, n % 50000 AS customer_id, (ARRAY['new', 'paid'])[1 + n % 2] AS status,
        (n % 100000 / 100.0)::numeric(12, 2) AS total, md5(n::text) AS note,
        timestamp '2024-01-01' + n * interval '1.000123 s' AS created_at
    FROM generate_series(1, {rows}) AS n;
    ALTER TABLE {name} ADD PRIMARY KEY (id);"""
_SCATTERED = "SELECT id FROM {name} ORDER BY md5(id::text) LIMIT " + str(_DIFFERING)
_SOURCE = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "plugin.name": "pgoutput",
    "topic.prefix": "shop",
}
_SINK = {
    "connector.class": "io.debezium.connector.jdbc.JdbcSinkConnector",
    "topics.regex": r"shop\.public\..*",
    "collection.name.format": "${source.table}",
    "insert.mode": "upsert",
    "primary.key.mode": "record_key",
    "delete.enabled": "true",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reconcile", description=__doc__)
    parser.add_argument("--reladiff", default="reladiff", help="its command")
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--memory", action="store_true", help="also with every row different")
    options = parser.parse_args()
    with postgres_server() as server, tempfile.TemporaryDirectory() as scratch:
        folder, urls = Path(scratch), (server.dsn("shop"), server.dsn("copy"))
        _fill(server, {"orders": options.rows, "tenth": options.rows // 10})
        for name, config in (("source", _SOURCE), ("sink", _SINK)):
            (folder / f"{name}.json").write_text(json.dumps({"name": name, "config": config}))

        def cdclint(table: str, settle: int = 0) -> Command:
            inputs = ["--connector=source.json", "--sink-connector=sink.json", f"--settle={settle}"]
            inputs += [f"--source-url={urls[0]}", f"--warehouse-url={urls[1]}", "--format=json"]
            return Command(
                [sys.executable, "-m", "cdclint", "reconcile", table, *inputs], folder, (1,)
            )

        peer = [options.reladiff, urls[0], "orders", urls[1], "orders", "-k", "id"]
        peer += [f"--columns={name}" for name in _COLUMNS]
        commands = {
            "cdclint": cdclint("orders"),
            "cdclint, --settle 1": cdclint("orders", settle=1),
            "reladiff": Command(peer, folder),
            "reladiff -j 4": Command([*peer, "-j", "4"], folder),
            "cdclint, a tenth": cdclint("tenth"),
        }
        _check(commands["cdclint"], commands["reladiff"])
        seconds = _print(commands, options.rounds)
        best = min(seconds["reladiff"], seconds["reladiff -j 4"])
        print(f"cdclint / the faster reladiff: {seconds['cdclint'] / best:.2f} (target: 0.5)")
        if options.memory:
            with server.connect("copy") as connection:
                connection.execute("UPDATE orders SET note = ''; UPDATE tenth SET note = ''")
            _print({"all differ": cdclint("orders"), "all of a tenth": cdclint("tenth")}, 1)


def _fill(server: Postgres, tables: dict[str, int]) -> None:
    for database in ("shop", "copy"):
        server.create_database(database)
        with server.connect(database) as connection:
            for name, rows in tables.items():
                connection.execute(_TABLE.format(name=name, rows=rows))
                if database == "copy":
                    chosen = _SCATTERED.format(name=name)
                    connection.execute(f"UPDATE {name} SET total = -1 WHERE id IN ({chosen})")
            connection.execute("VACUUM ANALYZE")


def _check(cdclint: Command, reladiff: Command) -> None:
    """Both must find what was planted. reladiff prints each row as both sides have it."""
    ours, theirs = (
        subprocess.run(each.arguments, cwd=each.folder, capture_output=True, text=True).stdout
        for each in (cdclint, reladiff)
    )
    rows = sum(line.startswith(("+ ", "- ")) for line in theirs.splitlines())
    found = [each["count"] for each in json.loads(ours)], rows
    if found != ([_DIFFERING], 2 * _DIFFERING):
        raise SystemExit(f"{_DIFFERING} rows differ, and the tools found {found}")


def _print(commands: dict[str, Command], rounds: int) -> dict[str, float]:
    costs = measure(commands, rounds, warm=True)
    for name, cost in costs.items():
        print(f"{name:22}{cost.wall_seconds:8.2f} s{cost.peak_megabytes:6.0f} MB", flush=True)
    return {name: cost.wall_seconds for name, cost in costs.items()}


if __name__ == "__main__":
    main()
