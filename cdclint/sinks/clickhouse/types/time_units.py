"""The unit in which ClickHouse reads a number as a date or time, against the one it is in."""

from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import TypeMismatch
from cdclint.sinks.types.wire import DIGITS, EPOCHS, TIMES, Wire, WireValue

DAY_DIGITS = DIGITS[Wire.DAYS]
_UNITS = {DAY_DIGITS: "days", 0: "seconds", 3: "milliseconds", 6: "microseconds", 9: "nanoseconds"}
# An Int64 holds today's epoch seconds followed by at most this many more digits.
_SPARE_DIGITS = 9
OVERFLOWS = TypeMismatch("takes the number for seconds, so every time is wrong or overflows")


def tick_digits(column: SinkType) -> int:
    """How many decimal places of a second a DateTime, DateTime64, Time or Time64 keeps."""
    return (*column.arguments, 3 if column.name in ("datetime64", "time64") else 0)[0]


def counted_in(value: WireValue, digits: float) -> TypeMismatch | None:
    """What goes wrong if the number is taken to count in `digits` decimal places of a second."""
    if value.digits is None or value.counts_in(digits):
        return None
    unit = _UNITS.get(digits, f"ticks of 10^-{digits} seconds")
    where = "lands in 1970" if value.digits < digits - 1 and value.wire not in TIMES else "is wrong"
    return TypeMismatch(f"takes the number for {unit}, so every time {where}, with no error")


def as_ticks(value: WireValue, column: SinkType) -> TypeMismatch | None:
    """What goes wrong if the number is stored in `column` as it is."""
    is_date = family_of(column) is TypeFamily.DATE
    return counted_in(value, DAY_DIGITS if is_date else tick_digits(column))


def overflows_as_seconds(value: WireValue, column: SinkType) -> bool:
    if value.wire not in EPOCHS or value.digits is None:
        return False
    return value.digits + tick_digits(column) > _SPARE_DIGITS
