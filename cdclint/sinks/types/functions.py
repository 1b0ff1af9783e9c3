"""What the functions of a view give, and which unit they assume of a count of time."""

import math
import re

from cdclint.model.record import replace
from cdclint.model.warehouse import Conversion
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.wire import DIGITS, Wire, WireValue

UNITS = {
    "timestamp_seconds": Wire.SECONDS,
    "from_unixtime": Wire.SECONDS,
    "timestamp_millis": Wire.MILLIS,
    "timestamp_micros": Wire.MICROS,
    "from_unixtime_nanos": Wire.NANOS,
    "date_from_unix_date": Wire.DAYS,
}
"""The functions that make a date or timestamp of a number, each with the unit that it assumes."""
_DATE_PARTS = {
    Wire.DAYS: r"d|dd|days?",
    Wire.SECONDS: r"s|secs?|seconds?",
    Wire.MILLIS: r"ms|msec|milliseconds?",
    Wire.MICROS: r"us|usec|microseconds?",
    Wire.NANOS: r"ns|nsec|nanoseconds?",
}
_ADDITION = re.compile(r"plus|(date|time|timestamp|datetime)_?add|add(?P<part>days|\w*seconds)")
_EPOCH = re.compile(r"1970-01-01([ T]00:00.*)?|00:00(:00)?")
_SCALINGS = {"divide": -1, "div": -1, "intdiv": -1, "safe_divide": -1, "multiply": 1}
_ROUNDINGS = frozenset({"floor", "round", "trunc"})
_CASTS = frozenset({"cast", "try_cast", "safe_cast"})
_RESULTS = {
    **dict.fromkeys(("to_number", "to_decimal", "to_numeric", "to_double"), TypeFamily.DECIMAL),
    **dict.fromkeys(("int64", "float64", "parse_numeric", "parse_bignumeric"), TypeFamily.DECIMAL),
    **dict.fromkeys(("to_date", "date"), TypeFamily.DATE),
    **{f"to_timestamp{zone}": TypeFamily.TIMESTAMP for zone in ("", "_ntz", "_ltz", "_tz")},
    **dict.fromkeys(UNITS.keys() - {"date_from_unix_date"}, TypeFamily.TIMESTAMP),
}


def result_of(conversion: Conversion) -> TypeFamily | None:
    if conversion.function in _CASTS and conversion.type:
        return family_of(conversion.type)
    return _RESULTS.get(conversion.function.removeprefix("try_"))


def unit_added(conversion: Conversion) -> Wire | None:
    """The unit in which a value is added to the epoch, as by `DATEADD(day, x, '1970-01-01')`."""
    arguments = conversion.arguments
    if conversion.function == "interval":
        return _date_part(arguments[0]) if arguments else None
    addition = _ADDITION.fullmatch(conversion.function)
    if not (addition and any(map(_EPOCH.fullmatch, arguments))):
        return None
    if arguments == ("1970-01-01",) and conversion.function in ("plus", "date_add"):
        return Wire.DAYS
    return _date_part(addition["part"] or arguments[0])


def _date_part(word: str) -> Wire | None:
    found = (unit for unit, words in _DATE_PARTS.items() if re.fullmatch(words, word.lower()))
    return next(found, None)


def calculates(conversion: Conversion) -> bool:
    return conversion.function in _SCALINGS or conversion.function in _ROUNDINGS


def calculated(value: WireValue, conversion: Conversion) -> WireValue | None:
    """A count of time once it is rounded, or multiplied or divided into another unit."""
    if value.digits is None:
        return None
    if conversion.function in _ROUNDINGS:
        return value
    try:
        (factor,) = map(float, conversion.arguments)
        shift = _SCALINGS[conversion.function] * math.log10(factor)
        return replace(value, digits=value.digits + shift)
    except ValueError:
        return None


def misread_as(value: WireValue, unit: Wire) -> str | None:
    """What a function that assumes `unit` does to a count of time in another."""
    return None if value.counts_in(DIGITS[unit]) else f"takes it for {unit}"


def subject(conversion: Conversion) -> str:
    """What a finding calls the conversion."""
    if conversion.function in _CASTS and conversion.type:
        return f"the cast to {conversion.type.sql}"
    if conversion.function == "plus":
        return "adding it to a date"
    return conversion.function.removeprefix("try_")


def failure(conversion: Conversion) -> str:
    """What the conversion does to a value that it cannot parse."""
    lenient = conversion.function.startswith(("try_", "safe_"))
    return "makes it NULL, with no error" if lenient else "fails on it"
