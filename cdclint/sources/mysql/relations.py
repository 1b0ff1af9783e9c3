"""Statements that drop or move whole tables and databases."""

from cdclint.model.catalog import UNNAMED_DATABASE
from cdclint.sources.mysql.state import MysqlState
from cdclint.sources.state.namespace import TEMPORARY
from cdclint.sql.cursor import Cursor


def drop_table(database: MysqlState, cursor: Cursor) -> None:
    location, temporary = cursor.location, cursor.peek(1) == "TEMPORARY"
    cursor.position += 2 + temporary
    cursor.accept("IF", "EXISTS")
    for item in cursor.split():
        name = item.qualified_name()
        if table := database.find((TEMPORARY, name[-1]) if temporary else name):
            database.drop(table, location)
        elif not temporary:
            database.drop_unknown(name, location)


def rename_table(database: MysqlState, cursor: Cursor) -> None:
    cursor.position += 2
    optional = cursor.accept("IF", "EXISTS")
    for item in cursor.split():
        location, old = item.location, item.qualified_name()
        item.expect("TO")
        new = database.home(item.qualified_name())
        if table := database.altered(old, location, optional):
            database.move(table, new, location)
        elif view := database.find_view(old):
            database.views[new] = database.views.pop(view)


def use(database: MysqlState, cursor: Cursor) -> None:
    cursor.take()
    database.current = cursor.name()


def create_database(database: MysqlState, cursor: Cursor) -> None:
    """Where nothing else names the database, the tables are taken to go in the first one made."""
    if database.current == UNNAMED_DATABASE and not database.tables:
        cursor.until(("DATABASE", "SCHEMA"))
        cursor.take()
        cursor.accept("IF", "NOT", "EXISTS")
        database.current = cursor.name()


def drop_database(database: MysqlState, cursor: Cursor) -> None:
    location = cursor.location
    cursor.position += 2
    cursor.accept("IF", "EXISTS")
    name = cursor.name()
    for table in [each for each in database.tables.values() if each.schema == name]:
        database.drop(table, location)
    database.views = {place: view for place, view in database.views.items() if place[0] != name}
