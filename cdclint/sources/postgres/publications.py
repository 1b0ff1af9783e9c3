"""CREATE, ALTER and DROP PUBLICATION."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cdclint.model.catalog import Publication
from cdclint.sources.postgres.state import Member, PostgresState, PublicationDraft
from cdclint.sources.state import doubts
from cdclint.sources.state.tables import TableDraft
from cdclint.sources.state.values import could_be, is_known
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import Unreadable, unquote

_OFF = ("false", "off", "no", "0", "f", "n", "none")


def create_publication(database: PostgresState, cursor: Cursor) -> None:
    location = cursor.location
    cursor.seek("PUBLICATION")
    name = cursor.name()
    if name in database.publication_drafts:
        database.refused = True
        return
    draft = database.publication_drafts[name] = PublicationDraft(Publication(name, location))
    with _changing(database, draft, cursor):
        if cursor.accept("FOR"):
            _add(draft, *_targets(database, draft, cursor.until(("WITH",))))
        if cursor.accept("WITH"):
            _set_options(draft, cursor)


def alter_publication(database: PostgresState, cursor: Cursor) -> None:
    location = cursor.location
    cursor.seek("PUBLICATION")
    name, drafts = cursor.name(), database.publication_drafts
    if cursor.peek() == "OWNER":
        return
    if name not in drafts:
        unknown = doubts.publication_never_created(name, location)
        drafts[name] = PublicationDraft(Publication(name, location, incomplete=unknown))
    draft = drafts[name]
    with _changing(database, draft, cursor):
        verb = cursor.accept_any("RENAME", "ADD", "SET", "DROP")
        if verb == "RENAME":
            cursor.expect("TO")
            drafts[cursor.name()] = drafts.pop(name)
        elif verb == "SET" and cursor.peek() == "(":
            _set_options(draft, cursor)
        elif verb == "DROP":
            members, schemas = _targets(database, draft, cursor)
            draft.members = {t: m for t, m in draft.members.items() if t not in members}
            kept = tuple(schema for schema in draft.settings.schemas if schema not in schemas)
            draft.settings = replace(draft.settings, schemas=kept)
        else:
            if verb == "SET":
                draft.members, draft.settings = {}, replace(draft.settings, schemas=())
            _add(draft, *_targets(database, draft, cursor))


def drop_publication(database: PostgresState, cursor: Cursor) -> None:
    cursor.seek("PUBLICATION")
    cursor.accept("IF", "EXISTS")
    for item in cursor.split():
        database.publication_drafts.pop(item.name(), None)


@contextmanager
def _changing(database: PostgresState, draft: PublicationDraft, cursor: Cursor) -> Iterator[None]:
    unknown = None
    try:
        yield
    except Unreadable as cause:
        unknown = doubts.unread_statement(cursor.statement, cause)
    if not is_known(cursor.statement.text):
        unknown = doubts.built_at_run_time(cursor.statement.location)
    if unknown is not None and not is_known(draft.settings.name):
        database.note(unknown)
        for name, other in database.publication_drafts.items():
            if could_be(draft.settings.name, name):
                other.settings = replace(other.settings, incomplete=unknown)
    unknown = draft.settings.incomplete or unknown or database.doubt
    draft.settings = replace(draft.settings, incomplete=unknown)


def _add(draft: PublicationDraft, members: dict[TableDraft, Member], schemas: list[str]) -> None:
    draft.members = members | draft.members
    everything = tuple(dict.fromkeys((*draft.settings.schemas, *schemas)))
    draft.settings = replace(draft.settings, schemas=everything)


def _targets(
    database: PostgresState, draft: PublicationDraft, cursor: Cursor
) -> tuple[dict[TableDraft, Member], list[str]]:
    members: dict[TableDraft, Member] = {}
    schemas: list[str] = []
    of_schemas = False
    for item in cursor.split():
        if item.accept("ALL"):
            everything = draft.settings.all_tables or item.accept("TABLES")
            draft.settings = replace(draft.settings, all_tables=everything)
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


def _members(database: PostgresState, item: Cursor) -> dict[TableDraft, Member]:
    location, only = item.location, item.accept("ONLY")
    table = database.altered(item.qualified_name(), location)
    item.accept("*")
    names = item.names() if item.peek() == "(" else None
    if table is None:
        return {}
    members = {}
    for each in [table] if only or table.partitioned else table.family():
        listed = [found for name in names or () if (found := database.column(each, name, location))]
        members[each] = Member(location, None if names is None else listed, item.at("WHERE"))
    return members


def _set_options(draft: PublicationDraft, cursor: Cursor) -> None:
    for option in cursor.group().split():
        name = option.name()
        value = unquote(option.take(), "postgres").lower() if option.accept("=") else "true"
        if name == "publish":
            operations = frozenset(value.replace(",", " ").split())
            draft.settings = replace(draft.settings, operations=operations)
        elif name == "publish_via_partition_root":
            draft.settings = replace(draft.settings, via_partition_root=value not in _OFF)
        elif name == "publish_generated_columns":
            draft.settings = replace(draft.settings, generated_columns=value not in _OFF)
