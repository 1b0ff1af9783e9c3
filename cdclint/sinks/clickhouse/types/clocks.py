"""Counts of time read as dates and times."""

from math import isclose

from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.types.families import Family, family_of, tick_digits
from cdclint.sinks.clickhouse.types.values import DAY_DIGITS, ClickHouseMismatch, WireValue
from cdclint.sinks.wire import EPOCHS, TIMES

_UNITS = {DAY_DIGITS: "days", 0: "seconds", 3: "milliseconds", 6: "microseconds", 9: "nanoseconds"}
# An Int64 holds today's epoch seconds followed by at most this many more digits.
_SPARE_DIGITS = 9
OVERFLOWS = ClickHouseMismatch("takes the number for seconds, so every time is wrong or overflows")


def counts_time(value: WireValue) -> bool:
    return value.digits is not None


def counts_in(value: WireValue, digits: float) -> bool:
    return value.digits is not None and isclose(value.digits, digits, abs_tol=1e-6)


def counted_in(value: WireValue, digits: float) -> ClickHouseMismatch | None:
    """The number is taken to count in that many decimal places of a second."""
    if value.digits is None or counts_in(value, digits):
        return None
    unit = _UNITS.get(digits, f"ticks of 10^-{digits} seconds")
    where = "lands in 1970" if value.digits < digits - 1 and value.wire not in TIMES else "is wrong"
    return ClickHouseMismatch(f"takes the number for {unit}, so every time {where}, with no error")


def as_ticks(value: WireValue, column: SinkType) -> ClickHouseMismatch | None:
    """The number is stored as it is."""
    is_date = family_of(column) is Family.DATE
    return counted_in(value, DAY_DIGITS if is_date else tick_digits(column))


def overflows_as_seconds(value: WireValue, column: SinkType) -> bool:
    if value.wire not in EPOCHS or value.digits is None:
        return False
    return value.digits + tick_digits(column) > _SPARE_DIGITS
