"""CREATE TABLE, VIEW, MATERIALIZED VIEW and DICTIONARY."""

from copy import deepcopy

from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import TableKind
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.headings import refuse_misspelling
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder, MaterializedView
from cdclint.warehouses.clickhouse.clauses import final_query, table_name
from cdclint.warehouses.clickhouse.columns import declares_column, read_declaration
from cdclint.warehouses.clickhouse.engines import (
    Collections,
    KeyClause,
    merged_tables,
    read_engine,
    read_key,
)
from cdclint.warehouses.ddl.builders import QueryBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.parsing import Parsed

_KEEP_NO_ROWS = ("kafka", "null")
_AFTER_REFRESH = ("APPEND", "TO", "(", "ENGINE", "EMPTY", "AS")


class Creation:
    def __init__(self, cursor: Cursor, builder: WarehouseBuilder, collections: Collections) -> None:
        self._cursor = cursor
        self._builder = builder
        self._collections = collections

    def run(self) -> None:
        cursor, builder, location = self._cursor, self._builder, self._cursor.location
        cursor.take()
        cursor.accept("OR", "REPLACE")
        if cursor.peek() in ("DEFINER", "SQL"):
            cursor.until(("MATERIALIZED", "VIEW"))
        flavour = cursor.accept_any("MATERIALIZED", "LIVE", "WINDOW")
        kind = cursor.accept_any("TABLE", "VIEW", "DICTIONARY")
        if not kind:
            refuse_misspelling(cursor)
            return
        only_if_new = cursor.accept("IF", "NOT", "EXISTS")
        name = builder.qualify(table_name(cursor))
        table = ClickHouseTableBuilder(CLICKHOUSE, name, location)
        in_default = name[:-1] in ((), ("default",))
        spellings = [name[-1:], ("default", name[-1])] if in_default else [name]
        namesakes = [one for one in spellings if one in builder.tables or one in builder.queries]
        if namesakes and only_if_new:
            return
        try:
            query = self._define(table, kind, materialized=flavour in ("MATERIALIZED", "WINDOW"))
        except Unreadable as error:
            if kind == "VIEW":
                raise
            self._doubt(table, f"its statement could not be read ({error})", unreadable=True)
            query = None
        if namesakes:
            builder.drop(namesakes[0])
        if query is None or query.target == name:
            builder.tables[name] = table
        if query is not None:
            builder.add_query(query)

    def _define(
        self, table: ClickHouseTableBuilder, kind: str, materialized: bool
    ) -> QueryBuilder | None:
        if kind == "TABLE":
            self._table(table)
            return None
        if materialized:
            return self._materialized_view(table)
        table.kind = TableKind.VIEW
        if kind == "DICTIONARY":
            self._columns(table)
            return None
        return QueryBuilder(table.name, table.location, table.name, self._select(table))

    def _table(self, table: ClickHouseTableBuilder) -> None:
        cursor = self._cursor
        self._columns(table)
        self._engine(table)
        if not cursor.done:
            refuse_misspelling(cursor)
        cursor.accept_any("EMPTY", "CLONE")
        if cursor.accept("AS") and not table.columns:
            if cursor.peek() in ("SELECT", "WITH", "("):
                select = self._builder.select(final_query(cursor), table.name)
                table.columns = self._builder.columns_of(select) or []
            else:
                self._copy(table)
        if table.engine.lower() in _KEEP_NO_ROWS:
            table.kind = TableKind.QUEUE
        forwarded = table.storage.forwards_to and self._builder.find(table.storage.forwards_to)
        if forwarded and not table.columns:
            table.columns = list(forwarded.columns)
        if not table.columns:
            self._doubt(table, "the files do not list its columns")

    def _copy(self, table: ClickHouseTableBuilder) -> None:
        """`AS other` takes its columns, and its engine unless one is given."""
        if self._cursor.at("MERGE", "("):
            self._cursor.take()
            table.storage.merges = merged_tables(self._cursor.group().split())
            return
        model = self._builder.find(self._cursor.qualified_name())
        if self._cursor.at("("):
            return
        self._engine(table)
        if model is not None:
            table.columns, table.incomplete = list(model.columns), model.incomplete
        if isinstance(model, ClickHouseTableBuilder):
            table.expressions = dict(model.expressions)
            if not table.engine:
                table.storage, table.engine = deepcopy(model.storage), model.engine
            elif table.engine.lower().endswith("mergetree"):
                table.storage.keys = {**model.storage.keys, **table.storage.keys}

    def _materialized_view(self, table: ClickHouseTableBuilder) -> MaterializedView:
        cursor = self._cursor
        refreshable = cursor.accept("REFRESH")
        if refreshable:
            cursor.until(_AFTER_REFRESH)
        appends = cursor.accept("APPEND")
        if cursor.accept("TO", "INNER", "UUID"):
            cursor.skip()
        target = table_name(cursor) if cursor.accept("TO") else table.name
        self._columns(table)
        self._engine(table)
        select = self._select(table)
        view = MaterializedView(table.name, table.location, target, select, refreshable)
        view.appends = appends
        if written := table if target == table.name else self._builder.find(target):
            view.checked_against = frozenset([column.name for column in written.columns])
        return view

    def _select(self, view: ClickHouseTableBuilder) -> Parsed | Unknown:
        if not self._cursor.seek("AS"):
            raise self._cursor.unexpected("AS")
        return self._builder.select(final_query(self._cursor), view.name)

    def _columns(self, table: ClickHouseTableBuilder) -> None:
        keys = table.storage.keys
        for item in self._cursor.group().split() if self._cursor.at("(") else ():
            if declares_column(item):
                column = read_declaration(item, table)
                table.columns.append(column)
                if not item.done and item.has("PRIMARY", "KEY"):
                    key = keys.get("PRIMARY KEY", KeyClause((), column.location))
                    keys["PRIMARY KEY"] = KeyClause((*key.names, column.name), key.location)
            elif item.at("PRIMARY", "KEY"):
                location = item.location
                item.position += 2
                keys["PRIMARY KEY"] = read_key(item, location)

    def _engine(self, table: ClickHouseTableBuilder) -> None:
        read_engine(self._cursor, table.storage, self._collections)
        table.engine = table.storage.name

    def _doubt(self, table: ClickHouseTableBuilder, why: str, unreadable: bool = False) -> None:
        reason = f"Only the columns of {table.full_name} that queries name are checked: {why}."
        table.incomplete = Unknown(table.location, reason, "", "", table.full_name, unreadable)
        self._builder.unknowns.append(table.incomplete)
