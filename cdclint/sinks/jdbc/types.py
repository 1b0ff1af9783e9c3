"""What Postgres and MySQL make of the parameters that a JDBC sink binds."""

from collections.abc import Callable
from dataclasses import replace

from cdclint.model.config import Connector
from cdclint.model.feed import Certainty
from cdclint.model.message import Field, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks import options
from cdclint.sinks.verdicts.harms import COUNTS, EVERYWHERE, SCALARS, Harm, Harms, harms, refusal
from cdclint.sinks.verdicts.judge import Judge
from cdclint.sinks.verdicts.kinds import CLOCKS, NUMBERS, Kind, kind_of
from cdclint.sinks.wire import ISO, Wire

URL = "connection.url"
_UNTYPED_STRINGS = "stringtype=unspecified"
_CONNECT_TIMES = (
    "set time.precision.mode=connect on the source connector, which keeps milliseconds only"
)
_STRINGS = (Wire.TEXT, Wire.DECIMAL_TEXT, *ISO)
_QUANTITIES = (Wire.INTEGER, Wire.FLOAT, Wire.DECIMAL, Wire.DECIMAL_TEXT, Wire.BOOLEAN)
_UNDERSTOOD: Harms = {
    **harms([*COUNTS, *ISO], NUMBERS, Harm("refuses the date or time made of it", loud=True)),
    (Wire.DAYS, Kind.TIME): refusal(),
}
_BOTH: Harms = {
    **EVERYWHERE,
    **harms(COUNTS, CLOCKS, refusal(_CONNECT_TIMES)),
    **harms(_QUANTITIES, [Kind.DATE, Kind.TIMESTAMP], refusal()),
    (Wire.ISO_TIMESTAMP, Kind.TIME): refusal(),
}
_POSTGRES: Harms = {
    **_BOTH,
    **harms(_QUANTITIES, [Kind.TIME], refusal()),
    **harms([Wire.INTEGER, Wire.FLOAT, Wire.DECIMAL], [Kind.BOOLEAN], refusal()),
    **harms([Wire.BOOLEAN], NUMBERS, refusal()),
}
_MYSQL: Harms = {
    **_BOTH,
    **harms(
        [Wire.ISO_TIMESTAMP],
        [Kind.DATE, Kind.TIMESTAMP],
        Harm("refuses the Z at its end", "convert the field with a TimestampConverter", loud=True),
    ),
}
_NO_CAST = Harm(
    "takes no parameter that is bound as a string", f"add {_UNTYPED_STRINGS} to {URL}", loud=True
)


def judge(
    stream: Stream, connector: Connector, is_mysql: bool, understands: Callable[[Field], bool]
) -> Judge:
    url = connector.text(URL)
    casts_strings = is_mysql or _UNTYPED_STRINGS in url.lower()
    url_known = url and not options.unresolved(connector, [URL])
    no_cast = _NO_CAST if url_known else replace(_NO_CAST, certainty=Certainty.SOME_VERSIONS)
    table = _MYSQL if is_mysql else _POSTGRES

    def stores(field: Field, wire: Wire, column: SinkType) -> Harm | None:
        kind = kind_of(column)
        if wire in (*COUNTS, *ISO, Wire.VARIABLE_DECIMAL) and understands(field):
            return _UNDERSTOOD.get((wire, kind))
        uncast = wire in _STRINGS and kind in SCALARS and not casts_strings
        return table.get((wire, kind)) or (no_cast if uncast else None)

    return Judge(stream, "mysql" if is_mysql else "postgres", stores)
