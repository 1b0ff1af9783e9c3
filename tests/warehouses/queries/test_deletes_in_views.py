"""Views that flag deletes, or keep the latest row for each key, as the whole lint judges them."""

import json

import pytest

from cdclint import Project

SOURCE = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "plugin.name": "pgoutput",
    "topic.prefix": "shop",
    "value.converter": "org.apache.kafka.connect.json.JsonConverter",
    "value.converter.schemas.enable": "false",
}
CHANGES = """
create table orders (record_content variant);
create view changes as select
    coalesce(record_content:after:id, record_content:before:id)::int id,
    record_content:after:id::int new_id, record_content:after:customer_id::int customer_id,
    record_content:op::string op, record_content:source:lsn::int lsn
from orders;
"""
RANK = "row_number() over (partition by id order by lsn desc)"
LATEST = f"qualify {RANK} = 1"
KEPT = "select id from changes where op <> 'd'"
SOUND = {
    "filtered with the rank": f"select id from changes {LATEST} and op <> 'd'",
    "filtered outside": f"select id from (select * from changes {LATEST}) where op <> 'd'",
    "nested": f"select id from (select *, {RANK} n from changes) where n = 1 and op != 'd'",
    "filtered by a null": f"select id from changes {LATEST} and new_id is not null",
    "keeps the operation": f"select id, op from changes {LATEST}",
    "flags": f"select id, op = 'd' is_deleted from changes {LATEST}",
    "flags through a function": f"select id, lower(op) = 'd' is_deleted from changes {LATEST}",
    "flags against null": f"select id, case when op = 'd' then 1 end gone from changes {LATEST}",
    "takes deletes away": f"{KEPT} and id not in (select id from changes where op = 'd') {LATEST}",
    "a report": f"{KEPT} {LATEST.replace('by id', 'by customer_id')}",
    "drops duplicates": f"{KEPT} {LATEST.replace('by id', 'by id, lsn')}",
    "keeps the first": f"{KEPT} {LATEST.replace(' desc', '')}",
    "ranked twice": f"select id, lsn from changes {LATEST} and op <> 'd';"
    f" create view w as select id from v {LATEST}",
}
FAULTY = {
    f"{KEPT} {LATEST}": "filters deletes out",
    f"select id, {RANK} n from changes where op in ('c', 'u') qualify n = 1": "filters deletes out",
    f"select id, op from changes {LATEST.replace('by id', 'by new_id')}": "key comes from after.id",
    f"select id, customer_id from changes {LATEST}": "nothing in it tells",
    f"select id, op = 'D' is_deleted from changes {LATEST}": "its test of op",
    f"select id, iff(op = 'delete', -1, 1) sign from changes {LATEST}": "its test of op",
}


def lost_deletes(folder, query):
    (folder / "source.sql").write_text("create table orders (id int primary key, customer_id int)")
    (folder / "connector.json").write_text(json.dumps(SOURCE))
    (folder / "sink.sql").write_text(f"{CHANGES}create view v as {query}")
    inputs = {"connectors": "connector.json", "sinks": "snowflake:sink.sql"}
    findings = Project(folder, migrations="source.sql", **inputs).lint().findings
    assert "not-checked" not in {finding.rule for finding in findings}
    return [finding.message for finding in findings if finding.rule == "deletes-lost"]


@pytest.mark.parametrize("query", SOUND.values(), ids=SOUND)
def test_sound_views_raise_nothing(tmp_path, query):
    assert lost_deletes(tmp_path, query) == []


@pytest.mark.parametrize(("query", "problem"), FAULTY.items())
def test_faulty_views_lose_deletes(tmp_path, query, problem):
    (message,) = lost_deletes(tmp_path, query)
    assert problem in message
