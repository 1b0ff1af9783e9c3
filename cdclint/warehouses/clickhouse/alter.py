"""ALTER TABLE."""

from dataclasses import replace

from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Filling, SinkColumn
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.clickhouse.clauses import assignments, final_query, table_name
from cdclint.warehouses.clickhouse.columns import FILLINGS, column_name, read_declaration
from cdclint.warehouses.clickhouse.drafts import MaterializedView, Table
from cdclint.warehouses.clickhouse.engines import read_key
from cdclint.warehouses.ddl.store import Store, TableDraft
from cdclint.warehouses.queries.names import Name


def alter_table(cursor: Cursor, store: Store) -> None:
    location = cursor.location
    if not cursor.accept("ALTER", "TABLE"):
        return
    name = table_name(cursor)
    try:
        while not cursor.done:
            # A query has commas of its own, so it comes last.
            action = cursor.rest() if cursor.at("MODIFY", "QUERY") else cursor.until((",",))
            cursor.accept(",")
            _apply(action.group() if action.at("(") else action, name, store)
    except Unreadable as error:
        reason = f"This ALTER could not be read ({error}), so {'.'.join(name)} is known in part."
        store.unreadable(location, reason, name)


def _apply(action: Cursor, name: Name, store: Store) -> None:
    location, table = action.location, store.find(name)
    if action.accept("MODIFY", "QUERY"):
        _modify_query(action, name, store)
    elif action.peek(1) == "COLUMN" and action.peek() in _COLUMN_ACTIONS:
        verb = action.take().key
        action.skip()
        optional = action.accept("IF", "EXISTS")
        action.accept("IF", "NOT", "EXISTS")
        if table is not None or not (optional or store.find_query(name)):
            _COLUMN_ACTIONS[verb](action, store.altered(name, location), store)
            _note_if_kafka(table, action, store)
    elif isinstance(table, Table) and action.accept("MODIFY", "ORDER", "BY"):
        table.storage.keys["ORDER BY"] = read_key(action, location)
    elif isinstance(table, Table) and action.accept("MODIFY", "SETTING"):
        table.storage.settings.update(assignments([action]))
        _note_if_kafka(table, action, store)


def _note_if_kafka(table: TableDraft | None, action: Cursor, store: Store) -> None:
    if isinstance(table, Table) and table.storage.is_kafka:
        reason = (
            f"ClickHouse refuses to alter a Kafka table. {table.full_name} is checked as if this"
            " ALTER had worked."
        )
        fix = "drop the table and create it again"
        store.unknowns.append(Unknown(action.statement.location, reason, fix))


def _modify_query(action: Cursor, name: Name, store: Store) -> None:
    view, location = store.find_query(name), action.statement.location
    if not isinstance(view, MaterializedView):
        reason = f"No file creates the view {'.'.join(name)}, so its new query is not checked."
        store.unknowns.append(Unknown(location, reason, "pass its CREATE with --sink"))
        return
    inner = store.tables.get(view.name)
    if inner is not None and not inner.columns and not isinstance(view.select, Unknown):
        # The inner table keeps the columns that the first query gave it.
        inner.columns = store.columns_of(view.select) or []
    view.select = store.select(*final_query(action), view.name)
    view.location, view.checked_against = location, None
    view.namespace = store.namespace or view.namespace


def _add(action: Cursor, table: TableDraft, store: Store) -> None:
    declared = read_declaration(action)
    if store.column(table, declared.column.name) is None:
        _place(action, declared.column, table, store)
        declared.note_expression(table, store)


def _modify(action: Cursor, table: TableDraft, store: Store) -> None:
    """What the statement leaves out stays as it was."""
    declared = read_declaration(action)
    column, old = declared.column, store.column(table, declared.column.name)
    removes_filling = action.accept("REMOVE") and action.peek() in FILLINGS
    if column.filling is not Filling.WRITTEN or removes_filling:
        declared.note_expression(table, store)
    elif old is not None:
        column = replace(column, filling=old.filling)
    if old is not None and not declared.states_type:
        column = replace(column, type=old.type, location=old.location)
    if old is not None and (action.has("AFTER") or action.has("FIRST")):
        store.drop_column(table, column.name)
        _place(action, column, table, store)
    else:
        store.replace_column(table, column)


def _drop(action: Cursor, table: TableDraft, store: Store) -> None:
    store.drop_column(table, column_name(action))


def _rename(action: Cursor, table: TableDraft, store: Store) -> None:
    location, old = action.location, column_name(action)
    action.expect("TO")
    new = column_name(action)
    store.rename_column(table, old, new, location)


def _place(action: Cursor, column: SinkColumn, table: TableDraft, store: Store) -> None:
    after = column_name(action) if action.seek("AFTER") else None
    store.add_column(table, column, after, first=action.has("FIRST"))


_COLUMN_ACTIONS = {
    "ADD": _add,
    "MODIFY": _modify,
    "ALTER": _modify,
    "DROP": _drop,
    "RENAME": _rename,
}
