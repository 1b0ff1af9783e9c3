"""Oracle as a source."""

from collections.abc import Callable, Iterable
from functools import partial

from cdclint.model.catalog import UNNAMED_DATABASE
from cdclint.model.location import Location
from cdclint.sources.oracle import tables
from cdclint.sources.oracle.dictionary import dictionary_rows
from cdclint.sources.oracle.elements import read_type, set_logging
from cdclint.sources.oracle.replay import PlsqlReplay
from cdclint.sources.procedural.functions import apply
from cdclint.sources.selects.views import create_view, drop_view
from cdclint.sources.state.catalog_builder import CatalogBuilder, Wanted
from cdclint.sources.state.tables import DeclaredType, Name
from cdclint.sources.state.values import UNKNOWN, Row, Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import ORACLE

REPLAY = PlsqlReplay


class _Oracle(CatalogBuilder):
    dialect = ORACLE

    def __init__(self, default_schema: str | None) -> None:
        super().__init__()
        self._default = default_schema and ORACLE.fold(default_schema, quoted=False)
        self.current = self._default or UNNAMED_DATABASE

    def search_path(self) -> list[str]:
        return [self.current]

    def new_session(self) -> None:
        self.current = self._default or self.current

    def reader(self, command: str) -> Callable[[Cursor], None] | None:
        reader = tables.rename if command.startswith("RENAME ") else _READERS.get(command)
        return reader and partial(reader, self)

    def read_type(self, cursor: Cursor) -> DeclaredType:
        return read_type(cursor)

    def system_rows(self, view: Name, wanted: Wanted) -> Iterable[Row] | None:
        return dictionary_rows(self, view[-1], wanted)

    def call_built_in(self, name: str, arguments: list[Value], location: Location) -> Value:
        asked = str(arguments[-1:]).upper()
        if name == "sys_context" and ("SCHEMA" in asked or "_USER" in asked):
            return self.current
        return apply("coalesce", arguments) if name == "nvl" else UNKNOWN


def _alter_session(database: _Oracle, cursor: Cursor) -> None:
    if cursor.seek("CURRENT_SCHEMA", "="):
        database.current = cursor.name()


def _alter_database(database: _Oracle, cursor: Cursor) -> None:
    cursor.until(("ADD", "DROP"))
    if cursor.peek(1) == "SUPPLEMENTAL":
        set_logging(database, None, cursor, adds=cursor.take().key == "ADD")


_READERS: dict[str, Callable[[_Oracle, Cursor], None]] = {
    "CREATE TABLE": tables.create_table,
    "ALTER TABLE": tables.alter_table,
    "DROP TABLE": tables.drop_table,
    "CREATE INDEX": tables.create_index,
    "DROP INDEX": tables.drop_index,
    "DROP USER": tables.drop_user,
    "CREATE VIEW": create_view,
    "DROP VIEW": drop_view,
    "ALTER SESSION": _alter_session,
    "ALTER DATABASE": _alter_database,
    "ALTER PLUGGABLE": _alter_database,
}


def open_database(default_schema: str | None) -> CatalogBuilder:
    return _Oracle(default_schema)
