"""What the views of `sys`, `cdc` and `INFORMATION_SCHEMA` would hold now."""

from collections.abc import Iterable, Iterator

from cdclint.model.catalog import ColumnType
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.state.catalog_builder import Wanted
from cdclint.sources.state.information_schema import MAY_EXIST, existence, standard_rows
from cdclint.sources.state.tables import Key, KeyKind, Name, TableBuilder, resolved
from cdclint.sources.state.values import UNKNOWN, Row

TYPES = "#types"
"""Stands for the schema of every type, so that each has an id."""
_KEY_TYPES = {
    KeyKind.PRIMARY: "PK",
    KeyKind.UNIQUE: "UQ",
    KeyKind.FOREIGN: "F",
    KeyKind.CHECK: "C",
    KeyKind.DEFAULT: "D",
}
_OBJECT_VIEWS = {
    "objects": ("U", "V", "P", "FN", "TR", *_KEY_TYPES.values()),
    "tables": ("U",),
    "views": ("V",),
    "procedures": ("P",),
    "key_constraints": ("PK", "UQ"),
    "foreign_keys": ("F",),
    "check_constraints": ("C",),
    "default_constraints": ("D",),
}
_TABLE_VIEWS = ("columns", "indexes", "index_columns", "change_tables", "captured_columns")
_SIZES = {"bit": 1, "tinyint": 1, "smallint": 2, "int": 4, "date": 3, "uniqueidentifier": 16}


def system_rows(database: SqlServerState, view: Name, wanted: Wanted) -> Iterable[Row] | None:
    schema, name = ("", *view)[-2:]
    if schema == "information_schema":
        return standard_rows(database, name, wanted, _describe)
    if name == "__efmigrationshistory":  # Entity Framework's scripts guard each step by it.
        return []
    if schema not in ("sys", "cdc") and not name.startswith("sys"):
        return None
    name = name.removeprefix("sys").removeprefix("all_")
    if name == "schemas":
        ids = {each: database.id_of(("", each)) for each in database.schemas.values()}
        return [{"name": each, "schema_id": number} for each, number in ids.items()]
    if name == "types":
        known = database.names.get(wanted("user_type_id") or wanted("system_type_id") or "")
        return [_type(database, known[1])] if known else None
    number = wanted("object_id") or wanted("id")
    if name in _OBJECT_VIEWS:
        rows = object_rows(database, wanted("parent_object_id") or number, wanted("name"))
        return (row for row in rows if row["type"] in (UNKNOWN, *_OBJECT_VIEWS[name]))
    if name not in _TABLE_VIEWS:
        return None
    tables = _tables(database, number, None)
    return (row for table in tables for row in _table_rows(database, table, name, wanted("name")))


def _describe(type_: ColumnType) -> Row:
    sizes = dict(zip(("numeric_precision", "numeric_scale"), type_.arguments, strict=False))
    return {"data_type": type_.name, "character_maximum_length": -1, **sizes}


def _type(database: SqlServerState, name: str) -> Row:
    number = database.id_of((TYPES, name))
    return {"name": name, "user_type_id": number, "system_type_id": number}


def _tables(database: SqlServerState, number: str | None, name: str | None) -> list[TableBuilder]:
    if number is None:
        return database.tables_named(name)
    table = database.tables.get(database.names.get(number, ("", "")))
    return [table] if table else []


def object_rows(database: SqlServerState, number: str | None, name: str | None) -> Iterator[Row]:
    """At least the objects that have this id or parent, or else this name."""
    name = name or (database.names[number][1] if number in database.names else None)
    tables = _tables(database, number, name)
    for table in dict.fromkeys(tables + database.key_owners(name or "")):
        own = _object(database, table.schema, table.name, "U")
        tracked = 1 if table.capture_instances else UNKNOWN if database.cdc.open else 0
        yield {**own, "is_tracked_by_cdc": tracked, **existence(table)}
        parent: Row = dict.fromkeys(("parent_object_id", "parent_obj"), own["id"])
        for key in table.keys:
            if key.constraint or key.kind is KeyKind.DEFAULT:
                yield {**_key_row(database, table, key), **parent}
        if table.incomplete:
            yield {**parent, "object_id": UNKNOWN, "type": UNKNOWN, **MAY_EXIST}
    for each in database.modules.keys() & {number} if number else list(database.modules):
        if not name or database.names[each][1].lower() == name.lower():
            yield _object(database, *database.names[each], database.modules[each][0])


def _object(database: SqlServerState, schema: str, name: str, kind: str) -> Row:
    number, owner = database.id_of((schema, name)), database.id_of(("", schema))
    row: Row = {"name": name, "object_id": number, "id": number, "type": kind, "xtype": kind}
    return {**row, "schema_id": owner, "uid": owner, "is_ms_shipped": 0}


def _key_row(database: SqlServerState, table: TableBuilder, key: Key) -> Row:
    target = key.references
    return {
        **_object(database, table.schema, key.name, _KEY_TYPES[key.kind]),
        "parent_column_id": [*_column_ids(table, key), UNKNOWN][0],
        "referenced_object_id": database.id_of((target.schema, target.name)) if target else UNKNOWN,
    }


def _column_ids(table: TableBuilder, key: Key) -> list[int]:
    return [n for n, column in enumerate(table.columns.values(), 1) if column in key.columns]


def _table_rows(
    database: SqlServerState, table: TableBuilder, view: str, name: str | None
) -> Iterator[Row]:
    number = database.id_of((table.schema, table.name))
    own: Row = dict.fromkeys(("object_id", "id", "source_object_id"), number)
    if view == "columns":
        for row in column_rows(database, table, name):
            default = database.id_of((table.schema, str(row["default"]))) if row["default"] else 0
            yield {**own, **row, "default_object_id": default, "cdefault": default}
    for instance in table.capture_instances:
        if view == "change_tables":
            yield {**own, "capture_instance": instance.name}
        for column in table.columns.values() if view == "captured_columns" else ():
            if instance.captures(column.name):
                yield {**own, "column_name": column.name}
    for index, key in enumerate(table.keys, 1):
        if key.indexed and view == "indexes":
            unique, primary = int(key.identifies), int(key is table.primary_key)
            kind: Row = {"is_unique": unique, "is_primary_key": primary}
            yield {**own, **kind, "name": key.name, "index_id": index}
        for position in _column_ids(table, key) if key.indexed and view == "index_columns" else ():
            yield {**own, "index_id": index, "column_id": position}
    if table.incomplete:
        yield {**own, **MAY_EXIST}


def column_rows(database: SqlServerState, table: TableBuilder, name: str | None) -> Iterator[Row]:
    for position, column in enumerate(table.columns.values(), 1):
        if name is None or column is table.column(name):
            type_ = resolved(column.type)
            size = _SIZES.get(type_.name, 8) if type_ else 8
            if type_ and type_.name.endswith(("char", "binary")):
                width = 2 if type_.name.startswith("n") else 1
                size = type_.arguments[0] * width if type_.arguments else -1
            defaults = (k for k in table.keys if k.kind is KeyKind.DEFAULT and column in k.columns)
            yield {
                **(_type(database, type_.name) if type_ else {}),
                **dict(zip(("precision", "scale"), type_.arguments if type_ else (), strict=False)),
                "name": column.name,
                **dict.fromkeys(("column_id", "colid"), position),
                "max_length": size,
                "is_nullable": int(column.nullable),
                "is_identity": int(column.auto_increment is not None),
                "is_computed": int(column.generated is not None),
                "default": next((key.name for key in defaults), None),
            }
