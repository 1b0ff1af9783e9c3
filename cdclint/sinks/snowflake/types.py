"""What Snowflake makes of the values that its connector sends."""

from cdclint.model.message import Field, Stream
from cdclint.sinks.snowflake.settings import Settings
from cdclint.sinks.verdicts.harms import EVERYWHERE, Harm, Harms, harms, refusal
from cdclint.sinks.verdicts.judge import Judge
from cdclint.sinks.verdicts.kinds import Kind, kind_of
from cdclint.sinks.wire import TIMES, Wire, is_connect_type

_DAYS_FIX = (
    "make the column a NUMBER and convert it in a view with DATEADD(day, value, '1970-01-01'::date)"
    ", or set time.precision.mode=connect on the source connector and send schemas"
)
_TIME_FIX = "make the column a NUMBER and convert it in a view with TIME_FROM_PARTS"
_DATES = [Kind.DATE, Kind.TIMESTAMP]

# Version 3 sends every number as digits, whose unit Snowflake guesses from their size.
_V3: Harms = {
    **EVERYWHERE,
    **harms(
        [Wire.DAYS], _DATES, Harm("takes it for seconds: 1970-01-01, with no error", _DAYS_FIX)
    ),
    **harms(TIMES, [Kind.TIME], Harm("takes it for a larger unit, with no error", _TIME_FIX)),
}
_V4_CLIENT: Harms = {**_V3, (Wire.DAYS, Kind.DATE): refusal(_DAYS_FIX)}
_V4_SERVER: Harms = {
    **EVERYWHERE,
    **harms([Wire.DAYS], _DATES, Harm("never reads a number as days", _DAYS_FIX)),
}
_FORMATTED = {Wire.DAYS: Wire.ISO_TIMESTAMP, Wire.TIME_MILLIS: Wire.ISO_TIME}


def judge(stream: Stream, settings: Settings) -> Judge:
    table = (_V4_CLIENT if settings.validates else _V4_SERVER) if settings.v4 else _V3

    def sends(field: Field, wire: Wire) -> Wire:
        if not is_connect_type(field):
            return wire
        if wire is Wire.MILLIS and settings.v4:
            return Wire.ISO_TIMESTAMP
        return _FORMATTED.get(wire, wire)

    return Judge(stream, "snowflake", lambda _, wire, to: table.get((wire, kind_of(to))), sends)
