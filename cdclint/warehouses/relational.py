"""Postgres or MySQL as a warehouse, whose DDL is replayed as source migrations are."""

from collections.abc import Sequence

from cdclint.model.catalog import UNNAMED_DATABASE, AutoIncrement, Catalog, Column, Table
from cdclint.model.record import replace
from cdclint.model.settings import SqlInput
from cdclint.model.warehouse import DefaultKind, SinkColumn, SinkTable, SinkType, Warehouse
from cdclint.sources import read_catalog
from cdclint.warehouses.registry import Ddl


def read_warehouse(ddl: Ddl) -> Warehouse:
    paths = (SqlInput(path, ddl.dialect) for path in ddl.paths)
    catalogs = [read_catalog(ddl.read_history, each, None, ddl.variables) for each in paths]
    return warehouse_of(ddl.dialect, catalogs)


def warehouse_of(dialect: str, catalogs: Sequence[Catalog]) -> Warehouse:
    tables = {
        name.removeprefix(f"{UNNAMED_DATABASE}."): table
        for catalog in catalogs
        for name, table in catalog.tables.items()
    }
    # A partition is written through its parent.
    stored = (_table(dialect, name, each) for name, each in tables.items() if not each.partition_of)
    unknowns = tuple(unknown for catalog in catalogs for unknown in catalog.unknowns)
    return Warehouse(dialect, tuple(stored), unknowns=unknowns)


def _table(dialect: str, name: str, table: Table) -> SinkTable:
    return SinkTable(
        dialect,
        name,
        table.name,
        tuple(map(_column, table.columns)),
        table.location,
        incomplete=table.incomplete and replace(table.incomplete, table="", sink_table=name),
        # ON CONFLICT cannot go by a deferrable key.
        unique_keys=table.candidate_keys[1:] if table.deferrable_key else table.candidate_keys,
        partitioned=table.partitioned,
    )


def _column(column: Column) -> SinkColumn:
    fills_itself = column.default or column.auto_increment
    default_kind = DefaultKind.DEFAULTED if fills_itself else DefaultKind.WRITTEN
    found, sink_type = column.type, None
    if found is not None:
        name = "array" if found.dimensions else found.name
        labels = () if name == "set" else found.members
        sink_type = SinkType(
            found.sql,
            name,
            found.arguments,
            column.nullable,
            unsigned=found.unsigned,
            labels=labels,
        )
    return SinkColumn(
        column.name,
        sink_type,
        column.location,
        DefaultKind.COMPUTED if column.generated else default_kind,
        identity_always=column.auto_increment is AutoIncrement.ALWAYS,
    )
