"""Keeps what a statement that cannot be read still shows: its table, and those that fill it."""

from collections.abc import Callable
from contextlib import suppress

from cdclint.sql.cursor import Cursor
from cdclint.sql.headings import seek_subject
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.ddl.builders import QueryBuilder, SinkTableBuilder, Unparsed
from cdclint.warehouses.ddl.syntax import mentioned_tables
from cdclint.warehouses.ddl.warehouse_builder import UNREADABLE_FIX, WarehouseBuilder
from cdclint.warehouses.queries.names import Name


def note_unreadable(
    builder: WarehouseBuilder,
    statement: Statement,
    reason: str,
    table_name: Callable[[Cursor], Name],
    subject: Name | None = None,
) -> None:
    """A table that went missing here would take with it the findings of all that lies below."""
    at = statement.location
    with suppress(Unreadable):
        cursor = Cursor.of(statement)
        if seek_subject(cursor, ("TABLE", "VIEW")):
            subject = name = table_name(cursor)
            cursor.until(("TO", "AS", "SELECT", "("))
            selects = cursor.has("AS") or cursor.has("SELECT")
            if selects and cursor.accept("TO"):
                subject = table_name(cursor)
            elif (selects or cursor.at("(")) and builder.find(name) is None:
                builder.create(SinkTableBuilder(name, at, []))
            if selects and builder.find_query(name) is None:
                mentions = mentioned_tables(statement)
                query = Unparsed(at, reason, UNREADABLE_FIX, unreadable=True, mentions=mentions)
                builder.add_query(QueryBuilder(name, at, subject, query))
    builder.unreadable(at, reason, subject)
