"""Types that hold some of a column's values and not others."""

import re

from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.types.families import (
    NUMBERS,
    TEMPORAL,
    Family,
    bits_of,
    family_of,
    is_unsigned,
    precision_and_scale,
)
from cdclint.sinks.clickhouse.types.values import ClickHouseMismatch, WireValue
from cdclint.sinks.wire import EPOCHS, Wire

DECIMALS = frozenset({Wire.DECIMAL, Wire.DECIMAL_TEXT})
_SIGNIFICANT_BITS = {32: 24, 64: 53}
_MYSQL_BITS = {"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "year": 16}
_NEVER_NEGATIVE = re.compile(r"(^|_)(id|version|count)$|[a-z]Id$")
_LONG_AGO = re.compile(r"birth|born|(^|_)dob$", re.IGNORECASE)
_LABEL = re.compile(r"'((?:[^'\\]|\\.|'')*)'")


def risk(value: WireValue, column: SinkType) -> ClickHouseMismatch | None:
    """What `column`, which can read such a value, does to the unlucky ones."""
    if value.field.origin is None:
        return None
    family = family_of(column)
    if family is Family.ENUM:
        return _enum(value, column)
    if value.wire is Wire.DAYS and column.name == "date" and _LONG_AGO.search(value.field.name):
        return _some("cannot hold a date before 1970", "use Date32")
    if value.in_string and _may_not_parse(value, family):
        return _some("cannot read text that is not written as that type", "read it as String")
    if family not in NUMBERS:
        return None
    if value.wire is Wire.INTEGER:
        return _integer(value, column)
    if value.wire in DECIMALS or value.wire is Wire.FLOAT:
        return _fraction(value, column)
    return None


def _may_not_parse(value: WireValue, family: Family) -> bool:
    if value.wire is Wire.TEXT:
        return family in NUMBERS and not value.is_flag and not value.field.history
    if value.wire is Wire.JSON_TEXT:
        return family in NUMBERS | TEMPORAL | {Family.UUID, Family.ARRAY, Family.MAP}
    return value.wire is Wire.DECIMAL_TEXT and family in TEMPORAL


def outgrows(value: WireValue, column: SinkType) -> bool:
    """Whether no present-day epoch in the value's unit fits in this integer type."""
    if family_of(column) is not Family.INTEGER or value.wire not in EPOCHS:
        return False
    digits = value.digits or 0
    return digits > -1 and bits_of(column) < (64 if digits > 1 else 32)


def _some(effect: str, fix: str) -> ClickHouseMismatch:
    return ClickHouseMismatch(
        effect, certain=False, fix=f"{fix}, unless the source never holds such a value"
    )


def _integer(value: WireValue, column: SinkType) -> ClickHouseMismatch | None:
    source, family = value.source, family_of(column)
    bits = value.field.schema.kind.integer_bits or 64
    if source is not None:
        bits = min(bits, _MYSQL_BITS.get(source.name, bits))
    unsigned = source is not None and source.unsigned
    wide_enough = f"use {'U' if unsigned else ''}Int{32 if bits == 24 else bits}"
    if family is Family.FLOAT and bits > _SIGNIFICANT_BITS.get(bits_of(column), bits):
        return _some(f"rounds values above 2^{_SIGNIFICANT_BITS[bits_of(column)]}", wide_enough)
    if family is not Family.INTEGER:
        return None
    if bits_of(column) < bits + (unsigned and not is_unsigned(column)):
        return _some(
            f"does not keep values that need more than {bits_of(column)} bits", wide_enough
        )
    signless = unsigned or bits == 8 or _NEVER_NEGATIVE.search(value.field.name)
    if is_unsigned(column) and not signless:
        return _some("cannot hold a negative value", wide_enough)
    return None


def _fraction(value: WireValue, column: SinkType) -> ClickHouseMismatch | None:
    family = family_of(column)
    arguments = value.source.arguments if value.source and value.wire in DECIMALS else ()
    exact = f"use Decimal({arguments[0]}, {value.scale})" if arguments else "use a wider type"
    if family is Family.INTEGER and (value.scale != 0 or value.wire is Wire.FLOAT):
        return _some("does not keep a fraction", exact)
    if family is not Family.DECIMAL:
        return None
    precision, scale = precision_and_scale(column)
    if arguments and (value.scale or 0) > scale:
        return _some(f"cuts off the digits past {scale} decimal places, with no error", exact)
    if arguments and arguments[0] - (value.scale or 0) > precision - scale:
        return _some(f"has room for only {precision - scale} digits before the point", exact)
    return None


def _enum(value: WireValue, column: SinkType) -> ClickHouseMismatch | None:
    origin, source = value.field.origin, value.source
    if origin is None or source is None or value.wire is not Wire.TEXT:
        return None
    labels = {label.replace("''", "'").replace("\\'", "'") for label in _LABEL.findall(column.sql)}
    missing = ", ".join(f"'{member}'" for member in source.members if member not in labels)
    if missing:
        return ClickHouseMismatch(f"refuses {missing}", True, False, f"add {missing} to the Enum")
    if origin.column.nullable and not column.nullable:
        return ClickHouseMismatch("refuses NULL", True, False, "make the column Nullable")
    if not source.members:
        fix = "use LowCardinality(String), unless the source holds only those labels"
        return ClickHouseMismatch("refuses any text that it does not list", True, False, fix)
    return None
