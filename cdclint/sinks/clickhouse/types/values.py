"""A value on its way through ClickHouse, and the ways in which it can come to harm."""

import math
import re
from dataclasses import dataclass, replace

from cdclint.model.catalog import ColumnType
from cdclint.model.message import Field, Stream
from cdclint.sinks.wire import ISO, Wire, source_type, wire_of

OBJECTS = frozenset({Wire.OBJECT, Wire.VARIABLE_DECIMAL})
DAY_DIGITS = -math.log10(86400)
_DIGITS = {
    Wire.DAYS: DAY_DIGITS,
    Wire.MILLIS: 3,
    Wire.MICROS: 6,
    Wire.NANOS: 9,
    Wire.TIME_MILLIS: 3,
    Wire.TIME_MICROS: 6,
    Wire.TIME_NANOS: 9,
}
_STRINGS = frozenset(
    {
        *(Wire.TEXT, Wire.BYTES, Wire.BASE64_DECIMAL, Wire.DECIMAL_TEXT, Wire.JSON_TEXT, Wire.UUID),
        *ISO,
    }
)
# Debezium's own clocks are plain int64 fields, whose unit is only in their name.
_CLOCK = re.compile(r"(?:^|[\W_])ts_([mun])s$")
_CLOCK_UNITS = {"m": Wire.MILLIS, "u": Wire.MICROS, "n": Wire.NANOS}


@dataclass(frozen=True, slots=True)
class WireValue:
    wire: Wire
    """What it was on the topic."""
    field: Field
    in_string: bool = False
    digits: float | None = None
    """For a count of time, the decimal places of a second that it counts in: 3 is milliseconds."""
    in_float: bool = False
    element: "WireValue | None" = None
    has_default: bool = False
    """The column that first takes it has a DEFAULT."""

    @property
    def source(self) -> ColumnType | None:
        return self.field.origin.column.type if self.field.origin else None

    @property
    def is_flag(self) -> bool:
        """The strings `true` and `false`, as in `__deleted`."""
        return self.wire is Wire.TEXT and self.field.constant in ("true", "false")

    @property
    def is_scalar(self) -> bool:
        """A number or a boolean."""
        return not self.in_string and self.wire not in (Wire.ARRAY, *OBJECTS)

    @property
    def scale(self) -> int | None:
        """Of a decimal, where the source declares it."""
        if self.field.schema.scale is not None:
            return self.field.schema.scale
        if source_type(self.field) == "money":
            return 2
        arguments = self.source.arguments if self.source else ()
        return (*arguments, 0)[1] if arguments else None


@dataclass(frozen=True, slots=True)
class ClickHouseMismatch:
    effect: str
    """A predicate, whose subject is the type or function: `cannot parse that`."""
    loud: bool = False
    certain: bool = True
    """False where only some values suffer."""
    fix: str = ""
    """Given where the usual way to read the wire type would not be the fix."""


WRAPPED = ClickHouseMismatch("wraps every value around, with no error", fix="use Int64")

Result = WireValue | ClickHouseMismatch | None
"""What one step makes of a value. None: it has landed well, or the step is not understood."""


def first_mismatch(element: Result) -> ClickHouseMismatch | None:
    """The elements of an array are not followed past their first step."""
    return element if isinstance(element, ClickHouseMismatch) else None


def value_of(field: Field, stream: Stream) -> WireValue:
    wire = wire_of(field, stream)
    if field.origin is None and wire is Wire.INTEGER and (clock := _CLOCK.search(field.name)):
        wire = _CLOCK_UNITS[clock[1]]
    element = None
    if wire is Wire.ARRAY and field.schema.elements:
        element = value_of(replace(field, schema=field.schema.elements[0]), stream)
    return WireValue(wire, field, wire in _STRINGS, _DIGITS.get(wire), wire is Wire.FLOAT, element)
