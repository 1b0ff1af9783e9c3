"""Lints a small Postgres pipeline into ClickHouse."""

import json

from cdclint import Project

JSON = "org.apache.kafka.connect.json.JsonConverter"
AVRO = {"value.converter": "io.confluent.connect.avro.AvroConverter"}
ENVELOPE = {"transforms": ""}
KAFKA = "ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow')"

_SOURCE = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "plugin.name": "pgoutput",
    "topic.prefix": "shop",
    "value.converter": JSON,
    "value.converter.schemas.enable": "false",
}
_UNWRAP = {
    "transforms": "unwrap",
    "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
    "transforms.unwrap.delete.tombstone.handling.mode": "rewrite",
}


def lint(
    folder, ddl, columns="quantity integer", source=(), sink=None, version="26.11", **arguments
):
    """`source` and `sink` are connector options. `columns` follow the key of `orders`."""
    source = dict(source)
    files = {
        "orders.sql": f"CREATE TABLE orders (id bigint PRIMARY KEY, {columns});",
        "source.json": json.dumps(_SOURCE | ({} if "transforms" in source else _UNWRAP) | source),
        "sink.json": json.dumps(sink, indent=1),
        "sink.sql": ddl,
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    project = Project(
        folder,
        migrations="orders.sql",
        connectors="source.json",
        sinks="sink.sql",
        sink_connectors="sink.json" if sink else (),
        debezium_version="3.6",
        clickhouse_version=version,
        disable=("toast-placeholder", "source-column-not-captured"),
        **arguments,
    )
    return project.lint().findings


def verdicts(findings):
    return [f"{each.severity} {each.rule} {each.column}".strip() for each in findings]
