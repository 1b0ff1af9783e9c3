"""A value read by the AvroConfluent format, which converts next to nothing."""

from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.types import clocks
from cdclint.sinks.clickhouse.types.casts import held_as
from cdclint.sinks.clickhouse.types.families import (
    CONTAINERS,
    TEMPORAL,
    Family,
    family_of,
    precision_and_scale,
)
from cdclint.sinks.clickhouse.types.parsing import never_parses
from cdclint.sinks.clickhouse.types.risks import outgrows
from cdclint.sinks.clickhouse.types.values import (
    OBJECTS,
    WRAPPED,
    ClickHouseMismatch,
    Result,
    WireValue,
    first_mismatch,
)
from cdclint.sinks.wire import Wire, is_connect_type
from cdclint.warehouses.clickhouse.releases import Release

_REFUSED = ClickHouseMismatch(
    "is not compatible with that Avro type, so the message is refused", loud=True
)
_DIGITS_IN_64_BITS = 18
_TAKE_STRINGS = (Family.STRING, Family.FIXED_STRING, Family.UUID)
_NOT_FOR_NUMBERS = frozenset({*_TAKE_STRINGS, *CONTAINERS})


def read(value: WireValue, column: SinkType, release: Release) -> Result:
    family = family_of(column)
    if family in (Family.OTHER, Family.JSON, Family.TIME):
        return None
    if value.wire is Wire.ARRAY:
        if family is not Family.ARRAY:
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
        known_date = value.wire is Wire.DAYS and is_connect_type(value.field)
        return None if known_date and release >= Release.V26_8 else clocks.as_ticks(value, column)
    if family is Family.DECIMAL and (scale := precision_and_scale(column)[1]):
        if precision_and_scale(column)[0] > _DIGITS_IN_64_BITS:
            return _REFUSED
        return ClickHouseMismatch(f"makes every number 10^{scale} times too small, with no error")
    if outgrows(value, column):
        return WRAPPED
    return held_as(value, column)


def _decimal(value: WireValue, column: SinkType) -> Result:
    family, source = family_of(column), value.source
    declared = (source.arguments[0], value.scale) if source and source.arguments else None
    fix = f"declare it Decimal{declared}, exactly as the source does" if declared else ""
    if family in (Family.STRING, Family.FIXED_STRING):
        return ClickHouseMismatch(
            "keeps the raw bytes, which are no number until decoded", False, False, fix
        )
    if family is not Family.DECIMAL:
        return ClickHouseMismatch(_REFUSED.effect, loud=True, fix=fix)
    if declared is None or declared == precision_and_scale(column):
        return held_as(value, column)
    effect = "differs from the Avro type in precision or scale, so the message is refused"
    return ClickHouseMismatch(effect, loud=True, fix=fix)
