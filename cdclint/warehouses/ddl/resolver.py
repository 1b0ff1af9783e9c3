"""Resolves a warehouse's queries against its tables, and infers the tables that no DDL declares."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from cdclint.model.location import Location
from cdclint.model.record import replace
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
from cdclint.warehouses.queries.reading import Reading, read_computed, read_query
from cdclint.warehouses.queries.relations import Relation, SourceRelation
from cdclint.warehouses.queries.values import Value, key_part


class QueryResolver:
    """Reads the builders without changing them, so that it can run in the middle of a replay."""

    def __init__(
        self,
        dialect: Dialect,
        tables: NameIndex[SinkTableBuilder],
        queries: NameIndex[QueryBuilder],
    ) -> None:
        self._dialect = dialect
        self._tables = tables
        self._queries = queries
        self._key = dialect.name_key
        self._undeclared: NameIndex[SinkTableBuilder] = NameIndex(dialect)
        self._derived: dict[str, SourceRelation] = {}
        """Tables that take their columns from a query."""
        self.resolved: dict[Name, tuple[Query, Relation | None]] = {}
        """Each query, with what its star passes on if no DDL lists that."""

    def columns_of(self, definition: QueryBuilder, through_views: bool) -> list[SinkColumn] | None:
        if not through_views and any(self._needs(definition)):
            return None
        for name in postorder(self._needs(definition), self._needs_of):
            self._read(self._queries[name])
        reading = self._reading(definition)
        return None if reading.relation or reading.doubt else _as_columns(reading.outputs)

    def resolve(self) -> Warehouse:
        defining = [name for name, definition in self._queries.items() if self._defines(definition)]
        for name in dict.fromkeys([*postorder(defining, self._needs_of), *self._queries]):
            self._read(self._queries[name])
        definitions = [*self._tables.values(), *self._undeclared.values()]
        open_tables = {each.full_name for each in definitions if each.incomplete is not None}
        open_tables.update(name for name, source in self._derived.items() if source.open)
        queries, named = self._with_passed_columns(open_tables)
        tables = (self._completed(definition, named).finished() for definition in definitions)
        return Warehouse(self._dialect.name, tuple(tables), tuple(map(queries.pop, self._queries)))

    def _defines(self, definition: QueryBuilder) -> bool:
        """Whether the query's target takes its columns from the query."""
        table = self._tables.get(definition.name)
        return table is not None and not table.columns and definition.target == definition.name

    def _needs_of(self, name: Name) -> Iterator[Name]:
        return self._needs(self._queries[name])

    def _needs(self, definition: QueryBuilder) -> Iterator[Name]:
        """The queries that give columns to the tables that `definition` reads."""
        select = definition.select
        for name, _ in select.tables() if isinstance(select, Parsed) else ():
            table = self._tables.find(definition.resolve(name) or ())
            query = self._queries.get(table.name) if table else None
            if query is not None and self._defines(query):
                yield query.name

    def _read(self, definition: QueryBuilder) -> None:
        name, at, select = ".".join(definition.name), definition.location, definition.select
        table = self._table(definition.target, at)
        target, reading = table.full_name, self._reading(definition)
        if target in reading.sources:
            # An incremental query reads its own target, which brings nothing new into it.
            del reading.sources[target]
            reading.keep(lambda use: use.table != target)
        unread = _unread(definition, reading, target)
        key = None if unread else self._key_of(definition, reading)
        if key and table.deleted_from:
            key = replace(key, doubt=f"{table.deleted_from} may remove its rows")
        if self._defines(definition):
            is_open = bool(reading.relation or unread)
            self._derived[target] = SourceRelation(target, _as_columns(reading.outputs), is_open)
        elif reading.relation and not unread:
            reason = (
                f"Not all that {name} writes is checked, because a * passes on columns"
                " that no DDL lists."
            )
            unread = Unknown(at, reason, sink_table=target)
        query = Query(
            name,
            at,
            target,
            tuple(reading.sources),
            reading.outputs,
            reading.filters,
            definition.refreshable,
            unread,
            key,
            sql=select.text if isinstance(select, Parsed) else "",
        )
        self.resolved[definition.name] = query, reading.relation

    def _key_of(self, definition: QueryBuilder, reading: Reading) -> QueryKey | None:
        """The key for which the query's target holds one row."""
        if definition.unique_key is None:
            # An INSERT or a streaming view ranks only its own batch.
            key, rewrites = reading.key, self._defines(definition) or definition.refreshable
            return key if key and (rewrites or key.incremental) else None
        outputs = {each.name.lower(): each for each in reading.outputs}
        parts, at = [], definition.location
        for name in definition.unique_key:
            if output := outputs.get(name.lower()):
                parts.append(key_part(Value(output.uses), at, output.name))
            elif reading.relation and (value := reading.relation.guess(name, at)):
                parts.append(key_part(value, at, name))
            else:
                return None
        return QueryKey(tuple(parts), "unique_key", incremental=True) if parts else None

    def _reading(self, definition: QueryBuilder) -> Reading:
        def find(name: Name, at: Location) -> SourceRelation | None:
            resolved = definition.resolve(name)
            return self._source(self._table(resolved, at)) if resolved else None

        select, namespace = definition.select, definition.namespace
        if isinstance(select, Parsed):
            reading = read_query(select, find, definition.columns)
        else:
            mentions = select.mentions if isinstance(select, Unparsed) else ()
            tables = (self._tables.find(qualified(name, namespace)) for name in mentions)
            reading = Reading({table.full_name: None for table in tables if table})
        for name in definition.tables.values() if definition.tables else ():
            reading.sources[self._table(name, definition.location).full_name] = None
        return reading

    def _source(self, table: SinkTableBuilder) -> SourceRelation:
        name = table.full_name
        if name in self._derived:
            return self._derived[name]
        declared = [column for column in table.columns if not column.inferred]
        return SourceRelation(name, declared, table.incomplete is not None or not declared)

    def _table(self, name: Name, at: Location) -> SinkTableBuilder:
        table = self._tables.find(name) or self._undeclared.find(name)
        if table is None:
            table = self._undeclared[name] = SinkTableBuilder(self._dialect, name, at)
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
        for name, (query, relation) in reversed(self.resolved.items()):
            if relation is not None:
                passed = _passed(relation, query.location, named[query.target].values())
                query = replace(query, outputs=(*query.outputs, *passed))
            queries[name] = query
            if open_tables.isdisjoint(query.sources) and query.target not in open_tables:
                continue
            for table, column, at in _mentions(query):
                if table in open_tables and not is_pseudo_column(column):
                    named[table][self._key(column)] = SinkColumn(column, None, at, inferred=True)
        return queries, named

    def _completed(
        self, definition: SinkTableBuilder, named: dict[str, dict[str, SinkColumn]]
    ) -> SinkTableBuilder:
        name = definition.full_name
        if definition.expressions:
            computed = read_computed(self._source(definition), definition.expressions)
            definition = replace(definition, computed=computed)
        if name not in self._derived and name not in named:
            return definition
        columns = self._derived[name].columns if name in self._derived else definition.columns
        known = {self._key(column.name) for column in columns}
        inferred = (column for key, column in named.get(name, {}).items() if key not in known)
        return replace(definition, columns=[*columns, *inferred])


def _unread(definition: QueryBuilder, reading: Reading, target: str) -> Unknown | None:
    """Why a query may read more than its reading shows."""
    if isinstance(why := definition.select, Unknown):
        table = why.sink_table or target
        return Unknown(why.location, why.reason, why.fix, "", table, why.unreadable)
    if definition.gap or not reading.doubt:
        return definition.gap
    reason = f"Not all that {'.'.join(definition.name)} reads is checked, because {reading.doubt}."
    return Unknown(definition.location, reason, sink_table=target)


def _passed(relation: Relation, at: Location, wanted: Iterable[SinkColumn]) -> Iterator[Output]:
    for column in wanted:
        is_listed = relation.get(column.name, at) is not None
        if not is_listed and (value := relation.guess(column.name, column.location)):
            uses = tuple(replace(use, starred=not use.conversions) for use in value.uses)
            yield Output(column.name, at, uses)


def _as_columns(outputs: Iterable[Output]) -> list[SinkColumn]:
    return [SinkColumn(output.name, output.type, output.location) for output in outputs]


def _mentions(query: Query) -> Iterator[tuple[str, str, Location]]:
    for use in (*query.filters, *(use for output in query.outputs for use in output.uses)):
        yield use.table, use.column, use.location
    for output in query.outputs:
        if output.aliased:
            yield query.target, output.name, output.location
