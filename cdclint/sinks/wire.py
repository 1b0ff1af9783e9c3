"""What a field's value is when it reaches a sink, whatever the sink then makes of it."""

from enum import StrEnum

from cdclint.model.message import ConnectType, Field, Format, Stream


class Wire(StrEnum):
    """Each value is the phrase that findings use."""

    INTEGER = "an integer"
    FLOAT = "a floating-point number"
    BOOLEAN = "a boolean"
    TEXT = "text"
    BYTES = "bytes"
    DECIMAL = "a decimal"
    BASE64_DECIMAL = "a base64 decimal"
    VARIABLE_DECIMAL = "a {scale, value} object"
    DECIMAL_TEXT = "a decimal string"
    DAYS = "epoch days"
    MILLIS = "epoch milliseconds"
    MICROS = "epoch microseconds"
    NANOS = "epoch nanoseconds"
    TIME_MILLIS = "milliseconds since midnight"
    TIME_MICROS = "microseconds since midnight"
    TIME_NANOS = "nanoseconds since midnight"
    ISO_TIMESTAMP = "an ISO 8601 timestamp"
    ISO_DATE = "an ISO 8601 date"
    ISO_TIME = "an ISO 8601 time"
    JSON_TEXT = "JSON in a string"
    UUID = "a UUID string"
    ARRAY = "an array"
    OBJECT = "an object"
    UNKNOWN = "an unknown type"


EPOCHS = (Wire.MILLIS, Wire.MICROS, Wire.NANOS)
TIMES = (Wire.TIME_MILLIS, Wire.TIME_MICROS, Wire.TIME_NANOS)
ISO = (Wire.ISO_TIMESTAMP, Wire.ISO_DATE, Wire.ISO_TIME)

_BY_LOGICAL_TYPE = {
    "VariableScaleDecimal": Wire.VARIABLE_DECIMAL,
    "Date": Wire.DAYS,
    "Timestamp": Wire.MILLIS,
    "MicroTimestamp": Wire.MICROS,
    "NanoTimestamp": Wire.NANOS,
    "Time": Wire.TIME_MILLIS,
    "MicroTime": Wire.TIME_MICROS,
    "NanoTime": Wire.TIME_NANOS,
    "ZonedTimestamp": Wire.ISO_TIMESTAMP,
    "IsoTimestamp": Wire.ISO_TIMESTAMP,
    "IsoDate": Wire.ISO_DATE,
    "ZonedTime": Wire.ISO_TIME,
    "IsoTime": Wire.ISO_TIME,
    "Json": Wire.JSON_TEXT,
    "Uuid": Wire.UUID,
}
_BY_KIND = {
    **dict.fromkeys(("int8", "int16", "int32", "int64"), Wire.INTEGER),
    **dict.fromkeys(("float32", "float64"), Wire.FLOAT),
    **dict.fromkeys(("struct", "map"), Wire.OBJECT),
    "boolean": Wire.BOOLEAN,
    "string": Wire.TEXT,
    "bytes": Wire.BYTES,
    "array": Wire.ARRAY,
}
_JSON = (Format.JSON, Format.WRAPPED_JSON, Format.UNKNOWN)


def wire_of(field: Field, stream: Stream) -> Wire:
    """A Connect decimal is base64 unless the stream still has its schema."""
    schema = field.schema
    logical = (schema.logical or "").rpartition(".")[2]
    if logical == "Decimal":
        encoding = stream.value_encoding
        as_text = encoding.format in _JSON and not (stream.has_schema or encoding.numeric_decimals)
        return Wire.BASE64_DECIMAL if as_text else Wire.DECIMAL
    if (
        schema.kind is ConnectType.STRING
        and not logical
        and source_type(field) in ("numeric", "decimal")
    ):
        return Wire.DECIMAL_TEXT
    return _BY_LOGICAL_TYPE.get(logical) or _BY_KIND.get(schema.kind, Wire.UNKNOWN)


def source_type(field: Field) -> str:
    column_type = field.origin.column.type if field.origin else None
    return column_type.name if column_type else ""


def is_connect_type(field: Field) -> bool:
    """Whether Kafka Connect itself, and so every sink, knows its logical type."""
    return (field.schema.logical or "").startswith("org.apache.kafka.connect.")
