"""What Postgres and MySQL make of the parameters that a JDBC sink binds."""

from collections.abc import Callable
from dataclasses import replace

from cdclint.model.config import Connector
from cdclint.model.mapping import Certainty
from cdclint.model.message import Field, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks import options
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import CLOCKS, NUMBERS, TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    COUNTS,
    EVERYWHERE,
    SCALARS,
    MismatchTable,
    TypeMismatch,
    mismatches,
    refusal,
)
from cdclint.sinks.wire import ISO, Wire

URL = "connection.url"
_UNTYPED_STRINGS = "stringtype=unspecified"
_CONNECT_TIMES = (
    "set time.precision.mode=connect on the source connector, which keeps milliseconds only"
)
_STRINGS = (Wire.TEXT, Wire.DECIMAL_TEXT, *ISO)
_QUANTITIES = (Wire.INTEGER, Wire.FLOAT, Wire.DECIMAL, Wire.DECIMAL_TEXT, Wire.BOOLEAN)
_UNDERSTOOD: MismatchTable = {
    **mismatches(
        [*COUNTS, *ISO], NUMBERS, TypeMismatch("refuses the date or time made of it", loud=True)
    ),
    (Wire.DAYS, TypeFamily.TIME): refusal(),
}
_BOTH: MismatchTable = {
    **EVERYWHERE,
    **mismatches(COUNTS, CLOCKS, refusal(_CONNECT_TIMES)),
    **mismatches(_QUANTITIES, [TypeFamily.DATE, TypeFamily.TIMESTAMP], refusal()),
    (Wire.ISO_TIMESTAMP, TypeFamily.TIME): refusal(),
}
_POSTGRES: MismatchTable = {
    **_BOTH,
    **mismatches(_QUANTITIES, [TypeFamily.TIME], refusal()),
    **mismatches([Wire.INTEGER, Wire.FLOAT, Wire.DECIMAL], [TypeFamily.BOOLEAN], refusal()),
    **mismatches([Wire.BOOLEAN], NUMBERS, refusal()),
}
_MYSQL: MismatchTable = {
    **_BOTH,
    **mismatches(
        [Wire.ISO_TIMESTAMP],
        [TypeFamily.DATE, TypeFamily.TIMESTAMP],
        TypeMismatch(
            "refuses the Z at its end", "convert the field with a TimestampConverter", loud=True
        ),
    ),
}
_NO_CAST = TypeMismatch(
    "takes no parameter that is bound as a string", f"add {_UNTYPED_STRINGS} to {URL}", loud=True
)


def check_type(
    stream: Stream, connector: Connector, is_mysql: bool, understands: Callable[[Field], bool]
) -> TypeChecker:
    url = connector.text(URL)
    casts_strings = is_mysql or _UNTYPED_STRINGS in url.lower()
    url_known = url and not options.unresolved(connector, [URL])
    no_cast = _NO_CAST if url_known else replace(_NO_CAST, certainty=Certainty.SOME_VERSIONS)
    table = _MYSQL if is_mysql else _POSTGRES

    def stores(field: Field, wire: Wire, column: SinkType) -> TypeMismatch | None:
        kind = family_of(column)
        if wire in (*COUNTS, *ISO, Wire.VARIABLE_DECIMAL) and understands(field):
            return _UNDERSTOOD.get((wire, kind))
        uncast = wire in _STRINGS and kind in SCALARS and not casts_strings
        return table.get((wire, kind)) or (no_cast if uncast else None)

    return TypeChecker(stream, "mysql" if is_mysql else "postgres", stores)
