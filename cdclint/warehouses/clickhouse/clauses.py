"""Small pieces of syntax that several statements share."""

import re

from cdclint.model.warehouse import Setting
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Kind, unquote
from cdclint.warehouses.clickhouse.placeholders import is_placeholder

# ClickHouse keeps a backslash before a character that needs none, as in the regex '^a\.b'.
_ESCAPE = re.compile(r"\\([\\'])|'(')")


def table_name(cursor: Cursor) -> tuple[str, ...]:
    """Also passes the UUID and ON CLUSTER that may follow it."""
    name = cursor.qualified_name()
    if cursor.accept("UUID"):
        cursor.skip()
    skip_cluster(cursor)
    return name


def skip_cluster(cursor: Cursor) -> None:
    """A placeholder here stands for the whole clause."""
    if cursor.accept("ON", "CLUSTER") or is_placeholder(cursor):
        cursor.skip()


def constant(cursor: Cursor) -> str:
    """A string, a number or a bare word. The text of anything else."""
    tokens = cursor.tokens
    if len(tokens) != 1:
        return cursor.text
    if tokens[0].kind is Kind.STRING and tokens[0].text.startswith("'"):
        return _ESCAPE.sub(lambda escape: escape[1] or escape[2], tokens[0].text[1:-1])
    return unquote(tokens[0], CLICKHOUSE)


def assignments(items: list[Cursor]) -> dict[str, Setting]:
    """Reads each `name = value`."""
    settings = {}
    for item in items:
        location, name = item.location, item.name()
        if item.accept("="):
            value = item.until(("OVERRIDABLE", "NOT"))
            settings[name.lower()] = Setting(constant(value), location)
    return settings


def names_in(expression: Cursor) -> tuple[str, ...]:
    """The names in an expression that are not those of functions."""
    cursor, names = expression.copy(), []
    while not cursor.done:
        if cursor.token.kind in (Kind.WORD, Kind.QUOTED) and cursor.peek(1) != "(":
            names.append(".".join(cursor.qualified_name()) if _dotted(cursor) else cursor.name())
        else:
            cursor.take()
    return tuple(dict.fromkeys(names))


def _dotted(cursor: Cursor) -> bool:
    return cursor.peek(1) == "." and cursor.peek(2)[:1].isalpha()


def final_query(cursor: Cursor) -> Statement:
    """Takes the SELECT that ends a statement, without the view's COMMENT."""
    start, tokens = cursor.position, cursor.tokens
    commented = len(tokens) > 2 and tokens[-2].key == "COMMENT" and tokens[-1].kind is Kind.STRING
    cursor.position += len(tokens) - 2 * commented
    select = cursor.since(start)
    cursor.rest()
    return select.as_statement()
