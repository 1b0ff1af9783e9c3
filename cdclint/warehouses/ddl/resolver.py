"""Resolves a warehouse's queries against its tables, and infers the tables that no DDL declares."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cdclint.model.location import Location
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Output, Query, QueryKey, SinkColumn, Warehouse
from cdclint.sql.dialect import Dialect
from cdclint.warehouses.ddl.builders import (
    NameIndex,
    QueryBuilder,
    SinkTableBuilder,
    Unparsed,
    qualified,
)
from cdclint.warehouses.queries.names import Name, is_pseudo_column
from cdclint.warehouses.queries.ordering import postorder
from cdclint.warehouses.queries.parsing import Parsed
from cdclint.warehouses.queries.reading import (
    Reading,
    keeping,
    read_computed,
    read_query,
    tables_in,
)
from cdclint.warehouses.queries.relations import SourceRelation
from cdclint.warehouses.queries.values import Value, key_part


class QueryResolver:
    """Reads the builders without changing them, so that it can run in the middle of a replay."""

    def __init__(
        self,
        dialect: Dialect,
        tables: NameIndex[SinkTableBuilder],
        queries: NameIndex[QueryBuilder],
    ) -> None:
        self._dialect = dialect.name
        self._tables = tables
        self._queries = queries
        self._key = dialect.name_key
        self._undeclared: NameIndex[SinkTableBuilder] = NameIndex(dialect)
        self._derived: dict[str, SourceRelation] = {}
        """Tables that take their columns from a query."""
        self.readings: dict[Name, Reading] = {}

    def columns_of(self, definition: QueryBuilder, through_views: bool) -> list[SinkColumn] | None:
        if not through_views and any(self._needs(definition)):
            return None
        for name in postorder(self._needs(definition), self._needs_of):
            self._read(self._queries[name])
        reading = self._reading(definition, "")
        if reading.relation is not None or reading.query.unread is not None:
            return None
        return list(map(_as_column, reading.query.outputs))

    def resolve(self) -> Warehouse:
        defining = [name for name, definition in self._queries.items() if self._defines(definition)]
        for name in dict.fromkeys([*postorder(defining, self._needs_of), *self._queries]):
            self._read(self._queries[name])
        definitions = [*self._tables.values(), *self._undeclared.values()]
        open_tables = {each.full_name for each in definitions if each.incomplete is not None}
        open_tables.update(name for name, source in self._derived.items() if source.open)
        queries, named = self._with_passed_columns(open_tables)
        tables = (self._completed(definition, named) for definition in definitions)
        return Warehouse(
            self._dialect,
            tuple(definition.finished(self._dialect) for definition in tables),
            tuple(queries[name] for name in self._queries),
        )

    def _defines(self, definition: QueryBuilder) -> bool:
        """Whether the query's target takes its columns from the query."""
        table = self._tables.get(definition.name)
        return table is not None and not table.columns and definition.target == definition.name

    def _needs_of(self, name: Name) -> Iterator[Name]:
        return self._needs(self._queries[name])

    def _needs(self, definition: QueryBuilder) -> Iterator[Name]:
        """The queries that give columns to the tables that `definition` reads."""
        for name, _ in (
            tables_in(definition.select) if isinstance(definition.select, Parsed) else ()
        ):
            table = self._tables.find(definition.resolve(name) or ())
            query = self._queries.get(table.name) if table else None
            if query is not None and self._defines(query):
                yield query.name

    def _read(self, definition: QueryBuilder) -> None:
        table = self._table(definition.target, definition.location)
        target = table.full_name
        reading = self._reading(definition, target)
        query = replace(reading.query, key=self._key_of(definition, reading))
        if query.key and table.deleted_from:
            doubt = f"{table.deleted_from} may remove its rows"
            query = replace(query, key=replace(query.key, doubt=doubt))
        if self._defines(definition):
            is_open = reading.relation is not None or query.unread is not None
            self._derived[target] = SourceRelation(
                target, list(map(_as_column, query.outputs)), is_open
            )
        elif reading.relation is not None and query.unread is None:
            reason = (
                f"Not all that {query.name} writes is checked, because a * passes on columns"
                " that no DDL lists."
            )
            query = replace(query, unread=Unknown(definition.location, reason, sink_table=target))
        self.readings[definition.name] = Reading(query, reading.relation)

    def _key_of(self, definition: QueryBuilder, reading: Reading) -> QueryKey | None:
        """The key for which the query's target holds one row."""
        query = reading.query
        if query.unread:
            return None
        if definition.unique_key is None:
            # An INSERT or a streaming view ranks only its own batch.
            rewrites = self._defines(definition) or definition.refreshable
            return query.key if rewrites or (query.key and query.key.incremental) else None
        outputs = {each.name.lower(): each for each in query.outputs}
        parts = []
        for name in definition.unique_key:
            output = outputs.get(name.lower())
            value = Value(output.uses) if output else None
            if value is None and reading.relation is not None:
                value = reading.relation.guess(name, query.location)
            if value is None:
                return None
            parts.append(key_part(value, query.location, output.name if output else name))
        return QueryKey(tuple(parts), "unique_key", incremental=True) if parts else None

    def _reading(self, definition: QueryBuilder, target: str) -> Reading:
        def find(name: Name, at: Location) -> SourceRelation | None:
            resolved = definition.resolve(name)
            return self._source(self._table(resolved, at)) if resolved else None

        heading = Query(
            ".".join(definition.name),
            definition.location,
            target,
            (),
            (),
            (),
            definition.refreshable,
        )
        if isinstance(definition.select, Parsed):
            heading = replace(heading, unread=definition.gap, sql=definition.select.text)
            reading = read_query(heading, definition.select, find, definition.columns)
        else:
            why = definition.select
            mentions = why.mentions if isinstance(why, Unparsed) else ()
            tables = (self._tables.find(qualified(name, definition.namespace)) for name in mentions)
            sink = why.sink_table or target
            unread = Unknown(why.location, why.reason, why.fix, "", sink, why.unreadable)
            known = tuple(table.full_name for table in tables if table)
            reading = Reading(replace(heading, sources=known, unread=unread))
        listed = (
            self._table(qualified(n, definition.namespace), definition.location).full_name
            for n in definition.sources
        )
        sources = dict.fromkeys([*reading.query.sources, *listed])
        query = replace(reading.query, sources=tuple(name for name in sources if name != target))
        if target in sources:
            # An incremental query reads its own target, which brings nothing new into it.
            query = keeping(query, lambda use: use.table != target)
        return Reading(query, reading.relation)

    def _source(self, table: SinkTableBuilder) -> SourceRelation:
        name = table.full_name
        if name in self._derived:
            return self._derived[name]
        declared = [column for column in table.columns if not column.inferred]
        return SourceRelation(name, declared, table.incomplete is not None or not declared)

    def _table(self, name: Name, at: Location) -> SinkTableBuilder:
        table = self._tables.find(name) or self._undeclared.find(name)
        if table is None:
            table = self._undeclared[name] = SinkTableBuilder(name, at, [])
            table.incomplete = Unknown(
                at,
                f"No DDL that was given creates {table.full_name}, so only the columns that"
                " queries name are checked, and not their types.",
                "pass its CREATE TABLE with --sink",
                sink_table=table.full_name,
            )
        return table

    def _with_passed_columns(
        self, open_tables: set[str]
    ) -> tuple[dict[Name, Query], dict[str, dict[str, SinkColumn]]]:
        """Carry each column that is named downstream back up through the stars that pass it on.

        Also gives, for each of `open_tables`, the columns that queries name.
        """
        named: dict[str, dict[str, SinkColumn]] = defaultdict(dict)
        queries: dict[Name, Query] = {}
        for name, reading in reversed(self.readings.items()):
            query = reading.query
            if reading.relation is not None:
                passed = self._passed(reading, named[query.target].values())
                query = replace(query, outputs=(*query.outputs, *passed))
            queries[name] = query
            if open_tables.isdisjoint(query.sources) and query.target not in open_tables:
                continue
            for table, column, at in _mentions(query):
                if table in open_tables and not is_pseudo_column(column):
                    named[table][self._key(column)] = SinkColumn(column, None, at, inferred=True)
        return queries, named

    def _passed(self, reading: Reading, wanted: Iterable[SinkColumn]) -> Iterator[Output]:
        relation, at = reading.relation, reading.query.location
        for column in wanted:
            if relation is None or relation.get(column.name, at) is not None:
                continue
            if (value := relation.guess(column.name, column.location)) is not None:
                uses = tuple(replace(use, starred=not use.conversions) for use in value.uses)
                yield Output(column.name, at, uses)

    def _completed(
        self, definition: SinkTableBuilder, named: dict[str, dict[str, SinkColumn]]
    ) -> SinkTableBuilder:
        name = definition.full_name
        if definition.expressions:
            definition = replace(
                definition, computed=read_computed(self._source(definition), definition.expressions)
            )
        if name not in self._derived and name not in named:
            return definition
        columns = self._derived[name].columns if name in self._derived else definition.columns
        known = {self._key(column.name) for column in columns}
        inferred = (column for key, column in named.get(name, {}).items() if key not in known)
        return replace(definition, columns=[*columns, *inferred])


def _as_column(output: Output) -> SinkColumn:
    return SinkColumn(output.name, output.type, output.location)


def _mentions(query: Query) -> Iterator[tuple[str, str, Location]]:
    for use in (*query.filters, *(use for output in query.outputs for use in output.uses)):
        yield use.table, use.column, use.location
    for output in query.outputs:
        if output.aliased:
            yield query.target, output.name, output.location
