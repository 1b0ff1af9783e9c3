"""What a ClickHouse column makes of a value: which text it parses, and how much it then holds."""

import re

from cdclint.model.record import replace
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.families import (
    CONTAINERS,
    NESTED,
    NUMBERS,
    SCALARS,
    TEMPORAL,
    TypeFamily,
    family_of,
)
from cdclint.sinks.types.mismatches import TypeMismatch, on_some_rows
from cdclint.sinks.types.ranges import NumberTypes, missing_labels, source_bits
from cdclint.sinks.types.wire import DECIMALS, EPOCHS, ISO, Wire, WireValue
from cdclint.warehouses.clickhouse.releases import Release

Result = WireValue | TypeMismatch | None
"""What a column or function makes of a value. None where it has landed well, or is not modelled."""

NUMBER_TYPES = NumberTypes(
    {f"{word}{2**power}": 2**power for word in ("int", "uint") for power in range(3, 9)}
    | {"float32": 32, "float64": 64},
    rounding="cuts off the digits past {} decimal places, with no error",
)
WRAPPED = TypeMismatch("wraps every value around, with no error")
LONG_AGO = re.compile(r"birth|born|(^|_)dob$", re.IGNORECASE)
_UUID_LENGTH = 36
_NEVER_PARSE = frozenset({Wire.BASE64_DECIMAL, Wire.UUID, Wire.VARIABLE_DECIMAL, *ISO})
_PARSED = SCALARS | NESTED | {TypeFamily.UUID}


def never_parses(value: WireValue, column: SinkType, best_effort: bool) -> bool:
    """Whether the text of every such value is refused by the type's parser."""
    family, wire = family_of(column), value.wire
    if family is TypeFamily.FIXED_STRING:
        return wire is Wire.UUID and (*column.arguments, _UUID_LENGTH)[0] < _UUID_LENGTH
    if family is TypeFamily.TIMESTAMP and wire in ISO:
        return not best_effort
    if family is TypeFamily.TIMESTAMP and wire is Wire.DAYS:
        return best_effort
    if family is TypeFamily.DATE and wire in (Wire.DAYS, *EPOCHS):
        return True
    if wire is Wire.BYTES:  # As base64; SQL Server calls one such type `timestamp`.
        return family in (TypeFamily.DATE, TypeFamily.TIMESTAMP)
    if family is TypeFamily.TIME or (family is TypeFamily.UUID and wire is Wire.UUID):
        return False
    if family is TypeFamily.INTEGER and wire in DECIMALS:
        return bool(value.scale)
    if wire in (Wire.INTEGER, Wire.DAYS, *EPOCHS, *DECIMALS):
        return family is TypeFamily.UUID or family in CONTAINERS
    return wire in _NEVER_PARSE and family in _PARSED


def parses_by_best_effort(value: WireValue, release: Release) -> bool:
    """Whether `parseDateTimeBestEffort` and its kin may read the text."""
    if value.wire in (Wire.MICROS, Wire.NANOS):
        return release >= Release.V26_5
    return value.wire not in (Wire.DAYS, Wire.BASE64_DECIMAL, Wire.UUID)


def held_as(value: WireValue, column: SinkType) -> WireValue | None:
    """The value once `column` has taken it, if a later conversion can still misread it."""
    family = family_of(column)
    if family is TypeFamily.TEXT:
        is_text = value.in_string and value.element is None
        return value if is_text else replace(value, in_string=True, element=None)
    if family is TypeFamily.UUID and value.wire is Wire.UUID:
        return replace(value, in_string=False)
    if family not in NUMBERS or value.wire is Wire.TEXT:
        return None
    in_float = family is TypeFamily.FLOAT
    is_same = not value.in_string and value.in_float == in_float
    return value if is_same else replace(value, in_string=False, in_float=in_float)


def first_mismatch(element: Result) -> TypeMismatch | None:
    """The result for an array, whose elements are not followed past their first conversion."""
    return element if isinstance(element, TypeMismatch) else None


def partial_loss(value: WireValue, column: SinkType) -> TypeMismatch | None:
    """What `column` does to the source's values that it cannot hold, if there may be any."""
    if value.field.origin is None:
        return None
    family = family_of(column)
    if family is TypeFamily.ENUM:
        return _enum(value, column)
    if value.wire is Wire.DAYS and column.name == "date" and LONG_AGO.search(value.field.name):
        effect, fix = "cannot hold a date before 1970", "use Date32"
    elif value.in_string and _may_not_parse(value, family):
        effect, fix = "cannot read text that is not written as that type", "keep it as String"
    elif loss := NUMBER_TYPES.loss(value, column):
        effect, fix = loss, f"use {_wide_enough(value)}"
    else:
        return None
    return on_some_rows(effect, f"{fix}, unless the source never holds such a value")


def _may_not_parse(value: WireValue, family: TypeFamily) -> bool:
    if value.wire is Wire.TEXT:
        return family in NUMBERS and not value.is_flag and not value.field.history
    if value.wire is Wire.JSON_TEXT:
        return family in NUMBERS | TEMPORAL | {TypeFamily.UUID, TypeFamily.ARRAY, TypeFamily.MAP}
    return value.wire is Wire.DECIMAL_TEXT and family in TEMPORAL


def _wide_enough(value: WireValue) -> str:
    if value.wire is not Wire.INTEGER:
        return f"Decimal({value.precision}, {value.scale})" if value.precision else "a wider type"
    bits, unsigned = source_bits(value), value.is_unsigned
    return f"{'U' if unsigned else ''}Int{32 if bits == 24 else bits}"


def _enum(value: WireValue, column: SinkType) -> TypeMismatch | None:
    origin, source = value.field.origin, value.source
    if origin is None or source is None or value.wire is not Wire.TEXT:
        return None
    if missing := missing_labels(value, column):
        return missing
    if origin.column.nullable and not column.nullable:
        return on_some_rows("refuses NULL", "make the column Nullable", loud=True)
    if not source.members:
        fix = "use LowCardinality(String), unless the source holds only those labels"
        return on_some_rows("refuses any text that it does not list", fix, loud=True)
    return None
