"""Statements that drop or move whole tables and databases."""

from cdclint.model.catalog import UNNAMED_DATABASE
from cdclint.sources.state.catalog_builder import OneSchemaBuilder
from cdclint.sources.state.namespace import TEMPORARY
from cdclint.sql.cursor import Cursor


def drop_table(database: OneSchemaBuilder, cursor: Cursor) -> None:
    location, temporary = cursor.location, cursor.peek(1) == "TEMPORARY"
    cursor.skip_heading("TABLE", "TABLES")
    for name in map(Cursor.qualified_name, cursor.split()):
        database.drop_table((TEMPORARY, name[-1]) if temporary else name, location)


def rename_table(database: OneSchemaBuilder, cursor: Cursor) -> None:
    optional = cursor.skip_heading("TABLE", "TABLES")
    for item in cursor.split():
        location, old = item.location, item.qualified_name()
        item.expect("TO")
        new = database.home(item.qualified_name())
        if table := database.altered(old, location, optional):
            database.move(table, new, location)
        elif view := database.find_view(old):
            database.views[new] = database.views.pop(view)


def use(database: OneSchemaBuilder, cursor: Cursor) -> None:
    cursor.take()
    database.current = cursor.name()


def create_database(database: OneSchemaBuilder, cursor: Cursor) -> None:
    """Where nothing else names the database, the tables are taken to go in the first one made."""
    if database.current == UNNAMED_DATABASE and not database.tables:
        cursor.skip_heading("DATABASE", "SCHEMA")
        database.current = cursor.name()


def drop_database(database: OneSchemaBuilder, cursor: Cursor) -> None:
    location = cursor.location
    cursor.skip_heading("DATABASE", "SCHEMA")
    database.drop_schema(cursor.name(), location)
