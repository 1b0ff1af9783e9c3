"""Two source tables arrive in one Kafka table, and a view for each picks its rows."""

import json

import pytest

from cdclint import Project
from tests.warehouses.queries.test_deletes_in_views import SOURCE

TABLES = "create table orders (id int primary key); create table users (id uuid primary key);"
QUEUE = """
create table queue (m String) engine = Kafka('b', 'shop.public.orders,shop.public.users', 'g',
    'JSONAsString');
create table log (topic String, m String) engine = MergeTree order by topic;
create materialized view keep to log as select _topic as topic, m from queue;
"""
VIEW = """
create table {table} (id {type}, gone UInt8) engine = ReplacingMergeTree order by id;
create materialized view {table}_mv to {table} as select
    if(gone, JSONExtract(m, 'before', 'id', '{type}'), JSONExtract(m, 'after', 'id', '{type}')) id,
    JSONExtractString(m, 'op') = 'd' as gone
from {source};
"""
PICKS = [
    "queue where JSONExtractString(m, 'source', 'table') = '{}'",
    "queue where _topic = 'shop.public.{}'",
    "queue where _topic like '%.{}'",
    "log where topic in ('shop.public.{}')",
]


def findings(folder, pick, users_type):
    views = (
        VIEW.format(table=table, type=kind, source=pick.format(table))
        for table, kind in (("orders", "Int32"), ("users", users_type))
    )
    (folder / "source.sql").write_text(TABLES)
    (folder / "connector.json").write_text(json.dumps(SOURCE))
    (folder / "sink.sql").write_text(QUEUE + "".join(views))
    project = Project(
        folder, migrations="source.sql", connectors="connector.json", sinks="sink.sql"
    )
    return [(finding.rule, finding.table) for finding in project.lint().findings]


@pytest.mark.parametrize("pick", PICKS)
def test_a_view_is_not_judged_by_the_rows_of_another_table(tmp_path, pick):
    assert findings(tmp_path, pick, "UUID") == []


@pytest.mark.parametrize("pick", PICKS)
def test_a_view_is_still_judged_by_its_own(tmp_path, pick):
    assert findings(tmp_path, pick, "Int32") == [("sink-column-type", "public.users")]
