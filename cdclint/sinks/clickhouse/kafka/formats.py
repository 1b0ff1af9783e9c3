"""The values of `kafka_format`, and the converters whose bytes each can read."""

from collections.abc import Mapping
from enum import Enum, auto

from cdclint.model.message import ConnectType, Format, Stream
from cdclint.sinks.clickhouse.settings import is_on
from cdclint.sinks.reshape import typical_value


class Parser(Enum):
    JSON = auto()
    """A column for each key."""
    JSON_TEXT = auto()
    """One column holds the whole JSON object."""
    TEXT = auto()
    """One column holds the message, whatever it is."""
    AVRO = auto()


WHOLE_MESSAGE = (Parser.JSON_TEXT, Parser.TEXT)
_PARSERS = {
    **dict.fromkeys(("jsoneachrow", "jsonlines", "jsonl", "ndjson", "json"), Parser.JSON),
    **dict.fromkeys(("jsonasstring", "jsonasobject"), Parser.JSON_TEXT),
    **dict.fromkeys(("rawblob", "lineasstring"), Parser.TEXT),
    **dict.fromkeys(("avroconfluent", "avro"), Parser.AVRO),
}
_SENT = {
    Format.JSON: "JSON",
    Format.WRAPPED_JSON: "JSON",
    Format.AVRO: "Avro",
    Format.PROTOBUF: "Protobuf",
    Format.JSON_SCHEMA: "JSON behind a schema registry's header",
    Format.STRING: "Java's text for a struct",
}
_USE_JSON = (
    "write the topic with org.apache.kafka.connect.json.JsonConverter and"
    " value.converter.schemas.enable=false"
)


def parser_of(format_name: str) -> Parser | None:
    return _PARSERS.get(format_name.lower())


def mismatch(parser: Parser, stream: Stream, settings: Mapping[str, str]) -> tuple[str, str] | None:
    """Why the table's format cannot parse what the converter writes, and the fix."""
    sent, name = stream.value_encoding.format, settings["kafka_format"].lower()
    value = typical_value(stream)
    is_row = value is not None and value.schema.kind is ConnectType.STRUCT
    if sent is Format.UNKNOWN or stream.unmodelled or not is_row or parser is Parser.TEXT:
        return None
    if sent is Format.AVRO:
        readable = name == "avroconfluent"
        fix = "use kafka_format = 'AvroConfluent', with format_avro_schema_registry_url"
    elif sent is Format.JSON_SCHEMA:
        readable = parser is not Parser.AVRO and is_on(settings, "kafka_schema_registry_skip_bytes")
        fix = f"{_USE_JSON}; or read JSON with kafka_schema_registry_skip_bytes = 5,"
        fix += " which ClickHouse 25.10 and earlier lack"
    elif sent in (Format.JSON, Format.WRAPPED_JSON):
        readable, fix = parser is not Parser.AVRO, "use kafka_format = 'JSONEachRow'"
    else:
        readable, fix = False, _USE_JSON
    return None if readable else (f"cannot parse what the converter writes: {_SENT[sent]}", fix)
