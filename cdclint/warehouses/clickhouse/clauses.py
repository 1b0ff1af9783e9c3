"""Small pieces of syntax that several statements share."""

import re

from cdclint.model.warehouse import Setting
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Kind, unquote
from cdclint.warehouses.clickhouse.statements import is_placeholder

# ClickHouse keeps a backslash before a character that needs none, as in the regex '^a\.b'.
_ESCAPE = re.compile(r"\\([\\'])|'(')")


def table_name(cursor: Cursor) -> tuple[str, ...]:
    """Also passes the UUID and ON CLUSTER that may follow it."""
    name = cursor.qualified_name()
    if cursor.accept("UUID"):
        cursor.skip()
    skip_cluster(cursor)
    return name


def column_name(cursor: Cursor) -> str:
    return ".".join(cursor.qualified_name())


def skip_cluster(cursor: Cursor) -> None:
    """A placeholder here stands for the whole clause."""
    if cursor.accept("ON", "CLUSTER") or is_placeholder(cursor):
        cursor.skip()


def constant(cursor: Cursor) -> str:
    """A string, a number or a bare word. The text of anything else."""
    text = cursor.text
    if cursor.size != 1:
        return text
    if text.startswith("'"):
        return _ESCAPE.sub(lambda escape: escape[1] or escape[2], text[1:-1])
    return unquote(cursor.token, CLICKHOUSE)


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
        if cursor.at_name and cursor.peek(1) != "(":
            dotted = cursor.peek(1) == "." and cursor.peek(2)[:1].isalpha()
            names.append(column_name(cursor) if dotted else cursor.name())
        else:
            cursor.position += 1
    return tuple(dict.fromkeys(names))


def final_query(cursor: Cursor) -> Statement:
    """Takes the SELECT that ends a statement, without the view's COMMENT."""
    start, size = cursor.position, cursor.size
    last = cursor.copy()
    last.position += size - 1
    commented = size > 2 and last.peek(-1) == "COMMENT" and last.kind is Kind.STRING
    cursor.position += size - 2 if commented else size
    return cursor.since(start).as_statement()
