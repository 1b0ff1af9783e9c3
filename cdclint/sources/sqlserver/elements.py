"""Reads the columns, constraints and indexes that CREATE TABLE and ALTER TABLE declare."""

from cdclint.model.catalog import AutoIncrement, Generated
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.state.defaults import read_default
from cdclint.sources.state.keys import DeclaredKey
from cdclint.sources.state.tables import ColumnBuilder, KeyKind, TableBuilder, resolved
from cdclint.sql.cursor import Cursor

_KINDS = {kind.value.split()[0]: kind for kind in KeyKind if kind is not KeyKind.NOT_NULL}
_KINDS["REFERENCES"] = KeyKind.FOREIGN
_OPTIONS = frozenset({*_KINDS, "CONSTRAINT", "NOT", "NULL", "IDENTITY", "GENERATED", "SET"})
_AFTER_DEFAULT = _OPTIONS | {"FOR", "WITH", "COLLATE", "ROWGUIDCOL", "SPARSE"}
_NAME_PREFIXES = {KeyKind.PRIMARY: "PK", KeyKind.UNIQUE: "UQ", KeyKind.DEFAULT: "DF"}


def add_elements(database: SqlServerState, table: TableBuilder, elements: list[Cursor]) -> None:
    keys: list[DeclaredKey] = []
    for element in elements:
        with database.reading(table, element):
            column = None
            if element.at("PERIOD", "FOR"):
                continue
            if element.peek() not in (*_KINDS, "CONSTRAINT"):
                column = _read_column(database, element)
                if not database.add_column(table, column):
                    continue
            keys += _read_options(table, element, column)
    for key in keys:
        declare(database, table, key)


def declare(database: SqlServerState, table: TableBuilder, declared: DeclaredKey) -> None:
    """A key takes the place of one that it could not lie beside, which must have been dropped."""
    if (key := declared.on(database, table)) is None:
        return
    rival = table.primary_key if key.kind is KeyKind.PRIMARY else None
    table.keys = [each for each in table.keys if each not in (rival, *table.named_keys(key.name))]
    if not key.name:
        # The server ends such a name with digits that cannot be foreseen.
        key.stem = f"{_NAME_PREFIXES.get(key.kind, 'FK')}__{table.name[:8]}"
        key.name = f"{key.stem}__{key.location.line}_{len(table.keys)}"
    database.add_key(table, key)


def _read_column(database: SqlServerState, cursor: Cursor) -> ColumnBuilder:
    # A timestamp column needs no name, and then has that of its type.
    is_unnamed = cursor.peek() == "TIMESTAMP" and cursor.peek(1) in ("", "NOT", "NULL")
    location, name = cursor.location, (cursor.copy() if is_unnamed else cursor).name()
    column = ColumnBuilder(name, None, location)
    if cursor.accept("AS"):
        column.generated = Generated.STORED if cursor.has("PERSISTED") else Generated.VIRTUAL
        cursor.until(("PERSISTED", "CONSTRAINT", "PRIMARY", "UNIQUE"))
    elif type_ := resolved(database.read_type(cursor)):
        column.type = type_
        column.nullable = (type_.domain or type_.name) not in database.required_types
    return column


def _read_options(
    table: TableBuilder, cursor: Cursor, column: ColumnBuilder | None
) -> list[DeclaredKey]:
    keys: list[DeclaredKey] = []
    name = ""
    while cursor.until(_OPTIONS) and not cursor.done:
        location, word = cursor.location, cursor.take().key
        if word == "CONSTRAINT":
            name = cursor.name()
        elif word in _KINDS:
            key = DeclaredKey(_KINDS[word], location, name, (column.name,) if column else ())
            if word == "DEFAULT":
                _read_default(table, cursor, key)
            elif word != "CHECK":
                _read_key(cursor, key, word)
            keys.append(key)
            name = ""
        elif word == "SET" or (word == "NOT" and cursor.peek() == "FOR"):
            cursor.take()  # ON DELETE SET NULL, or NOT FOR REPLICATION.
        elif column is not None:
            column.nullable = word == "NULL"
            cursor.accept("NULL")
            if word == "IDENTITY":
                column.auto_increment = AutoIncrement.ALWAYS
    return keys


def _read_default(table: TableBuilder, cursor: Cursor, key: DeclaredKey) -> None:
    cursor.accept("NEXT", "VALUE", "FOR")
    default = read_default(cursor, _AFTER_DEFAULT)
    key.constraint = False  # INFORMATION_SCHEMA lists no default among the constraints.
    key.columns = (cursor.name(),) if cursor.accept("FOR") else key.columns
    for column in table.columns_named(key.columns):
        column.default = default


def _read_key(cursor: Cursor, key: DeclaredKey, word: str) -> None:
    if word == "INDEX":
        key.name, key.constraint = cursor.name(), False
        key.kind = KeyKind.UNIQUE if cursor.accept("UNIQUE") else key.kind
    while cursor.accept_any("KEY", "CLUSTERED", "NONCLUSTERED", "HASH", "COLUMNSTORE"):
        pass
    key.columns = cursor.names() if cursor.peek() == "(" else key.columns
    if word == "REFERENCES" or (word == "FOREIGN" and cursor.accept("REFERENCES")):
        key.references = cursor.qualified_name()
    key.partial = word == "INDEX" and cursor.seek("WHERE") and bool(cursor.rest())
