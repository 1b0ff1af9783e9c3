"""What the data dictionary's views would hold now, for guards that ask after objects."""

from collections.abc import Callable, Iterator
from functools import partial

from cdclint.sources.state.catalog_builder import CatalogBuilder, Wanted
from cdclint.sources.state.information_schema import rows_of
from cdclint.sources.state.tables import KeyKind, Name, TableBuilder, resolved
from cdclint.sources.state.values import UNKNOWN, Row

_TYPES = {KeyKind.PRIMARY: "P", KeyKind.UNIQUE: "U", KeyKind.FOREIGN: "R"}


def dictionary_rows(database: CatalogBuilder, view: Name, wanted: Wanted) -> Iterator[Row] | None:
    scope, _, name = ("user_tab_cols" if view[-1] == "cols" else view[-1]).partition("_")
    table_name = wanted("table_name")
    if name == "objects" and wanted("object_type") == "TABLE":
        name, table_name = "tables", wanted("object_name")
    if scope not in ("user", "all", "dba") or name not in _VIEWS:
        return None
    return (
        {**row, "owner": row["table_schema"]}
        for row in rows_of(database, table_name, _VIEWS[name])
        if scope != "user" or row["table_schema"] == database.search_path()[0]
    )


def _table(table: TableBuilder) -> Iterator[Row]:
    return iter([] if table.presumed else [{"object_name": table.name, "object_type": "TABLE"}])


def _columns(table: TableBuilder) -> Iterator[Row]:
    for column in table.columns.values():
        type_ = resolved(column.type)
        plain = type_ and not type_.name.startswith(("timestamp", "interval"))
        sizes = ("data_precision", "data_scale") if type_ and type_.name == "number" else ()
        yield {
            **dict(zip(sizes, type_.arguments if type_ and plain else (), strict=False)),
            "column_name": column.name,
            "nullable": "Y" if column.nullable else "N",
            "data_type": type_.name.upper() if type_ and plain else UNKNOWN,
        }


def _keys(table: TableBuilder, indexes: bool = False, by_column: bool = False) -> Iterator[Row]:
    for key in (k for k in table.keys if (k.indexed if indexes else k.constraint)):
        names = dict.fromkeys(("constraint_name", "index_name"), key.name or f"SYS_C{UNKNOWN}")
        row = {**names, "constraint_type": _TYPES.get(key.kind, "C")}
        columns = [each.name for each in key.columns] if by_column else []
        yield from ({**row, "column_name": name} for name in columns or [UNKNOWN])


_VIEWS: dict[str, Callable[[TableBuilder], Iterator[Row]]] = {
    "tables": _table,
    "tab_columns": _columns,
    "tab_cols": _columns,
    "constraints": _keys,
    "cons_columns": partial(_keys, by_column=True),
    "indexes": partial(_keys, indexes=True),
    "ind_columns": partial(_keys, indexes=True, by_column=True),
}
