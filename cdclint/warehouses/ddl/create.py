"""CREATE TABLE, VIEW and their kin."""

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import TableKind
from cdclint.sql.cursor import Cursor
from cdclint.warehouses.ddl import columns, syntax
from cdclint.warehouses.ddl.builders import QueryBuilder, SinkTableBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.names import Name
from cdclint.warehouses.queries.parsing import Parsed


def create_table(
    builder: WarehouseBuilder, name: Name, at: Location, cursor: Cursor, replaces: bool
) -> None:
    table = SinkTableBuilder(builder.dialect, builder.qualify(name), at)
    if cursor.accept_any("LIKE", "CLONE", "COPY") and not cursor.accept("GRANTS"):
        _copy(builder, table, cursor)
    _leading_options(cursor, table)
    if cursor.at("("):
        _read_list(builder, table, cursor.group())
    syntax.read_options(cursor.until(("AS",)), table)
    query = None
    if cursor.accept("AS") and not cursor.done:
        query = _create_as(builder, table, cursor, replaces)
    elif not table.columns and table.incomplete is None:
        table.incomplete = _unlisted(table, "its CREATE TABLE lists no columns")
    builder.drop_exactly(table.name)
    builder.tables[table.name] = table
    if query is not None:
        builder.add_query(query)


def create_view(builder: WarehouseBuilder, name: Name, at: Location, cursor: Cursor) -> None:
    """Also a materialized view or dynamic table, which the warehouse keeps true to its query."""
    items = syntax.items(cursor.group()) if cursor.at("(") else []
    names = tuple(item.name() for item in items if not columns.is_constraint(item))
    if not cursor.seek("AS"):
        raise cursor.unexpected("AS")
    if cursor.accept("REPLICA", "OF"):
        create_mirror(builder, name, at, syntax.table_name(cursor))
        return
    select = builder.select(cursor.as_statement(), name)
    builder.drop_exactly(name)
    builder.new_table(name, at, TableKind.VIEW)
    builder.add_query(QueryBuilder(name, at, name, select, columns=names))


def create_mirror(builder: WarehouseBuilder, name: Name, at: Location, source: Name) -> None:
    """A Snowflake stream or BigQuery replica: all the columns of another table."""
    builder.drop_exactly(name)
    builder.new_table(name, at, TableKind.VIEW)
    builder.forward(name, source, name, at)


def _leading_options(cursor: Cursor, table: SinkTableBuilder) -> None:
    """Snowflake also takes options before the columns, which is how GET_DDL writes them."""
    start = cursor.position
    while cursor.accept("CLUSTER", "BY") or cursor.peek(1) == "=":
        if not cursor.accept("LINEAR") and not cursor.at("("):
            cursor.position += 2
        cursor.skip()
    syntax.read_options(cursor.since(start), table)


def _read_list(builder: WarehouseBuilder, table: SinkTableBuilder, listed: Cursor) -> None:
    for item in syntax.items(listed):
        if columns.is_constraint(item):
            columns.add_constraint(table, item)
        elif item.accept("LIKE"):
            _copy(builder, table, item)
        else:
            table.columns.append(columns.read_column(table, item.name(), item))


def _copy(builder: WarehouseBuilder, table: SinkTableBuilder, cursor: Cursor) -> None:
    name = syntax.table_name(cursor)
    if cursor.accept("FOR", "SYSTEM_TIME"):
        cursor.accept("AS")
    model = builder.find(name)
    if model is None or not model.columns:
        table.incomplete = _unlisted(table, f"no DDL lists the columns of {'.'.join(name)}")
        return
    table.columns += model.columns
    table.properties.update(model.properties)
    table.unique_keys, table.partition_by = model.unique_keys, model.partition_by
    table.expressions.update(model.expressions)
    table.incomplete = model.incomplete


def _create_as(
    builder: WarehouseBuilder, table: SinkTableBuilder, cursor: Cursor, replaces: bool
) -> QueryBuilder | None:
    """Run once, its query only gives it columns. One that may be run again goes on reading."""
    start, earlier = cursor.position, builder.find(table.name)
    while not cursor.done and not (cursor.at("WITH", "DATA") or cursor.at("WITH", "NO", "DATA")):
        cursor.skip()
    select = builder.select(cursor.since(start).as_statement(), table.name)
    sources = select.tables() if earlier and isinstance(select, Parsed) else []
    if replaces and not any(builder.find(name) is earlier for name, _ in sources):
        names = tuple(column.name for column in table.columns)
        return QueryBuilder(table.name, table.location, table.name, select, True, names)
    if any(column.type for column in table.columns):
        return None
    if (given := builder.columns_of(select)) is not None:
        named = zip(given, table.columns, strict=False)
        table.columns = [replace(column, name=own.name) for column, own in named] or given
    elif not table.columns:
        table.incomplete = _unlisted(table, "the columns of the query that makes it are not known")
    return None


def _unlisted(table: SinkTableBuilder, why: str) -> Unknown:
    reason = f"Only the columns of {table.full_name} that queries name are checked, because {why}."
    return Unknown(table.location, reason, sink_table=table.full_name)
