"""Makes, renames and drops constraints and indexes, on a table and on its partitions."""

from itertools import count

from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.keys import DeclaredKey, copied, names_in
from cdclint.sources.state.tables import IDENTIFYING, Key, KeyKind, Name, TableBuilder
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialect import clip
from cdclint.sql.dialects import POSTGRES_NAME_BYTES

_LABELS = {
    KeyKind.PRIMARY: "pkey",
    KeyKind.UNIQUE: "key",
    KeyKind.FOREIGN: "fkey",
    KeyKind.CHECK: "check",
    KeyKind.NOT_NULL: "not_null",
    KeyKind.INDEX: "excl",
}


def declare_together(
    database: CatalogBuilder, table: TableBuilder, keys: list[DeclaredKey]
) -> None:
    """In one CREATE TABLE, keys over the same columns are one key, with the first name given."""
    merged: dict[object, DeclaredKey] = {}
    for key in sorted(keys, key=lambda each: each.kind is not KeyKind.PRIMARY):
        alike = (key.columns, key.included, key.deferrable) if key.kind in IDENTIFYING else key
        first = merged.setdefault(alike, key)
        first.name = first.name or key.name
    for key in merged.values():
        declare(database, table, key)


def declare(
    database: CatalogBuilder, table: TableBuilder, key: DeclaredKey, only: bool = False
) -> None:
    made = key.on(database, table)
    if made is None or not add_key(database, table, made, only):
        database.refused = True
    elif key.kind in (KeyKind.PRIMARY, KeyKind.NOT_NULL):
        for member in [table] if only else table.family():
            for column in member.columns_named(key.columns):
                database.set_nullable(member, column, False)


def add_key(database: CatalogBuilder, table: TableBuilder, key: Key, only: bool = False) -> bool:
    taken = key.constraint and table.constraint(key.name)
    if taken or (key.kind is KeyKind.PRIMARY and table.primary_key):
        return False
    key.stem = key.stem or _stem(key)
    key.name = key.name or _free_name(database, table, key)
    database.add_key(table, key)
    if table.partitioned and not only:
        for partition in table.children:
            inherit_key(database, partition, key)
    return True


def inherit_key(database: CatalogBuilder, partition: TableBuilder, key: Key) -> None:
    """Gives a partition its parent's key, unless it has one like it."""
    if not key.indexed:
        return
    for own in partition.keys:
        is_free = own.indexed and own.parent is None and own.constraint >= key.constraint
        if is_free and _shape(own) == _shape(key):
            own.parent = key
            return
    copy = copied(key, partition)
    copy.parent = key
    add_key(database, partition, copy)


def drop_key(database: CatalogBuilder, table: TableBuilder, key: Key) -> None:
    database.drop_key(table, key)
    if key.kind is KeyKind.NOT_NULL:
        database.set_nullable(table, key.columns[0], True)
    for child in table.children:
        for own in [each for each in child.keys if each.parent is key]:
            drop_key(database, child, own)


def _shape(key: Key) -> tuple[object, ...]:
    return key.identifies, key.plain, key.partial, _stem(key), [each.name for each in key.mentioned]


def _stem(key: Key) -> str:
    names: list[str] = []
    for column in key.columns + key.included + ([] if key.partial else key.mentioned):
        names.append(column.name + str(names.count(column.name) or ""))
    return "" if key.kind is KeyKind.CHECK and len(names) > 1 else "_".join(names)


def _free_name(database: CatalogBuilder, table: TableBuilder, key: Key) -> str:
    label = _LABELS[key.kind] if key.constraint else "idx"
    stem = "" if key.kind is KeyKind.PRIMARY else key.stem
    candidates = (_default_name(table.name, stem, f"{label}{n or ''}") for n in count())
    return next(name for name in candidates if not _taken(database, table, name))


def _default_name(table: str, columns: str, label: str) -> str:
    """`table_columns_label`, with the longer part cut until the whole fits."""
    room = POSTGRES_NAME_BYTES - len(label) - 1 - bool(columns)
    first, second = min(len(table.encode()), room), min(len(columns.encode()), room)
    while first + second > room:
        if first > second:
            first -= 1
        else:
            second -= 1
    return "_".join(filter(None, (clip(table, first), clip(columns, second), label)))


def _taken(database: CatalogBuilder, table: TableBuilder, name: str) -> bool:
    owners = database.key_owners(name)
    return (table.schema, name) in database.tables or any(o.schema == table.schema for o in owners)


def find_index(database: CatalogBuilder, name: Name) -> tuple[TableBuilder, Key] | None:
    owners = database.key_owners(name[-1])
    for schema, _ in database.places(name) if owners else ():
        for table in owners:
            if table.schema == schema and (key := table.index(name[-1])):
                return table, key
    return None


def create_index(database: CatalogBuilder, cursor: Cursor) -> None:
    kind = KeyKind.UNIQUE if cursor.peek(1) == "UNIQUE" else KeyKind.INDEX
    key = DeclaredKey(kind, cursor.location, constraint=False)
    cursor.seek("INDEX")
    cursor.accept("CONCURRENTLY")
    optional = cursor.accept("IF", "NOT", "EXISTS")
    key.name = "" if cursor.peek() == "ON" else cursor.name()
    cursor.expect("ON")
    only = cursor.accept("ONLY")
    table = database.altered(cursor.qualified_name(), key.location)
    if table is None:
        return
    if find_index(database, (table.schema, key.name)):
        database.refused |= not optional
        return
    cursor.until(("(",))
    for part in cursor.group().split():
        if part.peek() == "(" or part.peek(1) in ("(", "."):
            key.plain, key.mentioned = False, key.mentioned + names_in(part)
        else:
            key.columns += (part.name(),)
    key.included = cursor.names() if cursor.accept("INCLUDE") else ()
    key.partial = cursor.seek("WHERE")
    key.mentioned += names_in(cursor) if key.partial else ()
    declare(database, table, key, only)


def alter_index(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.skip_heading("INDEX")
    found = find_index(database, cursor.qualified_name())
    if found and cursor.accept("RENAME", "TO"):
        database.name_key(*found, cursor.name())
    elif found and cursor.accept("ATTACH", "PARTITION"):
        child = find_index(database, cursor.qualified_name())
        if child:
            child[1].parent = found[1]


def drop_index(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.seek("INDEX")
    cursor.accept("CONCURRENTLY")
    cursor.accept("IF", "EXISTS")
    for item in cursor.split():
        found = find_index(database, item.qualified_name())
        if found and not found[1].constraint:
            drop_key(database, *found)
