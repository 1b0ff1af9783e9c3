"""Column types that hold some of a source column's values, and not all."""

import re
from collections.abc import Mapping

from cdclint.model.record import record
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.families import TypeFamily, family_of, precision_and_scale
from cdclint.sinks.types.mismatches import TypeMismatch, on_some_rows
from cdclint.sinks.types.wire import DECIMALS, TIMES, Wire, WireValue

MYSQL_BITS = {"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}
TEXT_TYPES = ("text", "varchar", "bpchar", "char", "mediumtext", "longtext")
_LONG_TEXT = 65_535
_SIGNIFICANT_BITS = {32: 24, 64: 53}
_NOON, _PRESENT_DAY = 43_200, 1_700_000_000
NEVER_NEGATIVE = re.compile(r"(^|_)(id|version|count)$|[a-z]Id$")


@record
class NumberTypes:
    """One warehouse's integer and floating-point types. `int8` is not the same in any two."""

    bits: Mapping[str, int]
    """The width of each type, by name. One that is not listed holds any value."""
    rounding: str = "keeps {} digits after the point"
    """What a decimal type of some scale does to a longer fraction."""

    def outgrown_by(self, value: WireValue, column: SinkType) -> bool:
        """Whether a present-day moment, or the time at noon, is too large for this integer type."""
        if family_of(column) is not TypeFamily.INTEGER or value.digits is None:
            return False
        seconds = _NOON if value.wire in TIMES else _PRESENT_DAY
        return bool(seconds * 10**value.digits >= 2 ** self.bits.get(column.name, 64))

    def loss(self, value: WireValue, column: SinkType) -> str | None:
        """What `column` does to the values that it cannot hold, if the source allows any."""
        if value.field.origin is None:
            return None
        if value.wire is Wire.INTEGER and column.name in self.bits:
            return _integer_loss(value, column, self.bits[column.name])
        if value.wire not in (*DECIMALS, Wire.VARIABLE_DECIMAL, Wire.FLOAT):
            return None
        if family_of(column) is TypeFamily.INTEGER:
            return None if value.scale == 0 else "does not keep a fraction"
        precision, scale = precision_and_scale(column) or (None, 0)
        if precision is None:
            return None
        if scale < (1 if value.scale is None else value.scale):
            return self.rounding.format(scale) if scale else "does not keep a fraction"
        if (value.precision or 0) - (value.scale or 0) > precision - scale:
            return f"has room for only {precision - scale} digits before the point"
        return None


def missing_labels(value: WireValue, column: SinkType) -> TypeMismatch | None:
    """The labels of a source enum that an enum column lacks."""
    labels = value.source.members if value.source and column.labels else ()
    if missing := ", ".join(f"'{label}'" for label in labels if label not in column.labels):
        return on_some_rows(f"refuses {missing}", f"add {missing} to the Enum", loud=True)
    return None


def too_short(value: WireValue, column: SinkType) -> TypeMismatch | None:
    """A VARCHAR with room for less than the source's."""
    if value.source is None or family_of(column) is not TypeFamily.TEXT or not column.arguments:
        return None
    room = column.arguments[0]
    is_text = value.source.name in TEXT_TYPES and not value.field.history
    if is_text and room < (*value.source.arguments, _LONG_TEXT)[0]:
        effect = f"refuses text of more than {room} characters"
        return on_some_rows(effect, "give the column the source's length", loud=True)
    return None


def refuses_null(value: WireValue, column: SinkType) -> TypeMismatch | None:
    """A NOT NULL column for a nullable one. A field's default is sent in place of its NULL."""
    field = value.field
    if column.nullable or field.has_default or not (field.origin and field.origin.column.nullable):
        return None
    fix = "let the column be NULL, unless the source's never is"
    return on_some_rows("is NOT NULL, and refuses the NULL that the source allows", fix, loud=True)


def source_bits(value: WireValue) -> int:
    """The width of an integer at the source, where Debezium may send it in a wider type."""
    declared = {**MYSQL_BITS, "year": 16}.get(value.source_name, 64)
    return min(value.field.schema.kind.integer_bits or 64, declared)


def _integer_loss(value: WireValue, column: SinkType, room: int) -> str | None:
    bits, unsigned = source_bits(value), value.is_unsigned
    if family_of(column) is TypeFamily.FLOAT:
        exact = _SIGNIFICANT_BITS[room]
        return f"rounds values above 2^{exact}" if bits > exact else None
    if room < bits + (unsigned and not column.unsigned):
        return f"does not keep values that need more than {room} bits"
    signless = unsigned or bits == 8 or NEVER_NEGATIVE.search(value.field.name)
    return "cannot hold a negative value" if column.unsigned and not signless else None
