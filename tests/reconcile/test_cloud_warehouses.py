"""Snowflake and BigQuery cannot run here, so their queries are planned from DDL and parsed."""

import json

import pytest
import sqlglot
from sqlglot import exp

from cdclint.api import rule_names
from cdclint.engine.analysis import analyse
from cdclint.inputs.files import FileReader
from cdclint.project.options import Options
from cdclint.project.workspace import open_workspace
from cdclint.reconcile.condition import parse_condition, write_condition
from cdclint.reconcile.dialects import WRITERS
from cdclint.reconcile.plan import make_plan
from cdclint.reconcile.sides import Buckets, Side
from tests.reconcile.pipelines import source_connector

SOURCE = "CREATE TABLE orders (id bigint PRIMARY KEY, total numeric(9,2), at timestamp, note text);"
LATEST = """
    CREATE TABLE shop.orders (id {0}, total {1}, at_ {0}, note STRING, __deleted STRING, __ts {0});
    CREATE VIEW shop.latest AS SELECT id AS k, total, note, __deleted FROM shop.orders
    QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY __ts DESC) = 1;"""
TYPES = {"snowflake": ("NUMBER(38, 0)", "NUMBER(9, 2)"), "bigquery": ("INT64", "NUMERIC")}


@pytest.mark.parametrize("dialect", TYPES)
def test_a_latest_row_view_gets_queries_in_its_dialect(tmp_path, dialect):
    (tmp_path / "source.sql").write_text(SOURCE)
    (tmp_path / "sink.sql").write_text(LATEST.format(*TYPES[dialect]))
    (tmp_path / "source.json").write_text(json.dumps(source_connector("postgres", "clickhouse")))
    inputs = {"connector": ["source.json"], "sink": [f"{dialect}:sink.sql"]}
    workspace = open_workspace(
        tmp_path, Options({"migrations": ["source.sql"], **inputs}), rule_names
    )
    state = FileReader(workspace.settings.pipelines[0], workspace.files).state()
    plan = make_plan(analyse(state), state.connectors, dialect, ())
    (comparison,) = plan.comparisons
    assert plan.omissions == []
    side = Side(comparison, dialect, "postgres", is_sink=True)
    side.condition = write_condition(parse_condition("id > 5", "postgres"), comparison, side)
    for query in (side.totals(7, Buckets(3, [1])), side.rows(side.with_keys([("1",)]), True)):
        tree = sqlglot.parse_one(query, dialect)
        assert tree.find(exp.Table).name.lower() == "latest"
        named = {column.name.lower() for column in tree.find_all(exp.Column)}
        assert named == {"k", "total", "note", "__deleted"}


@pytest.mark.parametrize("dialect", TYPES)
def test_each_template_uses_only_functions_that_sqlglot_knows_of_the_dialect(dialect):
    writer = WRITERS[dialect]
    trees = [sqlglot.parse_one(writer.apply(name, "c", 1, 1), dialect) for name in writer.templates]
    assert {each.name for tree in trees for each in tree.find_all(exp.Anonymous)} == set()
