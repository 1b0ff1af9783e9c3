"""The families of column types, under the words of every dialect but ClickHouse's."""

from enum import Enum, auto

from cdclint.model.warehouse import SinkType


class TypeFamily(Enum):
    INTEGER = auto()
    DECIMAL = auto()
    FLOAT = auto()
    BOOLEAN = auto()
    TEXT = auto()
    BYTES = auto()
    DATE = auto()
    TIME = auto()
    TIMESTAMP = auto()
    ARRAY = auto()
    STRUCT = auto()
    OTHER = auto()
    """JSON, VARIANT and whatever else may hold anything."""


NUMBERS = (TypeFamily.INTEGER, TypeFamily.DECIMAL, TypeFamily.FLOAT)
CLOCKS = (TypeFamily.DATE, TypeFamily.TIME, TypeFamily.TIMESTAMP)

_WORDS = {
    TypeFamily.INTEGER: "tinyint smallint mediumint int integer bigint long int2 int4 int8 int64",
    TypeFamily.DECIMAL: "decimal numeric number bignumeric bigdecimal",
    TypeFamily.FLOAT: "float real double float4 float8 float64",
    TypeFamily.BOOLEAN: "bool boolean",
    TypeFamily.TEXT: "string text varchar char bpchar tinytext mediumtext longtext",
    TypeFamily.BYTES: "bytes binary varbinary bytea",
    TypeFamily.DATE: "date",
    TypeFamily.TIME: "time timetz",
    TypeFamily.TIMESTAMP: "datetime timestamp timestamptz timestamp_tz timestamp_ntz timestamp_ltz",
    TypeFamily.ARRAY: "array",
    TypeFamily.STRUCT: "struct row record map",
}
_BY_WORD = {word: kind for kind, words in _WORDS.items() for word in words.split()}


def family_of(column: SinkType) -> TypeFamily:
    return _BY_WORD.get(column.name, TypeFamily.OTHER)
