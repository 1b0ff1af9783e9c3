"""Adds and drops constraints and indexes."""

from collections.abc import Container, Iterable
from itertools import count

from cdclint.model.record import replace
from cdclint.sources.mysql.elements import read_key_parts
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.keys import DeclaredKey
from cdclint.sources.state.tables import INDEXES, Key, KeyKind, TableBuilder
from cdclint.sql.cursor import Cursor


def declare(database: CatalogBuilder, table: TableBuilder, keys: Iterable[DeclaredKey]) -> None:
    for declared in sorted(keys, key=lambda each: each.kind is KeyKind.FOREIGN):
        key = declared.on(database, table)
        if key is None or not _add(database, table, key):
            database.refused = True
        elif key.kind is KeyKind.FOREIGN and not _is_indexed(table, key):
            _add(database, table, replace(key, name=declared.name, kind=KeyKind.INDEX))


def _add(database: CatalogBuilder, table: TableBuilder, key: Key) -> bool:
    kinds = INDEXES if key.indexed else (key.kind,)
    if key.kind is KeyKind.PRIMARY:
        key.name = "PRIMARY"
    elif not key.name:
        key.name = next(name for name in _names(table, key) if not table.key(name, kinds))
    if table.key(key.name, kinds):
        return False
    key.constraint = key.kind is not KeyKind.INDEX
    database.add_key(table, key)
    return True


def _names(table: TableBuilder, key: Key) -> Iterable[str]:
    if key.indexed:
        first = key.columns[0].name if key.columns and key.plain else "functional_index"
        return (f"{first}_{number}" if number > 1 else first for number in count(1))
    label = "ibfk" if key.kind is KeyKind.FOREIGN else "chk"
    return (f"{table.name}_{label}_{number}" for number in count(1))


def _is_indexed(table: TableBuilder, foreign: Key) -> bool:
    size = len(foreign.columns)
    return any(key.indexed and key.columns[:size] == foreign.columns for key in table.keys)


def drop_named(
    database: CatalogBuilder, table: TableBuilder, name: str, kinds: Container[KeyKind]
) -> bool:
    key = table.key(name, kinds)
    if key is not None:
        database.drop_key(table, key)
    return key is not None


def create_index(database: CatalogBuilder, cursor: Cursor) -> None:
    key = DeclaredKey(KeyKind.UNIQUE if cursor.has("UNIQUE") else KeyKind.INDEX, cursor.location)
    cursor.skip_heading("INDEX")
    key.name = cursor.name()
    cursor.seek("ON")
    if table := database.altered(cursor.qualified_name(), key.location):
        read_key_parts(cursor, key)
        declare(database, table, [key])


def drop_index(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.skip_heading("INDEX")
    name = cursor.name()
    cursor.expect("ON")
    if table := database.find(cursor.qualified_name()):
        drop_named(database, table, name, INDEXES)
