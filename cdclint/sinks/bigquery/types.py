"""What BigQuery's two write APIs make of the values that the connector sends."""

from collections.abc import Iterable

from cdclint.model.config import Connector
from cdclint.model.message import ConnectType, Field, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.checker import SoundTypes, TypeChecker
from cdclint.sinks.types.choice import ColumnChoice
from cdclint.sinks.types.families import NESTED, TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    fails,
    mismatches,
    on_some_rows,
    refusal,
)
from cdclint.sinks.types.ranges import NumberTypes
from cdclint.sinks.types.wire import ENCODED_DECIMALS, EPOCHS, ISO, OBJECTS, TIMES, Wire, WireValue
from cdclint.sql.dialects import BIGQUERY
from cdclint.sql.quoting import identifier

_CONVERSIONS = {
    Wire.DAYS: ("DATE_FROM_UNIX_DATE({0})", "DATE"),
    Wire.SECONDS: ("TIMESTAMP_SECONDS({0})", "TIMESTAMP"),
    Wire.MILLIS: ("TIMESTAMP_MILLIS({0})", "TIMESTAMP"),
    Wire.MICROS: ("TIMESTAMP_MICROS({0})", "TIMESTAMP"),
    Wire.NANOS: ("TIMESTAMP_MICROS(DIV({0}, 1000))", "TIMESTAMP"),
    Wire.TIME_MILLIS: ("TIME(TIMESTAMP_MILLIS({0}))", "TIME"),
    Wire.TIME_MICROS: ("TIME(TIMESTAMP_MICROS({0}))", "TIME"),
    Wire.TIME_NANOS: ("TIME(TIMESTAMP_MICROS(DIV({0}, 1000)))", "TIME"),
}
_COLUMNS = {
    **{wire: ColumnChoice("INT64", *how) for wire, how in _CONVERSIONS.items()},
    Wire.INTEGER: ColumnChoice("INT64"),
    Wire.FLOAT: ColumnChoice("FLOAT64"),
    Wire.BOOLEAN: ColumnChoice("BOOL"),
    Wire.BYTES: ColumnChoice("BYTES"),
    Wire.ISO_TIMESTAMP: ColumnChoice("TIMESTAMP"),
    Wire.ISO_DATE: ColumnChoice("STRING", "CAST(LEFT({0}, 10) AS DATE)", "DATE"),
    Wire.JSON_TEXT: ColumnChoice("STRING", "SAFE.PARSE_JSON({0})", "JSON"),
}
_AS_FORMATTED = dict(zip(ISO, ("TIMESTAMP", "DATE", "TIME"), strict=True))
_DECIMALS = "decimalHandlingMode"
_DIGITS_OF_A_DOUBLE = 15
_FORMATTED = {
    Wire.DAYS: Wire.ISO_DATE,
    Wire.MILLIS: Wire.ISO_TIMESTAMP,
    Wire.MICROS: Wire.ISO_TIMESTAMP,
    Wire.TIME_MILLIS: Wire.ISO_TIME,
    Wire.TIME_MICROS: Wire.ISO_TIME,
}
_AS_NESTED = refusal("make the column a STRUCT or ARRAY")
_AS_SECONDS = fails("takes a number for seconds, and finds it out of range")
_AS_MICROS = TypeMismatch(
    "takes a number for microseconds, and makes it a day of 1970 with no error"
)
_BOTH: MismatchTable = {
    **EVERYWHERE,
    **mismatches([Wire.ARRAY, Wire.OBJECT], [TypeFamily.TEXT], _AS_NESTED),
    **mismatches([Wire.JSON_TEXT], NESTED, refusal("make the column JSON")),
    **mismatches([*EPOCHS, *TIMES], [TypeFamily.DATE, TypeFamily.TIME], refusal()),
    (Wire.VARIABLE_DECIMAL, TypeFamily.TEXT): EVERYWHERE[Wire.VARIABLE_DECIMAL, TypeFamily.DECIMAL],
    (Wire.ISO_TIMESTAMP, TypeFamily.DATE): refusal(),
    (Wire.TIME_NANOS, TypeFamily.TIME): refusal(),
    (Wire.NANOS, TypeFamily.TIMESTAMP): fails("finds it out of range"),
    (Wire.DAYS, TypeFamily.TIMESTAMP): TypeMismatch("makes it a moment of 1970, with no error"),
}
_INSERT_ALL: MismatchTable = {
    **_BOTH,
    **mismatches([Wire.MILLIS, Wire.MICROS], [TypeFamily.TIMESTAMP], _AS_SECONDS),
    (Wire.DAYS, TypeFamily.DATE): refusal(),
}
_STORAGE_WRITE: MismatchTable = {**_BOTH, (Wire.MILLIS, TypeFamily.TIMESTAMP): _AS_MICROS}


class BigQueryTypes(TypeChecker):
    numbers = NumberTypes({"float64": 64})

    def __init__(
        self, stream: Stream, sound: SoundTypes, connector: Connector, storage_api: bool
    ) -> None:
        super().__init__(stream, sound)
        self._table = _STORAGE_WRITE if storage_api else _INSERT_ALL
        self._keeps_millis = connector.flag("convertDebeziumTimestampToInteger")
        self._decimals = connector.text(_DECIMALS, "FLOAT").upper()
        self._is_managed = connector.managed
        self._opens_decimals = connector.flag("convertDebeziumVariableScaleDecimal") or (
            connector.text("variableScaleDecimalHandlingMode", "RECORD").upper() != "RECORD"
        )

    def sends(self, value: WireValue) -> Wire:
        if value.wire is Wire.VARIABLE_DECIMAL and self._opens_decimals:
            return Wire.DECIMAL
        if value.wire is Wire.DECIMAL and self._decimals == "RECORD":
            return Wire.VARIABLE_DECIMAL
        if value.wire is Wire.MILLIS and self._keeps_millis and not value.is_connect_type:
            return value.wire
        return _FORMATTED.get(value.wire, value.wire)

    def creates(self, value: WireValue) -> TypeMismatch | None:
        if value.wire is not Wire.DECIMAL or not value.is_connect_type or self._is_managed:
            return None
        fix, digits = f"set {_DECIMALS}=BIGNUMERIC", value.precision or 0
        if self._decimals == "NUMERIC" and (digits > 38 or (value.scale or 0) > 9):
            return fails("cannot be made, as NUMERIC has too few digits", fix)
        if self._decimals == "FLOAT" and digits > _DIGITS_OF_A_DOUBLE:
            return on_some_rows(f"is a FLOAT64, which keeps {_DIGITS_OF_A_DOUBLE} digits", fix)
        return None

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        if column.name == "datetime" and value.wire in EPOCHS:
            return refusal()
        return self._table.get((value.wire, family_of(column)))

    def choice(self, value: WireValue) -> ColumnChoice:
        schema = value.field.schema
        if value.is_decimal and value.wire not in ENCODED_DECIMALS:
            precision, scale = value.decimal_digits(38) or (76, 38)
            is_big = scale > 9 or precision - scale > 29
            return ColumnChoice("BIGNUMERIC" if is_big else "NUMERIC")
        if value.element is not None:
            return ColumnChoice(f"ARRAY<{self.choice(self.sent(value.element.field)).read_as}>")
        if schema.kind is ConnectType.MAP and self.stream.has_schema:
            entry = self._struct(map(Field, ("key", "value"), schema.elements))
            return ColumnChoice(f"ARRAY<{entry}>")
        if schema.fields and value.wire in OBJECTS:
            return ColumnChoice(self._struct(schema.fields))
        # The connector's own text for a date or a time has no Z, unlike that of `isostring`.
        if value.wire in ISO and schema.kind.is_number:
            return ColumnChoice(_AS_FORMATTED[value.wire])
        return _COLUMNS.get(value.wire, ColumnChoice("STRING"))

    def _struct(self, members: Iterable[Field]) -> str:
        types = ((each.name, self.choice(self.sent(each)).read_as) for each in members)
        return f"STRUCT<{', '.join(f'{identifier(name, BIGQUERY)} {sql}' for name, sql in types)}>"
