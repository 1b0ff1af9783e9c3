"""What BigQuery's two write APIs make of the values that the connector sends."""

from cdclint.model.config import Connector
from cdclint.model.message import Field, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    mismatches,
    refusal,
)
from cdclint.sinks.wire import EPOCHS, TIMES, Wire, is_connect_type

_SCHEMAS = (
    "send the records with their schemas (value.converter.schemas.enable=true, or Avro),"
    " or make the column INT64 and convert it in a view"
)
_IN_A_VIEW = "make the column INT64 and convert it in a view"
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
    **mismatches(
        [Wire.JSON_TEXT], [TypeFamily.STRUCT, TypeFamily.ARRAY], refusal("make the column JSON")
    ),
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


def check_type(stream: Stream, connector: Connector, storage_api: bool) -> TypeChecker:
    table = _STORAGE_WRITE if storage_api else _INSERT_ALL
    keeps_millis = connector.flag("convertDebeziumTimestampToInteger")
    opens_decimals = connector.flag("convertDebeziumVariableScaleDecimal") or (
        connector.text("variableScaleDecimalHandlingMode", "RECORD").upper() != "RECORD"
    )

    def sends(field: Field, wire: Wire) -> Wire:
        if wire is Wire.VARIABLE_DECIMAL and opens_decimals:
            return Wire.DECIMAL
        if wire is Wire.MILLIS and keeps_millis and not is_connect_type(field):
            return wire
        return _FORMATTED.get(wire, wire)

    def stores(field: Field, wire: Wire, column: SinkType) -> TypeMismatch | None:
        if column.name == "datetime" and wire in EPOCHS:
            return refusal(_SCHEMAS)
        return table.get((wire, family_of(column)))

    return TypeChecker(stream, "bigquery", stores, sends)
