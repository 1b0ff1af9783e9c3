"""SQL Server as a source."""

from collections.abc import Callable

from cdclint.sources.sqlserver import objects, tables
from cdclint.sources.sqlserver.built_ins import call_function
from cdclint.sources.sqlserver.replay import TsqlReplay
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.sqlserver.system_views import system_rows
from cdclint.sources.sqlserver.type_names import read_type
from cdclint.sources.state.tables import DeclaredType
from cdclint.sql.cursor import Cursor

REPLAY = TsqlReplay

_READERS: dict[str, Callable[[SqlServerState, Cursor], None]] = {
    "CREATE TABLE": tables.create_table,
    "ALTER TABLE": tables.alter_table,
    "DROP TABLE": tables.drop_table,
    "CREATE INDEX": tables.create_index,
    "DROP INDEX": tables.drop_index,
    "USE": objects.use,
    "CREATE DATABASE": objects.create_database,
    "CREATE TYPE": objects.create_type,
    "DROP TYPE": objects.drop_type,
    "CREATE SCHEMA": objects.create_schema,
    "ALTER SCHEMA": objects.transfer,
    **{f"DROP {kind}": objects.drop_module for kind in objects.MODULES},
}


class _SqlServer(SqlServerState):
    readers = _READERS
    system_rows = system_rows
    call_built_in = call_function

    def read_type(self, cursor: Cursor) -> DeclaredType:
        return read_type(cursor, self.alias_types)


open_database = _SqlServer
