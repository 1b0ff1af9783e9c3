"""The state of a warehouse while its DDL is replayed."""

from contextlib import suppress
from dataclasses import replace

from cdclint.model.location import Location
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkColumn, Warehouse
from cdclint.sql.dialect import Dialect
from cdclint.sql.dialects import dialect_named
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.ddl.builders import (
    BuiltTable,
    NameIndex,
    QueryBuilder,
    SinkTableBuilder,
    Unparsed,
    qualified,
)
from cdclint.warehouses.ddl.resolver import QueryResolver
from cdclint.warehouses.ddl.syntax import mentioned_tables
from cdclint.warehouses.queries.names import Name
from cdclint.warehouses.queries.parsing import Parsed, parse, select_all
from cdclint.warehouses.queries.reading import tables_in

__all__ = ["UNREADABLE_FIX", "QueryBuilder", "SinkTableBuilder", "WarehouseBuilder"]

# Each CREATE TABLE AS reads every view below it anew, since any of them may have changed.
_MOST_VIEWS_READ = 10_000
UNREADABLE_FIX = "correct the SQL or, if the database accepts it, waive this finding"


class WarehouseBuilder:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.namespace: Name = ()
        self.unknowns: list[Unknown] = []
        self.tables: NameIndex[SinkTableBuilder] = NameIndex(dialect)
        self.queries: NameIndex[QueryBuilder] = NameIndex(dialect)
        self._dropped: NameIndex[SinkTableBuilder] = NameIndex(dialect)
        self._earlier = Warehouse(dialect.name, ())
        self._views_read = 0

    @classmethod
    def of(cls, warehouse: Warehouse) -> "WarehouseBuilder":
        """A builder that adds to a finished warehouse."""
        builder = cls(dialect_named(warehouse.dialect))
        builder._earlier = warehouse
        for definition in map(BuiltTable.of, warehouse.tables):
            builder.tables[definition.name] = definition
        return builder

    def qualify(self, name: Name) -> Name:
        return qualified(name, self.namespace)

    def find(self, name: Name) -> SinkTableBuilder | None:
        return self.tables.find(self.qualify(name))

    def find_query(self, name: Name) -> QueryBuilder | None:
        return self.queries.find(self.qualify(name))

    def holds(self, name: Name) -> bool:
        """Whether a table has just this name, so that creating it again would clash."""
        found = self.find(name)
        return found is not None and len(found.name) == len(self.qualify(name))

    def select(self, query: Statement, name: Name) -> Parsed | Unknown:
        """The query of the view `name`, or why it cannot be read."""
        try:
            return parse(query.text, query.location, query.dialect)
        except Unreadable as error:
            view = ".".join(self.qualify(name))
            reason = f"What {view} reads is not checked, because {error}."
            mentions = mentioned_tables(query)
            return Unparsed(query.location, reason, unreadable=True, mentions=mentions)

    def compute(self, table: SinkTableBuilder, column: str, expression: Statement) -> None:
        """Note the expression that works a column out, if it can be read."""
        table.expressions.pop(column, None)
        with suppress(Unreadable):
            parsed = parse(expression.text, expression.location, expression.dialect)
            table.expressions[column] = parsed

    def create(self, definition: SinkTableBuilder) -> None:
        definition.name = self.qualify(definition.name)
        self.tables[definition.name] = definition

    def add_query(self, definition: QueryBuilder) -> None:
        definition.name, definition.target = (
            self.qualify(definition.name),
            self.qualify(definition.target),
        )
        definition.namespace = self.namespace
        self.queries[definition.name] = definition

    def forward(self, name: Name, source: Name, target: Name, location: Location) -> None:
        """Add a query that passes every row of `source` on to `target`."""
        select = select_all(source, location, self.dialect)
        self.add_query(QueryBuilder(name, location, target, select))

    def drop(self, name: Name) -> None:
        """Remove the table and the query of that name, where they exist."""
        table, query = self._take(name)
        if table is not None and query is None:
            self._dropped[table.name] = table

    def drop_exactly(self, name: Name) -> None:
        """Make way for a new object, sparing any namesake that has other qualifiers."""
        if self.holds(name):
            self.drop(name)

    def drop_namespace(self, namespace: Name) -> None:
        prefix = ".".join(("", *namespace, "")).lower()
        for name in [*self.tables, *self.queries]:
            if prefix in ".".join(("", *name[:-1], "")).lower():
                self.drop(name)

    def undrop(self, name: Name) -> None:
        if (table := self._dropped.find(self.qualify(name))) is not None:
            self.tables[table.name] = self._dropped.pop(table.name)

    def rename(self, old: Name, new: Name) -> None:
        self._put(self._take(old), self.qualify(new))

    def swap(self, first: Name, second: Name) -> None:
        one, other = self._take(first), self._take(second)
        first, second = self._name_of(one, first), self._name_of(other, second)
        self._put(one, second)
        self._put(other, first)

    def altered(self, name: Name, location: Location) -> SinkTableBuilder:
        """The table that an ALTER names. One that no file creates is known only in part."""
        definition = self.find(name)
        if definition is None:
            definition = SinkTableBuilder(name, location, [])
            self.create(definition)
            definition.incomplete = Unknown(
                location,
                f"{definition.full_name} is altered here but created in no file that was given,"
                " so only the columns named here are checked.",
                f"add its CREATE TABLE to the {self.dialect.name} DDL",
                sink_table=definition.full_name,
            )
        return definition

    def unreadable(self, location: Location, reason: str, name: Name | None = None) -> None:
        """Note a statement that could not be read, and the table that it may have changed."""
        definition = self.find(name) if name else None
        table, fix = (definition.full_name, UNREADABLE_FIX) if definition else ("", "")
        unknown = Unknown(location, reason, fix, sink_table=table, unreadable=True)
        self.unknowns.append(unknown)
        if definition is not None:
            definition.incomplete = definition.incomplete or unknown

    def column(self, table: SinkTableBuilder, name: str) -> SinkColumn | None:
        index = self._index(table, name)
        return None if index is None else table.columns[index]

    def add_column(
        self,
        table: SinkTableBuilder,
        column: SinkColumn,
        after: str | None = None,
        first: bool = False,
    ) -> None:
        """Add `column`, unless the table has one of its name."""
        if self._index(table, column.name) is not None:
            return
        previous = None if after is None else self._index(table, after)
        position = len(table.columns) if previous is None else previous + 1
        table.columns.insert(0 if first else position, column)

    def drop_column(self, table: SinkTableBuilder, name: str) -> None:
        if (index := self._index(table, name)) is not None:
            table.expressions.pop(table.columns.pop(index).name, None)

    def rename_column(
        self, table: SinkTableBuilder, old: str, new: str, location: Location
    ) -> None:
        if (index := self._index(table, old)) is not None:
            if (expression := table.expressions.pop(table.columns[index].name, None)) is not None:
                table.expressions[new] = expression
            table.partition_by = tuple(
                replace(each, column=new) if each.column.lower() == old.lower() else each
                for each in table.partition_by
            )
            table.columns[index] = replace(table.columns[index], name=new, location=location)
        elif table.incomplete is not None:
            self.add_column(table, SinkColumn(new, None, location))

    def replace_column(self, table: SinkTableBuilder, column: SinkColumn) -> None:
        if (index := self._index(table, column.name)) is not None:
            table.columns[index] = column
        elif table.incomplete is not None:
            table.columns.append(column)

    def columns_of(self, select: Parsed) -> list[SinkColumn] | None:
        """The columns that a query gives as things stand, or None if they are not all known."""
        definition = QueryBuilder(("",), select.location, ("",), select, namespace=self.namespace)
        resolver = QueryResolver(self.dialect, self.tables, self.queries)
        columns = resolver.columns_of(definition, through_views=self._views_read < _MOST_VIEWS_READ)
        self._views_read += len(resolver.readings)
        return columns

    def warehouse(self) -> Warehouse:
        """The finished warehouse, with every query resolved against the final tables."""
        self._drop_temporaries()
        resolved = QueryResolver(self.dialect, self.tables, self.queries).resolve()
        earlier = self._earlier
        unread = (query.unread for query in resolved.queries if query.unread)
        return replace(
            earlier,
            tables=resolved.tables,
            queries=(*earlier.queries, *resolved.queries),
            unknowns=tuple(dict.fromkeys((*earlier.unknowns, *self.unknowns, *unread))),
        )

    def _drop_temporaries(self) -> None:
        """Each ended with its script, but one that is read is a step in what that script fills."""
        temporaries = [table.name for table in self.tables.values() if table.temporary]
        selects = (query.select for query in self.queries.values() if temporaries)
        named = (tables_in(select) for select in selects if isinstance(select, Parsed))
        read = {name[-1].lower() for tables in named for name, _ in tables}
        for name in temporaries:
            if name[-1].lower() not in read:
                self.drop(name)

    def _index(self, table: SinkTableBuilder, name: str) -> int | None:
        names = [column.name for column in table.columns]
        if name not in names:
            key = self.dialect.name_key
            name, names = key(name), [*map(key, names)]
        return names.index(name) if name in names else None

    def _take(self, name: Name) -> tuple[SinkTableBuilder | None, QueryBuilder | None]:
        table, query = self.find(name), self.find_query(name)
        if table is not None and query is not None and table.name != query.name:
            # Two objects answer to a partial name; the one that has it exactly is meant.
            table, query = (None, query) if query.name == self.qualify(name) else (table, None)
        if table is not None:
            del self.tables[table.name]
        if query is not None:
            del self.queries[query.name]
        return table, query

    def _name_of(
        self, taken: tuple[SinkTableBuilder | None, QueryBuilder | None], name: Name
    ) -> Name:
        found = taken[0] or taken[1]
        return found.name if found else self.qualify(name)

    def _put(self, taken: tuple[SinkTableBuilder | None, QueryBuilder | None], name: Name) -> None:
        table, query = taken
        if table is not None:
            table.name = name
            self.tables[name] = table
        if query is not None:
            if query.target == query.name:
                query.target = name
            query.name = name
            self.queries[name] = query
