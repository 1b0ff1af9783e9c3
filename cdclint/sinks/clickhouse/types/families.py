"""ClickHouse's column types, grouped by how they take a value."""

import re
from enum import Enum, auto
from functools import cache

from cdclint.model.warehouse import SinkType


class Family(Enum):
    INTEGER = auto()
    FLOAT = auto()
    DECIMAL = auto()
    BOOL = auto()
    STRING = auto()
    FIXED_STRING = auto()
    UUID = auto()
    ENUM = auto()
    DATE = auto()
    DATETIME = auto()
    TIME = auto()
    ARRAY = auto()
    MAP = auto()
    TUPLE = auto()
    JSON = auto()
    OTHER = auto()


NUMBERS = frozenset({Family.INTEGER, Family.FLOAT, Family.DECIMAL})
TEMPORAL = frozenset({Family.DATE, Family.DATETIME, Family.TIME})
CONTAINERS = frozenset({Family.ARRAY, Family.MAP, Family.TUPLE, Family.JSON})

_NAMES = {
    r"u?int\d+": Family.INTEGER,
    r"float\d+": Family.FLOAT,
    r"decimal\d*": Family.DECIMAL,
    r"bool(ean)?": Family.BOOL,
    r"string": Family.STRING,
    r"fixedstring": Family.FIXED_STRING,
    r"uuid": Family.UUID,
    r"enum\d*": Family.ENUM,
    r"date(32)?": Family.DATE,
    r"datetime(64)?": Family.DATETIME,
    r"time(64)?": Family.TIME,
    r"array": Family.ARRAY,
    r"map": Family.MAP,
    r"tuple": Family.TUPLE,
    r"json": Family.JSON,
}
_DECIMAL_DIGITS = {"decimal32": 9, "decimal64": 18, "decimal128": 38, "decimal256": 76}


def family_of(column: SinkType) -> Family:
    return _family(column.name)


@cache
def _family(name: str) -> Family:
    return next((found for form, found in _NAMES.items() if re.fullmatch(form, name)), Family.OTHER)


def bits_of(column: SinkType) -> int:
    """Of an integer or floating-point type."""
    return int(column.name.lstrip("uintfloa"))


def is_unsigned(column: SinkType) -> bool:
    return column.name.startswith("u")


def tick_digits(column: SinkType) -> int:
    """How many decimal places of a second a DateTime, DateTime64, Time or Time64 keeps."""
    if column.arguments:
        return column.arguments[0]
    return 3 if column.name.endswith("64") else 0


def precision_and_scale(column: SinkType) -> tuple[int, int]:
    """Of a Decimal."""
    if column.name in _DECIMAL_DIGITS:
        return _DECIMAL_DIGITS[column.name], (*column.arguments, 0)[0]
    precision, scale, *_ = (*(column.arguments or (10,)), 0)
    return precision, scale
