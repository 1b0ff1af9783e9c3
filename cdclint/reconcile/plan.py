"""Works out from the lineage which tables and columns to compare, and which cannot be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from cdclint.capture.postgres.partitions import Partitions
from cdclint.model.analysis import Analysis
from cdclint.model.config import Connectors
from cdclint.model.contract import Contract, UpsertTable, blocker
from cdclint.model.finding import Finding
from cdclint.model.mapping import MappingEvidence
from cdclint.model.record import replace
from cdclint.model.warehouse import Deduplication, SinkTable, TableKind
from cdclint.reconcile.columns import ValueRoute
from cdclint.reconcile.comparison import Comparison, NotComparableError, RowTest
from cdclint.reconcile.current_state import TableCopy
from cdclint.reconcile.dialects import WRITERS
from cdclint.reconcile.findings import table_omitted

_UNFILLED_RULES = ("mv-column-match", "sink-column-unknown")


@dataclass(slots=True)
class Plan:
    comparisons: list[Comparison] = field(default_factory=list)
    omissions: list[Finding] = field(default_factory=list)
    """A note on each sink table or column that is not compared."""


def make_plan(
    analysis: Analysis, connectors: Connectors, dialect: str, findings: Sequence[Finding]
) -> Plan:
    """`findings` are the lint's, and `dialect` is that of the warehouse that is running."""
    planner, plan = _Planner(analysis, connectors, dialect, findings), Plan()
    feeds: dict[str, list[tuple[Contract, UpsertTable | None]]] = defaultdict(list)
    for contract in analysis.contracts:
        table = contract.mapping.table
        if table.dialect == dialect and table.kind is not TableKind.CONSUMER:
            for name, key in planner.targets(contract):
                feeds[name].append((contract, key))
    partitions = Partitions(analysis.catalog)
    for name, found in feeds.items():
        # A table that gets no rows at all is still held against the one that it is meant for.
        found = [each for each in found if _carries_rows(each[0])] or found
        try:
            parts = [planner.compare(contract, name, key) for contract, key in found]
            plan.comparisons += _merged([each for each, _ in parts], partitions)
            plan.omissions += {each.impacts: each for _, left in parts for each in left}.values()
        except NotComparableError as reason:
            first = found[0][0]
            table = planner.tables.get(name, first.mapping.table)
            plan.omissions.append(table_omitted(table, first.source, reason))
    return plan


def _carries_rows(contract: Contract) -> bool:
    mapping = contract.mapping
    return mapping.evidence is not MappingEvidence.INTENDED and blocker(mapping.stream) is None


def _merged(parts: Sequence[Comparison], partitions: Partitions) -> list[Comparison]:
    """Source tables that share a sink table are one table, unless its key tells them apart."""
    groups: dict[tuple[RowTest, ...], list[Comparison]] = defaultdict(list)
    for part in parts:
        groups[part.selector].append(part)
    merged = []
    for first, *others in groups.values():
        sources = {each.qualified_name: each for one in (first, *others) for each in one.sources}
        alike = all((each.key, each.columns) == (first.key, first.columns) for each in others)
        if not alike or (len(sources) > 1 and any(each.row_filtered for each in (first, *others))):
            raise NotComparableError("several source tables fill it in different ways")
        roots = tuple(
            each
            for each in sources.values()
            if not any(above.qualified_name in sources for above in partitions.lineage(each)[1:])
        )
        merged.append(replace(first, sources=roots))
    return merged


class _Planner:
    def __init__(
        self, analysis: Analysis, connectors: Connectors, dialect: str, findings: Sequence[Finding]
    ) -> None:
        warehouse = next(each for each in analysis.warehouses if each.dialect == dialect)
        self._analysis, self._writer = analysis, WRITERS[dialect]
        self._connectors = {each.id: each for each in (*connectors.sources, *connectors.sinks)}
        self.tables = {table.name: table for table in warehouse.tables}
        self._filling = defaultdict(list)
        self._reading = defaultdict(list)
        for query in warehouse.queries:
            self._filling[query.target].append(query)
            for source in query.sources:
                self._reading[source].append(query.target)
        self._unfilled: dict[str, set[str]] = defaultdict(set)
        for finding in (each for each in findings if each.rule in _UNFILLED_RULES):
            for impact in finding.impacts:
                self._unfilled[impact.table].update(impact.columns or ())
        for fault in warehouse.view_faults:
            self._unfilled[fault.target].add(fault.column)

    def targets(self, contract: Contract) -> list[tuple[str, UpsertTable | None]]:
        """The tables that keep current state, or else the first that keeps rows at all."""
        table = contract.mapping.table
        if table.name not in self.tables:
            return [(table.name, None)]
        keys = {each.table: each for each in contract.upsert_tables}
        guessed = contract.mapping.evidence is MappingEvidence.GUESSED
        if not keys and guessed and table.unique_keys and self._writer.enforces_keys:
            key = Deduplication(table.unique_keys[0], table.location, "primary key")
            keys[table.name] = UpsertTable(table.name, key, (), None)
        reached = (table.name, *(each.destination.table for each in contract.lineages))
        stored = (name for name in reached if self.tables[name].kind is not TableKind.QUEUE)
        return [*keys.items()] or [(next(stored, table.name), None)]

    def compare(
        self, contract: Contract, name: str, state: UpsertTable | None
    ) -> tuple[Comparison, list[Finding]]:
        table, stream = self.tables.get(name), contract.mapping.stream
        if table is None:
            raise NotComparableError("the warehouse has no such table")
        if state is None:
            raise NotComparableError("it keeps no current state, as no key makes it replace a row")
        if stream.unmodelled or stream.topic_unknown or table.kind is TableKind.MODEL:
            why = "a dbt model's relation" if table.kind is TableKind.MODEL else "what reaches it"
            raise NotComparableError(f"{why} is not known")
        copy, upstream = self._copy(contract, table), self._upstream(name)
        key = copy.key(state.key)
        capture = next(c for c in self._analysis.captures if c.connector.id == stream.connector)
        comparison = Comparison(
            (stream.table,),
            self._connectors[stream.connector],
            table,
            key,
            tuple(pair for pair in copy.pairs if pair not in key),
            self._gathering(table),
            upstream=upstream,
            is_materialized_view=self._is_own_target(table),
            version=state.key.version,
            shown=copy.delete_flags(state),
            selector=copy.selector(state.key) if table.kind is TableKind.TABLE else (),
            row_filtered=contract.source in capture.row_filtered,
            filtered_by=copy.filtered_by(state, upstream),
            may_hold_others=copy.unread_flag(state),
        )
        return replace(comparison, stored_as=self._stored_as(contract, comparison)), copy.omissions

    def _copy(self, contract: Contract, table: SinkTable) -> TableCopy:
        source, sink = contract.connectors
        route = ValueRoute(
            contract.mapping.stream,
            WRITERS[self._analysis.catalog.dialect],
            self._writer,
            self._connectors[source],
            self._connectors.get(sink) if sink else None,
        )
        return TableCopy(contract, table, route, self._unfilled[table.name])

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
        stored = (self.tables[name] for name in view.upstream if name in self.tables)
        tables = [each for each in stored if each.kind is TableKind.TABLE]
        if view.sink.kind is TableKind.TABLE or len(tables) != 1:
            return None
        held = {pair.source: pair for pair in self._copy(contract, tables[0]).pairs}
        key = tuple(held[pair.source] for pair in view.key if pair.source in held)
        if [(e.unit, e.places) for e in key] != [(e.unit, e.places) for e in view.key]:
            return None
        under = replace(view, sink=tables[0], read_through=self._gathering(tables[0]), key=key)
        return replace(under, is_materialized_view=self._is_own_target(tables[0]))

    def _is_own_target(self, table: SinkTable) -> bool:
        return bool(table.engine) and any(q.name == table.name for q in self._filling[table.name])
