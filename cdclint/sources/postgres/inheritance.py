"""Column changes that pass on: to children and partitions, and to generated columns."""

from cdclint.model.location import Location
from cdclint.sources.postgres.keys import drop_key, inherit_key
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.tables import ColumnBuilder, TableBuilder
from cdclint.sql.cursor import Cursor


def adopt(database: CatalogBuilder, parent: TableBuilder, child: TableBuilder) -> None:
    if parent in child.parents or parent in child.family():
        return
    parent.children.append(child)
    child.parents.append(parent)
    database.touch(child)
    if parent.partitioned:
        for column in child.columns.values():
            column.local = False
        for key in parent.keys:
            inherit_key(database, child, key)


def release(database: CatalogBuilder, parent: TableBuilder, child: TableBuilder) -> None:
    if parent not in child.parents:
        return
    parent.children.remove(child)
    child.parents.remove(parent)
    database.touch(child)
    for key in child.keys:
        key.parent = None
    for column in child.columns.values():
        column.local |= not _inherits(child, column.name)


def inherit_column(database: CatalogBuilder, child: TableBuilder, column: ColumnBuilder) -> bool:
    """Gives `child` its parent's column, and returns False if it has one of that name."""
    copy = column.copy(column.location)
    copy.local = False
    return database.add_column(child, copy)


def pass_down(database: CatalogBuilder, table: TableBuilder, column: ColumnBuilder) -> None:
    for child in table.children:
        if inherit_column(database, child, column):
            pass_down(database, child, column)


def drop_column(
    database: CatalogBuilder, table: TableBuilder, name: str, at: Location, only: bool = False
) -> None:
    column = table.column(name)
    if column is None:
        return
    database.drop_column(table, column, at)
    for key in [key for key in table.keys if column in key.columns + key.mentioned + key.included]:
        drop_key(database, table, key)
    for child in table.children:
        own = child.column(name)
        if own and not own.local and not _inherits(child, name):
            own.local = True
            if not only:
                drop_column(database, child, name, at)
    for computed in [each for each in table.columns.values() if name in each.computed_from]:
        drop_column(database, table, computed.name, at)


def _inherits(table: TableBuilder, name: str) -> bool:
    return any(parent.column(name) for parent in table.parents)


def drop_function(database: CatalogBuilder, cursor: Cursor) -> None:
    """With CASCADE, the columns that it computes go too."""
    cursor.skip_heading("FUNCTION")
    for item in cursor.split() if cursor.has("CASCADE") else ():
        call = f"{item.qualified_name()[-1].lower()}()"
        for table in database.tables.values():
            for column in [each for each in table.columns.values() if call in each.computed_from]:
                drop_column(database, table, column.name, item.location)
