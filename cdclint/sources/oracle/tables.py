"""The statements that create, alter and drop tables and their indexes."""

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.oracle.elements import add_elements, declare, set_logging
from cdclint.sources.selects import query_columns, renamed
from cdclint.sources.state import unknowns
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.keys import DeclaredKey
from cdclint.sources.state.namespace import View
from cdclint.sources.state.tables import Key, KeyKind, TableBuilder
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import is_query, read_select

_ACTIONS = ("ADD", "MODIFY", "DROP", "UNUSED", "RENAME", "ALTER")
# After an action, these leave the columns and keys as they are.
_SEGMENTS = frozenset({"PARTITION", "PARTITIONS", "SUBPARTITION", "OVERFLOW", "INDEX", ""})
# So do these, except after ADD, where they are the name of a column.
_STORAGE = _SEGMENTS | {"LOB", "UNUSED", "COLUMNS", "STORAGE", "KEEP", "NESTED"}


def create_table(database: CatalogBuilder, cursor: Cursor) -> None:
    temporary = cursor.copy().until(("TABLE",)).has("TEMPORARY")
    optional = cursor.skip_heading("TABLE")
    location, place = cursor.location, database.home(cursor.qualified_name())
    if temporary:  # No change to it is logged.
        database.views[place] = View()
        return
    if (table := database.declared(place, location, optional)) is None:
        return
    with database.reading(table, cursor):
        elements = cursor.items()
        # AS also follows STORE, in a LOB's clause.
        while cursor.seek("AS") and not is_query(cursor):
            pass
        if is_query(cursor):
            columns = query_columns(database, read_select(cursor), location)
            names = tuple(each.copy().name() for each in elements if not each.at("CONSTRAINT"))
            table.arrange(replace(each, default=None) for each in renamed(columns, names) or ())
        if not (elements or table.columns):
            table.incomplete = unknowns.unknown_source(table)
        add_elements(database, table, elements, modifies=bool(table.columns))
    database.create(table)


def drop_table(database: CatalogBuilder, cursor: Cursor) -> None:
    optional = cursor.skip_heading("TABLE")
    location, name = cursor.location, cursor.qualified_name()
    table = database.find(name)
    if table or not database.views.pop(database.home(name), None):
        database.drop_table(name, location)
        database.refused |= not (table or optional)


def drop_user(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.skip_heading("USER")
    location, name = cursor.location, cursor.name()
    database.drop_schema(name, location)


def rename(database: CatalogBuilder, cursor: Cursor) -> None:
    """RENAME also takes a view, a sequence or a synonym."""
    cursor.take()
    if table := database.find(cursor.qualified_name()):
        _rename(database, table, cursor)


def alter_table(database: CatalogBuilder, cursor: Cursor) -> None:
    optional = cursor.skip_heading("TABLE")
    location, name = cursor.location, cursor.qualified_name()
    while cursor.until(_ACTIONS) and not cursor.done:
        action, start = cursor.take().key, cursor.position
        cursor.skip()
        cursor.until(_ACTIONS)
        if cursor.accept("DROP", "IDENTITY"):
            cursor.until(_ACTIONS)
        clause, ignored = cursor.since(start), _SEGMENTS if action == "ADD" else _STORAGE
        if clause.peek() not in ignored and (table := database.altered(name, location, optional)):
            with database.reading(table, clause):
                _alter(database, table, action, clause)


def _alter(database: CatalogBuilder, table: TableBuilder, action: str, cursor: Cursor) -> None:
    if action == "RENAME":
        _rename(database, table, cursor)
    elif action in ("DROP", "UNUSED"):
        _drop(database, table, cursor)
    elif action == "ADD" or cursor.peek() not in ("CONSTRAINT", "PRIMARY", "UNIQUE", "DEFAULT"):
        elements = cursor.group() if cursor.peek() == "(" else cursor
        add_elements(database, table, elements.split(), modifies=action == "MODIFY")


def _rename(database: CatalogBuilder, table: TableBuilder, cursor: Cursor) -> None:
    location, kind = cursor.location, cursor.accept_any("COLUMN", "CONSTRAINT")
    old = cursor.name() if kind else ""
    cursor.expect("TO")
    new = cursor.qualified_name()[-1]
    if not kind:
        database.move(table, (table.schema, new), location)
    elif kind == "CONSTRAINT" and (key := database.constraint(table, old, location)):
        database.name_key(table, key, new)
    elif kind == "COLUMN" and (column := database.column(table, old, location)):
        database.rename_column(table, column, new, location)
        table.arrange(table.columns.values())


def _drop(database: CatalogBuilder, table: TableBuilder, cursor: Cursor) -> None:
    location = cursor.location
    keys: list[Key | None] = []
    if cursor.at("SUPPLEMENTAL", "LOG"):
        set_logging(database, table, cursor, adds=False)
    elif cursor.accept("PRIMARY"):
        keys = [table.primary_key]
    elif cursor.accept("CONSTRAINT"):
        keys = [database.constraint(table, cursor.name(), location)]
    elif cursor.accept("UNIQUE"):
        names = cursor.names()
        unique = (key for key in table.keys if key.kind is KeyKind.UNIQUE)
        keys = [key for key in unique if tuple(each.name for each in key.columns) == names]
    else:
        for name in (cursor.name(),) if cursor.accept("COLUMN") else cursor.names():
            _drop_column(database, table, name, location)
    for key in filter(None, keys):
        database.drop_key(table, key)
        for column in key.columns if key.kind is KeyKind.NOT_NULL else ():
            database.set_nullable(table, column, True)


def _drop_column(database: CatalogBuilder, table: TableBuilder, name: str, at: Location) -> None:
    if column := database.column(table, name, at):
        database.drop_column(table, column, at)
        table.keys = [key for key in table.keys if column not in key.columns]
    database.refused |= column is None


def create_index(database: CatalogBuilder, cursor: Cursor) -> None:
    kind = KeyKind.UNIQUE if cursor.peek(1) == "UNIQUE" else KeyKind.INDEX
    cursor.skip_heading("INDEX")
    key = DeclaredKey(kind, cursor.location, cursor.qualified_name()[-1], constraint=False)
    cursor.expect("ON")
    if table := database.find(cursor.qualified_name()):
        cursor.until(("(",))
        items = cursor.group().split()
        key.plain = all(each.peek(1) in ("", "ASC") for each in items)
        key.columns = tuple(each.name() for each in items) if key.plain else ()
        declare(database, table, key)


def alter_index(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.skip_heading("INDEX")
    name = cursor.qualified_name()[-1]
    for table in database.key_owners(name) if cursor.accept("RENAME", "TO") else ():
        if (key := table.index(name)) and not key.constraint:
            database.name_key(table, key, cursor.copy().name())


def drop_index(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.skip_heading("INDEX")
    name = cursor.qualified_name()[-1]
    for table in database.key_owners(name):
        table.keys = [key for key in table.keys if key.constraint or key.name != name]
