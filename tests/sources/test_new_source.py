"""A source is one package and one line. This module stands in for such a package."""

import sys

from cdclint import sources
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.tables import ColumnBuilder
from cdclint.sql.dialect import Dialect
from tests.sources.replaying import column_names, replay


class SqlServer(CatalogBuilder):
    dialect = Dialect("sqlserver", ("'[^']*'",), (r"\[[^]]*\]",))

    def reader(self, command):
        return self._create_table if command == "CREATE TABLE" else None

    def search_path(self):
        return ["dbo"]

    def read_type(self, cursor):
        return None

    def _create_table(self, cursor):
        cursor.seek("TABLE")
        table = self.new_table(self.home(cursor.qualified_name()), cursor.location)
        for item in cursor.group().split():
            self.add_column(table, ColumnBuilder(item.name(), self.read_type(item), item.location))
        self.create(table)


def open_database(default_schema):
    return SqlServer()


def test_a_new_source_gets_layouts_statements_and_notes(monkeypatch):
    monkeypatch.setitem(sys.modules, "cdclint.sources.sqlserver", sys.modules[__name__])
    monkeypatch.setitem(sources._PACKAGES, "sqlserver", "sqlserver")
    catalog = replay(
        "CREATE TABLE [Orders] ([Order Id] int);\nALTER TABLE x ADD y int", "sqlserver"
    )
    assert column_names(catalog, "dbo.Orders") == ["Order Id"]
    assert [unknown.location.line for unknown in catalog.unknowns] == [2]
