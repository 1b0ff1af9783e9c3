"""A small Postgres pipeline, and shorthands for writing connectors."""

import json
from functools import cache, partial

from cdclint.capture.kinds import capture
from cdclint.connect.config import read_connectors
from cdclint.connect.converters import decode
from cdclint.connect.transforms import apply_transforms
from cdclint.model.files import SourceFile
from cdclint.model.settings import SqlInput
from cdclint.model.version import Version
from cdclint.project.stored import StoredFiles
from cdclint.sources import read_catalog
from cdclint.sources.layouts import read_history

JSON = "org.apache.kafka.connect.json.JsonConverter"
NEWEST = Version(3, 6)
ORDERS = """
CREATE TABLE orders (
    id bigint PRIMARY KEY, status text DEFAULT 'new', total numeric(12, 2), weight numeric,
    placed_at timestamp, due date, paid boolean, tags text[], photo bytea,
    aggregatetype text, aggregateid text, payload jsonb
);
ALTER TABLE orders REPLICA IDENTITY FULL;
"""
SOURCE = {
    "name": "shop",
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "topic.prefix": "shop",
    "database.server.name": "shop",
}
SINK = {"name": "lake", "connector.class": "com.example.LakeSinkConnector", "topics.regex": ".*"}
_PACKAGES = {
    "ExtractNewRecordState": "io.debezium.transforms.",
    "ByLogicalTableRouter": "io.debezium.transforms.",
    "EventRouter": "io.debezium.transforms.outbox.",
}
_PREDICATES = {
    "nulls": "RecordIsTombstone",
    "orders": r"TopicNameMatches pattern=.*\.orders",
    "partial": "TopicNameMatches pattern=orders",
    "header": "HasHeaderKey name=audit",
}


def chain(*transforms):
    """The options for transforms written as `Flatten$Value delimiter=_`, aliased t0, t1, ..."""
    options = {"transforms": ",".join(f"t{number}" for number in range(len(transforms)))}
    for number, written in enumerate(transforms):
        options |= _aliased(
            f"transforms.t{number}", written, "org.apache.kafka.connect.transforms."
        )
    used = [name for name in _PREDICATES if any(f"predicate={name}" in each for each in transforms)]
    for name in used:
        package = "org.apache.kafka.connect.transforms.predicates."
        options |= _aliased(f"predicates.{name}", _PREDICATES[name], package)
    return options | ({"predicates": ",".join(used)} if used else {})


def _aliased(prefix, written, package):
    name, *options = written.split()
    name = name if "." in name else _PACKAGES.get(name, package) + name
    pairs = (option.split("=", 1) for option in options)
    return {f"{prefix}.type": name} | {f"{prefix}.{key}": value for key, value in pairs}


def json_converters(schemas):
    sides = ("key", "value")
    return {f"{side}.converter": JSON for side in sides} | {
        f"{side}.converter.schemas.enable": str(schemas).lower() for side in sides
    }


def connector(options, path="source.json"):
    marked = (
        {} if {"connector.class", "topics", "transforms"} & set(options) else {"transforms": ""}
    )
    return read_connectors(SourceFile(path, json.dumps(options | marked, indent=1)), {})[0]


@cache
def _catalog(sql, dialect):
    files = StoredFiles({"schema.sql": sql})
    return read_catalog(partial(read_history, files), SqlInput("schema.sql", dialect), None)


def sent(options, version=NEWEST, sql=ORDERS, worker=None, dialect="postgres"):
    """What a source connector with these options puts on its topics."""
    return capture(_catalog(sql, dialect), connector(SOURCE | options), worker, version)


def received(stream, options, version=NEWEST):
    """The stream that a sink connector with these options is handed, and its faults."""
    sink = connector(SINK | options, "sink.json")
    decoded = decode([stream], sink, None)
    transformed = apply_transforms(decoded.streams, sink, version)
    return transformed.streams[0], decoded.faults + transformed.faults


def names(root):
    return [field.name for field in root.schema.fields]
