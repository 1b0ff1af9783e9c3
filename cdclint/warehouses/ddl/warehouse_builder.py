"""The state of a warehouse while its DDL is replayed."""

from collections.abc import Callable
from contextlib import suppress

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkColumn, TableKind, Warehouse
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialect import Dialect
from cdclint.sql.dialects import dialect_named
from cdclint.sql.headings import seek_subject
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

# Each CREATE TABLE AS reads every view below it anew, since any of them may have changed.
_MOST_VIEWS_READ = 10_000
_UNREADABLE_FIX = "correct the SQL or, if the database accepts it, waive this finding"

Namesakes = tuple[SinkTableBuilder | None, QueryBuilder | None]
"""The table and the query of one name: a view is both."""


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
        for table in warehouse.tables:
            built = BuiltTable(builder.dialect, table.parts, table.location, table=table)
            built.columns, built.incomplete = list(table.columns), table.incomplete
            builder.tables[table.parts] = built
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

    def new_table(
        self, name: Name, at: Location, kind: TableKind = TableKind.TABLE
    ) -> SinkTableBuilder:
        table = SinkTableBuilder(self.dialect, self.qualify(name), at, kind=kind)
        self.tables[table.name] = table
        return table

    def add_query(self, query: QueryBuilder) -> None:
        query.name, query.target = self.qualify(query.name), self.qualify(query.target)
        query.namespace = self.namespace
        self.queries[query.name] = query

    def forward(self, name: Name, source: Name, target: Name, location: Location) -> None:
        """Add a query that passes every row of `source` on to `target`."""
        select = Parsed(select_all(source), location, self.dialect)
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
            del self._dropped[table.name]
            self.tables[table.name] = table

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
            definition = self.new_table(name, location)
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
        table, fix = (definition.full_name, _UNREADABLE_FIX) if definition else ("", "")
        unknown = Unknown(location, reason, fix, sink_table=table, unreadable=True)
        self.unknowns.append(unknown)
        if definition is not None:
            definition.incomplete = definition.incomplete or unknown

    def salvage(
        self,
        statement: Statement,
        reason: str,
        table_name: Callable[[Cursor], Name],
        subject: Name | None = None,
    ) -> None:
        """Keep what a statement that cannot be read still shows: its table, and what fills it.

        A table that went missing here would take with it the findings of all that lies below.
        """
        at = statement.location
        with suppress(Unreadable):
            cursor = Cursor.of(statement)
            if seek_subject(cursor, ("TABLE", "VIEW")):
                subject = name = table_name(cursor)
                cursor.until(("TO", "AS", "SELECT", "("))
                selects = cursor.has("AS") or cursor.has("SELECT")
                if selects and cursor.accept("TO"):
                    subject = table_name(cursor)
                elif (selects or cursor.at("(")) and self.find(name) is None:
                    self.new_table(name, at)
                if selects and self.find_query(name) is None:
                    mentions, fix = mentioned_tables(statement), _UNREADABLE_FIX
                    query = Unparsed(at, reason, fix, unreadable=True, mentions=mentions)
                    self.add_query(QueryBuilder(name, at, subject, query))
        self.unreadable(at, reason, subject)

    def columns_of(self, select: Parsed | Unknown) -> list[SinkColumn] | None:
        """The columns that a query gives as things stand, or None if they are not all known."""
        if isinstance(select, Unknown):
            return None
        definition = QueryBuilder(("",), select.location, ("",), select, namespace=self.namespace)
        resolver = QueryResolver(self.dialect, self.tables, self.queries)
        columns = resolver.columns_of(definition, through_views=self._views_read < _MOST_VIEWS_READ)
        self._views_read += len(resolver.resolved)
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
        named = (select.tables() for select in selects if isinstance(select, Parsed))
        read = {name[-1].lower() for tables in named for name, _ in tables}
        for name in temporaries:
            if name[-1].lower() not in read:
                self.drop(name)

    def _take(self, name: Name) -> Namesakes:
        table, query = self.find(name), self.find_query(name)
        if table is not None and query is not None and table.name != query.name:
            # Two objects answer to a partial name; the one that has it exactly is meant.
            table, query = (None, query) if query.name == self.qualify(name) else (table, None)
        if table is not None:
            del self.tables[table.name]
        if query is not None:
            del self.queries[query.name]
        return table, query

    def _name_of(self, taken: Namesakes, name: Name) -> Name:
        found = taken[0] or taken[1]
        return found.name if found else self.qualify(name)

    def _put(self, taken: Namesakes, name: Name) -> None:
        table, query = taken
        if table is not None:
            table.name = name
            self.tables[name] = table
        if query is not None:
            if query.target == query.name:
                query.target = name
            query.name = name
            self.queries[name] = query
