"""Reads the columns, constraints and indexes that CREATE TABLE and ALTER TABLE declare."""

from cdclint.model.catalog import AutoIncrement, ColumnType, Generated
from cdclint.sources.mysql.type_names import as_binary, read_type
from cdclint.sources.state.defaults import read_default
from cdclint.sources.state.keys import DeclaredKey, names_in
from cdclint.sources.state.tables import ColumnBuilder, KeyKind
from cdclint.sql.cursor import Cursor

_KINDS = {
    "PRIMARY": KeyKind.PRIMARY,
    "UNIQUE": KeyKind.UNIQUE,
    "FOREIGN": KeyKind.FOREIGN,
    "CHECK": KeyKind.CHECK,
    "KEY": KeyKind.INDEX,
    "INDEX": KeyKind.INDEX,
    "FULLTEXT": KeyKind.INDEX,
    "SPATIAL": KeyKind.INDEX,
}
# Words that say nothing about a table's shape, and how many tokens or brackets follow each.
_IGNORED = {
    **dict.fromkeys(("VISIBLE", "INVISIBLE", "BINARY", "ASCII", "UNICODE", "ENFORCED"), 0),
    **dict.fromkeys(("GENERATED", "ALWAYS", "COMPRESSED", "NOT", "SECONDARY"), 0),
    **dict.fromkeys(("COMMENT", "COLLATE", "COLUMN_FORMAT", "STORAGE", "SRID", "MATCH"), 1),
    **dict.fromkeys(("ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE", "CHECK"), 1),
    **dict.fromkeys(("WITH", "WITHOUT"), 2),
}
_AFTER_OPTIONS = ("", "FIRST", "AFTER", "PARTITION", "REMOVE")
_AFTER_DEFAULT = frozenset(
    {*_IGNORED, *_AFTER_OPTIONS, *_KINDS, "NULL", "DEFAULT", "AUTO_INCREMENT", "ON"}
    | {"REFERENCES", "CONSTRAINT", "CHARACTER", "CHARSET", "SERIAL"}
)


def is_key(cursor: Cursor) -> bool:
    word = cursor.peek()
    return word in _KINDS or word == "CONSTRAINT" or cursor.at("VECTOR", "INDEX")


def read_key(cursor: Cursor) -> DeclaredKey:
    location, name = cursor.location, ""
    if cursor.accept("CONSTRAINT"):
        cursor.accept("IF", "NOT", "EXISTS")
        name = "" if cursor.peek() in _KINDS else cursor.name()
    cursor.accept("VECTOR")
    if cursor.peek() not in _KINDS:
        raise cursor.unexpected("PRIMARY KEY, UNIQUE, FOREIGN KEY or CHECK")
    key = DeclaredKey(_KINDS[cursor.take().key], location, name)
    if key.kind is KeyKind.CHECK:
        key.mentioned = names_in(cursor.group())
        return key
    cursor.accept_any("KEY", "INDEX")
    cursor.accept("IF", "NOT", "EXISTS")
    if cursor.peek() not in ("(", "USING"):
        own = cursor.name()
        key.name = (name or own) if key.kind is KeyKind.FOREIGN else own
    read_key_parts(cursor, key)
    key.references = cursor.qualified_name() if cursor.accept("REFERENCES") else ()
    return key


def read_key_parts(cursor: Cursor, key: DeclaredKey) -> None:
    cursor.until(("(",))
    for part in cursor.group().split():
        if part.peek() == "(":
            key.plain, key.mentioned = False, key.mentioned + names_in(part)
        else:
            key.columns += (part.name(),)
            key.prefixed |= part.peek() == "("


def read_column(cursor: Cursor) -> ColumnBuilder:
    """Takes the name and the type, and leaves the options."""
    location, name = cursor.location, cursor.qualified_name()[-1]
    serial = cursor.peek() == "SERIAL"
    column = ColumnBuilder(name, read_type(cursor), location, nullable=not serial)
    column.auto_increment = AutoIncrement.BY_DEFAULT if serial else None
    return column


def read_options(cursor: Cursor, column: ColumnBuilder) -> list[DeclaredKey]:
    """Reads a column's options, and gives the keys they declare. Stops before FIRST or AFTER."""
    kinds = dict.fromkeys([KeyKind.UNIQUE] if column.auto_increment else [])  # So far, by SERIAL.
    while cursor.peek() not in _AFTER_OPTIONS:
        if cursor.accept("NOT", "NULL"):
            column.nullable = False
        elif cursor.accept("AUTO_INCREMENT"):
            column.nullable, column.auto_increment = False, AutoIncrement.BY_DEFAULT
        elif cursor.accept("NULL"):
            column.nullable = True
        elif cursor.accept("DEFAULT"):
            column.default = read_default(cursor, _AFTER_DEFAULT)
        elif cursor.accept("SERIAL", "DEFAULT", "VALUE"):
            column.nullable, kinds[KeyKind.UNIQUE] = False, None
            column.auto_increment = AutoIncrement.BY_DEFAULT
        elif word := cursor.accept_any("PRIMARY", "KEY", "UNIQUE"):
            cursor.accept("KEY")
            kinds[KeyKind.UNIQUE if word == "UNIQUE" else KeyKind.PRIMARY] = None
        elif cursor.accept("AS"):
            _read_generated(cursor, column)
        elif _accept_binary(cursor) and isinstance(column.type, ColumnType):
            column.type = as_binary(column.type)
        else:
            _skip_option(cursor)
    return [DeclaredKey(kind, column.location, columns=(column.name,)) for kind in kinds]


def _read_generated(cursor: Cursor, column: ColumnBuilder) -> None:
    if cursor.accept("ROW"):  # MariaDB's ROW START and ROW END.
        cursor.take()
        column.nullable, column.generated = False, Generated.STORED
        return
    cursor.group()
    stored = cursor.accept_any("STORED", "PERSISTENT", "VIRTUAL") in ("STORED", "PERSISTENT")
    column.generated = Generated.STORED if stored else Generated.VIRTUAL


def _accept_binary(cursor: Cursor) -> bool:
    forms = (("BYTE",), ("CHARSET", "BINARY"), ("CHARACTER", "SET", "BINARY"))
    return any(cursor.accept(*form) for form in (*forms, ("COLLATE", "BINARY")))


def _skip_option(cursor: Cursor) -> None:
    if cursor.accept("CHARSET") or any(cursor.accept(w, "SET") for w in ("CHARACTER", "CHAR")):
        cursor.take()
    elif cursor.accept("CONSTRAINT"):
        cursor.until(("CHECK",))
    elif cursor.accept("REFERENCES"):
        cursor.qualified_name()
        cursor.skip_parentheses()
    elif cursor.accept("ON", "DELETE") or cursor.accept("ON", "UPDATE"):
        cursor.accept_any("SET", "NO")
        cursor.take()
        cursor.skip_parentheses()
    elif cursor.peek() in _IGNORED:
        following = _IGNORED[cursor.take().key]
        for _ in range(1 if cursor.accept("=") else following):
            cursor.skip()
    else:
        raise cursor.unexpected("a comma or a column option")
