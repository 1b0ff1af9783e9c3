"""Reads the columns, constraints and supplemental logging that a table declares."""

import re

from cdclint.model.catalog import AutoIncrement, ColumnType, Generated
from cdclint.model.record import replace
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.defaults import read_default
from cdclint.sources.state.keys import DeclaredKey
from cdclint.sources.state.tables import ColumnBuilder, KeyKind, TableBuilder
from cdclint.sources.state.values import is_known
from cdclint.sql.cursor import Cursor

_KINDS = {kind.name: kind for kind in (KeyKind.PRIMARY, KeyKind.UNIQUE, KeyKind.CHECK)}
_KINDS |= dict.fromkeys(("FOREIGN", "REFERENCES"), KeyKind.FOREIGN)
_OPTIONS = frozenset({*_KINDS, "CONSTRAINT", "NOT", "NULL", "DEFAULT", "GENERATED", "AS", "SET"})
_OPTIONS |= {"DROP"}  # As in DROP IDENTITY.
_AFTER_TYPE = _OPTIONS | {"VISIBLE", "INVISIBLE", "ENCRYPT", "DECRYPT", "COLLATE", "ANNOTATIONS"}
_AFTER_TYPE |= {"SORT", "LOB"}
_ALIASES = {
    **dict.fromkeys(("int", "integer", "smallint", "decimal", "dec", "numeric"), "number"),
    **dict.fromkeys(("real", "double"), "float"),
    "varchar": "varchar2",
    "character": "char",
    "national": "nchar",
    "bool": "boolean",
}
_ARGUMENT = re.compile(r"-?[0-9]{1,9}|\*")


def read_type(cursor: Cursor) -> ColumnType | None:
    """A bare NUMBER has no arguments, and any other has its precision and scale."""
    written = cursor.until(_AFTER_TYPE)
    words = written.keys
    sql = " ".join(written.text.upper().split())
    if not words or not is_known(sql):
        return None
    first = written.qualified_name()[-1].lower()
    inside = written.group().text if written.peek() == "(" else ""
    arguments = tuple(38 if each == "*" else int(each) for each in _ARGUMENT.findall(inside))
    name = _ALIASES.get(first, first)
    if name == "number" and (first != "number" or arguments) and sql != "NUMBER(*)":
        arguments = (*(arguments or (38,)), 0)[:2]
    elif name == "number":
        arguments = ()
    elif "ZONE" in words:
        name += "ltz" if "LOCAL" in words else "tz"
    elif "VARYING" in words:
        name = name.replace("char", "varchar2")
    return ColumnType(sql, name, arguments)


def add_elements(
    database: CatalogBuilder, table: TableBuilder, elements: list[Cursor], modifies: bool = False
) -> None:
    keys: list[DeclaredKey] = []
    for element in elements:
        with database.reading(table, element):
            if element.at("SUPPLEMENTAL", "LOG"):
                set_logging(database, table, element, adds=True)
            elif element.peek() in _OPTIONS:
                keys += _read_options(element, None)
            elif element.peek(1) != "FOR" and (
                column := _column(database, table, element, modifies)
            ):
                keys += _read_options(element, column)
    for declared in keys:
        declare(database, table, declared)


def declare(database: CatalogBuilder, table: TableBuilder, declared: DeclaredKey) -> None:
    if declared.kind is KeyKind.PRIMARY and table.primary_key:
        database.refused = True
    elif key := declared.on(database, table):
        database.add_key(table, key)


def _column(
    database: CatalogBuilder, table: TableBuilder, cursor: Cursor, modifies: bool
) -> ColumnBuilder | None:
    if cursor.at("COLUMN"):
        raise cursor.unexpected("a name")
    location, name, type_ = cursor.location, cursor.name(), read_type(cursor)
    if modifies:
        column = database.column(table, name, location)
        if column and type_:
            database.retype(table, column, type_, location)
        database.touch(table, location)
    elif not database.add_column(table, column := ColumnBuilder(name, type_, location)):
        column = None
    database.refused |= column is None
    return column


def _read_options(cursor: Cursor, column: ColumnBuilder | None) -> list[DeclaredKey]:
    keys: list[DeclaredKey] = []
    name, own = "", (column.name,) if column else ()
    while cursor.until(_OPTIONS) and not cursor.done:
        location, word = cursor.location, cursor.take().key
        if word == "CONSTRAINT":
            name = cursor.name()
        elif word in _KINDS:
            cursor.accept("KEY")
            listed = cursor.names() if cursor.peek() == "(" and word != "CHECK" else own
            keys.append(DeclaredKey(_KINDS[word], location, name, listed))
            cursor.accept("REFERENCES")
            name = ""
        elif word == "SET" or column is None or (word == "NOT" and not cursor.accept("NULL")):
            cursor.skip()  # ON DELETE SET NULL, or NOT DEFERRABLE.
        elif word in ("NOT", "NULL"):
            column.nullable = word == "NULL" or cursor.has("NOVALIDATE") or cursor.at("DISABLE")
            keys += [DeclaredKey(KeyKind.NOT_NULL, location, name, own)] if name else []
            name = ""
        elif word == "DEFAULT":
            column.nullable &= not cursor.accept("ON", "NULL")
            column.default = read_default(cursor, _AFTER_TYPE)
        elif cursor.seek("AS", "IDENTITY"):
            column.nullable, column.auto_increment = False, AutoIncrement.BY_DEFAULT
        elif word == "DROP" and cursor.accept("IDENTITY"):
            column.auto_increment = None
        elif word == "AS" and cursor.peek(-2) != "STORE":
            column.generated = Generated.VIRTUAL
    return keys


def set_logging(
    database: CatalogBuilder, table: TableBuilder | None, cursor: Cursor, adds: bool
) -> None:
    """Applies `SUPPLEMENTAL LOG ...` to a table, or else to the database."""
    location, cdc = cursor.location, database.cdc
    cursor.until(("(",))
    listed = {item.name() for item in cursor.items()}
    whole = "ALL" in listed or bool(table and table.columns and listed >= set(table.columns))
    if table is None and (whole or not listed):
        cdc = replace(cdc, whole_database=adds if whole else cdc.whole_database)
        cdc = replace(cdc, disabled_at=None if adds or whole or database.unknown else location)
    elif table and whole:
        table.logs_all_columns = adds
        table.cdc_disabled_at = None if adds or database.unknown else location
    hidden = table is not None and not is_known(table.qualified_name)
    database.cdc = replace(cdc, enables_tables=True, open=cdc.open or hidden)
