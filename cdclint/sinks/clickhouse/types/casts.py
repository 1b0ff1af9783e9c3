"""What a view's conversions, and the cast into its target, do to a value."""

import re

from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.clickhouse.types import time_units
from cdclint.sinks.clickhouse.types.columns import (
    NUMBER_TYPES,
    WRAPPED,
    Result,
    first_mismatch,
    held_as,
    never_parses,
    parses_by_best_effort,
)
from cdclint.sinks.clickhouse.types.time_units import DAY_DIGITS, tick_digits
from cdclint.sinks.types import functions
from cdclint.sinks.types.families import CONTAINERS, NUMBERS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.mismatches import TypeMismatch, fails, on_some_rows
from cdclint.sinks.types.wire import DECIMALS, DIGITS, EPOCHS, Wire, WireValue
from cdclint.warehouses.clickhouse.releases import Release

_FROM_EPOCH = {
    "fromunixtimestamp": ("fromUnixTimestamp", 0),
    "from_unixtime": ("FROM_UNIXTIME", 0),
    "fromunixtimestamp64second": ("fromUnixTimestamp64Second", 0),
    "fromunixtimestamp64milli": ("fromUnixTimestamp64Milli", 3),
    "fromunixtimestamp64micro": ("fromUnixTimestamp64Micro", 6),
    "fromunixtimestamp64nano": ("fromUnixTimestamp64Nano", 9),
}
_KEEP_THE_VALUE = frozenset(
    {"assumenotnull", "tonullable", "tolowcardinality", "nullif", "coalesce"}
)
_CAST = re.compile(
    r"cast|to(?:u?int\d+|float\d+|decimal\d+|date(?:32|time(?:64)?)?|string|uuid|bool)"
    r"(?P<lenient>or(?:zero|null|default))?"
)
_BEST_EFFORT = re.compile(r"parsedatetime(?:32|64)?besteffort(?:us)?(?:or(null|zero))?")
_BEST_EFFORT_FROM = {"": Release.V26_5, "ordefault": Release.V26_8}
_IMPOSSIBLE = fails("is not possible, so the insert fails")
_THROUGH_A_FLOAT = on_some_rows(
    "gets it from a floating-point number and cuts some amounts by one in the last place",
    "keep it as text until it is a Decimal, with decimal.handling.mode=string",
)


def subject(conversion: Conversion) -> str:
    """What a finding calls the conversion."""
    if conversion.function in _FROM_EPOCH:
        return _FROM_EPOCH[conversion.function][0]
    if _BEST_EFFORT.fullmatch(conversion.function):
        return "the best-effort parser"
    if conversion.type:
        return f"the conversion to {conversion.type.sql}"
    return functions.subject(conversion)


def convert(conversion: Conversion, value: WireValue, release: Release) -> Result:
    function = conversion.function
    if function in _KEEP_THE_VALUE:
        return value
    if functions.calculates(conversion):
        return None if value.in_string else functions.calculated(value, conversion)
    if unit := functions.unit_added(conversion):
        return None if value.in_string else time_units.counted_in(value, DIGITS[unit])
    if function in _FROM_EPOCH:
        return None if value.in_string else time_units.counted_in(value, _FROM_EPOCH[function][1])
    if parser := _BEST_EFFORT.fullmatch(function):
        parsed = not value.in_string or parses_by_best_effort(value, release)
        return None if parsed else _unparsed(parser[1] == "null", lenient=bool(parser[1]))
    if conversion.type is None or not (form := _CAST.fullmatch(function)):
        return None
    return cast(value, conversion.type, release, lenient=form["lenient"] or "")


def cast(value: WireValue, column: SinkType, release: Release, lenient: str = "") -> Result:
    """`lenient` is how the function's name ends, if in `orzero`, `ornull` or `ordefault`."""
    family = family_of(column)
    if family is TypeFamily.ARRAY and value.element and column.element:
        return first_mismatch(cast(value.element, column.element, release))
    if value.in_string:
        return _from_string(value, column, release, lenient)
    if value.wire is Wire.UUID:
        is_refused = family in NUMBERS | TEMPORAL and not column.name.endswith("128")
        return _IMPOSSIBLE if is_refused else held_as(value, column)
    if family in TEMPORAL:
        return None if lenient else _as_seconds(value, column)
    if value.is_scalar and (family is TypeFamily.UUID or family in CONTAINERS):
        return _IMPOSSIBLE
    if NUMBER_TYPES.outgrown_by(value, column):
        return WRAPPED
    is_exact = value.wire in DECIMALS or value.is_exact
    if family is TypeFamily.DECIMAL and value.in_float and is_exact:
        return _THROUGH_A_FLOAT
    return held_as(value, column)


def _from_string(value: WireValue, column: SinkType, release: Release, lenient: str) -> Result:
    family = family_of(column)
    best_effort = lenient in _BEST_EFFORT_FROM and release >= _BEST_EFFORT_FROM[lenient]
    if family is TypeFamily.TIMESTAMP and value.digits is not None and not best_effort:
        # Only a number too long to be seconds is a DateTime64's ticks.
        return time_units.counted_in(value, tick_digits(column) if value.wire in EPOCHS else 0)
    is_word = value.is_flag or value.wire is Wire.BOOLEAN
    if (is_word and family in NUMBERS) or never_parses(value, column, best_effort):
        return _unparsed(column.nullable, bool(lenient))
    return held_as(value, column)


def _unparsed(nullable: bool, lenient: bool) -> TypeMismatch:
    if nullable or lenient:
        gives = "NULL" if nullable else "its default"
        return TypeMismatch(f"cannot parse that and gives {gives} for every row, with no error")
    return fails("cannot parse that, so the insert fails")


def _as_seconds(value: WireValue, column: SinkType) -> TypeMismatch | None:
    """A cast to Date tells days from seconds by their size."""
    if family_of(column) is TypeFamily.DATE and value.counts_in(DAY_DIGITS):
        return None
    if tick_digits(column) == 9 and value.wire in EPOCHS and (value.digits or 0) > 1:
        return time_units.OVERFLOWS
    return time_units.counted_in(value, 0)
