"""A dbt project on DuckDB, over the shop's two sink tables."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from tests.support.systems import require

MODELS = {
    "stg_orders": "select id, total from {{ source('raw', 'orders') }}",
    "revenue": "select sum(total) as revenue from {{ ref('stg_orders') }}",
    "order_count": "select count(id) as n from {{ ref('stg_orders') }}",
    "order_ids": "select id from {{ source('raw', 'orders') }}",
    "stg_customers": "select id, age from {{ source('raw', 'customers') }}",
    "ages": "select avg(age) as age from {{ ref('stg_customers') }}",
}
_DATABASE = "warehouse.duckdb"
_SCHEMA = """\
sources:
  - name: raw
    schema: main
    tables: [{name: orders}, {name: customers}]
models:
  - name: stg_orders
    columns: [{name: id, data_tests: [unique]}]
  - name: stg_customers
    columns: [{name: id, data_tests: [unique]}]
"""
_PROJECT = """\
name: shop
profile: shop
flags: {send_anonymous_usage_stats: false}
"""


def tool(name):
    """A program of this environment, which need not be activated."""
    return require(shutil.which(name, path=Path(sys.executable).parent), name)


def write_project(folder):
    require(find_spec("dagster_dbt") and find_spec("dbt.adapters.duckdb"), "dbt-duckdb")
    (folder / "models").mkdir(parents=True)
    (folder / "dbt_project.yml").write_text(_PROJECT)
    # One database for every test: with another profile, dbt would parse the project anew.
    output = {"type": "duckdb", "path": str(folder / _DATABASE)}
    profile = {"shop": {"target": "dev", "outputs": {"dev": output}}}
    (folder / "profiles.yml").write_text(json.dumps(profile))
    (folder / "models/schema.yml").write_text(_SCHEMA)
    for name, sql in MODELS.items():
        (folder / f"models/{name}.sql").write_text(sql)
    subprocess.run([tool("dbt"), "parse", "--quiet"], cwd=folder, check=True)
    return folder


def new_warehouse(folder, monkeypatch):
    """Gives a function that lists the models which exist in the database."""
    import duckdb

    path = folder / _DATABASE
    path.unlink(missing_ok=True)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    with duckdb.connect(path) as database:
        database.execute("create table orders as select 1 as id, 0 as total")
        database.execute("create table customers as select 1 as id, 40 as age")

    def built():
        with duckdb.connect(path) as database:
            return {name for (name,) in database.execute("show tables").fetchall()} & {*MODELS}

    return built
