"""The manifests that dbt itself writes for `project`, before and after it compiles the models."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from cdclint.project.stored import StoredFiles
from cdclint.warehouses.dbt import add_models
from tests.support.systems import require
from tests.support.warehouses import arrivals, reads, warehouse

DDL = """
create table raw.cdc.shop_orders (record_content variant);
create table raw.cdc.customers (id int, country text, email text);
"""
ORDERS, CUSTOMERS = "RAW.CDC.SHOP_ORDERS", "RAW.CDC.CUSTOMERS"
MANIFEST = "dbt/target/manifest.json"
RUN_DBT = """
import shutil
from dbt.cli.main import dbtRunner

for command in ("parse", "compile"):
    assert dbtRunner().invoke([command]).success
    shutil.copy("target/manifest.json", f"{command}.json")
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    require(find_spec("dbt") and find_spec("duckdb"), "dbt-duckdb")
    folder = tmp_path_factory.mktemp("dbt") / "project"
    shutil.copytree(Path(__file__).parent / "project", folder)
    subprocess.run([sys.executable, "-c", RUN_DBT], cwd=folder, check=True)
    return {
        command: add_models(
            [warehouse("snowflake", DDL)],
            StoredFiles({MANIFEST: (folder / f"{command}.json").read_text("utf-8")}),
            MANIFEST,
        )[0]
        for command in ("parse", "compile")
    }


@pytest.fixture(params=["parse", "compile"])
def either(built, request):
    return built[request.param]


def test_only_the_models_below_sink_tables_are_added(either):
    assert {query.name: set(query.sources) for query in either.queries} == {
        "dev.main.order_changes": {ORDERS},
        "dev.main.order_notes": {ORDERS},
        "dev.main.orders": {"dev.main.order_changes"},
        "dev.main.counts": {"dev.main.order_changes", CUSTOMERS},
        "dev.main.scores": {"dev.main.orders"},
        "dev.main.spelt_out": {CUSTOMERS},
        "dev.main.customer_history": {CUSTOMERS},
    }


def test_a_path_is_read_once_at_its_line_in_the_models_own_file(either):
    found = [(".".join(read.path), str(read.location)) for read in reads(either, ORDERS)]
    assert [each for each in found if "notes" not in each[1]] == [
        ("after.id", "dbt/models/order_changes.sql:10"),
        ("after.customer_id", "dbt/models/order_changes.sql:11"),
        ("after.total", "dbt/models/order_changes.sql:12"),
    ]
    assert ("after.status", "dbt/models/order_notes.sql:5") in found


def test_a_value_reaches_only_the_models_that_take_it(either):
    orders, customers = reads(either, ORDERS), reads(either, CUSTOMERS)
    assert arrivals(orders, "dev.main.orders") - {"after.id?"} == {
        "after.id>id",
        "after.total>total",
    }
    assert arrivals(orders, "dev.main.counts") == {"after.id>orders", "after.customer_id?"}
    assert arrivals(customers, "dev.main.counts") == {"ID?", "COUNTRY?"}
    assert "EMAIL>EMAIL" in arrivals(customers, "dev.main.customer_history")
    assert [read.column for read in customers] == ["ID", "COUNTRY", "EMAIL"]


def test_macros_are_read_once_compiled_and_reported_before(built):
    def seen(command):
        paths = arrivals(reads(built[command], ORDERS), "dev.main.order_notes")
        return paths, {Path(unknown.location.file).name for unknown in built[command].unknowns}

    assert seen("parse") == ({"after.status>status"}, {"order_notes.sql", "scores.py"})
    assert seen("compile") == (
        {f"after.{name}>{name}" for name in ("note", "coupon", "status", "channel")},
        {"scores.py"},
    )
