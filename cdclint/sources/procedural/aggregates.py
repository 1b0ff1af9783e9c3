"""The aggregates that guards use on the system views."""

from cdclint.sources.procedural.functions import joined
from cdclint.sources.procedural.operators import all_of, any_of
from cdclint.sources.state.values import UNKNOWN, Value, is_known
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import is_query

NAMES = frozenset(
    {"COUNT", "MAX", "MIN", "SUM", "STRING_AGG", "GROUP_CONCAT", "ARRAY_AGG", "BOOL_OR", "BOOL_AND"}
)


def has_aggregate(expression: Cursor) -> bool:
    cursor = expression.copy()
    while not cursor.done:
        if cursor.peek() == "(" and is_query(cursor):
            cursor.skip()
        elif cursor.take().key in NAMES and cursor.peek() == "(":
            return True
    return False


def aggregate(name: str, values: list[Value], separator: Value) -> Value:
    """`values` hold no NULL."""
    if name == "COUNT":
        return len(values)
    if not values:
        return None
    if name == "ARRAY_AGG":
        return values
    if name in ("STRING_AGG", "GROUP_CONCAT"):
        return joined(separator, *values)
    if name in ("BOOL_OR", "BOOL_AND"):
        return any_of(values) if name == "BOOL_OR" else all_of(values)
    numbers = [value for value in values if isinstance(value, int)]
    if len(numbers) == len(values):
        return sum(numbers) if name == "SUM" else max(numbers) if name == "MAX" else min(numbers)
    return values[0] if len(values) == 1 and is_known(values[0]) else UNKNOWN
