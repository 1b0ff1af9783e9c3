"""ALTER TABLE, one action at a time."""

from collections.abc import Callable
from dataclasses import replace

from cdclint.model.location import Location
from cdclint.model.warehouse import DefaultKind, PartitionField, SinkColumn
from cdclint.sql.cursor import Cursor
from cdclint.warehouses.ddl import columns, syntax
from cdclint.warehouses.ddl.warehouse_builder import SinkTableBuilder, WarehouseBuilder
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


def alter_table(builder: WarehouseBuilder, name: Name, at: Location, cursor: Cursor) -> None:
    if cursor.accept("RENAME", "TO"):
        _rename_table(builder, name, syntax.table_name(cursor), at)
    elif cursor.accept("SWAP", "WITH"):
        builder.swap(name, syntax.table_name(cursor))
    elif cursor.accept("REPLACE", "COLUMNS"):
        builder.altered(name, at).columns.clear()
        _AlterSinkTable(builder, name, at).run("ADD", cursor)
    elif cursor.peek(1) == "IDENTIFIER" and cursor.peek(2) == "FIELDS":
        _AlterSinkTable(builder, name, at).run(cursor.take().key, cursor)
    elif cursor.peek(1) == "PARTITION" and cursor.peek(2) == "FIELD":
        _change_partitioning(builder.altered(name, at), cursor)
    elif cursor.peek() not in _IGNORED_ACTIONS:
        _run_actions(_AlterSinkTable(builder, name, at), cursor)


def _rename_table(builder: WarehouseBuilder, old: Name, new: Name, at: Location) -> None:
    found = builder.find(old) or builder.altered(old, at)
    moves = builder.dialect.rename_moves_table and bool(builder.namespace)
    builder.rename(old, new if moves else (*found.name[: -len(new)], *new))


def _change_partitioning(table: SinkTableBuilder, cursor: Cursor) -> None:
    """Iceberg's ADD, DROP and REPLACE PARTITION FIELD."""
    verb = cursor.take().key
    cursor.expect("PARTITION", "FIELD")
    if verb != "ADD":
        old = _default_name(syntax.partition_field(cursor.until(("WITH",))))
        table.partition_by = tuple(
            each for each in table.partition_by if _default_name(each) != old
        )
    if verb == "ADD" or cursor.accept("WITH"):
        table.partition_by += (syntax.partition_field(cursor.until(("AS",))),)


def _default_name(field: PartitionField) -> str:
    """What Iceberg calls a partition field: `placed_at_day` for `days(placed_at)`."""
    suffix = "trunc" if field.transform == "truncate" else field.transform.removesuffix("s")
    return "_".join(filter(None, (field.column, suffix))).lower()


def _run_actions(alteration: "_AlterSinkTable", cursor: Cursor) -> None:
    """An action with no verb of its own has that of the one before, as in `DROP a, b`."""
    verb, skips = "", False
    for action in syntax.items(cursor):
        if action.peek() in _VERBS and (not verb or action.peek(1) not in ("", "=")):
            verb = action.take().key
            skips = _is_about_something_else(action)
        elif skips:
            continue
        alteration.run(verb, action)


class _AlterSinkTable:
    def __init__(self, builder: WarehouseBuilder, name: Name, at: Location) -> None:
        self._builder = builder
        self._name = name
        self._at = at

    @property
    def _table(self) -> SinkTableBuilder:
        return self._builder.altered(self._name, self._at)

    def run(self, verb: str, action: Cursor) -> None:
        if verb in ("SET", "UNSET") or action.at("IDENTIFIER", "FIELDS"):
            self._set(verb == "SET", action)
        elif verb == "ADD" and columns.is_constraint(action):
            columns.add_constraint(self._table, action)
        elif verb == "DROP" and action.at("PRIMARY", "KEY"):
            self._table.unique_keys = ()
        elif not _is_about_something_else(action):
            self._change_columns(verb, action)

    def _set(self, sets: bool, action: Cursor) -> None:
        table = self._builder.find(self._name)
        if table is None:
            return
        if action.accept("IDENTIFIER", "FIELDS"):
            table.unique_keys = (syntax.column_names(action),) if sets else ()
        elif sets:
            syntax.read_options(action, table)
        else:
            for token in action.tokens:
                table.properties.pop(token.text.strip("'\"").lower(), None)

    def _change_columns(self, verb: str, action: Cursor) -> None:
        changes: dict[str, Callable[[Name, Cursor], None]] = {
            "ADD": self._add,
            "DROP": self._drop,
            "RENAME": self._rename,
            "CHANGE": self._change,
            **dict.fromkeys(("ALTER", "MODIFY"), self._modify),
        }
        if verb not in changes:
            raise action.unexpected("an action such as ADD COLUMN")
        for item in _column_items(action):
            changes[verb](syntax.column_path(item), item)

    def _owner(self, path: Name) -> SinkTableBuilder:
        """The table, or for a struct's member a stand-in whose columns are that struct's."""
        owner = self._table
        for name in path[:-1]:
            struct = self._builder.column(owner, name)
            members = struct.type.members if struct and struct.type else ()
            owner = SinkTableBuilder(owner.name, owner.location, list(members))
        return owner

    def _write_back(self, path: Name, owner: SinkTableBuilder) -> None:
        while len(path) > 1:
            path, members = path[:-1], tuple(owner.columns)
            owner = self._owner(path)
            struct = self._builder.column(owner, path[-1])
            if struct is not None and struct.type is not None and struct.type.members:
                listed = ", ".join(f"{m.name} {m.type.sql if m.type else '?'}" for m in members)
                changed = replace(struct.type, sql=f"STRUCT<{listed}>", members=members)
                self._builder.replace_column(owner, replace(struct, type=changed))

    def _add(self, path: Name, item: Cursor) -> None:
        owner = self._owner(path)
        column = columns.read_column(self._builder, owner, path[-1], item)
        after = item.name() if item.accept("AFTER") else None
        self._builder.add_column(owner, column, after, first=item.accept("FIRST"))
        self._write_back(path, owner)

    def _drop(self, path: Name, _item: Cursor) -> None:
        owner = self._owner(path)
        self._builder.drop_column(owner, path[-1])
        self._write_back(path, owner)

    def _rename(self, path: Name, item: Cursor) -> None:
        item.expect("TO")
        self._give_name(path, item)

    def _change(self, path: Name, item: Cursor) -> None:
        """Hive's and Athena's `CHANGE old new type`, or Spark's other word for ALTER."""
        if item.peek() not in ("TYPE", "SET", "DROP", "COMMENT", "FIRST", "AFTER"):
            path = self._give_name(path, item)
        self._modify(path, item)

    def _give_name(self, path: Name, item: Cursor) -> Name:
        owner, at = self._owner(path), item.location
        name = syntax.column_path(item)[-1]
        self._builder.rename_column(owner, path[-1], name, at)
        self._write_back(path, owner)
        return (*path[:-1], name)

    def _modify(self, path: Name, item: Cursor) -> None:
        owner = self._owner(path)
        column = self._builder.column(owner, path[-1]) or SinkColumn(path[-1], None, item.location)
        self._builder.replace_column(owner, _modified(column, item))
        self._write_back(path, owner)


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
