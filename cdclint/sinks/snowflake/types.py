"""What Snowflake makes of the values that its connector sends."""

from cdclint.model.message import Field, Stream
from cdclint.sinks.snowflake.settings import SnowflakeOptions
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    mismatches,
    refusal,
)
from cdclint.sinks.wire import TIMES, Wire, is_connect_type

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


def check_type(stream: Stream, settings: SnowflakeOptions) -> TypeChecker:
    table = (_V4_CLIENT if settings.validates else _V4_SERVER) if settings.v4 else _V3

    def sends(field: Field, wire: Wire) -> Wire:
        if not is_connect_type(field):
            return wire
        if wire is Wire.MILLIS and settings.v4:
            return Wire.ISO_TIMESTAMP
        return _FORMATTED.get(wire, wire)

    return TypeChecker(
        stream, "snowflake", lambda _, wire, to: table.get((wire, family_of(to))), sends
    )
