"""Every warehouse's column types, grouped by the kind of value that they hold."""

from enum import IntEnum, auto

from cdclint.model.warehouse import SinkType


class TypeFamily(IntEnum):
    INTEGER = auto()
    DECIMAL = auto()
    FLOAT = auto()
    BOOLEAN = auto()
    TEXT = auto()
    FIXED_STRING = auto()
    BYTES = auto()
    UUID = auto()
    ENUM = auto()
    DATE = auto()
    TIME = auto()
    TIMESTAMP = auto()
    ARRAY = auto()
    MAP = auto()
    STRUCT = auto()
    JSON = auto()
    OTHER = auto()
    """VARIANT and the like, which hold anything, and the types that are not modelled."""


NUMBERS = frozenset({TypeFamily.INTEGER, TypeFamily.DECIMAL, TypeFamily.FLOAT})
TEMPORAL = frozenset({TypeFamily.DATE, TypeFamily.TIME, TypeFamily.TIMESTAMP})
SCALARS = NUMBERS | TEMPORAL | {TypeFamily.BOOLEAN}
NESTED = frozenset({TypeFamily.ARRAY, TypeFamily.MAP, TypeFamily.STRUCT})
CONTAINERS = NESTED | {TypeFamily.JSON}

_DECIMAL_DIGITS = {"decimal32": 9, "decimal64": 18, "decimal128": 38, "decimal256": 76}
_WORDS = {
    TypeFamily.INTEGER: "tinyint smallint mediumint int integer bigint long int2 int4 int8 int16"
    " int32 int64 int128 int256 uint8 uint16 uint32 uint64 uint128 uint256",
    TypeFamily.DECIMAL: f"decimal numeric number bignumeric bigdecimal {' '.join(_DECIMAL_DIGITS)}",
    TypeFamily.FLOAT: "float real double float4 float8 float32 float64",
    TypeFamily.BOOLEAN: "bool boolean",
    TypeFamily.TEXT: "string text varchar char bpchar tinytext mediumtext longtext",
    TypeFamily.FIXED_STRING: "fixedstring",
    TypeFamily.BYTES: "bytes binary varbinary bytea",
    TypeFamily.UUID: "uuid",
    TypeFamily.ENUM: "enum enum8 enum16",
    TypeFamily.DATE: "date date32",
    TypeFamily.TIME: "time timetz time64",
    TypeFamily.TIMESTAMP: "datetime datetime64 timestamp timestamptz timestamp_tz timestamp_ntz"
    " timestamp_ltz",
    TypeFamily.ARRAY: "array",
    TypeFamily.MAP: "map",
    TypeFamily.STRUCT: "struct row record tuple",
    TypeFamily.JSON: "json jsonb",
}
_BY_WORD = {word: family for family, words in _WORDS.items() for word in words.split()}


def family_of(column: SinkType) -> TypeFamily:
    """The family of a column's type, in any warehouse."""
    return _BY_WORD.get(column.name) or (TypeFamily.ENUM if column.labels else TypeFamily.OTHER)


def holds_json(column: SinkType) -> bool:
    """Whether the type takes a whole document, as JSON and Snowflake's VARIANT do."""
    return family_of(column) is TypeFamily.JSON or column.name in ("variant", "object")


def precision_and_scale(column: SinkType) -> tuple[int, int] | None:
    """A decimal type's digits in all and after the point, or None where it declares none."""
    if family_of(column) is not TypeFamily.DECIMAL or not column.arguments:
        return None
    if column.name in _DECIMAL_DIGITS:
        return _DECIMAL_DIGITS[column.name], column.arguments[0]
    return column.arguments[0], (*column.arguments, 0)[1]
