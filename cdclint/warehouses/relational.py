"""A sink database, read by the readers of source migrations."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from cdclint.model.catalog import UNNAMED_DATABASE, Column, Table
from cdclint.model.settings import SqlInput
from cdclint.model.warehouse import DefaultKind, SinkColumn, SinkTable, SinkType, Warehouse
from cdclint.sinks.protocol import Ddl
from cdclint.sources import read_catalog


@dataclass(frozen=True, slots=True)
class Database:
    warehouse: Warehouse
    unique_keys: Mapping[str, list[tuple[str, ...]]]
    """By table, the primary key first."""

    @property
    def is_mysql(self) -> bool:
        return self.warehouse.dialect == "mysql"


def read_database(ddl: Ddl) -> Database:
    catalogs = [
        read_catalog(ddl.files, SqlInput(path, ddl.dialect), variables=ddl.pipeline.variables)
        for path in ddl.paths
    ]
    tables = {
        name.removeprefix(f"{UNNAMED_DATABASE}."): table
        for catalog in catalogs
        for name, table in catalog.tables.items()
    }
    # A partition is written through its parent.
    stored = (
        _table(ddl.dialect, name, each) for name, each in tables.items() if not each.partition_of
    )
    unknowns = tuple(unknown for catalog in catalogs for unknown in catalog.unknowns)
    return Database(
        Warehouse(ddl.dialect, tuple(stored), unknowns=unknowns),
        {name: _unique_keys(table) for name, table in tables.items()},
    )


def _table(dialect: str, name: str, table: Table) -> SinkTable:
    return SinkTable(
        dialect,
        name,
        table.name,
        tuple(map(_column, table.columns)),
        table.location,
        incomplete=table.incomplete and replace(table.incomplete, table="", sink_table=name),
    )


def _column(column: Column) -> SinkColumn:
    default_kind = DefaultKind.DEFAULTED if column.default else DefaultKind.WRITTEN
    found, sink_type = column.type, None
    if found is not None:
        name = "array" if found.dimensions else found.name
        sink_type = SinkType(found.sql, name, found.arguments, column.nullable)
    return SinkColumn(
        column.name,
        sink_type,
        column.location,
        DefaultKind.COMPUTED if column.generated else default_kind,
    )


def _unique_keys(table: Table) -> list[tuple[str, ...]]:
    keys = (table.primary_key, *(key.columns for key in table.unique_keys if not key.partial))
    return [key for key in keys if key]
