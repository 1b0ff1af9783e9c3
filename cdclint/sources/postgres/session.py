"""The search path, and transactions."""

from cdclint.sources.postgres.state import PostgresState
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import STRING

_NEVER_HOME = ("", "$user", "pg_catalog", "pg_temp")


def set_setting(database: PostgresState, cursor: Cursor) -> None:
    """SET and RESET."""
    cursor.take()
    local = cursor.accept_any("LOCAL", "SESSION") == "LOCAL"
    if cursor.accept_any("SEARCH_PATH", '"search_path"', "SCHEMA", "ALL"):
        cursor.accept_any("TO", "=")
        items = [] if cursor.peek() == "DEFAULT" else cursor.split()
        names = [i.string() if i.kind is STRING else i.name() for i in items]
        set_search_path(database, names, local)


def set_search_path(database: PostgresState, names: list[str], local: bool) -> None:
    """A schema that no migration creates is taken to exist already."""
    database.local_path = [name for name in names if name not in _NEVER_HOME]
    if not local:
        database.session_path, database.local_path = database.local_path, []


def begin(database: PostgresState, _: Cursor) -> None:
    database.undo_marks.append(len(database.changed))


def commit(database: PostgresState, _: Cursor) -> None:
    database.end_transaction()


def roll_back(database: PostgresState, cursor: Cursor) -> None:
    marks, partial = database.undo_marks, cursor.has("TO")
    if marks:
        database.roll_back(marks[-1 if partial else 0], cursor.location)
    if not partial:
        database.end_transaction()
