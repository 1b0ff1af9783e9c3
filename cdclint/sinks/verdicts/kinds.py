"""The families of column types, under the words of every dialect but ClickHouse's."""

from enum import Enum, auto

from cdclint.model.warehouse import SinkType


class Kind(Enum):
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


NUMBERS = (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT)
CLOCKS = (Kind.DATE, Kind.TIME, Kind.TIMESTAMP)

_WORDS = {
    Kind.INTEGER: "tinyint smallint mediumint int integer bigint long int2 int4 int8 int64",
    Kind.DECIMAL: "decimal numeric number bignumeric bigdecimal",
    Kind.FLOAT: "float real double float4 float8 float64",
    Kind.BOOLEAN: "bool boolean",
    Kind.TEXT: "string text varchar char bpchar tinytext mediumtext longtext",
    Kind.BYTES: "bytes binary varbinary bytea",
    Kind.DATE: "date",
    Kind.TIME: "time timetz",
    Kind.TIMESTAMP: "datetime timestamp timestamptz timestamp_tz timestamp_ntz timestamp_ltz",
    Kind.ARRAY: "array",
    Kind.STRUCT: "struct row record map",
}
_BY_WORD = {word: kind for kind, words in _WORDS.items() for word in words.split()}


def kind_of(column: SinkType) -> Kind:
    return _BY_WORD.get(column.name, Kind.OTHER)
