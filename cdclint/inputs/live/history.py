"""Gives a running catalog its past, which only the migrations know."""

from dataclasses import replace

from cdclint.model.catalog import Catalog, Table
from cdclint.model.location import Location


def with_history(running: Catalog, declared: Catalog, server: Location) -> Catalog:
    """A sink that reads a former name is a proven fault. What the server lacks, it has dropped."""
    tables = {
        name: _table(table, declared.tables[name]) if name in declared.tables else table
        for name, table in running.tables.items()
    }
    gone = {**declared.dropped_tables, **dict.fromkeys(declared.tables, server)}
    dropped = {name: at for name, at in gone.items() if name not in tables}
    return replace(running, tables=tables, migrations=declared.migrations, dropped_tables=dropped)


def _table(running: Table, declared: Table) -> Table:
    names = {column.name.lower() for column in running.columns}
    former = {each.name: each.former_names for each in declared.columns if each.former_names}
    columns = (
        replace(each, former_names=former[each.name]) if each.name in former else each
        for each in running.columns
    )
    gone = {**declared.dropped_columns, **{c.name: running.location for c in declared.columns}}
    return replace(
        running,
        columns=tuple(columns),
        former_names=declared.former_names,
        dropped_columns={name: at for name, at in gone.items() if name.lower() not in names},
    )
