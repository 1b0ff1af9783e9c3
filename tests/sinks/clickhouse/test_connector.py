"""The ClickHouse Kafka Connect sink."""

import pytest

from tests.sinks.clickhouse.pipeline import AVRO, ENVELOPE, JSON, lint, verdicts

SINK = {
    "connector.class": "com.clickhouse.kafka.connect.ClickHouseSinkConnector",
    "topics": "shop.public.orders",
    "topic2TableMap": "shop.public.orders=orders",
    "value.converter": JSON,
    "value.converter.schemas.enable": "false",
}
UNWRAPS = {"debeziumCDCEnabled": "true"}
MISROUTED = ["error topic-table-mapping"]
FED = ["warning sink-column-unknown nope"]
TO_DB_AND_TABLE = {
    "transforms": "route",
    "transforms.route.type": "org.apache.kafka.connect.transforms.RegexRouter",
    "transforms.route.regex": r"shop\.public\.(.*)",
    "transforms.route.replacement": "raw.$1",
    "enableDbTopicSplit": "true",
    "dbTopicSplitChar": ".",
}


def table(columns, name="orders", engine="MergeTree"):
    return f"CREATE TABLE {name} (id Int64, {columns}) ENGINE = {engine} ORDER BY id;"


@pytest.mark.parametrize(
    ("name", "options", "reached"),
    [
        ("orders", {"topic2TableMap": " shop.public.orders = orders ,x=y"}, True),
        ("`shop.public.orders`", {"topic2TableMap": ""}, True),
        ("orders", {"topic2TableMap": ""}, False),
        ("Orders", {}, False),
        ("raw.orders", {"database": "raw"}, True),
        ("raw.orders", {"database": "${DATABASE}"}, True),
        ("raw.orders", {}, False),
        (
            "raw.orders",
            {"database": "raw", "topic2TableMap": "shop.public.orders=raw.orders"},
            False,
        ),
        ("raw.orders", TO_DB_AND_TABLE | {"topic2TableMap": ""}, True),
    ],
)
def test_routing(tmp_path, name, options, reached):
    findings = lint(tmp_path, table("nope Int8", name), sink=SINK | options)
    assert [each for each in verdicts(findings) if "info" not in each] == (
        FED if reached else MISROUTED + FED
    )


def test_the_fix_names_the_database(tmp_path):
    [finding] = lint(tmp_path, table("quantity Int32", "raw.orders"), sink=SINK)
    assert finding.fix == "set database=raw"


def test_confluent_cloud(tmp_path):
    sink = {key: SINK[key] for key in ("topics", "topic2TableMap")}
    sink |= {"connector.class": "ClickHouseSink", "input.data.format": "AVRO"}
    findings = lint(tmp_path, table("x Int64"), "x integer NOT NULL", AVRO, sink)
    assert verdicts(findings) == ["error sink-column-type x"]
    assert "errors.tolerance" not in findings[0].message


@pytest.mark.parametrize(("schemas", "expected"), [(AVRO, []), ({}, ["sink-envelope-mismatch"])])
def test_only_a_schema_shows_an_envelope(tmp_path, schemas, expected):
    ddl = table("_version UInt64, is_deleted UInt8", engine="ReplacingMergeTree")
    findings = lint(tmp_path, ddl, source=ENVELOPE | schemas, sink=SINK | UNWRAPS | schemas)
    assert [each.rule for each in findings if each.rule != "sink-column-unknown"] == expected


def test_an_opened_envelope_needs_its_flag_stored(tmp_path):
    ddl = table("_version UInt64", engine="ReplacingMergeTree")
    findings = lint(tmp_path, ddl, source=ENVELOPE | AVRO, sink=SINK | UNWRAPS | AVRO)
    assert verdicts(findings) == ["warning deletes-lost"]


def test_computed_columns_are_not_written(tmp_path):
    columns = "a Int8 ALIAS 1, b Int8 MATERIALIZED 1, c Int8 EPHEMERAL, d Date DEFAULT today()"
    assert not lint(tmp_path, table(columns), sink=SINK)


@pytest.mark.parametrize(
    ("schemas", "column", "outcome"),
    [(AVRO, "Int8", "the sink fails"), (AVRO, "Nullable(Int8)", "NULL"), ({}, "Int8", "no error")],
)
def test_a_missing_field(tmp_path, schemas, column, outcome):
    [finding] = lint(tmp_path, table(f"nope {column}"), source=schemas, sink=SINK | schemas)
    assert outcome in finding.message


def test_evolution_needs_schemas(tmp_path):
    findings = lint(tmp_path, table("quantity Int32"), sink=SINK | {"auto.evolve": "true"})
    assert verdicts(findings) == ["error connector-invalid"]


@pytest.mark.parametrize(
    ("source_type", "options", "column", "severity"),
    [
        ("integer NOT NULL", {}, "Int32", None),
        ("integer NOT NULL", {}, "Int64", "error"),
        ("integer", {}, "Int32", "info"),
        ("integer", {}, "Int32 DEFAULT 0", None),
        ("boolean NOT NULL", {}, "UInt8", None),
        ("real NOT NULL", {}, "Float64", "error"),
        ("date NOT NULL", {}, "Date32", None),
        ("timestamp NOT NULL", {}, "DateTime64(6)", None),
        ("timestamp NOT NULL", {}, "DateTime", "error"),
        ("timestamp NOT NULL", {"time.precision.mode": "connect"}, "DateTime64(6)", None),
        ("timestamptz NOT NULL", {}, "DateTime64(3)", None),
        ("timestamptz NOT NULL", {}, "DateTime64(4)", "error"),
        ("numeric(9, 2) NOT NULL", {}, "Decimal(9, 2)", None),
        ("numeric NOT NULL", {}, "Decimal(9, 2)", "error"),
        ("numeric(9, 2) NOT NULL", {"decimal.handling.mode": "string"}, "Decimal(9, 2)", "error"),
        ("numeric(9, 2)", {"decimal.handling.mode": "string"}, "Nullable(Decimal(9, 2))", None),
        ("jsonb NOT NULL", {}, "JSON", "error"),
        ("bigint", {}, "Nullable(Int128)", None),
        ("bigint", {}, "Nullable(Int256)", "error"),
        ("bigint[] NOT NULL", {}, "Array(Int128)", None),
        ("text", {}, "Variant(String, Int64)", "error"),
        ("timestamp NOT NULL", {"time.precision.mode": "connect"}, "Date", "error"),
        ("integer[]", {}, "Array(Int64)", "error"),
    ],
)
def test_row_binary(tmp_path, source_type, options, column, severity):
    findings = lint(tmp_path, table(f"x {column}"), f"x {source_type}", AVRO | options, SINK | AVRO)
    assert verdicts(findings) == ([f"{severity} sink-column-type x"] if severity else [])


def test_a_variant_with_no_field_is_null(tmp_path):
    ddl = table("x Variant(String, Int64)")
    [finding] = lint(tmp_path, ddl, source=AVRO, sink=SINK | AVRO)
    assert "Every row gets NULL" in finding.message


@pytest.mark.parametrize(("formats", "refused"), [("x=yyyy", False), ("y=yyyy;z=yyyy", True)])
def test_date_time_formats_must_list_every_column(tmp_path, formats, refused):
    sink = SINK | AVRO | {"dateTimeFormats": formats}
    findings = lint(tmp_path, table("x DateTime64(6)"), "x timestamptz NOT NULL", AVRO, sink)
    assert [each.fix for each in findings] == ["add x to dateTimeFormats"] * refused


def test_without_schemas_the_insert_is_json(tmp_path):
    sink = SINK | {"clickhouseSettings": "date_time_input_format=best_effort"}
    ddl = table("x DateTime, y Decimal(9, 2)")
    findings = lint(tmp_path, ddl, "x timestamptz, y numeric(9, 2)", sink=sink, version="25.8")
    assert verdicts(findings) == ["error sink-column-type y"]


def test_tolerance_hides_an_error_in_a_view(tmp_path):
    view = "CREATE MATERIALIZED VIEW v ENGINE = Log AS SELECT toDecimal32(x, 2) AS x FROM orders"
    ddl = table("x String").replace("MergeTree ORDER BY id", "Null") + view
    [finding] = lint(tmp_path, ddl, "x numeric(9, 2)", sink=SINK | {"errors.tolerance": "all"})
    assert "silently lost" in finding.message
