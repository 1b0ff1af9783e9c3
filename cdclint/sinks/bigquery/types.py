"""What BigQuery's two write APIs make of the values that the connector sends."""

from cdclint.model.config import Connector
from cdclint.model.message import Field, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.verdicts.harms import EVERYWHERE, Harm, Harms, harms, refusal
from cdclint.sinks.verdicts.judge import Judge
from cdclint.sinks.verdicts.kinds import Kind, kind_of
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
_BOTH: Harms = {
    **EVERYWHERE,
    **harms([Wire.ARRAY, Wire.OBJECT], [Kind.TEXT], refusal("make the column a STRUCT or ARRAY")),
    **harms([Wire.JSON_TEXT], [Kind.STRUCT, Kind.ARRAY], refusal("make the column JSON")),
    **harms([*EPOCHS, *TIMES], [Kind.DATE, Kind.TIME], refusal(_SCHEMAS)),
    (Wire.VARIABLE_DECIMAL, Kind.TEXT): EVERYWHERE[Wire.VARIABLE_DECIMAL, Kind.DECIMAL],
    (Wire.ISO_TIMESTAMP, Kind.DATE): refusal(),
    (Wire.TIME_NANOS, Kind.TIME): refusal(_IN_A_VIEW),
    (Wire.NANOS, Kind.TIMESTAMP): Harm("finds it out of range", _IN_A_VIEW, loud=True),
    (Wire.DAYS, Kind.TIMESTAMP): Harm("makes it a moment of 1970, with no error", _SCHEMAS),
}
_INSERT_ALL: Harms = {
    **_BOTH,
    **harms(
        [Wire.MILLIS, Wire.MICROS],
        [Kind.TIMESTAMP],
        Harm("takes a number for seconds, and finds it out of range", _SCHEMAS, loud=True),
    ),
    (Wire.DAYS, Kind.DATE): refusal(_SCHEMAS),
}
_STORAGE_WRITE: Harms = {
    **_BOTH,
    (Wire.MILLIS, Kind.TIMESTAMP): Harm(
        "takes a number for microseconds, and makes it a day of 1970 with no error", _SCHEMAS
    ),
}


def judge(stream: Stream, connector: Connector, storage_api: bool) -> Judge:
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

    def stores(field: Field, wire: Wire, column: SinkType) -> Harm | None:
        if column.name == "datetime" and wire in EPOCHS:
            return refusal(_SCHEMAS)
        return table.get((wire, kind_of(column)))

    return Judge(stream, "bigquery", stores, sends)
