"""What a sink table asks of its messages, and where each value goes from there."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy

from cdclint.model.mapping import Read
from cdclint.model.message import Stream
from cdclint.model.record import replace
from cdclint.model.warehouse import (
    Condition,
    DefaultKind,
    Output,
    SinkColumn,
    SinkTable,
    TableKind,
    Warehouse,
)
from cdclint.warehouses.lineage.flows import Demands, Path, TableFlows, ValueFlow
from cdclint.warehouses.lineage.graph import Edge, Graph
from cdclint.warehouses.lineage.implications import Implications, is_plain
from cdclint.warehouses.lineage.selectors import Selectors
from cdclint.warehouses.queries.ordering import postorder

_WRITTEN = (DefaultKind.WRITTEN, DefaultKind.DEFAULTED)
# Views that part and join again double the ways to a column at each turn.
_MOST_WAYS = 8


class Lineage:
    def __init__(self, warehouse: Warehouse) -> None:
        self._graph = Graph(warehouse)
        self._selectors = Selectors(warehouse.queries)
        self._failed: frozenset[Condition] = frozenset()
        self._passed_over: frozenset[str] = frozenset()
        self._traced: dict[Hashable, tuple[Read, ...]] = {}

    def of(self, stream: Stream, peers: Sequence[Stream] = ()) -> "Lineage":
        """Without what queries take only from other streams, such as the `peers` in its table."""
        narrowed = copy(self)
        narrowed._failed = self._selectors.failed_by(stream)
        narrowed._passed_over = self._selectors.meant_for_others(stream, peers)
        return narrowed

    def reads(
        self,
        table: SinkTable,
        path_of: Callable[[SinkColumn], Path | None] = lambda each: (each.name,),
    ) -> tuple[Read, ...]:
        """`path_of` says where in the message a column's value lies.

        It gives the empty path for a column that holds the whole message, and None for one that
        the message does not fill.
        """
        columns = (*table.columns, *self._graph.undeclared_columns(table))
        roots = [
            (column, path)
            for column in columns
            if column.default_kind in _WRITTEN and (path := path_of(column)) is not None
        ]
        left_out = self._failed, self._passed_over
        key = table.name, left_out, *[(column.name, path) for column, path in roots]
        if key not in self._traced:
            self._traced[key] = _Trace(self._graph, table, *left_out).reads(roots)
        return self._traced[key]


class _Trace:
    """Carries one table's values through every query below it, upstream tables first."""

    def __init__(
        self,
        graph: Graph,
        root: SinkTable,
        failed: frozenset[Condition],
        passed_over: frozenset[str],
    ) -> None:
        self._failed = failed
        self._passed_over = passed_over
        self._graph = graph
        self._key = graph.key
        self._root = root
        self._demands = Demands()
        self._implications = Implications(graph, root.name)
        self._held: dict[str, TableFlows] = defaultdict(TableFlows)

    def reads(self, roots: Sequence[tuple[SinkColumn, Path]]) -> tuple[Read, ...]:
        root, stores = self._root.name, self._root.kind is not TableKind.QUEUE
        for column, path in roots:
            key = self._key(column.name)
            self._implications.paths[key] = path
            flows = self._held[root].columns[key] = self._demands.of_column(root, column, path)
            for flow in flows if stores else ():
                flow.arrive(root, column, flow.demand.location, root)
        for name in reversed(postorder([root], self._graph.targets)):
            table, held = self._graph.tables.get(name, self._root), self._held[name]
            unfilled = (each for each in table.computed if not held.at(self._key(each.name), ()))
            self._fill(table, unfilled, name, held)
            for edge in self._graph.edges_from(name):
                self._follow(edge, name)
                self._implications.add(edge)
        return self._demands.reads()

    def _follow(self, edge: Edge, source: str) -> None:
        held = self._held[source]
        reader, target = edge.query.name, self._graph.tables[edge.query.target]
        self._fill(target, edge.outputs, reader, held)
        key, outputs = edge.query.key, edge.query.outputs if edge.filters else ()
        literals = tuple((each.name, each.constant) for each in outputs if each.constant)
        deleting = set(key.deletes if key else ())
        for use in edge.filters:
            deciding = Output("", use.location, (use,))
            for flow in self._taken(reader, deciding, held):
                flow.arrive(target.name, None, use.location, reader, "", use in deleting, literals)
        if key is None:
            return
        # What only chose among a column's values, as in `if(op = 'd', …)`, is no part of a key.
        values = TableFlows()
        for name, flows in held.columns.items():
            values.columns[name] = [flow for flow in flows if not flow.tested]
        for part in key.parts:
            uses = tuple(replace(use, tested=True) for use in part.uses if use.table == source)
            for flow in self._taken(reader, replace(part, uses=uses), values):
                flow.arrive(target.name, None, part.location, reader, key_part=part.name)

    def _taken(self, reader: str, output: Output, held: TableFlows) -> list[ValueFlow]:
        flows: list[ValueFlow] = []
        cases = self._implications.of_cases(output) if output.cases and output.uses else ()
        for use in output.uses:
            if reader in self._passed_over or (use.when and not self._failed.isdisjoint(use.when)):
                continue
            when = self._implications.of(use.table, use.when) if use.when else ()
            for flow in held.at(self._key(use.column), use.path):
                for taken in self._demands.through(flow, use, when, reader, output.name):
                    taken.cases = cases or (flow.cases if flow.cases and is_plain(output) else ())
                    flows.append(taken)
        return flows

    def _fill(
        self, target: SinkTable, outputs: Iterable[Output], reader: str, held: TableFlows
    ) -> None:
        """Carry what `reader` takes for each output into the target's column of that name."""
        name, is_queue = target.name, target.kind is TableKind.QUEUE
        goes_on = target.computed or self._graph.edges_from(name)
        for output in outputs:
            flows = self._taken(reader, output, held)
            if (column := self._graph.columns(name).get(self._key(output.name))) is None:
                continue
            fleeting = is_queue and (
                column.default_kind is DefaultKind.COMPUTED or target is self._root
            )
            for flow in flows:
                if not fleeting:
                    flow.arrive(name, column, output.location, reader)
                if goes_on:
                    self._hold(flow.stored_in(column), name, column)

    def _hold(self, flow: ValueFlow, table: str, column: SinkColumn) -> None:
        flows = self._held[table].columns[self._key(column.name)]
        alike = [index for index, other in enumerate(flows) if other.demand is flow.demand]
        if any(flows[index] == flow for index in alike):
            return
        if len(alike) < _MOST_WAYS:
            flows.append(flow)
        else:
            flows[alike[-1]] = replace(flows[alike[-1]], when=())
