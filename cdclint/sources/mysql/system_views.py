"""What `information_schema` would hold now."""

from collections.abc import Iterable, Iterator

from cdclint.model.catalog import ColumnType
from cdclint.sources.state.catalog_builder import CatalogBuilder, Wanted
from cdclint.sources.state.information_schema import rows_of, standard_rows
from cdclint.sources.state.tables import Name, TableBuilder
from cdclint.sources.state.values import UNKNOWN, Row


def system_rows(database: CatalogBuilder, view: Name, wanted: Wanted) -> Iterable[Row] | None:
    if view[:-1] != ("information_schema",):
        return None
    if view[-1] == "statistics":
        return rows_of(database, wanted("table_name"), _index_columns)
    return standard_rows(database, view[-1], wanted, _describe)


def _describe(type_: ColumnType) -> Row:
    return {"data_type": type_.name, "column_type": type_.sql}


def _index_columns(table: TableBuilder) -> Iterator[Row]:
    for key in table.keys:
        names = [column.name for column in key.columns] or [UNKNOWN]
        for position, name in enumerate(names if key.indexed else (), 1):
            yield {
                "index_name": key.name,
                "index_schema": table.schema,
                "column_name": name,
                "seq_in_index": position,
                "non_unique": int(not key.identifies),
            }
