"""Works out from the lineage which tables and columns to compare, and which cannot be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cdclint.capture.postgres.partitions import Partitions
from cdclint.model.analysis import Analysis
from cdclint.model.config import Connectors
from cdclint.model.contract import ColumnLineage, Contract, UpsertTable, blocker
from cdclint.model.finding import Finding
from cdclint.model.mapping import MappingEvidence
from cdclint.model.record import record
from cdclint.model.warehouse import (
    Deduplication,
    SinkColumn,
    SinkTable,
    TableKind,
    Warehouse,
)
from cdclint.reconcile.columns import ValueRoute, pair_columns
from cdclint.reconcile.comparison import (
    ColumnPair,
    Comparison,
    NotComparableError,
    RowTest,
)
from cdclint.reconcile.current_state import (
    column_inputs,
    delete_flags,
    filtering_columns,
    is_chosen,
    is_copy,
    matching_key,
    source_selector,
    unread_flag,
)
from cdclint.reconcile.dialects import WRITERS

_UNFILLED_RULES = ("mv-column-match", "sink-column-unknown")


@record
class Omission:
    """A sink table, or one of its columns, that is not compared."""

    sink: SinkTable
    source: str
    reason: str
    column: SinkColumn | None = None
    source_column: str = ""
    what: str = "rows"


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
            plan.comparisons += _merged([each for each, _ in parts], Partitions(analysis.catalog))
            plan.omissions += {each.column: each for _, left in parts for each in left}.values()
        except NotComparableError as reason:
            first = found[0][0]
            table = planner.tables.get(name, first.mapping.table)
            plan.omissions.append(Omission(table, first.source, str(reason)))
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
        if not alike or (len(sources) > 1 and any(each.row_filter for each in (first, *others))):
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
        if table.name not in self.tables:
            return [(table.name, None)]
        keys = {each.table: each for each in contract.upsert_tables}
        guessed = contract.mapping.evidence is MappingEvidence.GUESSED
        if not keys and guessed and table.unique_keys and WRITERS[table.dialect].enforces_keys:
            key = Deduplication(table.unique_keys[0], table.location, "primary key")
            keys[table.name] = UpsertTable(table.name, key, (), None)
        reached = (table.name, *(each.destination.table for each in contract.lineages))
        stored = (name for name in reached if self.tables[name].kind is not TableKind.QUEUE)
        return [*keys.items()] or [(next(stored, table.name), None)]

    def compare(
        self, contract: Contract, name: str, state: UpsertTable | None
    ) -> tuple[Comparison, list[Omission]]:
        table, stream = self.tables.get(name), contract.mapping.stream
        if table is None:
            raise NotComparableError("the warehouse has no such table")
        if state is None:
            raise NotComparableError("it keeps no current state, as no key makes it replace a row")
        if stream.unmodelled or stream.topic_unknown or table.kind is TableKind.MODEL:
            why = "a dbt model's relation" if table.kind is TableKind.MODEL else "what reaches it"
            raise NotComparableError(f"{why} is not known")
        inputs, key = column_inputs(contract, table), state.key
        pairs, omissions = self._pairs(contract, table, inputs)
        key_pairs = matching_key(contract, key, pairs)
        metadata = [
            column
            for column in table.columns
            if not any(each.carries_value and each.resolved.origin for each in inputs[column.name])
        ]
        flags = delete_flags(state, metadata)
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
            is_materialized_view=self._is_own_target(table),
            version=key.version,
            shown=flags,
            selector=source_selector(key, metadata, inputs)
            if table.kind is TableKind.TABLE
            else (),
            row_filter=contract.source * (contract.source in capture.row_filtered),
            filtered_by=filtering_columns(contract, route, upstream, inputs, flags, state),
            may_hold_others="" if flags else unread_flag(contract, state),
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
            copies = [each for each in inputs[column.name] if is_copy(each)]
            origins = {o.column.name: o.column for each in copies if (o := each.resolved.origin)}
            unfilled = not origins and (table.name, column.name) in self._unfilled
            formers = (each.resolved.former for each in inputs[column.name])
            meant = next((former.renamed_to for former in formers if former), column.name)
            source = by_name.get(meant.lower()) if unfilled else None
            if (source := next(iter(origins.values()), source)) is None:
                continue
            faulty = any(each.resolved.type_fault for each in copies)
            try:
                if len(origins) > 1 or is_chosen(inputs[column.name]):
                    raise NotComparableError("a query computes it")
                pairs.append(pair_columns(source, column, copies, route, faulty))
            except NotComparableError as why:
                omissions.append(Omission(table, contract.source, str(why), column, source.name))
        return pairs, omissions

    def _route(self, contract: Contract) -> ValueRoute:
        source, sink = contract.connectors
        return ValueRoute(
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
        pairs, _ = self._pairs(contract, tables[0], column_inputs(contract, tables[0]))
        by_source = {pair.source: pair for pair in pairs}
        key = tuple(by_source[pair.source] for pair in view.key if pair.source in by_source)
        same = len(key) == len(view.key) and all(
            (one.unit, one.places) == (other.unit, other.places)
            for one, other in zip(key, view.key, strict=True)
        )
        under = replace(view, sink=tables[0], read_through=self._gathering(tables[0]), key=key)
        return replace(under, is_materialized_view=self._is_own_target(tables[0])) if same else None

    def _is_own_target(self, table: SinkTable) -> bool:
        return bool(table.engine) and any(q.name == table.name for q in self._filling[table.name])
