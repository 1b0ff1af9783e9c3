"""DROP of tables, functions, types and extensions, with the columns that CASCADE takes."""

from collections.abc import Callable

from cdclint.model.catalog import ColumnType
from cdclint.model.location import Location
from cdclint.sources.postgres.inheritance import drop_column
from cdclint.sources.postgres.state import PostgresState, TypeBuilder, TypeUse
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.tables import DeclaredType
from cdclint.sql.cursor import Cursor

_EXTENSION_TYPES = {
    "postgis": ("geometry", "geography", "box2d", "box3d"),
    "vector": ("vector", "halfvec", "sparsevec"),
}


def drop_table(database: CatalogBuilder, cursor: Cursor) -> None:
    location = cursor.location
    cursor.skip_heading("TABLE")
    for item in cursor.split():
        database.drop_table(item.qualified_name(), location)


def drop_function(database: CatalogBuilder, cursor: Cursor) -> None:
    """With CASCADE, the columns that it computes go too."""
    cursor.skip_heading("FUNCTION")
    for item in cursor.split() if cursor.has("CASCADE") else ():
        call = f"{item.qualified_name()[-1].lower()}()"
        for table in database.tables.values():
            for column in [each for each in table.columns.values() if call in each.computed_from]:
                drop_column(database, table, column.name, item.location)


def drop_type(database: PostgresState, cursor: Cursor) -> None:
    location, cascade = cursor.location, cursor.has("CASCADE")
    cursor.skip_heading("TYPE", "DOMAIN")
    for item in cursor.split():
        if builder := database.find_type(item.qualified_name()):
            remove_type(database, builder, location, cascade)


def remove_type(database: PostgresState, builder: TypeBuilder, at: Location, cascade: bool) -> None:
    database.types.pop((builder.schema, builder.name), None)
    if cascade:
        for table in builder.shapes[1:]:
            database.drop(table, at)
        _drop_users(
            database, lambda used: isinstance(used, TypeUse) and used.builder is builder, at
        )


def drop_extension(database: PostgresState, cursor: Cursor) -> None:
    if not cursor.has("CASCADE"):
        return
    cursor.skip_heading("EXTENSION")
    extensions = [item.name() for item in cursor.split()]
    names = {name for each in extensions for name in _EXTENSION_TYPES.get(each, (each,))}
    _drop_users(
        database, lambda used: isinstance(used, ColumnType) and used.name in names, cursor.location
    )


def _drop_users(
    database: PostgresState, goes: Callable[[DeclaredType], bool], at: Location
) -> None:
    for domain in [each for each in database.types.values() if goes(each.base)]:
        remove_type(database, domain, at, cascade=True)
    for table in list(database.tables.values()):
        for column in [each for each in table.columns.values() if goes(each.type)]:
            drop_column(database, table, column.name, at)
