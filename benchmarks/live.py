"""Prints what `cdclint live` costs against the lint of the same files. Run it from the checkout."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.generate import generate
from benchmarks.processes import Command, measure
from tests.live.deployment import ClickHouseServer, PostgresServer, deploy
from tests.support.postgres import postgres_server
from tests.support.stand_ins import connect_stand_in

_TARGET = 1.5
_SETTINGS = """\
migrations = "migrations"
connector = "connector.json"
sink = "sink"
debezium-version = "3.6"
clickhouse-version = "26.11"
"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.live", description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--tables", type=int, default=500)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        postgres_server() as postgres,
        ClickHouseServer() as clickhouse,
        connect_stand_in() as worker,
    ):
        files, nothing = Path(scratch, "files"), Path(scratch)
        generate(files, options.tables)
        (files / "cdclint.toml").write_text(_SETTINGS)
        servers = {"postgres": PostgresServer(postgres), "clickhouse": clickhouse}
        urls = deploy(files, servers.get, worker)
        lint = [sys.executable, "-m", "cdclint"]
        live = [*lint, "live", *(f"--{name.replace('_', '-')}={url}" for name, url in urls.items())]
        commands = {
            "lint": Command(lint, files),
            "addresses alone": Command(live, nothing),
            "with the files": Command(live, files),
        }
        costs = measure(commands, options.rounds)
    print(f"{'':16}{'CPU s':>7}{'wall s':>8}  against lint (target: {_TARGET})")
    for name, cost in costs.items():
        cpu = cost.cpu_seconds / costs["lint"].cpu_seconds
        wall = cost.wall_seconds / costs["lint"].wall_seconds
        figures = f"{cost.cpu_seconds:7.2f}{cost.wall_seconds:8.2f}"
        print(f"{name:16}{figures}  CPU {cpu:.2f}, wall {wall:.2f}")


if __name__ == "__main__":
    main()
