"""ALTER TABLE."""

from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import DefaultKind, SinkColumn
from cdclint.sql.cursor import Cursor
from cdclint.sql.headings import refuse_misspelling
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder, MaterializedView
from cdclint.warehouses.clickhouse.clauses import assignments, column_name, final_query, table_name
from cdclint.warehouses.clickhouse.columns import DEFAULT_KINDS, read_declaration, written_type
from cdclint.warehouses.clickhouse.engines import read_key
from cdclint.warehouses.ddl.builders import SinkTableBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.names import Name

_COLUMN_ACTIONS = ("ADD", "MODIFY", "ALTER", "DROP", "RENAME")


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
            _change_column(verb, action, builder.altered(name, location))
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
    if inner is not None and not inner.columns:
        # The inner table keeps the columns that the first query gave it.
        inner.columns = builder.columns_of(view.select) or []
    view.select = builder.select(final_query(action), view.name)
    view.location, view.checked_against = location, None
    view.namespace = builder.namespace or view.namespace


def _change_column(verb: str, action: Cursor, table: SinkTableBuilder) -> None:
    declaration, at, name = action.copy(), action.location, column_name(action)
    if verb == "DROP":
        table.drop_column(name)
    elif verb == "RENAME":
        action.expect("TO")
        table.rename_column(name, column_name(action), at)
    elif verb != "ADD":
        _modify(declaration, table, states_type=not written_type(action).done)
    elif table.column(name) is None:
        _place(declaration, read_declaration(declaration, table), table)


def _modify(action: Cursor, table: SinkTableBuilder, states_type: bool) -> None:
    """What the statement leaves out stays as it was."""
    column = read_declaration(action, table)
    old = table.column(column.name)
    if action.accept("REMOVE") and action.peek() in DEFAULT_KINDS:
        table.expressions.pop(column.name, None)
    elif old is not None and column.default_kind is DefaultKind.WRITTEN:
        column = replace(column, default_kind=old.default_kind)
    if old is not None and not states_type:
        column = replace(column, type=old.type, location=old.location)
    if old is not None and (action.has("AFTER") or action.has("FIRST")):
        table.columns.remove(old)
        _place(action, column, table)
    else:
        table.replace_column(column)


def _place(action: Cursor, column: SinkColumn, table: SinkTableBuilder) -> None:
    after = column_name(action) if action.seek("AFTER") else None
    table.add_column(column, after, first=action.has("FIRST"))
