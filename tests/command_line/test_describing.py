"""`schema`, `topics` and `explain`."""

import json

import pytest

from cdclint.rules import RULES


def test_schema_as_json(shop):
    shop.write("db/002.sql", "ALTER TABLE elsewhere ADD x text;")
    tables = shop.findings("schema", "--migrations", "db")["tables"]
    assert tables["public.orders"] == {
        "columns": [
            {"name": "id", "type": "bigint", "nullable": False},
            {"name": "quantity", "type": "integer", "nullable": False},
            {"name": "note", "type": "integer", "nullable": False},
        ],
        "primary_key": ["id"],
        "replica_identity": "default",
        "complete": True,
    }
    assert tables["public.elsewhere"]["complete"] is False


def test_schema_as_text(shop):
    lines = shop.run("schema").out.splitlines()
    assert lines[:2] == ["public.orders  db/001_orders.sql:1", "  id        bigint not null"]
    assert "  primary key (id)" in lines


def test_topics_as_json_and_text(broken):
    topic = {"tables": ["public.orders"], "streams": True, "key": {"id": "int64"}}
    topic["value"] = {"id": "int64", "note": "int32"}
    assert broken.findings("topics") == {"topics": {"shop.public.orders": topic}}
    assert "  value\n    id: int64\n    note: int32\n" in broken.run("topics").out


def test_topics_of_a_refused_connector_exit_1(shop):
    shop.connector({"table.exclude.list": "x"})
    outcome = shop.run("topics", "--format", "json")
    assert outcome.status == 1
    assert "table.exclude.list" in json.loads(outcome.out)["refused"]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_explain_gives_every_part(empty, rule):
    lines = empty.run("explain", rule.name).out.splitlines()
    assert lines[:2] == [f"{rule.name} ({rule.severity})", rule.summary]
    assert {"Symptom", "Cause", "Example", "Fix", "Repair"} <= set(lines)


def test_explain_lists_the_rules_and_suggests_one(empty):
    listed = [line.split()[0] for line in empty.run("explain").out.splitlines()]
    assert listed == [rule.name for rule in RULES]
    empty.run("explain", "delete-lost").assert_refused("did you mean deletes-lost")
