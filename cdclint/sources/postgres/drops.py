"""DROP TABLE, and the relations that are not tables."""

from cdclint.model.location import Location
from cdclint.sources.state.database import Database, View
from cdclint.sources.state.tables import TableDraft
from cdclint.sql.cursor import Cursor


def drop_table(database: Database, cursor: Cursor) -> None:
    location = cursor.location
    cursor.seek("TABLE")
    cursor.accept("IF", "EXISTS")
    for item in cursor.split():
        name = item.qualified_name()
        if table := database.find(name):
            drop_with_children(database, table, location)
        else:
            database.drop_unknown(name, location)


def drop_with_children(database: Database, table: TableDraft, location: Location) -> None:
    for member in list(table.family()):
        if database.holds(member):
            database.drop(member, location)


def create_other_relation(database: Database, cursor: Cursor) -> None:
    """A sequence or foreign table, which ALTER TABLE may name."""
    cursor.until(("SEQUENCE", "TABLE"))
    if word := cursor.accept_any("SEQUENCE", "TABLE"):
        cursor.accept("IF", "NOT", "EXISTS")
        database.views[database.home(cursor.qualified_name())] = View(
            kind="S" if word == "SEQUENCE" else "f"
        )
