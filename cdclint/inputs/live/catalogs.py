"""A running relational database's catalog, and the past that only its migrations know."""

from collections.abc import Sequence
from importlib import import_module

from cdclint.inputs.live import mysql
from cdclint.model.catalog import Catalog, Table
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sql.dialects import dialect_named
from cdclint.systems.session import Session


def read_catalog(session: Session, databases: Sequence[str]) -> Catalog:
    """`databases` limits a session that sees several. With none, it reads them all."""
    if dialect_named(session.dialect).schemas_are_databases:
        return mysql.read_catalog(session, databases)
    catalog: Catalog = import_module(f"{__package__}.{session.dialect}").read_catalog(session)
    return catalog


def with_history(running: Catalog, declared: Catalog, server: Location) -> Catalog:
    """A sink that reads a former name is a proven fault. What the server lacks, it has dropped."""
    tables = {
        name: _with_past(table, declared.tables[name]) if name in declared.tables else table
        for name, table in running.tables.items()
    }
    gone = {**declared.dropped_tables, **dict.fromkeys(declared.tables, server)}
    dropped = {name: at for name, at in gone.items() if name not in tables}
    return replace(running, tables=tables, migrations=declared.migrations, dropped_tables=dropped)


def _with_past(running: Table, declared: Table) -> Table:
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
