"""Works out from the lineage which tables and columns to compare, and which cannot be."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cdclint.contracts.flags import meaning
from cdclint.model.analysis import Analysis
from cdclint.model.config import Connectors
from cdclint.model.contract import ColumnLineage, Contract, UpsertTable, blocker
from cdclint.model.finding import Finding
from cdclint.model.mapping import MappingEvidence
from cdclint.model.message import Event, Image
from cdclint.model.warehouse import (
    RANKED,
    UNUSED,
    Deduplication,
    SinkColumn,
    SinkTable,
    TableKind,
    Warehouse,
)
from cdclint.reconcile.columns import Route, pair_columns
from cdclint.reconcile.comparison import (
    ColumnPair,
    Comparison,
    NotComparableError,
    RowTest,
    ValueKind,
)
from cdclint.reconcile.dialects import WRITERS

_WRITES = frozenset({Event.SNAPSHOT, Event.INSERT, Event.UPDATE})
_UNFIT_FOR_KEYS = (ValueKind.FLOAT, ValueKind.JSON, ValueKind.ARRAY)
_UNFILLED_RULES = ("mv-column-match", "sink-column-unknown")


@dataclass(frozen=True, slots=True)
class Omission:
    """A sink table, or one of its columns, that is not compared."""

    sink: SinkTable
    source: str
    reason: str
    column: SinkColumn | None = None
    source_column: str = ""


@dataclass(slots=True)
class Plan:
    comparisons: list[Comparison] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)


def make_plan(
    analysis: Analysis, connectors: Connectors, dialect: str, findings: Sequence[Finding]
) -> Plan:
    """`findings` are the lint's, and `dialect` is that of the warehouse that is running."""
    warehouse = next(each for each in analysis.warehouses if each.dialect == dialect)
    planner, plan = _Planner(analysis, connectors, warehouse, findings), Plan()
    feeds: dict[str, list[tuple[Contract, UpsertTable | None]]] = defaultdict(list)
    for contract in analysis.contracts:
        table = contract.mapping.table
        if table.dialect == dialect and table.kind is not TableKind.CONSUMER:
            for name, key in planner.targets(contract):
                feeds[name].append((contract, key))
    for name, found in feeds.items():
        # A table that gets no rows at all is still held against the one that it is meant for.
        found = [each for each in found if _carries_rows(each[0])] or found
        try:
            parts = [planner.compare(contract, name, key) for contract, key in found]
            plan.comparisons += _merged([comparison for comparison, _ in parts])
            plan.omissions += {each.column: each for _, left in parts for each in left}.values()
        except NotComparableError as reason:
            plan.omissions.append(Omission(planner.tables[name], found[0][0].source, str(reason)))
    return plan


def _carries_rows(contract: Contract) -> bool:
    mapping = contract.mapping
    return mapping.evidence is not MappingEvidence.INTENDED and blocker(mapping.stream) is None


def _merged(parts: Sequence[Comparison]) -> Iterator[Comparison]:
    """Source tables that share a sink table are one table, unless its key tells them apart."""
    groups: dict[tuple[RowTest, ...], list[Comparison]] = defaultdict(list)
    for part in parts:
        groups[part.selector].append(part)
    merged = []
    for first, *others in groups.values():
        sources = {each.qualified_name: each for one in (first, *others) for each in one.sources}
        alike = all((each.key, each.columns) == (first.key, first.columns) for each in others)
        if not alike or (len(sources) > 1 and any(each.row_filter for each in (first, *others))):
            raise NotComparableError("several source tables fill it in different ways")
        roots = tuple(each for each in sources.values() if each.partition_of not in sources)
        merged.append(replace(first, sources=roots))
    return iter(merged)


class _Planner:
    def __init__(
        self,
        analysis: Analysis,
        connectors: Connectors,
        warehouse: Warehouse,
        findings: Sequence[Finding],
    ) -> None:
        self._analysis, self._warehouse = analysis, warehouse
        self._connectors = {each.id: each for each in (*connectors.sources, *connectors.sinks)}
        self.tables = {table.name: table for table in warehouse.tables}
        self._filling = defaultdict(list)
        self._reading = defaultdict(list)
        for query in warehouse.queries:
            self._filling[query.target].append(query)
            for source in query.sources:
                self._reading[source].append(query.target)
        self._unfilled = {
            (impact.table, column)
            for finding in findings
            for impact in finding.impacts
            for column in (impact.columns or () if finding.rule in _UNFILLED_RULES else ())
        } | {(fault.target, fault.column) for fault in warehouse.view_faults}

    def targets(self, contract: Contract) -> list[tuple[str, UpsertTable | None]]:
        """The tables that keep current state, or else the first that keeps rows at all."""
        table = contract.mapping.table
        self.tables.setdefault(table.name, table)
        keys = {each.table: each for each in contract.upsert_tables}
        if not keys and table.unique_keys and contract.mapping.evidence is MappingEvidence.GUESSED:
            key = Deduplication(table.unique_keys[0], table.location, "primary key")
            keys[table.name] = UpsertTable(table.name, key, (), None)
        reached = (table.name, *(each.destination.table for each in contract.lineages))
        stored = (name for name in reached if self.tables[name].kind is not TableKind.QUEUE)
        return [*keys.items()] or [(next(stored, table.name), None)]

    def compare(
        self, contract: Contract, name: str, state: UpsertTable | None
    ) -> tuple[Comparison, list[Omission]]:
        table, stream = self.tables[name], contract.mapping.stream
        if state is None:
            raise NotComparableError("it keeps no current state, as no key makes it replace a row")
        if stream.unmodelled or stream.topic_unknown or table.kind is TableKind.MODEL:
            why = "a dbt model's relation" if table.kind is TableKind.MODEL else "what reaches it"
            raise NotComparableError(f"{why} is not known")
        inputs, key = _inputs(contract, table), state.key
        pairs, omissions = self._pairs(contract, table, inputs)
        key_pairs = _key(contract, key, pairs)
        metadata = [
            column
            for column in table.columns
            if not any(each.carries_value and each.resolved.origin for each in inputs[column.name])
        ]
        flags = _flags(state, metadata)
        upstream = self._upstream(name)
        route = self._route(contract)
        capture = next(c for c in self._analysis.captures if c.connector.id == stream.connector)
        comparison = Comparison(
            (stream.table,),
            route.connector,
            table,
            key_pairs,
            tuple(pair for pair in pairs if pair not in key_pairs),
            self._gathering(table),
            upstream=upstream,
            version=key.version,
            shown=flags,
            selector=_selector(key, metadata, inputs) if table.kind is TableKind.TABLE else (),
            row_filter=contract.source * (contract.source in capture.row_filtered),
            filtered_by=_filtered_by(contract, route, upstream, inputs, flags),
            may_hold_others="" if flags else _unread_flag(contract, state),
        )
        return replace(comparison, stored_as=self._stored_as(contract, comparison)), omissions

    def _pairs(
        self,
        contract: Contract,
        table: SinkTable,
        inputs: dict[str, list[ColumnLineage]],
    ) -> tuple[list[ColumnPair], list[Omission]]:
        pairs, omissions, route = [], [], self._route(contract)
        by_name = {each.name.lower(): each for each in contract.mapping.stream.table.columns}
        for column in table.columns:
            copies = [each for each in inputs[column.name] if _is_copy(each)]
            origins = {o.column.name: o.column for each in copies if (o := each.resolved.origin)}
            unfilled = not origins and (table.name, column.name) in self._unfilled
            source = by_name.get(column.name.lower()) if unfilled else None
            if (source := next(iter(origins.values()), source)) is None:
                continue
            faulty = any(each.resolved.type_fault for each in copies)
            try:
                if len(origins) > 1 or _is_chosen(inputs[column.name]):
                    raise NotComparableError("a query computes it")
                pairs.append(pair_columns(source, column, copies, route, faulty))
            except NotComparableError as why:
                omissions.append(Omission(table, contract.source, str(why), column, source.name))
        return pairs, omissions

    def _route(self, contract: Contract) -> Route:
        source, sink = contract.connectors
        return Route(
            contract.mapping.stream,
            WRITERS[self._analysis.catalog.dialect],
            WRITERS[self._warehouse.dialect],
            self._connectors[source],
            self._connectors.get(sink) if sink else None,
        )

    def _upstream(self, name: str) -> frozenset[str]:
        found = [name]
        for table in found:
            sources = {source for query in self._filling[table] for source in query.sources}
            found += sources - set(found)
        return frozenset(found)

    def _gathering(self, table: SinkTable) -> SinkTable:
        """One server holds only its own shard."""
        sources = (source for query in self._filling[table.name] for source in query.sources)
        near = (self.tables.get(name, table) for name in (*sources, *self._reading[table.name]))
        return next((each for each in near if each.engine == "Distributed"), table)

    def _stored_as(self, contract: Contract, view: Comparison) -> Comparison | None:
        if view.sink.kind is TableKind.TABLE:
            return None
        stored = (self.tables[name] for name in sorted(view.upstream) if name in self.tables)
        tables = [each for each in stored if each.kind is TableKind.TABLE]
        if len(tables) != 1:
            return None
        pairs, _ = self._pairs(contract, tables[0], _inputs(contract, tables[0]))
        by_source = {pair.source: pair for pair in pairs}
        key = tuple(by_source[pair.source] for pair in view.key if pair.source in by_source)
        same = len(key) == len(view.key) and all(
            (one.unit, one.places) == (other.unit, other.places)
            for one, other in zip(key, view.key, strict=True)
        )
        return replace(view, sink=tables[0], read_through=tables[0], key=key) if same else None


def _inputs(contract: Contract, table: SinkTable) -> dict[str, list[ColumnLineage]]:
    """What reaches each column of a table. Under the empty name, what decides its rows."""
    names = {column.name.lower(): column.name for column in table.columns}
    names |= {column.name: column.name for column in table.columns}
    inputs = defaultdict(list)
    for lineage in contract.lineages:
        if lineage.destination.table == table.name:
            name = lineage.destination.column or ""
            inputs[names.get(name, name)].append(lineage)
    return inputs


def _is_copy(lineage: ColumnLineage) -> bool:
    origin = lineage.resolved.origin
    is_new = origin is not None and origin.image is not Image.BEFORE
    return is_new and lineage.carries_value and bool(lineage.events & _WRITES)


def _tested_columns(lineages: Sequence[ColumnLineage]) -> set[str]:
    return {
        origin.column.name
        for each in lineages
        if (origin := each.resolved.origin) and origin.image is not Image.BEFORE
        if not each.carries_value and each.events & _WRITES
        if not each.destination.key_part
        if RANKED not in each.destination.conversions and UNUSED not in each.destination.conversions
    }


def _is_chosen(lineages: Sequence[ColumnLineage]) -> bool:
    """Whether source values decide what it holds, besides a choice between `after` and `before`."""
    origins = (each.resolved.origin for each in lineages if each.carries_value)
    falls_back = any(origin and origin.image is Image.BEFORE for origin in origins)
    return not falls_back and bool(_tested_columns(lineages))


def _key(
    contract: Contract, key: Deduplication, pairs: Sequence[ColumnPair]
) -> tuple[ColumnPair, ...]:
    """The source's own key, even where the sink merges by another, which is a fault to size."""
    table, keyed = contract.mapping.stream.table, {name.lower() for name in key.columns}
    exact = [
        pair
        for pair in sorted(pairs, key=lambda pair: pair.sink.name.lower() in keyed)
        if pair.kind not in _UNFIT_FOR_KEYS and not (pair.places is not None and pair.rounds)
    ]
    by_source = {pair.source.name: pair for pair in exact}
    required = {column.name for column in table.columns if not column.nullable}
    candidates = [each for each in table.candidate_keys if required.issuperset(each)]
    own = tuple(name for name, pair in by_source.items() if pair.sink.name.lower() in keyed)
    for names in candidates or [own] * (len(own) == len(keyed) > 0):
        if by_source.keys() >= set(names):
            return tuple(by_source[name] for name in names)
    raise NotComparableError(f"it holds no exact copy of a key of {contract.source}")


def _selector(
    key: Deduplication, metadata: Sequence[SinkColumn], inputs: dict[str, list[ColumnLineage]]
) -> tuple[RowTest, ...]:
    """A key column that holds no source value either names the source or makes a changelog."""
    tests, keyed = [], {name.lower() for name in key.columns if name not in key.partition}
    for column in (each for each in metadata if each.name.lower() in keyed and inputs[each.name]):
        fields = (each.resolved.variants.items() for each in inputs[column.name])
        constants = {f.constant for each in fields for event, f in each if event in _WRITES}
        if len(constants) > 1 or None in constants:
            raise NotComparableError(f"it keeps every change, as {column.name} is in its key")
        tests += [RowTest(column.name, (text.lower(),)) for text in constants if text]
    return tuple(tests)


def _filtered_by(
    contract: Contract,
    route: Route,
    upstream: frozenset[str],
    inputs: dict[str, list[ColumnLineage]],
    flags: Sequence[RowTest],
) -> frozenset[str] | None:
    deciding = [
        each
        for each in contract.lineages
        if each.destination.column is None and each.destination.table in upstream
    ]
    deciding += (each for flag in flags for each in inputs[flag.column])
    copies = (each.resolved.origin for each in deciding if _is_copy(each))
    names = _tested_columns(deciding) | {origin.column.name for origin in copies if origin}
    tested = frozenset(map(str.lower, names))
    scripted = route.has_transform("Filter") or route.has_transform("ContentBasedRouter")
    return tested if tested or scripted else None


def _flags(state: UpsertTable, metadata: Sequence[SinkColumn]) -> tuple[RowTest, ...]:
    """A flag that no delete reaches still hides the rows that were flagged in another way."""
    if state.flag:
        deleted = sorted(text.lower() for text in state.flag.deleted)
        return (RowTest(state.flag.column, tuple(deleted), negated=True),)
    named = ((each.name, meaning(each.name, None)) for each in metadata)
    return tuple(
        RowTest(name, tuple(sorted(meant[1])), negated=True)
        for name, meant in named
        if meant and "0" not in meant[1]  # A column that nothing fills holds 0.
    )


def _unread_flag(contract: Contract, state: UpsertTable) -> str:
    """The lint sees that deletes are marked somehow, and no constant says how."""
    applied = state.by_query or contract.mapping.applies_deletes or not state.lineages
    return "" if applied or state.lost_delete else "it marks deleted rows in an unknown way"
