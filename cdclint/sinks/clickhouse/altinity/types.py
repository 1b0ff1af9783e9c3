"""What Altinity's sink binds each value as, and the column that it creates for one.

It writes through ClickHouse's JDBC driver, and sends a DateTime column text for the server to cast.
"""

from collections.abc import Mapping

from cdclint.model.mapping import Certainty, Read, TypeFault
from cdclint.model.message import ConnectType, Field, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.types.checker import ClickHouseTypeChecker
from cdclint.sinks.clickhouse.types.choice import Stage
from cdclint.sinks.clickhouse.types.columns import (
    NUMBER_TYPES,
    WRAPPED,
    Result,
    held_as,
    never_parses,
)
from cdclint.sinks.clickhouse.types.json_input import JsonInput
from cdclint.sinks.clickhouse.types.server import ClickHouseServer
from cdclint.sinks.types.families import NUMBERS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.mismatches import MismatchTable, TypeMismatch, fails, mismatches, refusal
from cdclint.sinks.types.wire import ISO, TIMES, Wire, WireValue, wire_value
from cdclint.warehouses.clickhouse.releases import Release

_DEBEZIUM_TIME = "io.debezium.time."
_DECODED: Mapping[str, Wire] = {
    "Date": Wire.ISO_DATE,
    "MicroTime": Wire.ISO_TIME,
    **dict.fromkeys(("Timestamp", "MicroTimestamp", "ZonedTimestamp"), Wire.ISO_TIMESTAMP),
}
"""Debezium's types that it makes a date or time of."""
_NOT_FOR_A_TIME = (*NUMBERS, TypeFamily.DATE, TypeFamily.TIMESTAMP)
_ADAPTIVE = "remove time.precision.mode from the source connector"


def _up_to_2_4(effect: str, fix: str = "", loud: bool = True) -> TypeMismatch:
    """A fault of the release that was read in full, which a later one may have mended."""
    return TypeMismatch(f"{effect} (as of version 2.4)", fix, loud, Certainty.SOME_VERSIONS)


_AS_TEXT = fails("refuses the text that it is made into")
_AS_DECODED: MismatchTable = {
    **mismatches([Wire.ISO_TIMESTAMP], NUMBERS, _AS_TEXT),
    **mismatches([Wire.ISO_TIME], _NOT_FOR_A_TIME, fails(_AS_TEXT.effect, "declare it String")),
}
_BARE_NUMBER = _up_to_2_4("gets the bare number, which is not converted", "declare it Int64")
_AS_SENT: MismatchTable = {
    **mismatches([Wire.NANOS, *TIMES], TEMPORAL, _BARE_NUMBER),
    **mismatches(ISO, TEMPORAL, _up_to_2_4("gets text that ends in Z, unconverted", _ADAPTIVE)),
}


def _is_connects_time(value: WireValue) -> bool:
    return value.is_connect_type and value.wire is not Wire.DECIMAL


def _decoded(value: WireValue) -> Wire | None:
    return _DECODED.get((value.field.schema.logical or "").removeprefix(_DEBEZIUM_TIME))


def _unconverted(value: WireValue, column: SinkType) -> TypeMismatch | None:
    """What goes wrong with a type that the sink has no conversion for."""
    kind = value.field.schema.kind
    if value.is_connect_type and kind is ConnectType.INT32:
        return _up_to_2_4("never gets it: the sink fails on Connect's Date and Time", _ADAPTIVE)
    if kind is ConnectType.MAP:
        fix = "set hstore.handling.mode=json on the source connector, and declare it String"
        return _up_to_2_4("never gets it: the sink binds no map", fix)
    return None if _decoded(value) else _AS_SENT.get((value.wire, family_of(column)))


def _read(value: WireValue, column: SinkType, release: Release) -> Result:
    if wire := _decoded(value):
        return _AS_DECODED.get((wire, family_of(column)))
    if value.wire in (Wire.VARIABLE_DECIMAL, Wire.ARRAY) or _is_connects_time(value):
        return None
    if value.in_string and never_parses(value, column, best_effort=False):
        return refusal()
    return WRAPPED if NUMBER_TYPES.outgrown_by(value, column) else held_as(value, column)


class AltinityTypes(ClickHouseTypeChecker):
    def __init__(self, stream: Stream, server: ClickHouseServer) -> None:
        super().__init__(stream, server, _read, Stage.ROW_BINARY, JsonInput())

    def check(self, read: Read, field: Field) -> TypeFault | None:
        value = wire_value(field, self.stream)
        if read.type and not read.extracted and (found := _unconverted(value, read.type)):
            outcome = f"{read.type.sql} {found.effect}"
            return TypeFault(read.location, value.wire, outcome, found.fix, True, found.certainty)
        return super().check(read, field)

    def choice(self, value: WireValue) -> None:
        """The columns that suit ClickHouse's own connector may not suit this one."""

    def sends(self, value: WireValue) -> Wire:
        is_opened = value.wire is Wire.VARIABLE_DECIMAL
        return Wire.DECIMAL if is_opened else _decoded(value) or value.wire

    def creates(self, value: WireValue) -> TypeMismatch | None:
        name = (value.field.schema.logical or "").removeprefix(_DEBEZIUM_TIME)
        is_time = name != (value.field.schema.logical or "") and name not in ("Time", "Year")
        if (is_time and name not in _DECODED) or _is_connects_time(value):
            fix = "create the table yourself, or leave the column out of the stream"
            return _up_to_2_4("gets no type, so it cannot be created", fix)
        if value.field.schema.kind is ConnectType.FLOAT64:
            fix = "create the table yourself, with Float64 or a Decimal"
            return _up_to_2_4("is a Float32, which keeps about seven digits", fix, loud=False)
        return None
