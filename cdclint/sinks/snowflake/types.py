"""What Snowflake makes of the values that its connector sends."""

from cdclint.model.message import Stream
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.snowflake.settings import SnowflakeOptions
from cdclint.sinks.types import functions
from cdclint.sinks.types.checker import SoundTypes, TypeChecker
from cdclint.sinks.types.choice import ColumnChoice
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    mismatches,
    refusal,
)
from cdclint.sinks.types.ranges import NumberTypes
from cdclint.sinks.types.wire import (
    DIGITS,
    ENCODED_DECIMALS,
    EPOCHS,
    OBJECTS,
    TIMES,
    Wire,
    WireValue,
)

_COLUMNS = {
    Wire.INTEGER: ColumnChoice("NUMBER"),
    Wire.FLOAT: ColumnChoice("FLOAT"),
    Wire.BOOLEAN: ColumnChoice("BOOLEAN"),
    Wire.DAYS: ColumnChoice("NUMBER", "DATEADD(day, {0}, '1970-01-01'::date)", "DATE"),
    **{
        wire: ColumnChoice("NUMBER", f"TO_TIMESTAMP_NTZ({{0}}, {DIGITS[wire]})", "TIMESTAMP_NTZ")
        for wire in (Wire.SECONDS, *EPOCHS)
    },
    **{
        wire: ColumnChoice("NUMBER", f"TIME_FROM_PARTS(0, 0, 0, {{0}} * {nanos})", "TIME")
        for wire, nanos in zip(TIMES, (10**6, 10**3, 1), strict=True)
    },
    Wire.ISO_TIMESTAMP: ColumnChoice("TIMESTAMP_TZ"),
    Wire.ISO_DATE: ColumnChoice("VARCHAR", "TO_DATE(LEFT({0}, 10))", "DATE"),
    Wire.JSON_TEXT: ColumnChoice("VARCHAR", "TRY_PARSE_JSON({0})", "VARIANT"),
    Wire.ARRAY: ColumnChoice("ARRAY"),
    **dict.fromkeys((*OBJECTS, Wire.UNKNOWN), ColumnChoice("VARIANT")),
}
_DAYS_FIX = (
    f"{_COLUMNS[Wire.DAYS].fix()}; or set time.precision.mode=connect on the source"
    " connector and send schemas"
)
_DATES = [TypeFamily.DATE, TypeFamily.TIMESTAMP]

# Version 3 sends every number as digits, whose unit Snowflake guesses from their size.
_AS_SECONDS = TypeMismatch("takes it for seconds: 1970-01-01, with no error", _DAYS_FIX)
_V3: MismatchTable = {
    **EVERYWHERE,
    **mismatches([Wire.DAYS], _DATES, _AS_SECONDS),
    **mismatches(
        TIMES, [TypeFamily.TIME], TypeMismatch("takes it for a larger unit, with no error")
    ),
}
_V4_CLIENT: MismatchTable = {**_V3, (Wire.DAYS, TypeFamily.DATE): refusal(_DAYS_FIX)}
_V4_SERVER: MismatchTable = {
    **EVERYWHERE,
    **mismatches([Wire.DAYS], _DATES, TypeMismatch("never reads a number as days", _DAYS_FIX)),
}
_FORMATTED = {Wire.DAYS: Wire.ISO_TIMESTAMP, Wire.TIME_MILLIS: Wire.ISO_TIME}
_SCALES = {str(DIGITS[wire]): wire for wire in (Wire.SECONDS, *EPOCHS)}


class SnowflakeTypes(TypeChecker):
    numbers = NumberTypes(dict.fromkeys(("float", "double"), 64))
    as_number = "value::number"

    def __init__(self, stream: Stream, sound: SoundTypes, settings: SnowflakeOptions) -> None:
        super().__init__(stream, sound)
        self._v4 = settings.v4
        self._table = (_V4_CLIENT if settings.validates else _V4_SERVER) if settings.v4 else _V3

    def sends(self, value: WireValue) -> Wire:
        if not value.is_connect_type:
            return value.wire
        if value.wire is Wire.MILLIS and self._v4:
            return Wire.ISO_TIMESTAMP
        return _FORMATTED.get(value.wire, value.wire)

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        return self._table.get((value.wire, family_of(column)))

    def misreads(self, value: WireValue, conversion: Conversion, is_number: bool) -> str | None:
        gives = functions.result_of(conversion)
        if gives in _DATES and value.counts_in(DIGITS[Wire.DAYS]):
            return "never reads a number as days"
        # Snowflake guesses the unit of digits in a string, but takes a number for seconds.
        if gives is TypeFamily.TIMESTAMP and is_number:
            unit = _SCALES.get((*conversion.arguments, "0")[0])
            return functions.misread_as(value, unit) if unit else None
        if gives is TypeFamily.TIME and value.wire in TIMES and not value.counts_in(0):
            return "takes it for a larger unit"
        return None

    def choice(self, value: WireValue) -> ColumnChoice:
        if value.is_decimal and value.wire not in ENCODED_DECIMALS:
            return ColumnChoice("NUMBER({}, {})".format(*value.decimal_digits(38) or (38, 12)))
        return _COLUMNS.get(value.wire, ColumnChoice("VARCHAR"))
