"""A value read by the AvroConfluent format, which converts next to nothing."""

from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.types import time_units
from cdclint.sinks.clickhouse.types.columns import (
    NUMBER_TYPES,
    WRAPPED,
    Result,
    first_mismatch,
    held_as,
    never_parses,
)
from cdclint.sinks.types.families import (
    CONTAINERS,
    TEMPORAL,
    TypeFamily,
    family_of,
    precision_and_scale,
)
from cdclint.sinks.types.mismatches import TypeMismatch, fails, on_some_rows
from cdclint.sinks.types.wire import OBJECTS, Wire, WireValue
from cdclint.warehouses.clickhouse.releases import Release

_REFUSED = fails("is not compatible with that Avro type, so the message is refused")
_DIGITS_IN_64_BITS = 18
_TAKE_STRINGS = (TypeFamily.TEXT, TypeFamily.FIXED_STRING, TypeFamily.UUID)
_NOT_FOR_NUMBERS = frozenset({*_TAKE_STRINGS, *CONTAINERS})


def read(value: WireValue, column: SinkType, release: Release) -> Result:
    family = family_of(column)
    if family in (TypeFamily.OTHER, TypeFamily.JSON, TypeFamily.TIME):
        return None
    if value.wire is Wire.ARRAY:
        if family is not TypeFamily.ARRAY:
            return None if family in CONTAINERS else _REFUSED
        if value.element is None or column.element is None:
            return None
        return first_mismatch(read(value.element, column.element, release))
    if value.wire in OBJECTS:
        return None if family in CONTAINERS else _REFUSED
    if value.wire is Wire.DECIMAL:
        return _decimal(value, column)
    if value.in_string:
        takes_it = family in _TAKE_STRINGS and not never_parses(value, column, best_effort=False)
        return held_as(value, column) if takes_it else _REFUSED
    return _number(value, column, release)


def _number(value: WireValue, column: SinkType, release: Release) -> Result:
    family = family_of(column)
    if family in _NOT_FOR_NUMBERS:
        return _REFUSED
    if family in TEMPORAL:
        known_date = value.wire is Wire.DAYS and value.is_connect_type
        return (
            None if known_date and release >= Release.V26_8 else time_units.as_ticks(value, column)
        )
    precision, scale = precision_and_scale(column) or (0, 0)
    if scale:
        if precision > _DIGITS_IN_64_BITS:
            return _REFUSED
        return TypeMismatch(f"makes every number 10^{scale} times too small, with no error")
    if NUMBER_TYPES.outgrown_by(value, column):
        return WRAPPED
    return held_as(value, column)


def _decimal(value: WireValue, column: SinkType) -> Result:
    family = family_of(column)
    declared = (value.precision, value.scale) if value.precision else None
    fix = f"declare it Decimal{declared}, exactly as the source does" if declared else ""
    if family in (TypeFamily.TEXT, TypeFamily.FIXED_STRING):
        return on_some_rows("keeps the raw bytes, which are no number until decoded", fix)
    if family is not TypeFamily.DECIMAL:
        return fails(_REFUSED.effect, fix)
    if declared is None or declared == (precision_and_scale(column) or (10, 0)):
        return held_as(value, column)
    effect = "differs from the Avro type in precision or scale, so the message is refused"
    return fails(effect, fix)
