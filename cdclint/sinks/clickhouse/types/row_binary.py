"""A value that the ClickHouse sink connector writes as RowBinary.

The connector casts each Java object to the class that the column's type calls for, so a near miss
in width fails where ClickHouse itself would convert.
"""

from cdclint.model.message import ConnectType
from cdclint.model.record import record, replace
from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.types import time_units
from cdclint.sinks.clickhouse.types.columns import NUMBER_TYPES, Result, first_mismatch, held_as
from cdclint.sinks.clickhouse.types.time_units import tick_digits
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import TypeMismatch, fails
from cdclint.sinks.types.wire import EPOCHS, Wire, WireValue
from cdclint.warehouses.clickhouse.releases import Release

BIG_INTEGER = "java.math.BigInteger"
"""The logical type given here to the `_version` that the connector adds."""

_REFUSED = fails("is not a type that the connector can write it to, so the task fails")
_NUMBERS = frozenset({"int8", "int16", "int32", "int64", "float32", "float64", "decimal", "big"})
_WHOLE = frozenset({"int8", "int16", "int32", "int64", "big"})
_ACCEPTED = {
    "int8": {"int8", "boolean"},
    "uint8": {"int8", "boolean"},
    "int16": {"int16", "boolean"},
    "int32": {"int32", "boolean", "date"},
    "int64": {"int64", "boolean", "date"},
    **dict.fromkeys(("uint16", "uint32", "uint64"), _NUMBERS | {"boolean"}),
    **dict.fromkeys(("int128", "uint128"), _NUMBERS | {"string"}),
    **dict.fromkeys(("int256", "uint256"), frozenset()),
    "variant": {"struct"},
    "float32": {"float32"},
    "float64": {"float64"},
}
_ACCEPTED_BY_FAMILY = {
    TypeFamily.DECIMAL: _NUMBERS | {"string"},
    TypeFamily.BOOLEAN: _NUMBERS | {"boolean"},
    TypeFamily.TEXT: {"string", "bytes", "struct"},
    TypeFamily.FIXED_STRING: {"string", "bytes", "hex"},
    TypeFamily.UUID: {"string"},
    TypeFamily.ENUM: {"string"},
    TypeFamily.DATE: {"int32", "date"},
    TypeFamily.TIMESTAMP: {"int32", "int64", "date", "string"},
    TypeFamily.ARRAY: {"array"},
    TypeFamily.MAP: {"map"},
    TypeFamily.STRUCT: {"struct", "map"},
    TypeFamily.JSON: {"struct", "string"},
}


@record
class RowBinary:
    unwraps: bool
    """Whether `debeziumCDCEnabled` is at work, which changes the class of dates and bytes."""
    validates: bool
    json_as_string: bool
    formatted: frozenset[str]
    """The columns that `dateTimeFormats` has a pattern for."""

    def __call__(self, value: WireValue, column: SinkType, release: Release) -> Result:
        family, java = family_of(column), self._java_class(value)
        accepted = _ACCEPTED.get(column.name, _ACCEPTED_BY_FAMILY.get(family))
        if accepted is None:
            return None
        if java not in accepted or (self.validates and _fails_validation(value, java, column)):
            return _REFUSED
        if family is TypeFamily.ARRAY and value.element and column.element:
            unchecked = replace(self, validates=False)
            return first_mismatch(unchecked(value.element, column.element, release))
        if family is TypeFamily.JSON and not self.json_as_string:
            fix = "add input_format_binary_read_json_as_string=1 to clickhouseSettings"
            return fails(_REFUSED.effect, fix)
        if family is TypeFamily.TEXT and java == "struct":
            return fails("cannot hold a struct: the connector fails or writes one member")
        if family in (TypeFamily.DATE, TypeFamily.TIMESTAMP):
            return self._temporal(value, column, java)
        if NUMBER_TYPES.outgrown_by(value, column) or (java == "date" and column.name == "int32"):
            return TypeMismatch(
                "gets the low bits of a count of milliseconds or less, with no error"
            )
        return None if java == "date" else held_as(value, column)

    def _java_class(self, value: WireValue) -> str:
        schema = value.field.schema
        if schema.logical == BIG_INTEGER:
            return "big"
        if value.wire is Wire.DECIMAL:
            return "decimal"
        if value.is_connect_type or (self.unwraps and value.wire is Wire.DAYS):
            return "date"
        return "hex" if self.unwraps and schema.kind is ConnectType.BYTES else schema.kind

    def _temporal(self, value: WireValue, column: SinkType, java: str) -> TypeMismatch | None:
        kind, digits = value.field.schema.kind, tick_digits(column)
        if family_of(column) is TypeFamily.DATE:
            return None if kind is ConnectType.INT32 else _REFUSED
        if java == "string":
            if not self.formatted or column.name != "datetime64":
                return _from_string(value, digits)
            unlisted = replace(_REFUSED, fix=f"add {value.field.name} to dateTimeFormats")
            return None if value.field.name in self.formatted else unlisted
        if java == "date":
            return None
        if column.name == "datetime64" and kind is not ConnectType.INT64:
            return _REFUSED
        if not digits and value.wire in EPOCHS:
            return fails("takes the number for seconds, which are far out of its range")
        return time_units.as_ticks(value, column)


def _fails_validation(value: WireValue, java: str, column: SinkType) -> bool:
    """The connector checks a column with no NULL and no default more strictly than it writes it."""
    family = family_of(column)
    if column.nullable or value.has_default:
        return False
    if column.name in ("int128", "uint128"):
        return True
    if family is TypeFamily.DECIMAL:
        return java != "decimal"
    return family is TypeFamily.BOOLEAN and java not in _WHOLE | {"boolean"}


def _from_string(value: WireValue, digits: int) -> TypeMismatch | None:
    if value.wire is Wire.TEXT:
        return None
    if value.wire is not Wire.ISO_TIMESTAMP:
        return _REFUSED
    if digits in (0, 3, 6, 9):
        return None
    effect = "gets seconds where it counts smaller ticks, so every time is wrong, with no error"
    return TypeMismatch(effect)
