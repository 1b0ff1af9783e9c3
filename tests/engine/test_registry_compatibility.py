"""What a schema registry refuses. Avro's verdicts are compared with Apache Avro's own checker."""

import importlib.util
import itertools
import json

import pytest

from cdclint.engine.analysis import predict
from cdclint.engine.check import check
from cdclint.model.state import BaseState
from tests.capture.inline import source_of
from tests.support.systems import require

AVRO, PROTOBUF, JSON_SCHEMA = (
    f"io.confluent.connect.{name}Converter"
    for name in ("avro.Avro", "protobuf.Protobuf", "json.JsonSchema")
)
APICURIO = "io.apicurio.registry.utils.converter.AvroConverter"
GLUE = "com.amazonaws.services.schemaregistry.kafkaconnect.AWSKafkaAvroConverter"
AVRO_TYPES = {
    "int16": "int",
    "int32": "int",
    "int64": "long",
    "float32": "float",
    "float64": "double",
}
COLUMNS = [
    "",
    *(f", a {kind}" for kind in ("smallint", "int", "bigint", "real", "float8", "text", "bytea")),
    *(f", a {kind}" for kind in ("bool", "date", "timestamp", "numeric(8,2)", "numeric", "int[]")),
    *(f", a {kind}" for kind in ("text[]", "int NOT NULL", "int NOT NULL DEFAULT 1")),
]


def state(columns, converter=AVRO, **options):
    options = {f"value.converter.{key}": value for key, value in options.items()}
    converters = {"key.converter": converter, "value.converter": converter}
    return source_of(converters | options, f"CREATE TABLE t (id int PRIMARY KEY{columns});")


def refused(before, after):
    base = BaseState("0" * 40, before.catalog, before.connectors.sources)
    findings = check(after, base).findings
    return [each.column for each in findings if each.rule == "breaking-source-change"]


def avro_type(schema, name):
    if schema.kind == "array":
        return {"type": "array", "items": ["null", avro_type(schema.elements[0], name)]}
    if schema.kind != "struct":
        return AVRO_TYPES.get(schema.kind, schema.kind)
    return {"type": "record", "name": name, "fields": list(map(avro_field, schema.fields))}


def avro_field(field):
    """As Confluent's converter writes it. Every constant default in these tests is 1."""
    kind = avro_type(field.schema, field.name)
    if field.optional:
        return {"name": field.name, "type": ["null", kind], "default": None}
    return {"name": field.name, "type": kind} | ({"default": 1} if field.has_default else {})


def test_avro_verdicts_are_those_of_apache_avro():
    require(importlib.util.find_spec("avro"), "avro")
    from avro.compatibility import ReaderWriterCompatibilityChecker, SchemaCompatibilityType
    from avro.schema import parse

    states = {columns: state(columns) for columns in COLUMNS}
    schemas = {}
    for columns, each in states.items():
        row = predict(each)[0].streams[0].typical.value.schema.field("after").schema
        schemas[columns] = parse(json.dumps(avro_type(row, "Value")))
    verdicts = set()
    for old, new in itertools.permutations(COLUMNS, 2):
        found = ReaderWriterCompatibilityChecker().get_compatibility(schemas[new], schemas[old])
        verdicts.add(refuses := found.compatibility is SchemaCompatibilityType.incompatible)
        assert refused(states[old], states[new]) == ["a"] * refuses, (old, new)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("converter", "options", "old", "new", "columns"),
    [
        (PROTOBUF, {}, ", a int", ", a bool, b text NOT NULL", []),
        (PROTOBUF, {}, ", a int", ", a float8", ["a"]),
        (PROTOBUF, {}, ", a int, b text", ", b text", ["b"]),
        (JSON_SCHEMA, {}, ", a int", ", a float8", []),
        (JSON_SCHEMA, {}, ", a int", ", a numeric(8,2)", ["a"]),
        (JSON_SCHEMA, {"decimal.format": "NUMERIC"}, ", a int", ", a numeric(8,2)", []),
        (JSON_SCHEMA, {}, "", ", a int", ["a"]),
        (JSON_SCHEMA, {"object.additional.properties": "false"}, "", ", a int", []),
        (AVRO, {"auto.register.schemas": "false"}, ", a int", ", a text", []),
        (GLUE, {}, ", a int", ", a text", ["a"]),
        (GLUE, {"compatibility": "NONE"}, ", a int", ", a text", []),
        (APICURIO, {}, ", a int", ", a text", []),
    ],
)
def test_other_formats_and_registries(converter, options, old, new, columns):
    assert refused(*(state(each, converter, **options) for each in (old, new))) == columns


def test_a_column_added_to_the_key_is_refused_for_the_keys_subject():
    wider = "CREATE TABLE t (id int, a int NOT NULL, PRIMARY KEY (id, a));"
    after = source_of({"key.converter": AVRO, "value.converter": AVRO}, wider)
    assert refused(state(", a int NOT NULL"), after) == ["a"]
