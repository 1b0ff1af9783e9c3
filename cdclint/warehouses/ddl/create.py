"""CREATE TABLE, VIEW and their kin."""

from dataclasses import replace

from cdclint.model.location import Location
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import TableKind
from cdclint.sql.cursor import Cursor
from cdclint.warehouses.ddl import columns, syntax
from cdclint.warehouses.ddl.store import QueryDraft, Store, TableDraft
from cdclint.warehouses.queries.names import Name
from cdclint.warehouses.queries.parsing import Parsed
from cdclint.warehouses.queries.reading import tables_in


def create_table(store: Store, name: Name, at: Location, cursor: Cursor, replaces: bool) -> None:
    table = TableDraft(store.qualify(name), at, [])
    if cursor.accept_any("LIKE", "CLONE", "COPY") and not cursor.accept("GRANTS"):
        _copy(store, table, cursor)
    _leading_options(cursor, table)
    if cursor.at("("):
        _read_list(store, table, cursor.group())
    table.properties.update(syntax.options(cursor.until(("AS",))))
    if cursor.accept("AS") and not cursor.done:
        _create_as(store, table, cursor, replaces)
        return
    if not table.columns and table.incomplete is None:
        table.incomplete = _unlisted(table, "its CREATE TABLE lists no columns")
    store.drop_exactly(table.name)
    store.create(table)


def create_view(store: Store, name: Name, at: Location, cursor: Cursor) -> None:
    """Also a materialized view or dynamic table, which the warehouse keeps true to its query."""
    items = syntax.items(cursor.group()) if cursor.at("(") else []
    names = tuple(syntax.name(item) for item in items if not columns.is_constraint(item))
    if not cursor.seek("AS"):
        raise cursor.unexpected("AS")
    if cursor.accept("REPLICA", "OF"):
        create_mirror(store, name, at, syntax.table_name(cursor))
        return
    select = store.select(cursor.text, cursor.location, name, cursor.statement.dialect)
    store.drop_exactly(name)
    store.create(TableDraft(name, at, [], TableKind.VIEW))
    store.add_query(QueryDraft(name, at, name, select, columns=names))


def create_mirror(store: Store, name: Name, at: Location, source: Name) -> None:
    """A Snowflake stream or BigQuery replica: all the columns of another table."""
    store.drop_exactly(name)
    store.create(TableDraft(name, at, [], TableKind.VIEW))
    store.forward(name, source, name, at)


def _leading_options(cursor: Cursor, table: TableDraft) -> None:
    """Snowflake also takes options before the columns, which is how GET_DDL writes them."""
    start = cursor.position
    while cursor.accept("CLUSTER", "BY") or cursor.peek(1) == "=":
        if not cursor.accept("LINEAR") and not cursor.at("("):
            cursor.position += 2
        cursor.skip()
    table.properties.update(syntax.options(cursor.since(start)))


def _read_list(store: Store, table: TableDraft, listed: Cursor) -> None:
    for item in syntax.items(listed):
        if columns.is_constraint(item):
            columns.add_constraint(table, item)
        elif item.accept("LIKE"):
            _copy(store, table, item)
        else:
            table.columns.append(columns.read_column(store, table, syntax.name(item), item))


def _copy(store: Store, table: TableDraft, cursor: Cursor) -> None:
    name = syntax.table_name(cursor)
    if cursor.accept("FOR", "SYSTEM_TIME"):
        cursor.accept("AS")
    model = store.find(name)
    if model is None or not model.columns:
        table.incomplete = _unlisted(table, f"no DDL lists the columns of {'.'.join(name)}")
        return
    table.columns += model.columns
    table.properties.update(model.properties)
    table.expressions.update(model.expressions)
    table.incomplete = model.incomplete


def _create_as(store: Store, table: TableDraft, cursor: Cursor, replaces: bool) -> None:
    """Run once, its query only gives it columns. One that may be run again goes on reading."""
    start = cursor.copy()
    while not cursor.done and not (cursor.at("WITH", "DATA") or cursor.at("WITH", "NO", "DATA")):
        cursor.skip()
    text = cursor.text_since(start.position)
    select = store.select(text, start.location, table.name, cursor.statement.dialect)
    names = tuple(column.name for column in table.columns)
    recurs = replaces and not _reads_itself(store, table, select)
    if not recurs and not any(column.type for column in table.columns):
        _take_columns(store, table, select)
    store.drop_exactly(table.name)
    store.create(table)
    if recurs:
        store.add_query(QueryDraft(table.name, table.location, table.name, select, True, names))


def _take_columns(store: Store, table: TableDraft, select: Parsed | Unknown) -> None:
    given = store.columns_of(select) if isinstance(select, Parsed) else None
    if given is not None:
        named = zip(given, table.columns, strict=False)
        table.columns = [replace(column, name=own.name) for column, own in named] or given
    elif not table.columns:
        table.incomplete = _unlisted(table, "the columns of the query that makes it are not known")


def _reads_itself(store: Store, table: TableDraft, select: Parsed | Unknown) -> bool:
    earlier = store.find(table.name)
    if earlier is None or not isinstance(select, Parsed):
        return False
    return any(store.find(name) is earlier for name, _ in tables_in(select))


def _unlisted(table: TableDraft, why: str) -> Unknown:
    reason = f"Only the columns of {table.full_name} that queries name are checked, because {why}."
    return Unknown(table.location, reason, sink_table=table.full_name)
