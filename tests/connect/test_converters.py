import pytest

from cdclint.connect.converters import Converter, as_bytes, classes, converter_faults
from cdclint.model.message import Availability, Event, Format
from tests.connect.pipeline import JSON, chain, connector, json_converters, names, received, sent

AVRO = {"value.converter": "io.confluent.connect.avro.AvroConverter"}
PLAIN, WRAPPED = json_converters(False), json_converters(True)
NO_SCHEMAS = "value.converter.schemas.enable"


@pytest.mark.parametrize(
    ("own", "worker", "expected"),
    [
        ({}, None, Format.UNKNOWN),
        ({NO_SCHEMAS: "false"}, None, Format.UNKNOWN),
        ({"value.converter": JSON}, None, Format.WRAPPED_JSON),
        ({"value.converter": JSON, NO_SCHEMAS: " False "}, None, Format.JSON),
        ({"value.converter": JSON, NO_SCHEMAS: "${SCHEMAS}"}, None, Format.UNKNOWN),
        ({}, PLAIN, Format.JSON),
        ({"value.converter": JSON}, PLAIN, Format.WRAPPED_JSON),
        ({NO_SCHEMAS: "false"}, WRAPPED, Format.WRAPPED_JSON),
        (AVRO, PLAIN, Format.AVRO),
        ({"value.converter": "io.confluent.connect.protobuf.ProtobufConverter"}, None, "protobuf"),
    ],
)
def test_the_config_that_names_the_converter_sets_it(own, worker, expected):
    found = Converter(connector({"a.b": "c"} | own), worker and connector(worker), "value").encoding
    assert found.format == expected


@pytest.mark.parametrize(
    ("own", "worker", "fix"),
    [
        ({NO_SCHEMAS: "false"}, WRAPPED, f"add value.converter={JSON} to the connector"),
        ({NO_SCHEMAS: "false"}, PLAIN, None),
        (
            {"value.converter": JSON, "value.converter.schema.enable": "false"},
            None,
            f"rename it to {NO_SCHEMAS}",
        ),
        ({"value.converter": JSON, "value.converter.schema.enable": "true"}, None, None),
        ({"value.converter": JSON, NO_SCHEMAS: "no"}, None, "set it to true or false"),
    ],
)
def test_an_option_is_faulted_only_where_that_changes_something(own, worker, fix):
    faults = converter_faults(connector(own), worker and connector(worker))
    assert [fault.fix for fault in faults] == ([fix] if fix else [])


def test_a_raw_reader_sees_the_wrapper_but_a_tombstone_has_none():
    stream = as_bytes(sent(WRAPPED).streams[0])
    assert names(stream.typical.value) == names(stream.typical.key) == ["schema", "payload"]
    assert (stream.records[Event.TOMBSTONE].value, stream.has_schema) == (None, False)


@pytest.mark.parametrize(
    ("written", "read", "first_field", "has_schema", "handed"),
    [
        (PLAIN, PLAIN, "before", False, Format.JSON),
        (WRAPPED, WRAPPED, "before", True, Format.WRAPPED_JSON),
        (WRAPPED, PLAIN, "schema", False, Format.JSON),
        (AVRO, AVRO, "before", True, Format.AVRO),
        ({}, AVRO, "before", True, Format.AVRO),
        ({}, PLAIN, "before", False, Format.UNKNOWN),
        (WRAPPED, {}, "before", True, Format.UNKNOWN),
    ],
)
def test_a_sink_gets_what_its_converter_reads(written, read, first_field, has_schema, handed):
    stream, faults = received(sent(written).streams[0], read)
    assert (names(stream.typical.value)[0], stream.has_schema) == (first_field, has_schema)
    assert (stream.value_encoding.format, faults) == (handed, ())


@pytest.mark.parametrize(("written", "read"), [(PLAIN, WRAPPED), (AVRO, PLAIN), (PLAIN, AVRO)])
def test_a_converter_that_cannot_read_the_topic_stops_the_sink(written, read):
    _, faults = received(sent(written).streams[0], read)
    assert {(fault.kind, fault.location.file) for fault in faults} == {("refused", "sink.json")}


def test_a_null_that_keeps_its_schema_is_text_on_the_topic_and_null_to_a_sink():
    (stream,) = sent(PLAIN | chain("ExtractNewRecordState")).streams
    assert as_bytes(stream).records[Event.DELETE].value.availability is Availability.NULL
    assert received(stream, PLAIN)[0].records[Event.DELETE].value is None


def test_a_converter_that_is_not_modelled_leaves_the_fields_unchecked():
    stream = sent({"value.converter": "io.debezium.converters.CloudEventsConverter"}).streams[0]
    assert "not modelled" in as_bytes(stream).unmodelled.reason


@pytest.mark.parametrize(
    ("converter", "option", "fix"),
    [
        (classes.JSON, "replace.null.with.default=false", None),
        (classes.JSON, "ignore.default.for.nullables=true", "replace.null.with.default=false"),
        (classes.PROTOBUF, "ignore.default.for.nullables=true", None),
        (classes.AVRO, "replace.null.with.default=false", "ignore.default.for.nullables=true"),
        (classes.APICURIO_AVRO, "ignore.default.for.nullables=true", "NOT NULL"),
    ],
)
def test_only_a_converters_own_option_keeps_a_null(converter, option, fix):
    key, value = option.split("=")
    found = sent({"value.converter": converter, f"value.converter.{key}": value})
    step = found.streams[0].value_encoding.defaults_nulls
    assert [each.fix for each in found.faults] == ([step.fix] if fix else [])
    assert fix in step.fix if fix else step is None
