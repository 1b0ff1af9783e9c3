"""What BigQuery's two write APIs make of the values that the connector sends."""

from cdclint.model.config import Connector
from cdclint.model.message import Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types import functions
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import NESTED, TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    mismatches,
    on_some_rows,
    refusal,
)
from cdclint.sinks.types.ranges import NumberTypes
from cdclint.sinks.types.wire import EPOCHS, TIMES, Wire, WireValue

_SCHEMAS = (
    "send the records with their schemas (value.converter.schemas.enable=true, or Avro),"
    " or make the column INT64 and convert it in a view"
)
_IN_A_VIEW = "make the column INT64 and convert it in a view"
_DECIMALS = "decimalHandlingMode"
_DIGITS_OF_A_DOUBLE = 15
_FORMATTED = {
    Wire.DAYS: Wire.ISO_DATE,
    Wire.MILLIS: Wire.ISO_TIMESTAMP,
    Wire.MICROS: Wire.ISO_TIMESTAMP,
    Wire.TIME_MILLIS: Wire.ISO_TIME,
    Wire.TIME_MICROS: Wire.ISO_TIME,
}
_BOTH: MismatchTable = {
    **EVERYWHERE,
    **mismatches(
        [Wire.ARRAY, Wire.OBJECT], [TypeFamily.TEXT], refusal("make the column a STRUCT or ARRAY")
    ),
    **mismatches([Wire.JSON_TEXT], NESTED, refusal("make the column JSON")),
    **mismatches([*EPOCHS, *TIMES], [TypeFamily.DATE, TypeFamily.TIME], refusal(_SCHEMAS)),
    (Wire.VARIABLE_DECIMAL, TypeFamily.TEXT): EVERYWHERE[Wire.VARIABLE_DECIMAL, TypeFamily.DECIMAL],
    (Wire.ISO_TIMESTAMP, TypeFamily.DATE): refusal(),
    (Wire.TIME_NANOS, TypeFamily.TIME): refusal(_IN_A_VIEW),
    (Wire.NANOS, TypeFamily.TIMESTAMP): TypeMismatch(
        "finds it out of range", _IN_A_VIEW, loud=True
    ),
    (Wire.DAYS, TypeFamily.TIMESTAMP): TypeMismatch(
        "makes it a moment of 1970, with no error", _SCHEMAS
    ),
}
_INSERT_ALL: MismatchTable = {
    **_BOTH,
    **mismatches(
        [Wire.MILLIS, Wire.MICROS],
        [TypeFamily.TIMESTAMP],
        TypeMismatch("takes a number for seconds, and finds it out of range", _SCHEMAS, loud=True),
    ),
    (Wire.DAYS, TypeFamily.DATE): refusal(_SCHEMAS),
}
_STORAGE_WRITE: MismatchTable = {
    **_BOTH,
    (Wire.MILLIS, TypeFamily.TIMESTAMP): TypeMismatch(
        "takes a number for microseconds, and makes it a day of 1970 with no error", _SCHEMAS
    ),
}


class BigQueryTypes(TypeChecker):
    numbers = NumberTypes({"float64": 64})

    def __init__(self, stream: Stream, connector: Connector, storage_api: bool) -> None:
        super().__init__(stream)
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
            return TypeMismatch("cannot be made, as NUMERIC has too few digits", fix, loud=True)
        if self._decimals == "FLOAT" and digits > _DIGITS_OF_A_DOUBLE:
            return on_some_rows(f"is a FLOAT64, which keeps {_DIGITS_OF_A_DOUBLE} digits", fix)
        return None

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        if column.name == "datetime" and value.wire in EPOCHS:
            return refusal(_SCHEMAS)
        return self._table.get((value.wire, family_of(column)))

    def conversion_of(self, wire: Wire) -> str:
        names = (name for name, unit in functions.UNITS.items() if unit is wire)
        function = None if wire is Wire.NANOS else next(names, None)
        return f"with {function.upper()}" if function else super().conversion_of(wire)
