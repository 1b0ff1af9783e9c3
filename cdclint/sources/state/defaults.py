"""Reads a column's DEFAULT."""

from collections.abc import Container

from cdclint.model.catalog import Default
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import Kind


def read_default(cursor: Cursor, followers: Container[str]) -> Default | None:
    """Takes the expression up to one of `followers`. NULL is no default."""
    start = cursor.position
    if cursor.peek() == "CASE":
        cursor.seek("END")
    else:
        cursor.skip()
    cursor.until(followers)
    value = cursor.since(start)
    sql = value.text
    value = _uncast(value) if value.size > 1 else value
    return None if value.peek() == "NULL" else Default(sql, _is_literal(value))


def _uncast(value: Cursor) -> Cursor:
    while True:
        value = value.until(("::",))
        inside = value.copy()
        cast = inside.accept("CAST")
        if inside.peek() != "(":
            return value
        group = inside.group()
        if not inside.done:
            return value
        value = group.until(("AS",)) if cast else group


def _is_literal(value: Cursor) -> bool:
    value.accept_any("-", "+")
    *prefix, last = value.tokens or [value.token]
    if last.kind is Kind.STRING:  # Such as DATE '2024-01-01', b'1' or _utf8mb4'x'.
        return all(token.kind is Kind.WORD for token in prefix)
    number = last.kind is Kind.NUMBER or last.key.startswith(("0X", "0B"))
    return not prefix and (number or last.key in ("TRUE", "FALSE"))
