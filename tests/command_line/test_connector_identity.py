"""Kafka Connect's REST API returns all of its connectors on one line."""

import json

import pytest

from cdclint import Project
from tests.command_line.shop import OPTIONS
from tests.support.corpus import CORPUS


def test_an_error_in_one_connector_spares_the_tables_of_another():
    report = Project(CORPUS / "two-connectors-in-one-line").lint()
    (error,) = (each for each in report.findings if each.rule == "connector-invalid")
    assert {impact.table for impact in error.impacts} == {"kafka_audit", "audit"}
    assert {(flow.topic.name, flow.sink.name) for flow in report.flows} == {
        ("shop.public.orders", "kafka_orders"),
        ("audit.public.orders", "kafka_audit"),
    }


REFUSED = {"snapshot.mode": "sometimes"}
MISROUTED = {"transforms": "route", "transforms.route.type": "com.example.Route"}


@pytest.mark.parametrize(
    ("table", "options", "blocks"),
    [("audit", REFUSED, False), ("orders", REFUSED, True), ("audit", REFUSED | MISROUTED, True)],
)
def test_a_broken_connector_that_feeds_nothing_blocks_what_it_may_be_meant_for(
    shop, table, options, blocks
):
    other = {"topic.prefix": "b", "slot.name": "b", "table.include.list": f"public.{table}"}
    configs = [OPTIONS, OPTIONS | other | options]
    shop.write("connector.json", json.dumps([{"config": each} for each in configs]))
    shop.write("db/0002_audit.sql", "CREATE TABLE audit (id bigint PRIMARY KEY);")
    findings = Project(shop.root).lint().findings
    (error,) = (each for each in findings if each.rule == "connector-invalid")
    assert ("orders" in {impact.table for impact in error.impacts}) == blocks


def test_a_fix_edits_only_its_own_connector(shop):
    listed = OPTIONS | {"column.include.list": r"public\.orders\.id"}
    configs = [listed | {"topic.prefix": name, "slot.name": name} for name in ("audit", "shop")]
    shop.write("connector.json", json.dumps([{"config": each} for each in configs]))
    assert shop.run("--fix").status == 0
    assert [
        each["config"]["column.include.list"] for each in json.loads(shop.read("connector.json"))
    ] == [
        r"public\.orders\.id",
        r"public\.orders\.id,public\.orders\.quantity",
    ]
