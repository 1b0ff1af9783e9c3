"""The pieces of SQL that a server's catalog holds, read as those of a migration are."""

from functools import lru_cache

from cdclint.model.catalog import Default
from cdclint.model.location import Location
from cdclint.sources.state.defaults import read_default
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialect import Dialect
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable


def cursor_over(sql: str, dialect: Dialect) -> Cursor:
    return Cursor.of(Statement(sql, Location(""), dialect))


@lru_cache(maxsize=1024)
def default_of(sql: str, dialect: Dialect) -> Default | None:
    try:
        return read_default(cursor_over(sql, dialect), ())
    except Unreadable:
        return Default(sql, constant=False)
