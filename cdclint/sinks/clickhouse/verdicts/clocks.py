"""Counts of time read as dates and times."""

from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.verdicts.families import Family, family_of, tick_digits
from cdclint.sinks.clickhouse.verdicts.values import Harm, Value
from cdclint.sinks.wire import EPOCHS, Wire

_UNITS = {0: "seconds", 3: "milliseconds", 6: "microseconds", 9: "nanoseconds"}
# An Int64 holds today's epoch seconds followed by at most this many more digits.
_SPARE_DIGITS = 9


def counts_time(value: Value) -> bool:
    return value.wire is Wire.DAYS or value.digits is not None


def counted_in(value: Value, digits: int) -> Harm | None:
    """The number is taken to count in that many decimal places of a second."""
    if not counts_time(value) or value.digits == digits:
        return None
    unit = _UNITS.get(digits, f"ticks of 10^-{digits} seconds")
    early = value.digits is None or value.digits < digits
    where = "lands in 1970" if early and value.wire in (Wire.DAYS, *EPOCHS) else "is wrong"
    return Harm(f"takes the number for {unit}, so every time {where}, with no error")


def counted_in_days(value: Value) -> Harm | None:
    if value.digits is None:
        return None
    return Harm("takes the number for days, so every date is wrong, with no error")


def as_ticks(value: Value, column: SinkType) -> Harm | None:
    """The number is stored as it is."""
    if family_of(column) is Family.DATE:
        return counted_in_days(value)
    return counted_in(value, tick_digits(column))


def overflows_as_seconds(value: Value, column: SinkType) -> bool:
    if value.wire not in EPOCHS or value.digits is None:
        return False
    return value.digits + tick_digits(column) > _SPARE_DIGITS
