"""The engine takes records, so a pipeline need not come from any file."""

import builtins
import os
from dataclasses import replace

import pytest

from cdclint.engine.check import check
from cdclint.model.catalog import Catalog, Column, ColumnType, Identity, ReplicaIdentity, Table
from cdclint.model.config import Connector, Connectors, Option
from cdclint.model.location import Location
from cdclint.model.state import BaseState, PipelineState
from cdclint.model.version import Version
from cdclint.model.warehouse import (
    KafkaEngine,
    Setting,
    SinkColumn,
    SinkTable,
    SinkType,
    TableKind,
    Warehouse,
)

SOURCE, CONNECT, WAREHOUSE = map(Location, ("postgresql://db", "http://connect", "clickhouse://dw"))


def catalog(*names):
    columns = tuple(Column(name, ColumnType("bigint", "int8"), False, SOURCE) for name in names)
    identity = ReplicaIdentity(Identity.DEFAULT, SOURCE)
    table = Table(
        schema="public",
        name="orders",
        columns=columns,
        location=SOURCE,
        primary_key=("id",),
        replica_identity=identity,
    )
    return Catalog("postgres", {table.qualified_name: table})


def state(included):
    config = {
        "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
        "plugin.name": "pgoutput",
        "topic.prefix": "shop",
        "column.include.list": included,
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "value.converter.schemas.enable": "false",
        "transforms": "unwrap",
        "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
        "transforms.unwrap.delete.tombstone.handling.mode": "rewrite",
    }
    options = {key: Option(value, CONNECT, key) for key, value in config.items()}
    settings = {"kafka_topic_list": "shop.public.orders", "kafka_format": "JSONEachRow"}
    int64 = SinkType("Int64", "int64", nullable=False)
    table = SinkTable(
        "clickhouse",
        "kafka_orders",
        "kafka_orders",
        tuple(SinkColumn(name, int64, WAREHOUSE) for name in ("id", "quantity")),
        WAREHOUSE,
        TableKind.QUEUE,
        kafka=KafkaEngine({name: Setting(value, WAREHOUSE) for name, value in settings.items()}),
    )
    return PipelineState(
        catalog("id", "quantity"),
        Connectors((Connector("shop", CONNECT, options),), debezium_version=Version(3, 6)),
        (Warehouse("clickhouse", (table,)),),
    )


def errors(*arguments):
    findings = check(*arguments).findings
    return [
        (each.rule, each.column, each.location) for each in findings if each.severity == "error"
    ]


def test_a_column_that_the_connector_leaves_out_is_found():
    assert errors(state(".*")) == []
    assert errors(state(r".*\.id")) == [("sink-column-not-captured", "quantity", WAREHOUSE)]


def test_the_diff_rules_compare_two_states():
    before = state(".*")
    base = BaseState("0" * 40, before.catalog, before.connectors.sources)
    after = replace(before, catalog=catalog("id"))
    assert errors(after, base) == [("breaking-source-change", "quantity", SOURCE)]


def test_a_check_opens_no_file(monkeypatch):
    expected = errors(state(r".*\.id"))  # Python reads the sink's modules on first use.
    with monkeypatch.context() as patch:
        for module, name in ((builtins, "open"), (os, "open"), (os, "stat"), (os, "scandir")):
            patch.setattr(module, name, lambda *_, **__: pytest.fail("the engine touched a file"))
        assert errors(state(r".*\.id")) == expected
