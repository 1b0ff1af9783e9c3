"""ALTER TABLE."""

from dataclasses import replace

from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import DefaultKind, SinkColumn
from cdclint.sql.cursor import Cursor
from cdclint.sql.headings import refuse_misspelling
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder, MaterializedView
from cdclint.warehouses.clickhouse.clauses import assignments, final_query, table_name
from cdclint.warehouses.clickhouse.columns import DEFAULT_KINDS, column_name, read_declaration
from cdclint.warehouses.clickhouse.engines import read_key
from cdclint.warehouses.ddl.warehouse_builder import SinkTableBuilder, WarehouseBuilder
from cdclint.warehouses.queries.names import Name


def alter_table(cursor: Cursor, builder: WarehouseBuilder) -> None:
    location = cursor.location
    cursor.take()
    if not cursor.accept("TABLE"):
        refuse_misspelling(cursor)
        return
    name = table_name(cursor)
    try:
        while not cursor.done:
            # A query has commas of its own, so it comes last.
            action = cursor.rest() if cursor.at("MODIFY", "QUERY") else cursor.until((",",))
            cursor.accept(",")
            _apply(action.group() if action.at("(") else action, name, builder)
    except Unreadable as error:
        reason = f"This ALTER could not be read ({error}), so {'.'.join(name)} is known in part."
        builder.unreadable(location, reason, name)


def _apply(action: Cursor, name: Name, builder: WarehouseBuilder) -> None:
    location, table = action.location, builder.find(name)
    if action.accept("MODIFY", "QUERY"):
        _modify_query(action, name, builder)
    elif action.peek(1) == "COLUMN" and action.peek() in _COLUMN_ACTIONS:
        verb = action.take().key
        action.skip()
        optional = action.accept("IF", "EXISTS")
        action.accept("IF", "NOT", "EXISTS")
        if table is not None or not (optional or builder.find_query(name)):
            _COLUMN_ACTIONS[verb](action, builder.altered(name, location), builder)
            _note_if_kafka(table, action, builder)
    elif isinstance(table, ClickHouseTableBuilder) and action.accept("MODIFY", "ORDER", "BY"):
        table.storage.keys["ORDER BY"] = read_key(action, location)
    elif isinstance(table, ClickHouseTableBuilder) and action.accept("MODIFY", "SETTING"):
        table.storage.settings.update(assignments([action]))
        _note_if_kafka(table, action, builder)


def _note_if_kafka(
    table: SinkTableBuilder | None, action: Cursor, builder: WarehouseBuilder
) -> None:
    if isinstance(table, ClickHouseTableBuilder) and table.storage.is_kafka:
        reason = (
            f"ClickHouse refuses to alter a Kafka table. {table.full_name} is checked as if this"
            " ALTER had worked."
        )
        fix = "drop the table and create it again"
        builder.unknowns.append(Unknown(action.statement.location, reason, fix))


def _modify_query(action: Cursor, name: Name, builder: WarehouseBuilder) -> None:
    view, location = builder.find_query(name), action.statement.location
    if not isinstance(view, MaterializedView):
        reason = f"No file creates the view {'.'.join(name)}, so its new query is not checked."
        builder.unknowns.append(Unknown(location, reason, "pass its CREATE with --sink"))
        return
    inner = builder.tables.get(view.name)
    if inner is not None and not inner.columns and not isinstance(view.select, Unknown):
        # The inner table keeps the columns that the first query gave it.
        inner.columns = builder.columns_of(view.select) or []
    view.select = builder.select(final_query(action), view.name)
    view.location, view.checked_against = location, None
    view.namespace = builder.namespace or view.namespace


def _add(action: Cursor, table: SinkTableBuilder, builder: WarehouseBuilder) -> None:
    declared = read_declaration(action)
    if builder.column(table, declared.column.name) is None:
        _place(action, declared.column, table, builder)
        declared.note_expression(table, builder)


def _modify(action: Cursor, table: SinkTableBuilder, builder: WarehouseBuilder) -> None:
    """What the statement leaves out stays as it was."""
    declared = read_declaration(action)
    column, old = declared.column, builder.column(table, declared.column.name)
    removes_default = action.accept("REMOVE") and action.peek() in DEFAULT_KINDS
    if column.default_kind is not DefaultKind.WRITTEN or removes_default:
        declared.note_expression(table, builder)
    elif old is not None:
        column = replace(column, default_kind=old.default_kind)
    if old is not None and not declared.states_type:
        column = replace(column, type=old.type, location=old.location)
    if old is not None and (action.has("AFTER") or action.has("FIRST")):
        builder.drop_column(table, column.name)
        _place(action, column, table, builder)
    else:
        builder.replace_column(table, column)


def _drop(action: Cursor, table: SinkTableBuilder, builder: WarehouseBuilder) -> None:
    builder.drop_column(table, column_name(action))


def _rename(action: Cursor, table: SinkTableBuilder, builder: WarehouseBuilder) -> None:
    location, old = action.location, column_name(action)
    action.expect("TO")
    new = column_name(action)
    builder.rename_column(table, old, new, location)


def _place(
    action: Cursor, column: SinkColumn, table: SinkTableBuilder, builder: WarehouseBuilder
) -> None:
    after = column_name(action) if action.seek("AFTER") else None
    builder.add_column(table, column, after, first=action.has("FIRST"))


_COLUMN_ACTIONS = {
    "ADD": _add,
    "MODIFY": _modify,
    "ALTER": _modify,
    "DROP": _drop,
    "RENAME": _rename,
}
