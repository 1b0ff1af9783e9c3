"""Hands the SELECT that ends a statement to the query reader."""

from itertools import pairwise

from cdclint.model.unknown import Unknown
from cdclint.sinks.queries.parsing import Name, Parsed, Unreadable, parse
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import Kind


def starts_select(cursor: Cursor) -> bool:
    return cursor.peek() in ("SELECT", "WITH", "(")


def read_select(cursor: Cursor, owner: str) -> tuple[Parsed | Unknown, tuple[Name, ...]]:
    """The query; or why it cannot be read, and the tables that it reads all the same."""
    start, tokens = cursor.position, cursor.tokens
    commented = len(tokens) > 2 and tokens[-2].key == "COMMENT" and tokens[-1].kind is Kind.STRING
    cursor.position += len(tokens) - 2 * commented
    select = cursor.since(start)
    try:
        return parse(select.text, select.location, "clickhouse"), ()
    except Unreadable as error:
        reason = f"What {owner} reads and writes is not checked, because {error}."
        return Unknown(select.location, reason), _tables_in(select)


def _tables_in(select: Cursor) -> tuple[Name, ...]:
    """Only the outermost FROM is sure to name a table, unless a WITH defines that name."""
    defined = {name.text for name, after in pairwise(select.tokens) if after.key == "AS"}
    if select.seek("FROM") and select.token.kind in (Kind.WORD, Kind.QUOTED):
        name = select.qualified_name()
        if not select.at("(") and name[-1] not in defined:
            return (name,)
    return ()
