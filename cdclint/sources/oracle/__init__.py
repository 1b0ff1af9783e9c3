"""Oracle as a source."""

from collections.abc import Callable

from cdclint.model.location import Location
from cdclint.sources.oracle import tables
from cdclint.sources.oracle.dictionary import dictionary_rows
from cdclint.sources.oracle.elements import read_type, set_logging
from cdclint.sources.oracle.replay import PlsqlReplay
from cdclint.sources.procedural.functions import apply
from cdclint.sources.selects import create_view, drop_view
from cdclint.sources.state.catalog_builder import CatalogBuilder, OneSchemaBuilder
from cdclint.sources.state.values import UNKNOWN, Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import ORACLE

REPLAY = PlsqlReplay


def _alter_session(database: OneSchemaBuilder, cursor: Cursor) -> None:
    if cursor.seek("CURRENT_SCHEMA", "="):
        database.current = cursor.name()


def _alter_database(database: OneSchemaBuilder, cursor: Cursor) -> None:
    cursor.until(("ADD", "DROP"))
    if cursor.peek(1) == "SUPPLEMENTAL":
        set_logging(database, None, cursor, adds=cursor.take().key == "ADD")


_READERS: dict[str, Callable[[OneSchemaBuilder, Cursor], None]] = {
    "CREATE TABLE": tables.create_table,
    "ALTER TABLE": tables.alter_table,
    "DROP TABLE": tables.drop_table,
    "RENAME": tables.rename,
    "CREATE INDEX": tables.create_index,
    "ALTER INDEX": tables.alter_index,
    "DROP INDEX": tables.drop_index,
    "DROP USER": tables.drop_user,
    "CREATE VIEW": create_view,
    "DROP VIEW": drop_view,
    "ALTER SESSION": _alter_session,
    "ALTER DATABASE": _alter_database,
    "ALTER PLUGGABLE": _alter_database,
}


class _Oracle(OneSchemaBuilder):
    dialect = ORACLE
    readers = _READERS
    system_rows = dictionary_rows
    read_type = staticmethod(read_type)

    def reader(self, command: str) -> Callable[[Cursor], None] | None:
        """RENAME is followed by a name, and not by the kind of its object."""
        return super().reader("RENAME" if command.startswith("RENAME ") else command)

    def call_built_in(self, name: str, arguments: list[Value], location: Location) -> Value:
        asked = str(arguments[-1:]).upper()
        if name == "sys_context" and ("SCHEMA" in asked or "_USER" in asked):
            return self.current
        return apply("coalesce", arguments) if name == "nvl" else UNKNOWN


def open_database(default_schema: str | None) -> CatalogBuilder:
    return _Oracle(default_schema and ORACLE.fold(default_schema, quoted=False))
