"""The statements that create, alter and drop tables and their indexes."""

from cdclint.model.record import replace
from cdclint.sources.selects import known_columns, query_columns
from cdclint.sources.sqlserver.elements import add_elements, declare
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.state.keys import DeclaredKey
from cdclint.sources.state.namespace import is_real
from cdclint.sources.state.tables import KeyKind, TableBuilder
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import Item, Select

_IGNORED_ACTIONS = ("CHECK", "NOCHECK", "ENABLE", "DISABLE", "SET", "SWITCH", "REBUILD")


def _new_table(database: SqlServerState, cursor: Cursor) -> TableBuilder | None:
    location, name = cursor.location, cursor.qualified_name()
    if table := database.declared(database.home(name), location):
        table.database = database.database_of(name)
    return table


def create_table(database: SqlServerState, cursor: Cursor) -> None:
    cursor.seek("TABLE")
    if table := _new_table(database, cursor):
        with database.reading(table, cursor):
            add_elements(database, table, cursor.group().split())
        database.create(table)


def select_into(database: SqlServerState, select: Select) -> None:
    if table := _new_table(database, select.clauses["INTO"].copy()):
        select.items = list(map(_with_leading_alias, select.items))
        columns = query_columns(database, select, table.location)
        for column in known_columns(table, columns):
            database.add_column(table, replace(column, default=None, generated=None))
        database.create(table)


def _with_leading_alias(item: Item) -> Item:
    if item.expression.peek(1) != "=":
        return item
    alias, _ = item.expression.name(), item.expression.take()
    return Item(item.expression, alias)


def drop_table(database: SqlServerState, cursor: Cursor) -> None:
    cursor.skip_heading("TABLE")
    for item in cursor.split():
        location, name = item.location, item.qualified_name()
        database.drop_table(name, location)


def alter_table(database: SqlServerState, cursor: Cursor) -> None:
    cursor.seek("TABLE")
    location, name = cursor.location, cursor.qualified_name()
    if cursor.accept("WITH"):
        cursor.take()
    if cursor.peek() in _IGNORED_ACTIONS or not (table := database.altered(name, location)):
        return
    with database.reading(table, cursor):
        if cursor.accept("ADD"):
            add_elements(database, table, cursor.split())
        elif cursor.accept("ALTER", "COLUMN"):
            _alter_column(database, table, cursor)
        elif cursor.accept("DROP"):
            _drop_elements(database, table, cursor)
        elif not cursor.accept("ALTER", "INDEX"):
            raise cursor.unexpected("an action such as ADD or DROP")


def _alter_column(database: SqlServerState, table: TableBuilder, cursor: Cursor) -> None:
    location = cursor.location
    column = database.column(table, cursor.name(), location)
    if column and cursor.peek() not in ("ADD", "DROP"):
        database.retype(table, column, database.read_type(cursor), location)
        is_key = table.primary_key is not None and column in table.primary_key.columns
        database.set_nullable(table, column, not (cursor.has("NOT", "NULL") or is_key))


def _drop_elements(database: SqlServerState, table: TableBuilder, cursor: Cursor) -> None:
    kind = "CONSTRAINT"
    for item in cursor.split():
        kind = item.accept_any("COLUMN", "CONSTRAINT", "INDEX", "PERIOD") or kind
        item.accept("IF", "EXISTS")
        location, name = item.location, item.name()
        if kind != "COLUMN":
            database.constraint(table, name, location)
            _drop_key(database, table, name)
        elif column := database.column(table, name, location):
            database.drop_column(table, column, location)
        elif not is_real(table):
            database.touch(table, location)


def _drop_key(database: SqlServerState, table: TableBuilder, name: str) -> None:
    generated = [key for key in table.keys if key.stem and name.startswith(key.stem)]
    for key in table.named_keys(name) or (generated if len(generated) == 1 else []):
        database.drop_key(table, key)
        for column in key.columns if key.kind is KeyKind.DEFAULT else ():
            column.default = None


def create_index(database: SqlServerState, cursor: Cursor) -> None:
    kind = KeyKind.UNIQUE if cursor.peek(1) == "UNIQUE" else KeyKind.INDEX
    cursor.seek("INDEX")
    if cursor.peek() == "ON":  # A full-text index has no name.
        return
    key = DeclaredKey(kind, cursor.location, cursor.name(), constraint=False)
    cursor.expect("ON")
    table = database.find(cursor.qualified_name())
    # WITH (DROP_EXISTING = ON) can rebuild the index of a constraint, which stays.
    if table and not table.constraint(key.name):
        key.columns = cursor.names() if cursor.peek() == "(" else ()
        key.partial = cursor.has("WHERE")
        declare(database, table, key)


def drop_index(database: SqlServerState, cursor: Cursor) -> None:
    cursor.skip_heading("INDEX")
    for item in cursor.split():
        *owner, name = item.qualified_name()
        on = item.qualified_name() if item.accept("ON") else tuple(owner)
        if on and (table := database.find(on)):
            _drop_key(database, table, name)
