"""The wording of everything that a replay cannot know."""

import re

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.sources.state.tables import TableBuilder
from cdclint.sources.state.values import is_known, shown
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import INVISIBLE, Statement

_DUMP = "pass a schema dump as --migrations"
_REST = "Columns and keys besides those that the files show are not checked."


def _about(table: TableBuilder, location: Location, cause: str, fix: str = _DUMP) -> Unknown:
    return Unknown(location, f"{shown(cause)} {_REST}", fix, table.qualified_name)


def never_created(table: TableBuilder) -> Unknown:
    cause = f"{table.qualified_name} is used here, but no migration creates it."
    return _about(table, table.location, cause, f"add its CREATE TABLE, or {_DUMP}")


def of_another_app(table: TableBuilder) -> Unknown:
    cause = f"{table.qualified_name} belongs to an app whose migrations are not in this folder."
    return _about(table, table.location, cause)


def altered_first(table: TableBuilder) -> Unknown | None:
    if table.incomplete != never_created(table):
        return None
    cause = f"{table.qualified_name} is altered here, before the migration that creates it."
    return _about(table, table.location, cause, "name the files so that they sort in running order")


def unknown_column(table: TableBuilder, location: Location) -> Unknown:
    cause = f"This changes a column of {table.qualified_name} that is named only at run time."
    return _about(table, location, cause)


def unknown_key(table: TableBuilder, location: Location) -> Unknown:
    cause = f"This drops a constraint of {table.qualified_name} that is named only at run time."
    return _about(table, location, cause)


def publication_never_created(name: str, location: Location) -> Unknown:
    reason = (
        f"Publication {shown(name)} is altered here, but no migration creates it."
        " Which other tables it holds is not checked."
    )
    return Unknown(location, reason, f"add its CREATE PUBLICATION, or {_DUMP}")


def unknown_source(table: TableBuilder) -> Unknown:
    cause = f"{table.qualified_name} takes its columns from something that the files do not give."
    return _about(table, table.location, cause)


def unread_clause(table: TableBuilder, clause: Cursor, cause: Exception) -> Unknown:
    if not is_known(clause.text):
        return _about(
            table, clause.location, f"Part of {table.qualified_name} is built at run time."
        )
    reason = f"This part of {table.qualified_name} could not be read: {cause}."
    unknown = _about(table, clause.location, reason, _syntax_fix(clause.statement))
    return replace(unknown, unreadable=True)


def unread_statement(statement: Statement, cause: object) -> Unknown:
    if not is_known(statement.text):
        return built_at_run_time(statement.location)
    reason = f"This statement could not be read: {cause}. What it does to tables is not checked."
    return Unknown(statement.location, reason, _syntax_fix(statement), unreadable=True)


def _syntax_fix(statement: Statement) -> str:
    if mark := re.search(f"[{INVISIBLE}]", statement.text):
        return f"remove the zero-width character U+{ord(mark[0]):04X}"
    looks_like_mysql = "`" in statement.text or "AUTO_INC" in statement.text
    if looks_like_mysql and not statement.dialect.quotes_names_with("`"):
        return "if these are MySQL migrations, write --migrations mysql:PATH"
    return f"correct the SQL or, if the database accepts it, {_DUMP}"


def built_at_run_time(location: Location) -> Unknown:
    reason = "This runs SQL that is built at run time, so what it does to tables is not checked."
    return Unknown(location, reason, _DUMP)


def unknown_target(location: Location) -> Unknown:
    reason = f"This changes tables that are chosen only at run time. {_REST}"
    return Unknown(location, reason, _DUMP)


def unknown_name(table: TableBuilder) -> Unknown:
    reason = "This creates tables that are named only at run time, so they are not checked."
    return Unknown(table.location, reason, f"fill any ${{NAME}} with --var, or {_DUMP}")


def undecided(location: Location) -> Unknown:
    reason = "This changes tables only under a condition that the files do not settle."
    return Unknown(location, f"{reason} {_REST}", _DUMP)


def nested_view(location: Location) -> Unknown:
    reason = "This view is nested more deeply than cdclint reads, so its columns are not known."
    return Unknown(location, reason, _DUMP)


def rolled_back(location: Location) -> Unknown:
    return Unknown(location, f"This undoes earlier changes to tables. {_REST}", _DUMP)


def not_followed(location: Location, what: str) -> Unknown:
    return Unknown(location, f"{shown(what)}, so what it does to tables is not checked.", _DUMP)
