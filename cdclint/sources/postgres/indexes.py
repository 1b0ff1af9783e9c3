"""CREATE, ALTER and DROP INDEX. A unique index can become a key or a replica identity."""

from cdclint.sources.postgres.keys import declare, drop_key
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.keys import DeclaredKey, names_in
from cdclint.sources.state.tables import Key, KeyKind, Name, TableBuilder
from cdclint.sql.cursor import Cursor


def find_index(database: CatalogBuilder, name: Name) -> tuple[TableBuilder, Key] | None:
    owners = database.key_owners(name[-1])
    for schema, _ in database.places(name):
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
