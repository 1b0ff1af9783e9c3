"""MySQL and MariaDB as a source."""

from collections.abc import Callable, Iterable
from functools import partial

from cdclint.model.location import Location
from cdclint.sources.mysql import keys, relations
from cdclint.sources.mysql.alter_table import alter_table
from cdclint.sources.mysql.create_table import create_table
from cdclint.sources.mysql.state import MysqlState
from cdclint.sources.mysql.system_views import system_rows
from cdclint.sources.mysql.type_names import read_type
from cdclint.sources.selects.views import create_view, drop_view
from cdclint.sources.state.catalog_builder import CatalogBuilder, Wanted
from cdclint.sources.state.tables import DeclaredType, Name
from cdclint.sources.state.values import UNKNOWN, Row, Value
from cdclint.sql.cursor import Cursor

_READERS: dict[str, Callable[[MysqlState, Cursor], None]] = {
    "CREATE TABLE": create_table,
    "ALTER TABLE": alter_table,
    "DROP TABLE": relations.drop_table,
    "DROP TABLES": relations.drop_table,
    "RENAME TABLE": relations.rename_table,
    "RENAME TABLES": relations.rename_table,
    "CREATE INDEX": keys.create_index,
    "DROP INDEX": keys.drop_index,
    "CREATE VIEW": create_view,
    "ALTER VIEW": create_view,
    "DROP VIEW": drop_view,
    "USE": relations.use,
    "CREATE DATABASE": relations.create_database,
    "CREATE SCHEMA": relations.create_database,
    "DROP DATABASE": relations.drop_database,
    "DROP SCHEMA": relations.drop_database,
}


class _Mysql(MysqlState):
    def reader(self, command: str) -> Callable[[Cursor], None] | None:
        return partial(_READERS[command], self) if command in _READERS else None

    def read_type(self, cursor: Cursor) -> DeclaredType:
        return read_type(cursor)

    def system_rows(self, view: Name, wanted: Wanted) -> Iterable[Row] | None:
        return system_rows(self, view, wanted)

    def call_built_in(self, name: str, arguments: list[Value], location: Location) -> Value:
        return self.current if name in ("database", "schema") else UNKNOWN


def open_database(default_schema: str | None) -> CatalogBuilder:
    return _Mysql(default_schema)
