"""The casts and conversion functions of BigQuery, Snowflake, Spark and Trino."""

from cdclint.model.warehouse import Conversion
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.wire import Wire

UNITS = {
    "timestamp_seconds": Wire.SECONDS,
    "from_unixtime": Wire.SECONDS,
    "timestamp_millis": Wire.MILLIS,
    "timestamp_micros": Wire.MICROS,
    "from_unixtime_nanos": Wire.NANOS,
    "date_from_unix_date": Wire.DAYS,
}
"""The unit that each function assumes of a number."""
_CASTS = frozenset({"cast", "try_cast", "safe_cast"})
_RESULTS = {
    **dict.fromkeys(("to_number", "to_decimal", "to_numeric", "to_double"), TypeFamily.DECIMAL),
    **dict.fromkeys(("int64", "float64", "parse_numeric", "parse_bignumeric"), TypeFamily.DECIMAL),
    **dict.fromkeys(("to_date", "date"), TypeFamily.DATE),
    **{f"to_timestamp{zone}": TypeFamily.TIMESTAMP for zone in ("", "_ntz", "_ltz", "_tz")},
}


def result_of(conversion: Conversion) -> TypeFamily | None:
    if conversion.function in _CASTS and conversion.type:
        return family_of(conversion.type)
    return _RESULTS.get(conversion.function.removeprefix("try_"))


def subject(conversion: Conversion) -> str:
    """What a finding calls the conversion."""
    if conversion.function in _CASTS and conversion.type:
        return f"the cast to {conversion.type.sql}"
    return conversion.function.removeprefix("try_")


def failure(conversion: Conversion) -> str:
    """What the conversion does to a value that it cannot parse."""
    lenient = conversion.function.startswith(("try_", "safe_"))
    return "makes it NULL, with no error" if lenient else "fails on it"
