"""What Postgres and MySQL make of the parameters that a JDBC sink binds."""

from collections.abc import Callable
from dataclasses import replace

from cdclint.model.config import Connector
from cdclint.model.mapping import Certainty
from cdclint.model.message import Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks import options
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import NUMBERS, SCALARS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    mismatches,
    refusal,
)
from cdclint.sinks.types.ranges import MYSQL_BITS, NumberTypes
from cdclint.sinks.types.wire import COUNTS, ISO, Wire, WireValue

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
    **mismatches(COUNTS, TEMPORAL, refusal(_CONNECT_TIMES)),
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
_POSTGRES_NUMBERS = NumberTypes({"int2": 16, "int4": 32, "int8": 64, "float4": 32, "float8": 64})
_MYSQL_NUMBERS = NumberTypes({**MYSQL_BITS, "float": 32, "double": 64})


class JdbcTypes(TypeChecker):
    def __init__(
        self,
        stream: Stream,
        connector: Connector,
        is_mysql: bool,
        understands: Callable[[WireValue], bool],
    ) -> None:
        super().__init__(stream)
        url = connector.text(URL)
        self._understands = understands
        self._table = _MYSQL if is_mysql else _POSTGRES
        self.numbers = _MYSQL_NUMBERS if is_mysql else _POSTGRES_NUMBERS
        self._no_cast = None if is_mysql or _UNTYPED_STRINGS in url.lower() else _NO_CAST
        if self._no_cast and (not url or options.unresolved(connector, [URL])):
            self._no_cast = replace(_NO_CAST, certainty=Certainty.SOME_VERSIONS)

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        wire, family = value.wire, family_of(column)
        if wire in (*COUNTS, *ISO, Wire.VARIABLE_DECIMAL) and self._understands(value):
            return _UNDERSTOOD.get((wire, family))
        uncast = wire in _STRINGS and family in SCALARS
        return self._table.get((wire, family)) or (self._no_cast if uncast else None)
