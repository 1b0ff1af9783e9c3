"""What a field's value means when it reaches a sink: epoch days, a base64 decimal, plain text."""

import math
import re
from enum import StrEnum

from cdclint.model.catalog import ColumnType
from cdclint.model.message import EPOCH_SECONDS, ConnectType, Field, Format, Stream
from cdclint.model.record import record, replace


class Wire(StrEnum):
    """The encodings that a value may have in a record, each with the phrase that findings use."""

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
    SECONDS = "epoch seconds"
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
DECIMALS = (Wire.DECIMAL, Wire.DECIMAL_TEXT)
ENCODED_DECIMALS = (Wire.BASE64_DECIMAL, Wire.VARIABLE_DECIMAL)
OBJECTS = (Wire.OBJECT, Wire.VARIABLE_DECIMAL)
DIGITS = {
    Wire.DAYS: -math.log10(86400),
    Wire.SECONDS: 0,
    **dict(zip(EPOCHS, (3, 6, 9), strict=True)),
    **dict(zip(TIMES, (3, 6, 9), strict=True)),
}
"""The unit of each count of time, in decimal places of a second: 3 is milliseconds."""
COUNTS = tuple(DIGITS)

_BY_LOGICAL_TYPE = {
    "VariableScaleDecimal": Wire.VARIABLE_DECIMAL,
    "Date": Wire.DAYS,
    EPOCH_SECONDS: Wire.SECONDS,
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
_BY_CONNECT_TYPE = {
    **{each: Wire.INTEGER for each in ConnectType if each.integer_bits},
    **dict.fromkeys((ConnectType.FLOAT32, ConnectType.FLOAT64), Wire.FLOAT),
    **dict.fromkeys((ConnectType.STRUCT, ConnectType.MAP), Wire.OBJECT),
    ConnectType.BOOLEAN: Wire.BOOLEAN,
    ConnectType.STRING: Wire.TEXT,
    ConnectType.BYTES: Wire.BYTES,
    ConnectType.ARRAY: Wire.ARRAY,
}
_STRINGS = {Wire.TEXT, Wire.BYTES, Wire.JSON_TEXT, Wire.UUID, *ISO}
_STRINGS |= {Wire.BASE64_DECIMAL, Wire.DECIMAL_TEXT}
_JSON = (Format.JSON, Format.WRAPPED_JSON, Format.UNKNOWN)
# The envelope's own timestamps are plain int64 fields, whose unit is only in their name.
_EVENT_TIME = re.compile(r"(?:^|[\W_])ts_([mun])s$")
_EVENT_TIME_UNITS = {"m": Wire.MILLIS, "u": Wire.MICROS, "n": Wire.NANOS}


@record
class WireValue:
    """A field's value in a record, or after some of the warehouse's conversions."""

    wire: Wire
    """Its encoding on arrival, which no conversion changes."""
    field: Field
    in_string: bool = False
    digits: float | None = None
    """The unit of a count of time, as in `DIGITS`."""
    in_float: bool = False
    element: "WireValue | None" = None
    has_default: bool = False
    """Whether the column that first takes the value has a DEFAULT."""

    @property
    def source(self) -> ColumnType | None:
        return self.field.origin.column.type if self.field.origin else None

    @property
    def source_name(self) -> str:
        return self.source.name if self.source else ""

    @property
    def is_exact(self) -> bool:
        """Whether the source column is a decimal, however it is encoded."""
        return self.source_name in ("numeric", "decimal", "number")

    @property
    def is_unsigned(self) -> bool:
        return self.source is not None and self.source.unsigned

    @property
    def is_decimal(self) -> bool:
        """Whether the value is an exact number, in any encoding."""
        return self._is_money_text or self.wire in (*DECIMALS, *ENCODED_DECIMALS)

    @property
    def _is_money_text(self) -> bool:
        is_masked = any(step.masks for step in self.field.history)
        return self.wire is Wire.TEXT and self.source_name.endswith("money") and not is_masked

    def decimal_digits(self, most: int) -> tuple[int, int] | None:
        """The precision and scale of a column for it, unless they are open or exceed `most`."""
        # As text, money does not say whether it is Postgres's, or SQL Server's with four places.
        scale = 4 if self._is_money_text else self.scale
        if scale is None or scale < 0:
            return None
        precision = max(self.precision or 38, scale)
        return (precision, scale) if precision <= most else None

    @property
    def is_connect_type(self) -> bool:
        """Whether the logical type is one of Kafka Connect's own, which every sink knows."""
        return (self.field.schema.logical or "").startswith("org.apache.kafka.connect.")

    @property
    def is_flag(self) -> bool:
        """Whether the value is the string `true` or `false`, as in `__deleted`."""
        return self.wire is Wire.TEXT and self.field.constant in ("true", "false")

    @property
    def is_scalar(self) -> bool:
        """Whether the value is a number or a boolean."""
        return not self.in_string and self.wire not in (Wire.ARRAY, *OBJECTS)

    def counts_in(self, digits: float) -> bool:
        return self.digits is not None and math.isclose(self.digits, digits, abs_tol=1e-6)

    @property
    def precision(self) -> int | None:
        """A decimal's number of digits, where the source declares it."""
        arguments = self.source.arguments if self.source and self.is_exact else ()
        return arguments[0] if arguments else None

    @property
    def scale(self) -> int | None:
        """A decimal's number of digits after the point, where the source fixes it."""
        if self.field.schema.scale is not None:
            return self.field.schema.scale
        if self.source_name == "money":
            return 2
        return (*self.source.arguments, 0)[1] if self.source and self.precision else None


def wire_value(field: Field, stream: Stream) -> WireValue:
    """What `field` holds in the records of `stream`, as its converter has written or read them."""
    return encoded_as(_encoding(field, stream), field, stream)


def encoded_as(wire: Wire, field: Field, stream: Stream) -> WireValue:
    """The value of `field` in another encoding, such as one that a sink connector gives it."""
    element = None
    if wire is Wire.ARRAY and field.schema.elements:
        element = wire_value(replace(field, schema=field.schema.elements[0]), stream)
    return WireValue(wire, field, wire in _STRINGS, DIGITS.get(wire), wire is Wire.FLOAT, element)


def _encoding(field: Field, stream: Stream) -> Wire:
    logical = (field.meaning or "").rpartition(".")[2]
    if logical == "Decimal":
        encoding = stream.value_encoding
        as_text = encoding.format in _JSON and not (stream.has_schema or encoding.numeric_decimals)
        return Wire.BASE64_DECIMAL if as_text else Wire.DECIMAL
    wire = _BY_LOGICAL_TYPE.get(logical) or _BY_CONNECT_TYPE.get(field.schema.kind, Wire.UNKNOWN)
    if wire is Wire.TEXT and not logical and WireValue(wire, field).is_exact:
        return Wire.DECIMAL_TEXT
    if wire is Wire.INTEGER and field.origin is None and (time := _EVENT_TIME.search(field.name)):
        return _EVENT_TIME_UNITS[time[1]]
    return wire
