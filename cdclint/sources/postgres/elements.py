"""Reads the columns and constraints that CREATE TABLE and ALTER TABLE declare."""

from itertools import pairwise

from cdclint.model.catalog import AutoIncrement, Default, Generated
from cdclint.sources.postgres.type_names import SERIALS
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.defaults import read_default
from cdclint.sources.state.keys import DeclaredKey, names_in
from cdclint.sources.state.tables import ColumnBuilder, KeyKind, TableBuilder
from cdclint.sql.cursor import Cursor

_CONSTRAINTS = frozenset({"CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN", "NOT"})
_AFTER_DEFAULT = _CONSTRAINTS | {"NULL", "REFERENCES", "GENERATED", "COLLATE", "DEFAULT"}
# Words that say nothing about a table's shape, and how many tokens or brackets follow each.
_IGNORED = {
    **dict.fromkeys(("ENFORCED", "NULL", "DISTINCT", "NULLS", "CASCADE", "RESTRICT"), 0),
    **dict.fromkeys(("COMPRESSION", "STORAGE", "WITH", "OPTIONS", "MATCH", "NO"), 1),
    "USING": 3,
}


def is_constraint(cursor: Cursor) -> bool:
    word = cursor.peek()
    return word in _CONSTRAINTS or (word == "EXCLUDE" and cursor.peek(1) in ("(", "USING"))


def read_column(database: CatalogBuilder, table: TableBuilder, cursor: Cursor) -> ColumnBuilder:
    """Takes the name and the type, and leaves the options."""
    location, name = cursor.location, cursor.name()
    serial = cursor.peek().strip('"').lower() in SERIALS
    column = ColumnBuilder(name, database.read_type(cursor), location)
    if serial:
        column.nullable = False
        column.default = Default(f"nextval('{table.name}_{name}_seq')", constant=False)
    return column


def read_options(cursor: Cursor, column: ColumnBuilder) -> list[DeclaredKey]:
    keys: list[DeclaredKey] = []
    while word := cursor.peek():
        if cursor.accept("NOT", "NULL"):
            column.nullable = False
        elif cursor.accept("DEFAULT"):
            column.default = read_default(cursor, _AFTER_DEFAULT)
        elif cursor.accept("GENERATED"):
            _read_generated(cursor, column)
        elif word in ("CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "REFERENCES"):
            keys += _column_constraint(cursor, column)
        elif cursor.accept("DEFERRABLE") or cursor.accept("INITIALLY", "DEFERRED"):
            for key in keys[-1:]:
                key.deferrable = True
        else:
            _skip_option(cursor)
    return keys


def _read_generated(cursor: Cursor, column: ColumnBuilder) -> None:
    always = cursor.at("ALWAYS")
    cursor.seek("AS")
    if cursor.accept("IDENTITY"):
        column.nullable = False
        column.auto_increment = AutoIncrement.ALWAYS if always else AutoIncrement.BY_DEFAULT
        cursor.skip_parentheses()
        return
    expression = cursor.group()
    calls = (word.strip('"').lower() for word, after in pairwise(expression.texts) if after == "(")
    column.computed_from = (*names_in(expression), *(f"{name}()" for name in calls))
    stored = cursor.accept_any("STORED", "VIRTUAL") == "STORED"
    column.generated = Generated.STORED if stored else Generated.VIRTUAL


def _column_constraint(cursor: Cursor, column: ColumnBuilder) -> list[DeclaredKey]:
    location = cursor.location
    name = cursor.name() if cursor.accept("CONSTRAINT") else ""
    if cursor.accept("PRIMARY", "KEY"):
        return [DeclaredKey(KeyKind.PRIMARY, location, name, (column.name,))]
    if cursor.accept("UNIQUE"):
        return [DeclaredKey(KeyKind.UNIQUE, location, name, (column.name,))]
    if cursor.accept("CHECK"):
        return [DeclaredKey(KeyKind.CHECK, location, name, mentioned=names_in(cursor.group()))]
    if cursor.accept("REFERENCES"):
        target = cursor.qualified_name()
        cursor.skip_parentheses()
        return [DeclaredKey(KeyKind.FOREIGN, location, name, (column.name,), references=target)]
    if not name:
        raise cursor.unexpected("PRIMARY KEY")
    return []


def _skip_option(cursor: Cursor) -> None:
    if cursor.accept("COLLATE"):
        cursor.qualified_name()
    elif cursor.accept_any("NOT", "INITIALLY"):
        cursor.take()
    elif cursor.accept("ON", "DELETE") or cursor.accept("ON", "UPDATE"):
        cursor.accept_any("SET", "NO")
        cursor.take()
        cursor.skip_parentheses()
    elif cursor.peek() in _IGNORED:
        for _ in range(_IGNORED[cursor.peek()] + 1):
            cursor.skip()
    else:
        raise cursor.unexpected("a comma or a constraint")


def read_constraint(cursor: Cursor) -> DeclaredKey:
    """Stops before `USING INDEX name`, which only ALTER TABLE may have."""
    key = DeclaredKey(KeyKind.INDEX, cursor.location)
    key.name = cursor.name() if cursor.accept("CONSTRAINT") else ""
    if cursor.accept("NOT", "NULL"):
        key.kind, key.columns = KeyKind.NOT_NULL, (cursor.name(),)
    elif cursor.accept("CHECK"):
        key.kind, key.mentioned = KeyKind.CHECK, names_in(cursor.group())
    elif cursor.accept("EXCLUDE"):
        key.mentioned, key.plain = names_in(cursor), False
    elif cursor.accept("FOREIGN", "KEY"):
        key.kind, key.columns = KeyKind.FOREIGN, cursor.names()
        key.references = cursor.qualified_name() if cursor.accept("REFERENCES") else ()
    else:
        _read_unique(cursor, key)
    return key


def _read_unique(cursor: Cursor, key: DeclaredKey) -> None:
    key.kind = KeyKind.PRIMARY if cursor.accept("PRIMARY", "KEY") else KeyKind.UNIQUE
    if key.kind is KeyKind.UNIQUE:
        cursor.expect("UNIQUE")
        if cursor.accept("NULLS"):
            cursor.seek("DISTINCT")
    if not cursor.at("USING", "INDEX"):
        key.columns = cursor.names()
        key.included = cursor.names() if cursor.accept("INCLUDE") else ()
    deferrable = cursor.has("DEFERRABLE") and not cursor.has("NOT", "DEFERRABLE")
    key.deferrable = deferrable or cursor.has("INITIALLY", "DEFERRED")
