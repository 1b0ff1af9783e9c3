"""ALTER TABLE, one action at a time."""

from collections.abc import Iterator

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.warehouse import DefaultKind, PartitionField, SinkColumn
from cdclint.sql.cursor import Cursor
from cdclint.warehouses.ddl import columns, syntax
from cdclint.warehouses.ddl.builders import SinkTableBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.names import Name

# What follows ADD, DROP, RENAME or ALTER where no column is meant.
_OTHER_THINGS = frozenset(
    {
        *(("PRIMARY", "KEY"), ("FOREIGN", "KEY"), ("UNIQUE", "("), ("CHECK", "(")),
        *(("PARTITION", "("), ("CLUSTERING", "KEY"), ("ROW", "ACCESS")),
        *(("SEARCH", "OPTIMIZATION"), ("DATA", "METRIC"), ("ALL", "ROW"), ("STORAGE", "LIFECYCLE")),
    }
)
_IGNORED_ACTIONS = frozenset(
    {
        *("CLUSTER", "RECLUSTER", "SUSPEND", "RESUME", "REFRESH", "CONVERT", "WRITE", "CREATE"),
        *("EXECUTE", "RECOVER", "REPLACE", "PARTITION"),
    }
)
_VERBS = frozenset({"ADD", "DROP", "RENAME", "ALTER", "MODIFY", "CHANGE", "SET", "UNSET"})
_MODIFICATIONS = ("TYPE", "SET", "DROP", "COMMENT", "FIRST", "AFTER")


def alter_table(builder: WarehouseBuilder, name: Name, at: Location, cursor: Cursor) -> None:
    if cursor.accept("RENAME", "TO"):
        new, old = syntax.table_name(cursor), builder.altered(name, at).name
        moves = builder.dialect.rename_moves_table and bool(builder.namespace)
        builder.rename(name, new if moves else (*old[: -len(new)], *new))
    elif cursor.accept("SWAP", "WITH"):
        builder.swap(name, syntax.table_name(cursor))
    elif cursor.accept("REPLACE", "COLUMNS"):
        builder.altered(name, at).columns.clear()
        _apply(builder, name, at, "ADD", cursor)
    elif cursor.peek(1) == "IDENTIFIER" and cursor.peek(2) == "FIELDS":
        _apply(builder, name, at, cursor.take().key, cursor)
    elif cursor.peek(1) == "PARTITION" and cursor.peek(2) == "FIELD":
        _change_partitioning(builder.altered(name, at), cursor)
    elif cursor.peek() not in _IGNORED_ACTIONS:
        for verb, action in _actions(cursor):
            _apply(builder, name, at, verb, action)


def _change_partitioning(table: SinkTableBuilder, cursor: Cursor) -> None:
    """Iceberg's ADD, DROP and REPLACE PARTITION FIELD."""
    verb = cursor.take().key
    cursor.expect("PARTITION", "FIELD")
    if verb != "ADD":
        old = _default_name(syntax.partition_field(cursor.until(("WITH",))))
        kept = (each for each in table.partition_by if _default_name(each) != old)
        table.partition_by = tuple(kept)
    if verb == "ADD" or cursor.accept("WITH"):
        table.partition_by += (syntax.partition_field(cursor.until(("AS",))),)


def _default_name(field: PartitionField) -> str:
    """What Iceberg calls a partition field: `placed_at_day` for `days(placed_at)`."""
    suffix = "trunc" if field.transform == "truncate" else field.transform.removesuffix("s")
    return "_".join(filter(None, (field.column, suffix))).lower()


def _actions(cursor: Cursor) -> Iterator[tuple[str, Cursor]]:
    """An action with no verb of its own has that of the one before, as in `DROP a, b`."""
    verb, skips = "", False
    for action in syntax.items(cursor):
        if action.peek() in _VERBS and (not verb or action.peek(1) not in ("", "=")):
            verb = action.take().key
            skips = _is_about_something_else(action)
        elif skips:
            continue
        yield verb, action


def _apply(builder: WarehouseBuilder, name: Name, at: Location, verb: str, action: Cursor) -> None:
    if verb in ("SET", "UNSET") or action.at("IDENTIFIER", "FIELDS"):
        if (table := builder.find(name)) is not None:
            _set(table, verb == "SET", action)
    elif verb == "ADD" and columns.is_constraint(action):
        columns.add_constraint(builder.altered(name, at), action)
    elif verb == "DROP" and action.at("PRIMARY", "KEY"):
        builder.altered(name, at).unique_keys = ()
    elif not _is_about_something_else(action):
        if verb not in _VERBS:
            raise action.unexpected("an action such as ADD COLUMN")
        for item in _column_items(action):
            path = syntax.column_path(item)
            if verb == "RENAME":
                item.expect("TO")
            _change_path(builder.altered(name, at), path, verb, item)


def _set(table: SinkTableBuilder, sets: bool, action: Cursor) -> None:
    if action.accept("IDENTIFIER", "FIELDS"):
        table.unique_keys = (syntax.column_names(action),) if sets else ()
    elif sets:
        syntax.read_options(action, table)
    else:
        for token in action.tokens:
            table.properties.pop(token.text.strip("'\"").lower(), None)


def _change_path(table: SinkTableBuilder, path: Name, verb: str, item: Cursor) -> None:
    """A struct's member is changed in a stand-in for the table, whose columns are the struct's."""
    if len(path) == 1:
        _change_column(table, path[0], verb, item)
        return
    struct = table.column(path[0])
    inside = SinkTableBuilder(table.dialect, table.name, table.location)
    if not (struct and struct.type and struct.type.members):
        _change_column(inside, path[-1], verb, item)
        return
    inside.columns += struct.type.members
    _change_path(inside, path[1:], verb, item)
    listed = ", ".join(f"{m.name} {m.type.sql if m.type else '?'}" for m in inside.columns)
    changed = replace(struct.type, sql=f"STRUCT<{listed}>", members=tuple(inside.columns))
    table.replace_column(replace(struct, type=changed))


def _change_column(table: SinkTableBuilder, name: str, verb: str, item: Cursor) -> None:
    # CHANGE is Hive's and Athena's `CHANGE old new type`, or Spark's other word for ALTER.
    if verb == "RENAME" or (verb == "CHANGE" and item.peek() not in _MODIFICATIONS):
        at, old, name = item.location, name, syntax.column_path(item)[-1]
        table.rename_column(old, name, at)
    if verb == "ADD":
        column = columns.read_column(table, name, item)
        after = item.name() if item.accept("AFTER") else None
        table.add_column(column, after, first=item.accept("FIRST"))
    elif verb == "DROP":
        table.drop_column(name)
    elif verb != "RENAME":
        column = table.column(name) or SinkColumn(name, None, item.location)
        table.replace_column(_modified(column, item))


def _is_about_something_else(action: Cursor) -> bool:
    first, second = action.peek(), action.peek(1)
    if first in ("BRANCH", "TAG"):
        return action.statement.dialect.table_branches
    return first == "CONSTRAINT" or (first, second) in _OTHER_THINGS


def _column_items(action: Cursor) -> list[Cursor]:
    """Each starts at a column's name."""
    items = [action]
    if action.peek(1):
        action.accept_any("COLUMN", "COLUMNS")
    action.accept("IF", "EXISTS")
    if action.at("("):
        items = syntax.items(action.group())
    for item in items:
        item.accept("COLUMN")
        item.accept("IF", "NOT", "EXISTS")
    return items


def _modified(column: SinkColumn, item: Cursor) -> SinkColumn:
    drops = item.accept_any("SET", "DROP", "UNSET") in ("DROP", "UNSET")
    if item.accept("NOT", "NULL"):
        return replace(column, type=column.type and replace(column.type, nullable=drops))
    if item.accept("DEFAULT"):
        return replace(column, default_kind=DefaultKind.WRITTEN if drops else DefaultKind.DEFAULTED)
    at = item.location
    item.accept("DATA")
    item.accept("TYPE")
    if drops or (sink_type := columns.read_type(item)) is None:
        return column
    nullable = column.type is None or column.type.nullable
    return replace(column, type=replace(sink_type, nullable=nullable), location=at)
