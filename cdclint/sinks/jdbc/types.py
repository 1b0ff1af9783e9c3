"""What Postgres and MySQL make of the parameters that each JDBC sink binds."""

from cdclint.model.config import Connector
from cdclint.model.mapping import Certainty, Read
from cdclint.model.message import ConnectType, Field, Stream
from cdclint.model.record import replace
from cdclint.model.warehouse import SinkType
from cdclint.sinks import options
from cdclint.sinks.types import functions
from cdclint.sinks.types.checker import SoundTypes, TypeChecker
from cdclint.sinks.types.choice import ColumnChoice
from cdclint.sinks.types.families import NUMBERS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.meaning import TIME_KINDS
from cdclint.sinks.types.mismatches import (
    CONNECT_TIMES,
    DECIMALS_AS_STRINGS,
    TypeMismatch,
    fails,
    refusal,
)
from cdclint.sinks.types.ranges import MYSQL_BITS, NumberTypes
from cdclint.sinks.types.wire import COUNTS, ISO, OBJECTS, TIMES, Wire, WireValue

URL = "connection.url"
_UNTYPED_STRINGS = "stringtype=unspecified"
_LISTED, _LISTED_UNIT = "timestamp.fields.list", "timestamp.precision.mode"
_INTERVALS = f"set interval.handling.mode=string on the source connector, with {_UNTYPED_STRINGS}"
_ISO_TYPES = tuple(f"io.debezium.time.Iso{name}" for name in ("Date", "Time", "Timestamp"))
_CAST_TYPES = ("io.debezium.data.Bits", "io.debezium.time.MicroDuration")
"""Debezium's sink binds these in ways of their own."""
_NOT_IN_ARRAYS = (Wire.BYTES, Wire.DECIMAL, Wire.VARIABLE_DECIMAL)
_NO_CAST = fails("takes no parameter that is bound as a string", f"add {_UNTYPED_STRINGS} to {URL}")
POSTGRES_NUMBERS = NumberTypes({"int2": 16, "int4": 32, "int8": 64, "float4": 32, "float8": 64})
_MYSQL_NUMBERS = NumberTypes({**MYSQL_BITS, "float": 32, "double": 64})
_POSTGRES_ONLY = ("inet", "cidr", "macaddr", "interval", "xml", "ltree", "tsvector")
"""Types of no family, which take no parameter that is bound as a number or a string."""


# A parameter is known by the family of its SQL type. Every number is bound alike, as a DECIMAL.
_TAKERS = {
    TypeFamily.DECIMAL: NUMBERS,
    TypeFamily.DATE: TEMPORAL - {TypeFamily.TIME},
    TypeFamily.TIMESTAMP: TEMPORAL,
}
"""The families that take each parameter, besides its own and a text column."""
_MYSQL_NUMBER = NUMBERS | {TypeFamily.BOOLEAN, TypeFamily.TIME, TypeFamily.ENUM}
_BY_WIRE = {
    Wire.BOOLEAN: TypeFamily.BOOLEAN,
    Wire.BYTES: TypeFamily.BYTES,
    Wire.ARRAY: TypeFamily.ARRAY,
}
_SPELLS = {
    Wire.UUID: frozenset({TypeFamily.UUID}),
    Wire.DECIMAL_TEXT: NUMBERS | {TypeFamily.JSON},
    Wire.JSON_TEXT: NUMBERS | {TypeFamily.JSON, TypeFamily.BOOLEAN},
    Wire.ISO_DATE: _TAKERS[TypeFamily.DATE],
    Wire.ISO_TIME: frozenset({TypeFamily.TIME}),
    Wire.ISO_TIMESTAMP: _TAKERS[TypeFamily.DATE],
}
"""The families that can parse each kind of string."""
_BY_PARAMETER = {
    TypeFamily.BOOLEAN: "boolean",
    TypeFamily.BYTES: "bytea",
    TypeFamily.DATE: "date",
    TypeFamily.TIME: "time",
    TypeFamily.TIMESTAMP: "timestamp",
}
_BY_CONNECT_TYPE = {
    **dict.fromkeys((ConnectType.INT8, ConnectType.INT16), "smallint"),
    ConnectType.INT32: "integer",
    ConnectType.INT64: "bigint",
    ConnectType.FLOAT32: "real",
    ConnectType.FLOAT64: "double precision",
}
_BY_LOGICAL_TYPE = {
    "ZonedTimestamp": "timestamptz",
    "ZonedTime": "timetz",
    "MicroDuration": "interval",
    "Bits": "varbit",
    "Xml": "xml",
    "Point": "point",
    "Geometry": "geometry",
    "Geography": "geography",
    "DoubleVector": "vector",
    "FloatVector": "halfvec",
    "SparseVector": "sparsevec",
}
"""The Postgres types that only Debezium's sink writes."""


class JdbcTypes(TypeChecker):
    def __init__(
        self, stream: Stream, sound: SoundTypes, connector: Connector, is_mysql: bool
    ) -> None:
        super().__init__(stream, sound)
        url = connector.text(URL)
        self.connector, self.is_mysql = connector, is_mysql
        self.numbers = _MYSQL_NUMBERS if is_mysql else POSTGRES_NUMBERS
        self._no_cast = None if is_mysql or _UNTYPED_STRINGS in url.lower() else _NO_CAST
        if self._no_cast and (not url or options.unresolved(connector, URL)):
            self._no_cast = replace(_NO_CAST, certainty=Certainty.SOME_VERSIONS)

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        family, parameter = family_of(column), self.parameter(value)
        if parameter is TypeFamily.ARRAY and self.is_mysql:
            return refusal("leave the column out, since MySQL has no arrays")
        if parameter is None or family in (TypeFamily.TEXT, TypeFamily.OTHER):
            return None
        if family is TypeFamily.BYTES and (self.is_mysql or parameter is TypeFamily.BYTES):
            return None
        if parameter is TypeFamily.TEXT:
            return self._string(value, column)
        if parameter is TypeFamily.DECIMAL and value.wire in COUNTS and family not in NUMBERS:
            return refusal(CONNECT_TIMES if family in TEMPORAL else "")
        if self.takes(family, parameter, value):
            return None
        if self.is_mysql and parameter is TypeFamily.BYTES and family in NUMBERS:
            return TypeMismatch("takes the bytes for a number", certainty=Certainty.MAY_BE_MEANT)
        if family in NUMBERS and value.wire in TIME_KINDS:
            return fails("refuses the date or time made of it")
        return refusal()

    def choice(self, value: WireValue) -> ColumnChoice | None:
        if self.is_mysql:
            return None
        name = self.postgres_type(value)
        is_count = value.wire in COUNTS and not self.decodes(value)
        remark = str(value.wire) if is_count else ""
        if name in ("point", "geometry", "geography"):
            remark = "the sink writes it with PostGIS"
        if name == "text" and (value.is_decimal or value.wire in ISO):
            remark = f"{value.wire}; a column of its own type needs {_UNTYPED_STRINGS}"
        return ColumnChoice(name, remark=remark)

    def postgres_type(self, value: WireValue) -> str:
        if value.element is not None:
            is_text = value.element.wire in (Wire.DECIMAL_TEXT, *ISO)  # No cast reaches into one.
            return "text[]" if is_text else f"{self.postgres_type(value.element)}[]"
        stays_text = value.wire in (Wire.TEXT, Wire.DECIMAL_TEXT) and self._no_cast
        if value.is_decimal and not stays_text:
            digits = value.decimal_digits(1000)
            return "numeric({}, {})".format(*digits) if digits else "numeric"
        if value.wire in (Wire.UUID, Wire.JSON_TEXT):
            return "uuid" if value.wire is Wire.UUID else "jsonb"
        if value.wire in ISO and not self._no_cast:
            return dict(zip(ISO, ("timestamptz", "date", "timetz"), strict=True))[value.wire]
        parameter = self.parameter(value)
        if parameter in _BY_PARAMETER:
            return _BY_PARAMETER[parameter]
        return _BY_CONNECT_TYPE.get(value.field.schema.kind, "text")

    def takes(self, family: TypeFamily, parameter: TypeFamily, value: WireValue) -> bool:
        if self.is_mysql and parameter in (TypeFamily.DECIMAL, TypeFamily.BOOLEAN):
            return family in _MYSQL_NUMBER
        return family in _TAKERS.get(parameter, (parameter,))

    def parameter(self, value: WireValue) -> TypeFamily | None:
        """What the sink binds the value as, or None where that is not modelled."""
        wire = value.wire
        if wire in TIME_KINDS and self.decodes(value):
            return TIME_KINDS[wire]
        if wire in (Wire.UNKNOWN, Wire.OBJECT, Wire.BASE64_DECIMAL):
            return None
        return _BY_WIRE.get(wire, TypeFamily.TEXT if value.in_string else TypeFamily.DECIMAL)

    def _string(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        family, wire = family_of(column), value.wire
        if self.is_mysql and wire in ISO and family in TEMPORAL:
            fix = "convert the field with a TimestampConverter"
            return fails("refuses the Z at its end", fix)
        if self.is_mysql and wire is Wire.DECIMAL_TEXT and family in _MYSQL_NUMBER:
            return None
        if family not in (*_SPELLS.get(wire, (family,)), TypeFamily.BYTES):
            return refusal()
        # Both sinks cast a string that is bound for one of these.
        if family in (TypeFamily.UUID, TypeFamily.JSON):
            return None
        has_point = wire is Wire.DECIMAL_TEXT and value.scale and family is TypeFamily.INTEGER
        return refusal() if has_point else self._no_cast


class DebeziumJdbcTypes(JdbcTypes):
    """Debezium's sink knows Debezium's logical types, except those of `isostring`."""

    def decodes(self, value: WireValue) -> bool:
        logical = value.field.schema.logical
        return logical is not None and logical not in _ISO_TYPES

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        is_cast = value.wire in (Wire.UUID, Wire.JSON_TEXT) and not self.is_mysql
        if is_cast and family_of(column) is TypeFamily.BYTES:
            return refusal()
        element = None if self.is_mysql else value.element
        if element and (element.wire in _NOT_IN_ARRAYS or self._is_own_time(element)):
            fix = f"{DECIMALS_AS_STRINGS}, and declare it text[]"
            effect = "cannot be written, as the sink binds no such array"
            return fails(effect, fix if value.is_exact else "leave the column out")
        return super().stores(value, column)

    def _is_own_time(self, value: WireValue) -> bool:
        return value.wire in TIME_KINDS and self.decodes(value) and not value.is_connect_type

    def postgres_type(self, value: WireValue) -> str:
        logical = (value.field.schema.logical or "").rpartition(".")[2]
        return _BY_LOGICAL_TYPE.get(logical) or super().postgres_type(value)

    def parameter(self, value: WireValue) -> TypeFamily | None:
        return None if value.field.schema.logical in _CAST_TYPES else super().parameter(value)

    def takes(self, family: TypeFamily, parameter: TypeFamily, value: WireValue) -> bool:
        # Debezium's own time of day is bound as a timestamp, with today's date.
        is_dated = value.wire in TIMES or (self.is_mysql and value.wire is Wire.ISO_TIME)
        if is_dated and not value.is_connect_type:
            return family in TEMPORAL
        return super().takes(family, parameter, value)


class ConfluentJdbcTypes(JdbcTypes):
    """Confluent's sink knows Kafka Connect's logical types, and the fields that it is told of."""

    def particulars(self, read: Read, field: Field) -> bool:
        return field.name in self.connector.items(_LISTED)

    def decodes(self, value: WireValue) -> bool:
        return value.is_connect_type or self._is_listed(value)

    def creates(self, value: WireValue) -> TypeMismatch | None:
        """What goes wrong as the value is bound, whatever its column."""
        kind, element = value.field.schema.kind, value.element
        fix = DECIMALS_AS_STRINGS if value.is_exact else "leave the column out"
        if value.wire in OBJECTS and value.field.origin:
            return fails(f"cannot be written, as the sink has no SQL type for a {kind}", fix)
        if element and (element.is_connect_type or element.wire in (Wire.BYTES, *OBJECTS)):
            return fails("cannot be written, as the sink binds no such array", fix)
        if not self._is_listed(value):
            return None
        unlist = f"take {value.field.name} out of {_LISTED}"
        if value.wire in (*ISO, Wire.UUID):
            return fails(f"cannot be written, as {_LISTED} needs digits", unlist)
        is_nanos = self.connector.text(_LISTED_UNIT).lower() == "nanoseconds"
        unit = Wire.NANOS if is_nanos else Wire.MICROS
        if value.wire in COUNTS and functions.misread_as(value, unit):
            fix = f"{unlist}, and {CONNECT_TIMES}"
            if value.wire in (Wire.MICROS, Wire.NANOS):
                fix = f"set {_LISTED_UNIT}={'microseconds' if is_nanos else 'nanoseconds'}"
            return TypeMismatch(f"gets a wrong time, with no error: {_LISTED} reads {unit}", fix)
        return None

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        if column.name in _POSTGRES_ONLY and not self.is_mysql:
            fix = _INTERVALS if column.name == "interval" else ""
            return self._no_cast if value.in_string else refusal(fix)
        return self.creates(value) or super().stores(value, column)

    def parameter(self, value: WireValue) -> TypeFamily | None:
        return TypeFamily.TIMESTAMP if self._is_listed(value) else super().parameter(value)

    def takes(self, family: TypeFamily, parameter: TypeFamily, value: WireValue) -> bool:
        # The driver sends a date or time as untyped text.
        is_text = family is TypeFamily.BYTES and parameter in TEMPORAL
        return is_text or super().takes(family, parameter, value)

    def _is_listed(self, value: WireValue) -> bool:
        applies = value.field.schema.kind in (ConnectType.INT64, ConnectType.STRING)
        is_named = value.field.name in self.connector.items(_LISTED)
        return applies and is_named and not value.is_connect_type
