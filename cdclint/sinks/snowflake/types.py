"""What Snowflake makes of the values that its connector sends."""

from cdclint.model.message import Stream
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.snowflake.settings import SnowflakeOptions
from cdclint.sinks.types import functions
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    mismatches,
    refusal,
)
from cdclint.sinks.types.ranges import NumberTypes
from cdclint.sinks.types.wire import DIGITS, EPOCHS, TIMES, Wire, WireValue

_DAYS_FIX = (
    "make the column a NUMBER and convert it in a view with DATEADD(day, value, '1970-01-01'::date)"
    ", or set time.precision.mode=connect on the source connector and send schemas"
)
_TIME_FIX = "make the column a NUMBER and convert it in a view with TIME_FROM_PARTS"
_DATES = [TypeFamily.DATE, TypeFamily.TIMESTAMP]

# Version 3 sends every number as digits, whose unit Snowflake guesses from their size.
_V3: MismatchTable = {
    **EVERYWHERE,
    **mismatches(
        [Wire.DAYS],
        _DATES,
        TypeMismatch("takes it for seconds: 1970-01-01, with no error", _DAYS_FIX),
    ),
    **mismatches(
        TIMES,
        [TypeFamily.TIME],
        TypeMismatch("takes it for a larger unit, with no error", _TIME_FIX),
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

    def __init__(self, stream: Stream, settings: SnowflakeOptions) -> None:
        super().__init__(stream)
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

    def conversion_of(self, wire: Wire) -> str:
        if wire is Wire.DAYS:
            return "with DATEADD(day, value::int, '1970-01-01'::date)"
        if wire in EPOCHS:
            return f"with TO_TIMESTAMP_NTZ(value::number, {DIGITS[wire]})"
        if wire in TIMES:
            return f"with TIME_FROM_PARTS(0, 0, 0, value::number * {10 ** (9 - DIGITS[wire])})"
        return super().conversion_of(wire)
