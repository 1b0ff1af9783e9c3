"""DROP TABLE and DROP FUNCTION, and the relations that are not tables."""

from cdclint.model.location import Location
from cdclint.sources.postgres.inheritance import drop_column
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.namespace import View
from cdclint.sources.state.tables import TableBuilder
from cdclint.sql.cursor import Cursor


def drop_table(database: CatalogBuilder, cursor: Cursor) -> None:
    location = cursor.location
    cursor.seek("TABLE")
    cursor.accept("IF", "EXISTS")
    for item in cursor.split():
        name = item.qualified_name()
        if table := database.find(name):
            drop_with_children(database, table, location)
        else:
            database.drop_unknown(name, location)


def drop_with_children(database: CatalogBuilder, table: TableBuilder, location: Location) -> None:
    for member in list(table.family()):
        if database.holds(member):
            database.drop(member, location)


def drop_function(database: CatalogBuilder, cursor: Cursor) -> None:
    """With CASCADE, the columns that it computes go too."""
    cursor.position += 2
    cursor.accept("IF", "EXISTS")
    for item in cursor.split() if cursor.has("CASCADE") else ():
        call = f"{item.qualified_name()[-1].lower()}()"
        for table in database.tables.values():
            for column in [each for each in table.columns.values() if call in each.computed_from]:
                drop_column(database, table, column.name, item.location)


def create_other_relation(database: CatalogBuilder, cursor: Cursor) -> None:
    """A sequence or foreign table, which ALTER TABLE may name."""
    cursor.until(("SEQUENCE", "TABLE"))
    if word := cursor.accept_any("SEQUENCE", "TABLE"):
        cursor.accept("IF", "NOT", "EXISTS")
        database.views[database.home(cursor.qualified_name())] = View(
            kind="S" if word == "SEQUENCE" else "f"
        )
