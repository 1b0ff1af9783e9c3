"""Enums, domains, composites and ranges, and what goes when a type is dropped."""

from collections.abc import Callable

from cdclint.model.catalog import ColumnType, TypeKind
from cdclint.model.location import Location
from cdclint.sources.postgres.alter_table import apply_actions
from cdclint.sources.postgres.elements import read_column
from cdclint.sources.postgres.inheritance import drop_column
from cdclint.sources.postgres.state import PostgresState, TypeBuilder, TypeUse
from cdclint.sources.state.namespace import Place
from cdclint.sources.state.tables import DeclaredType
from cdclint.sql.cursor import Cursor

_EXTENSION_TYPES = {
    "postgis": ("geometry", "geography", "box2d", "box3d"),
    "vector": ("vector", "halfvec", "sparsevec"),
}


def create_type(database: PostgresState, cursor: Cursor) -> None:
    cursor.take()
    is_domain = cursor.take().key == "DOMAIN"
    place = database.home(cursor.qualified_name())
    builder = TypeBuilder(*place, kind=None)
    has_definition = cursor.accept("AS")
    if is_domain:
        builder.base = database.read_type(cursor)
    elif not has_definition:
        return
    elif cursor.accept("ENUM"):
        builder.kind, builder.members = TypeKind.ENUM, [i.string() for i in cursor.group().split()]
    elif cursor.accept("RANGE"):
        builder.kind = TypeKind.RANGE
    else:
        shape = database.new_table(place, cursor.location)
        shape.arrange(read_column(database, shape, item) for item in cursor.group().split())
        builder.kind, builder.shapes = TypeKind.COMPOSITE, [shape]
    database.refused |= database.types.setdefault(place, builder) is not builder


def alter_type(database: PostgresState, cursor: Cursor) -> None:
    cursor.position += 2
    builder = database.find_type(cursor.qualified_name())
    if builder is None:
        return
    if cursor.accept("RENAME", "TO"):
        move_type(database, builder, (builder.schema, cursor.name()))
    elif cursor.accept("SET", "SCHEMA"):
        move_type(database, builder, (cursor.name(), builder.name))
    elif cursor.accept("ADD", "VALUE"):
        _add_member(builder.members, cursor)
    elif cursor.accept("RENAME", "VALUE"):
        old, _, new = cursor.string(), cursor.take(), cursor.string()
        builder.members = [new if member == old else member for member in builder.members]
    elif cursor.peek(1) == "ATTRIBUTE":
        for shape in builder.shapes:
            apply_actions(database, shape, cursor.copy(), only=False, noun="ATTRIBUTE")


def move_type(database: PostgresState, builder: TypeBuilder, place: Place) -> None:
    del database.types[builder.schema, builder.name]
    builder.schema, builder.name = place
    database.types[place] = builder


def _add_member(members: list[str], cursor: Cursor) -> None:
    cursor.accept("IF", "NOT", "EXISTS")
    label, side = cursor.string(), cursor.accept_any("BEFORE", "AFTER")
    neighbour = cursor.string() if side else None
    if label not in members:
        beside = members.index(neighbour) if neighbour in members else len(members)
        members.insert(beside + (side == "AFTER"), label)


def drop_type(database: PostgresState, cursor: Cursor) -> None:
    location, cascade = cursor.location, cursor.has("CASCADE")
    cursor.skip_heading("TYPE", "DOMAIN")
    for item in cursor.split():
        if builder := database.find_type(item.qualified_name()):
            remove_type(database, builder, location, cascade)


def remove_type(database: PostgresState, builder: TypeBuilder, at: Location, cascade: bool) -> None:
    database.types.pop((builder.schema, builder.name), None)
    if cascade:
        for table in builder.shapes[1:]:
            database.drop(table, at)
        _drop_users(
            database, lambda used: isinstance(used, TypeUse) and used.builder is builder, at
        )


def drop_extension(database: PostgresState, cursor: Cursor) -> None:
    if not cursor.has("CASCADE"):
        return
    cursor.skip_heading("EXTENSION")
    extensions = [item.name() for item in cursor.split()]
    names = {name for each in extensions for name in _EXTENSION_TYPES.get(each, (each,))}
    _drop_users(
        database, lambda used: isinstance(used, ColumnType) and used.name in names, cursor.location
    )


def _drop_users(
    database: PostgresState, goes: Callable[[DeclaredType], bool], at: Location
) -> None:
    for domain in [each for each in database.types.values() if goes(each.base)]:
        remove_type(database, domain, at, cascade=True)
    for table in list(database.tables.values()):
        for column in [each for each in table.columns.values() if goes(each.type)]:
            drop_column(database, table, column.name, at)
