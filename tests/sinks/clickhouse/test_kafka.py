"""The Kafka engine: its forms, topics, formats and settings."""

import pytest

from tests.sinks.clickhouse.pipeline import AVRO, ENVELOPE, KAFKA, lint, verdicts
from tests.support.clickhouse import RefusedError

UNKNOWN_COLUMN = ["warning sink-column-unknown nope"]
MISMATCH = ["error sink-envelope-mismatch"]
WRAPPED = {"value.converter.schemas.enable": "true"}
MODE = "transforms.unwrap.delete.tombstone.handling.mode"
LISTED = "kafka_topic_list = 'shop.public.orders', kafka_format = 'JSONEachRow'"


def table(columns="id Int64", kafka_format="JSONEachRow", settings=""):
    engine = KAFKA.replace("JSONEachRow", kafka_format)
    return f"CREATE TABLE k ({columns}) {engine} {settings and 'SETTINGS'} {settings};"


@pytest.mark.parametrize(
    ("before", "engine"),
    [
        ("", f"ENGINE = Kafka SETTINGS {LISTED}"),
        ("", f"engine Kafka() settings {LISTED} COMMENT 'x'"),
        ("", "ENGINE = Kafka('b', 'shop.public.orders') SETTINGS kafka_format = JSONEachRow"),
        ("", f"ENGINE = Kafka(in_server_config, {LISTED})"),
        (f"CREATE NAMED COLLECTION c AS {LISTED} NOT OVERRIDABLE;", "ENGINE = Kafka(c)"),
        (
            "CREATE NAMED COLLECTION c AS kafka_topic_list = 'x';",
            f"ENGINE = Kafka(c) SETTINGS {LISTED}",
        ),
    ],
)
def test_each_form_subscribes(tmp_path, before, engine):
    ddl = f"{before} CREATE TABLE k (id Int64, nope Int8) {engine}"
    assert verdicts(lint(tmp_path, ddl)) == UNKNOWN_COLUMN


@pytest.mark.parametrize(
    ("topics", "expected"),
    [
        (" shop.public.orders , shop.public.orders", UNKNOWN_COLUMN),
        (r"^shop\\.public", UNKNOWN_COLUMN),
        (r"^shop\.public\.(orders|items)$", UNKNOWN_COLUMN),
        ("^orders", [*UNKNOWN_COLUMN, "error topic-table-mapping"]),
        ("shop.public.{table}", UNKNOWN_COLUMN),
        ("${PREFIX:-shop}.public.orders", UNKNOWN_COLUMN),
        ("${PREFIX}.public.orders", ["info not-checked", *UNKNOWN_COLUMN]),
        ("{prefix}.public.orders", ["info not-checked", *UNKNOWN_COLUMN]),
        ("${TOPIC}", ["info not-checked", "warning not-checked"]),
    ],
)
def test_topic_lists(tmp_path, topics, expected):
    engine = KAFKA.replace("shop.public.orders", topics)
    ddl = f"CREATE TABLE orders (id Int64, nope Int8) {engine}"
    assert sorted(verdicts(lint(tmp_path, ddl))) == sorted(expected)


def test_a_collection_in_the_server_config_hides_the_topic(tmp_path):
    found = lint(tmp_path, "CREATE TABLE k (nope Int8) ENGINE = Kafka(cdc)")
    assert sorted(verdicts(found)) == ["info not-checked", "warning not-checked"]
    assert any("named collection cdc" in each.message for each in found)


CASES = {
    "JSON as Avro": (table(kafka_format="AvroConfluent"), {}, MISMATCH),
    "Avro": (table(kafka_format="AvroConfluent"), AVRO, []),
    "Avro without its registry": (table(kafka_format="Avro"), AVRO, MISMATCH),
    "Avro branch": (table("`after.Value.id` Int64", "AvroConfluent"), AVRO | ENVELOPE, []),
    "Avro, no branch": (table("`after.id` Int64", "AvroConfluent"), AVRO | ENVELOPE, MISMATCH),
    "Avro tuple": (
        table("after Tuple(quantity Int32, id Int64)", "AvroConfluent"),
        AVRO | ENVELOPE,
        [],
    ),
    "Avro, short tuple": (
        table("after Tuple(id Int64)", "AvroConfluent"),
        AVRO | ENVELOPE,
        MISMATCH,
    ),
    "registry header": (
        table(),
        {"value.converter": "io.confluent.connect.json.JsonSchemaConverter"},
        MISMATCH,
    ),
    "registry header skipped": (
        table(settings="kafka_schema_registry_skip_bytes = 5"),
        {"value.converter": "io.confluent.connect.json.JsonSchemaConverter"},
        [],
    ),
    "unmodelled format": (table("nope Int8", "CSV"), {}, ["info not-checked"]),
    "wrapper in a tuple": (table("payload Tuple(id Int64)"), WRAPPED, []),
    "wrapper as text": (table("payload String"), WRAPPED, []),
    "whole message as JSON": (
        table("m JSON", "JSONAsObject") + "CREATE VIEW v AS SELECT m.after.nope AS nope FROM k",
        ENVELOPE,
        UNKNOWN_COLUMN,
    ),
    "read by an ALIAS": (
        table("m String, nope Int64 ALIAS JSONExtractInt(m, 'nope')", "JSONAsString")
        + "CREATE VIEW v AS SELECT nope FROM k",
        {},
        UNKNOWN_COLUMN,
    ),
    "nested import with no deletes": (
        table("`after.id` Int64", settings="input_format_import_nested_json = 1"),
        ENVELOPE | {"skipped.operations": "d"},
        [],
    ),
    "nested import of before": (
        table("`before.id` Int64", settings="input_format_import_nested_json = 1"),
        ENVELOPE | {"skipped.operations": "u"},
        MISMATCH,
    ),
    "nested import of two levels": (
        table("`payload.after.id` Int64", settings="input_format_import_nested_json = 1"),
        ENVELOPE | WRAPPED,
        MISMATCH,
    ),
    "a true tombstone": (table(), {MODE: "delete-to-tombstone"}, []),
    "null in a wrapper": (table("payload Tuple(id Int64)"), WRAPPED | {MODE: "tombstone"}, []),
    "null skipped": (table(settings="kafka_skip_broken_messages = 1"), {MODE: "tombstone"}, []),
    "null refused": (table(), {MODE: "tombstone"}, ["error deletes-lost"]),
    "unknown fields refused": (
        table("id Int64, __deleted String", settings="input_format_skip_unknown_fields = 0"),
        {},
        ["error sink-field-rejected quantity"],
    ),
}


@pytest.mark.parametrize(("ddl", "source", "expected"), CASES.values(), ids=CASES)
def test_formats_and_settings(tmp_path, ddl, source, expected):
    assert verdicts(lint(tmp_path, ddl, source=source)) == expected


def test_avro_needs_a_field_even_for_a_nullable_column(tmp_path):
    [finding] = lint(tmp_path, table("nope Nullable(Int8)", "AvroConfluent"), source=AVRO)
    assert "the sink fails" in finding.message


def test_a_skipped_nested_import_loses_deletes(tmp_path):
    settings = "input_format_import_nested_json = 1, kafka_skip_broken_messages = 1"
    view = "CREATE MATERIALIZED VIEW v ENGINE = ReplacingMergeTree ORDER BY id AS"
    ddl = f"{table('`after.id` Int64', settings=settings)} {view} SELECT `after.id` AS id FROM k"
    [finding] = lint(tmp_path, ddl, source=ENVELOPE)
    assert finding.rule == "deletes-lost"
    assert "silent loss" in finding.message


@pytest.mark.parametrize(
    ("version", "settings", "found"),
    [
        ("25.8", "", False),
        (None, "", False),
        ("26.5", "", True),
        ("26.5", "input_format_column_name_matching_mode = 'match_case'", False),
    ],
)
def test_letter_case_by_version(tmp_path, version, settings, found):
    findings = lint(tmp_path, table("ID Int64", settings=settings), version=version)
    assert verdicts(findings) == ([] if found else ["warning sink-column-unknown ID"])


@pytest.mark.parametrize(
    ("source_type", "column", "settings", "severities"),
    [
        ("timestamp", "DateTime64(6)", "", [None, "error", "warning"]),
        (
            "timestamp",
            "DateTime64(6)",
            "input_format_read_datetime_number_as_raw_value = 1",
            [None] * 3,
        ),
        ("timestamptz", "DateTime64(6)", "", ["error", None, "warning"]),
        ("timestamptz", "DateTime64(6)", "date_time_input_format = 'best_effort'", [None] * 3),
        ("date", "Date", "", ["error", None, "warning"]),
        ("timestamp", "DateTime", "", ["error"] * 3),
        ("bigint", "Int32", "", ["info"] * 3),
        ("text", "Enum8('a' = 1)", "", ["info"] * 3),
    ],
)
def test_types_by_version(tmp_path, source_type, column, settings, severities):
    ddl = table(f"x {column}", settings=settings)
    runs = (lint(tmp_path, ddl, f"x {source_type}", version=v) for v in ("24.8", "26.11", None))
    assert [run[0].severity if run else None for run in runs] == severities


@pytest.mark.parametrize(("column", "silent"), [("Decimal(9, 2)", True), ("String", False)])
def test_only_a_parse_error_can_be_skipped(tmp_path, column, silent):
    ddl = table(f"x {column}", settings="kafka_handle_error_mode = 'stream'")
    ddl += "CREATE MATERIALIZED VIEW v ENGINE = Log AS SELECT toDecimal32(x, 2) AS x FROM k"
    [finding] = lint(tmp_path, ddl, "x numeric(9, 2)")
    assert finding.severity == "error"
    assert ("silently lost" in finding.message) == silent


def test_a_password_is_never_quoted(tmp_path):
    ddl = table(settings="kafka_sasl_password = 'hunter2', 'hunter2'")
    findings = lint(tmp_path, ddl)
    assert findings
    assert "hunter2" not in repr(findings)


@pytest.mark.parametrize(
    ("select", "column"),
    [
        ("x FROM k", "Int32"),
        ("x FROM k", "Int32 DEFAULT 1"),
        ("x FROM k", "Nullable(Int32)"),
        ("ifNull(x, 0) AS x FROM k", "Int32"),
        ("coalesce(x, 0) AS x FROM k", "Int32"),
        ("if(isNull(x), 0, x) AS x FROM k", "Int32"),
        ("assumeNotNull(x) AS x FROM k", "Int32"),
        ("x FROM k WHERE x IS NOT NULL", "Int32"),
    ],
)
def test_a_null_is_noted_where_clickhouse_refuses_it(warehouse, tmp_path, select, column):
    ddl = f"{table('x Nullable(Int32)')} CREATE TABLE t (x {column}) ENGINE = Memory;"
    ddl += f"CREATE MATERIALIZED VIEW v TO t AS SELECT {select}"
    warehouse.migrate(ddl)
    try:
        warehouse.consume(warehouse.queues["k"], '{"x": null}')
        expected = []
    except RefusedError:
        expected = ["info sink-column-type x"]
    assert verdicts(lint(tmp_path, ddl, "x integer")) == expected


@pytest.mark.parametrize(
    ("column", "sound", "faulty"),
    [
        ("Date", "paid_on date", "born date"),
        ("UInt32", "user_id integer", "balance integer"),
        ("Int32", "small integer", "large bigint"),
    ],
)
def test_a_sound_column_does_not_vouch_for_one_that_is_declared_like_it(
    column, sound, faulty, tmp_path
):
    first, second = sound.split()[0], faulty.split()[0]
    ddl = f"CREATE TABLE queue (id Int64, {first} {column}, {second} {column}) {KAFKA};"
    findings = lint(tmp_path, ddl, f"{sound}, {faulty}")
    assert [each.column for each in findings if each.rule == "sink-column-type"] == [second]
