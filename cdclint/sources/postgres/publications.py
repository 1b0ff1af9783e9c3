"""CREATE, ALTER and DROP PUBLICATION."""

from collections.abc import Iterator
from contextlib import contextmanager

from cdclint.model.catalog import Publication
from cdclint.model.record import replace
from cdclint.sources.postgres.state import PostgresState, PublicationBuilder, PublicationMember
from cdclint.sources.state import unknowns
from cdclint.sources.state.tables import TableBuilder
from cdclint.sources.state.values import could_be, is_known
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import POSTGRES
from cdclint.sql.tokens import Unreadable, unquote

_OFF = ("false", "off", "no", "0", "f", "n", "none")


def create_publication(database: PostgresState, cursor: Cursor) -> None:
    location = cursor.location
    cursor.seek("PUBLICATION")
    name = cursor.name()
    if name in database.publication_builders:
        database.refused = True
        return
    builder = database.publication_builders[name] = PublicationBuilder(Publication(name, location))
    with _changing(database, builder, cursor):
        if cursor.accept("FOR"):
            _add(database, builder, cursor.until(("WITH",)))
        if cursor.accept("WITH"):
            _set_options(builder, cursor)


def alter_publication(database: PostgresState, cursor: Cursor) -> None:
    location = cursor.location
    cursor.seek("PUBLICATION")
    name, builders = cursor.name(), database.publication_builders
    if cursor.peek() == "OWNER":
        return
    if name not in builders:
        unknown = unknowns.publication_never_created(name, location)
        builders[name] = PublicationBuilder(Publication(name, location, incomplete=unknown))
    builder = builders[name]
    with _changing(database, builder, cursor):
        verb = cursor.accept_any("RENAME", "ADD", "SET", "DROP")
        if verb == "RENAME":
            cursor.expect("TO")
            builders[cursor.name()] = builders.pop(name)
        elif verb == "SET" and cursor.peek() == "(":
            _set_options(builder, cursor)
        elif verb == "DROP":
            members, schemas = _targets(database, builder, cursor)
            builder.members = {t: m for t, m in builder.members.items() if t not in members}
            builder.set_schemas(each for each in builder.settings.schemas if each not in schemas)
        else:
            if verb == "SET":
                builder.members, builder.settings = {}, replace(builder.settings, schemas=())
            _add(database, builder, cursor)


def drop_publication(database: PostgresState, cursor: Cursor) -> None:
    cursor.skip_heading("PUBLICATION")
    for item in cursor.split():
        database.publication_builders.pop(item.name(), None)


@contextmanager
def _changing(
    database: PostgresState, builder: PublicationBuilder, cursor: Cursor
) -> Iterator[None]:
    unknown = None
    try:
        yield
    except Unreadable as cause:
        unknown = unknowns.unread_statement(cursor.statement, cause)
    if not is_known(cursor.statement.text):
        unknown = unknowns.built_at_run_time(cursor.statement.location)
    if unknown is not None and not is_known(builder.settings.name):
        database.note(unknown)
        for name, other in database.publication_builders.items():
            if could_be(builder.settings.name, name):
                other.settings = replace(other.settings, incomplete=unknown)
    unknown = builder.settings.incomplete or unknown or database.unknown
    builder.settings = replace(builder.settings, incomplete=unknown)


def _add(database: PostgresState, builder: PublicationBuilder, cursor: Cursor) -> None:
    members, schemas = _targets(database, builder, cursor)
    builder.members = members | builder.members
    builder.set_schemas((*builder.settings.schemas, *schemas))


def _targets(
    database: PostgresState, builder: PublicationBuilder, cursor: Cursor
) -> tuple[dict[TableBuilder, PublicationMember], list[str]]:
    members: dict[TableBuilder, PublicationMember] = {}
    schemas: list[str] = []
    of_schemas = False
    for item in cursor.split():
        if item.accept("ALL"):
            everything = builder.settings.all_tables or item.accept("TABLES")
            builder.settings = replace(builder.settings, all_tables=everything)
        elif item.accept("TABLES", "IN", "SCHEMA") or (of_schemas and item.peek() != "TABLE"):
            of_schemas = True
            current = item.accept("CURRENT_SCHEMA")
            schemas.append(database.search_path()[0] if current else item.name())
        else:
            of_schemas = False
            item.accept("TABLE")
            members |= _members(database, item)
        if not item.done and item.peek() not in ("WHERE", "SEQUENCES"):
            raise item.unexpected("a comma")
    return members, schemas


def _members(database: PostgresState, item: Cursor) -> dict[TableBuilder, PublicationMember]:
    location, only = item.location, item.accept("ONLY")
    table = database.altered(item.qualified_name(), location)
    item.accept("*")
    names = item.names() if item.peek() == "(" else None
    if table is None:
        return {}
    members, filtered = {}, item.at("WHERE")
    for each in [table] if only or table.partitioned else table.family():
        listed = [found for name in names or () if (found := database.column(each, name, location))]
        members[each] = PublicationMember(location, None if names is None else listed, filtered)
    return members


def _set_options(builder: PublicationBuilder, cursor: Cursor) -> None:
    for option in cursor.group().split():
        name = option.name()
        value = unquote(option.take(), POSTGRES).lower() if option.accept("=") else "true"
        if name == "publish":
            operations = frozenset(value.replace(",", " ").split())
            builder.settings = replace(builder.settings, operations=operations)
        elif name == "publish_via_partition_root":
            builder.settings = replace(builder.settings, via_partition_root=value not in _OFF)
        elif name == "publish_generated_columns":
            builder.settings = replace(builder.settings, generated_columns=value not in _OFF)
