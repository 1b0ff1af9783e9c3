"""What a view's casts and functions make of a value that reached the warehouse whole."""

from collections.abc import Iterable

from cdclint.model.warehouse import Conversion
from cdclint.sinks.types.families import NUMBERS, TypeFamily, family_of
from cdclint.sinks.types.mismatches import COUNTS, DECIMALS_AS_STRINGS, TypeMismatch
from cdclint.sinks.wire import EPOCHS, Wire

_CASTS = frozenset({"cast", "try_cast", "safe_cast"})
_GIVES = {
    **dict.fromkeys(("to_number", "to_decimal", "to_numeric", "to_double"), TypeFamily.DECIMAL),
    **dict.fromkeys(("int64", "float64", "parse_numeric", "parse_bignumeric"), TypeFamily.DECIMAL),
    **dict.fromkeys(("to_date", "date"), TypeFamily.DATE),
    **{f"to_timestamp{zone}": TypeFamily.TIMESTAMP for zone in ("", "_ntz", "_ltz", "_tz")},
}
_SECONDS = "epoch seconds"
_UNITS = {
    "timestamp_seconds": _SECONDS,
    "from_unixtime": _SECONDS,
    "timestamp_millis": Wire.MILLIS,
    "timestamp_micros": Wire.MICROS,
    "from_unixtime_nanos": Wire.NANOS,
    "date_from_unix_date": Wire.DAYS,
}
_SCALES = {"0": _SECONDS, "3": Wire.MILLIS, "6": Wire.MICROS, "9": Wire.NANOS}


def converted(
    wire: Wire, conversions: Iterable[Conversion], dialect: str, is_number: bool
) -> tuple[str, TypeMismatch] | None:
    """The first conversion that harms the value. One that is not modelled ends the search."""
    for conversion in conversions:
        name = conversion.function.removeprefix("try_")
        is_cast = conversion.function in _CASTS and conversion.type is not None
        gives = family_of(conversion.type) if is_cast and conversion.type else _GIVES.get(name)
        subject = f"the cast to {conversion.type.sql}" if is_cast and conversion.type else name
        if wire in (Wire.BASE64_DECIMAL, Wire.VARIABLE_DECIMAL) and gives in NUMBERS:
            lenient = conversion.function.startswith(("try_", "safe_"))
            effect = "makes it NULL, with no error" if lenient else "fails on it"
            return subject, TypeMismatch(effect, DECIMALS_AS_STRINGS)
        if wire in COUNTS and (mismatch := _misread(wire, conversion, gives, dialect, is_number)):
            return subject, mismatch
        if gives in (*NUMBERS, TypeFamily.TEXT):
            is_number = gives is not TypeFamily.TEXT
        elif gives not in (None, TypeFamily.OTHER) or not (
            conversion.extracts or conversion.transparent
        ):
            break
    return None


def _misread(
    wire: Wire, conversion: Conversion, gives: TypeFamily | None, dialect: str, is_number: bool
) -> TypeMismatch | None:
    unit = _UNITS.get(conversion.function)
    if dialect == "snowflake" and gives in (TypeFamily.DATE, TypeFamily.TIMESTAMP):
        if wire is Wire.DAYS:
            return TypeMismatch("never reads a number as days", _remedy(wire, dialect))
        # Snowflake guesses the unit of digits in a string, but takes a number for seconds.
        if is_number and gives is TypeFamily.TIMESTAMP:
            unit = _SCALES.get((*conversion.arguments, "0")[0])
    if unit is None or unit == wire:
        return None
    return TypeMismatch(f"takes it for {unit}", _remedy(wire, dialect))


def _remedy(wire: Wire, dialect: str) -> str:
    if dialect == "snowflake" and wire is Wire.DAYS:
        return "convert it with DATEADD(day, value::int, '1970-01-01'::date)"
    if dialect == "snowflake" and wire in EPOCHS:
        scale = next(digits for digits, unit in _SCALES.items() if unit == wire)
        return f"convert it with TO_TIMESTAMP_NTZ(value::number, {scale})"
    function = next((name for name, unit in _UNITS.items() if unit == wire), None)
    if dialect == "bigquery" and function and wire is not Wire.NANOS:
        return f"convert it with {function.upper()}"
    return f"convert it as {wire}"
