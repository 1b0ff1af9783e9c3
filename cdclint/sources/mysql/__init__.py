"""MySQL and MariaDB as a source."""

from collections.abc import Callable

from cdclint.model.location import Location
from cdclint.sources.mysql import keys, tables
from cdclint.sources.mysql.alter_table import alter_table
from cdclint.sources.mysql.system_views import system_rows
from cdclint.sources.mysql.type_names import read_type
from cdclint.sources.selects import create_view, drop_view
from cdclint.sources.state.catalog_builder import OneSchemaBuilder
from cdclint.sources.state.tables import Name, TableBuilder
from cdclint.sources.state.values import UNKNOWN, Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import MYSQL

_READERS: dict[str, Callable[[OneSchemaBuilder, Cursor], None]] = {
    "CREATE TABLE": tables.create_table,
    "ALTER TABLE": alter_table,
    "DROP TABLE": tables.drop_table,
    "DROP TABLES": tables.drop_table,
    "RENAME TABLE": tables.rename_table,
    "RENAME TABLES": tables.rename_table,
    "CREATE INDEX": keys.create_index,
    "DROP INDEX": keys.drop_index,
    "CREATE VIEW": create_view,
    "ALTER VIEW": create_view,
    "DROP VIEW": drop_view,
    "USE": tables.use,
    "CREATE DATABASE": tables.create_database,
    "CREATE SCHEMA": tables.create_database,
    "DROP DATABASE": tables.drop_database,
    "DROP SCHEMA": tables.drop_database,
}


class _Mysql(OneSchemaBuilder):
    dialect = MYSQL
    readers = _READERS
    system_rows = system_rows
    read_type = staticmethod(read_type)

    def call_built_in(self, name: str, arguments: list[Value], location: Location) -> Value:
        return self.current if name in ("database", "schema") else UNKNOWN

    def altered(
        self, name: Name, location: Location, if_exists: bool = False
    ) -> TableBuilder | None:
        """A name in another case works only on a server that ignores case, so take it for one."""
        if self.find(name) is None and not if_exists:
            schema = self.home(name)[0].lower()
            for table in self.tables_named(name[-1]):
                if table.schema.lower() == schema:
                    return table
        return super().altered(name, location, if_exists)


open_database = _Mysql
