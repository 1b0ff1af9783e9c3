"""Materialize the shop's assets and say which were built, or check the shop as it runs."""

import argparse
import os
import shutil
import sys
import tempfile
import textwrap
from contextlib import ExitStack
from pathlib import Path

HERE = Path(__file__).resolve().parent
BY_HAND = "ALTER TABLE products MODIFY COLUMN stock Int8"
MISSED = "INSERT INTO customers VALUES (5, 'ed@example.com', 'IE')"


def materialize() -> int:
    from shop.definitions import defs

    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    job = defs.resolve_job_def("build_shop")
    result = job.execute_in_process(run_config=quiet, raise_on_error=False)
    for event in sorted(result.get_asset_materialization_events(), key=lambda e: e.step_key):
        print(f"built    {event.step_key}")
        for row in event.materialization.metadata["rows"].value:
            print("        ", ", ".join(f"{name} {value}" for name, value in row.items()))
    crashed = False
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if failure.user_failure_data:
            print(f"BLOCKED  {event.step_key}")
            print(textwrap.indent(failure.user_failure_data.description, " " * 9))
        else:
            crashed = True
            print(f"crashed  {event.step_key}\n{failure.error}", file=sys.stderr)
    return int(crashed)


def check_running() -> int:
    from shop import deployment

    from cdclint.cli.main import main

    os.chdir(HERE)
    with ExitStack() as stack:
        url, clickhouse = stack.enter_context(deployment.warehouse())
        addresses = ["--warehouse-url", url]
        if programs := deployment.postgres_programs():
            source = stack.enter_context(deployment.source(programs))
            addresses += ["--source-url", source]
        print(f"# Someone runs this on ClickHouse, and in no file:\n# {BY_HAND}")
        clickhouse.query(BY_HAND)
        print("$ cdclint live", flush=True)
        statuses = [main(["live", *addresses])]
        if not programs:
            print("\nComparing rows needs a source: install PostgreSQL, and run this again.")
        else:
            print(f"\n# This change never reaches Kafka:\n# {MISSED}")
            deployment.execute(source, MISSED)
            print("$ cdclint reconcile customers orders", flush=True)
            statuses.append(main(["reconcile", "customers", "orders", "--settle=0", *addresses]))
    return int(2 in statuses)  # 1 stands for the findings that this is meant to show.


def serve(port: int) -> None:
    from dagster_webserver.cli import dagster_webserver

    with tempfile.TemporaryDirectory() as home:
        shutil.copy(HERE / "dagster.yaml", home)
        os.environ["DAGSTER_HOME"] = home
        location = ["--module-name", "shop.definitions", "--working-directory", str(HERE)]
        dagster_webserver(["--host", "127.0.0.1", "--port", str(port), *location])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--live", action="store_true", help="start the shop's systems and check them"
    )
    parser.add_argument("--ui", action="store_true", help="serve the UI on 127.0.0.1")
    parser.add_argument("--port", type=int, default=3000, help="the UI's port (default: 3000)")
    arguments = parser.parse_args()
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    if arguments.live:
        sys.exit(check_running())
    sys.exit(serve(arguments.port) if arguments.ui else materialize())
