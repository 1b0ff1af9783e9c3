"""The views of `information_schema` that all dialects share, for guards that ask after objects."""

from collections.abc import Callable, Iterator

from cdclint.model.catalog import ColumnType
from cdclint.sources.state.catalog_builder import CatalogBuilder, Wanted
from cdclint.sources.state.tables import ColumnBuilder, Key, KeyKind, TableBuilder, resolved
from cdclint.sources.state.values import THIS_DATABASE, UNKNOWN, Row, Value

TypeColumns = Callable[[ColumnType], Row]
MAY_EXIST: Row = {UNKNOWN: None}


def standard_rows(
    database: CatalogBuilder, view: str, wanted: Wanted, describe: TypeColumns
) -> Iterator[Row] | None:
    if view == "tables":
        return _tables(database, wanted("table_name"))
    if view == "columns":
        return rows_of(database, wanted("table_name"), lambda table: _columns(table, describe))
    if view == "table_constraints":
        return rows_of(database, wanted("table_name"), _constraints)
    if view == "key_column_usage":
        return rows_of(database, wanted("table_name"), _key_columns)
    if view == "constraint_column_usage":
        return rows_of(database, None, _used_columns)
    return None


def rows_of(
    database: CatalogBuilder, name: str | None, rows: Callable[[TableBuilder], Iterator[Row]]
) -> Iterator[Row]:
    """An incomplete table may have one row more, of which only the table is known."""
    for table in database.tables_named(name):
        own: Row = {
            **_relation(table.schema, table.name),
            "constraint_catalog": THIS_DATABASE,
            "constraint_schema": table.schema,
        }
        yield from ({**own, **row} for row in rows(table))
        if table.incomplete:
            yield {**own, **MAY_EXIST}


def existence(table: TableBuilder) -> Row:
    """Makes unsure the row of a table that is only presumed."""
    return MAY_EXIST if table.presumed else {}


def _relation(schema: str, name: str) -> Row:
    return {"table_catalog": THIS_DATABASE, "table_schema": schema, "table_name": name}


def _tables(database: CatalogBuilder, name: str | None) -> Iterator[Row]:
    for table in database.tables_named(name):
        row = _relation(table.schema, table.name)
        yield {**row, "table_type": "BASE TABLE", **existence(table)}
    for (schema, view_name), view in database.views.items():
        if view.kind == "v":
            yield {**_relation(schema, view_name), "table_type": "VIEW"}


def _columns(table: TableBuilder, describe: TypeColumns) -> Iterator[Row]:
    for position, column in enumerate(table.columns.values(), 1):
        type_ = resolved(column.type)
        row: dict[str, Value] = {
            "column_name": column.name,
            "ordinal_position": position,
            "is_nullable": "YES" if column.nullable else "NO",
            "column_key": _column_key(table, column),
            "column_default": UNKNOWN if column.default else None,
        }
        if type_ is not None:
            row |= describe(type_)
            if type_.arguments and "char" in type_.name:
                row["character_maximum_length"] = type_.arguments[0]
        yield row


def _column_key(table: TableBuilder, column: ColumnBuilder) -> str:
    if table.primary_key and column in table.primary_key.columns:
        return "PRI"
    return UNKNOWN if any(column in key.columns for key in table.keys) else ""


def _constraint(key: Key) -> Row:
    return {"constraint_name": key.name, "constraint_type": key.kind.value}


def _constraints(table: TableBuilder) -> Iterator[Row]:
    return (_constraint(key) for key in table.keys if key.constraint)


def _key_columns(table: TableBuilder) -> Iterator[Row]:
    for key in table.keys:
        target = key.references.name if key.references else None if key.identifies else UNKNOWN
        for position, column in enumerate(key.columns if key.constraint else (), 1):
            own: Row = {"column_name": column.name, "ordinal_position": position}
            yield {**_constraint(key), **own, "referenced_table_name": target}


def _used_columns(table: TableBuilder) -> Iterator[Row]:
    """A foreign key uses columns of the table that it refers to."""
    for key in table.keys:
        for column in key.columns + key.mentioned if key.constraint else ():
            used: Row = {"column_name": column.name}
            if key.kind is KeyKind.FOREIGN:
                used = {"table_name": key.references.name if key.references else UNKNOWN}
            yield {"constraint_name": key.name, **used}
