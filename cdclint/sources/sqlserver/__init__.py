"""SQL Server as a source."""

from collections.abc import Callable, Iterable
from functools import partial

from cdclint.model.location import Location
from cdclint.sources.sqlserver import objects, tables
from cdclint.sources.sqlserver.built_ins import call_function
from cdclint.sources.sqlserver.replay import TsqlReplay
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.sqlserver.system_views import system_rows
from cdclint.sources.sqlserver.type_names import read_type
from cdclint.sources.state.catalog_builder import CatalogBuilder, Wanted
from cdclint.sources.state.tables import DeclaredType, Name
from cdclint.sources.state.values import Row, Value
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
    def reader(self, command: str) -> Callable[[Cursor], None] | None:
        return partial(_READERS[command], self) if command in _READERS else None

    def read_type(self, cursor: Cursor) -> DeclaredType:
        return read_type(cursor, self.alias_types)

    def system_rows(self, view: Name, wanted: Wanted) -> Iterable[Row] | None:
        return system_rows(self, view, wanted)

    def call_built_in(self, name: str, arguments: list[Value], location: Location) -> Value:
        return call_function(self, name, arguments)


def open_database(default_schema: str | None) -> CatalogBuilder:
    return _SqlServer(default_schema or "dbo")
