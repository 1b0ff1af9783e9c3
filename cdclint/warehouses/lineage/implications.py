"""Puts a test on some table's column as a test on the message that its row came from."""

from collections import defaultdict
from collections.abc import Iterable

from cdclint.model.record import replace
from cdclint.model.warehouse import Condition, Output
from cdclint.warehouses.lineage.flows import Cases
from cdclint.warehouses.lineage.graph import Edge, Graph
from cdclint.warehouses.queries.facts import NO_FACTS, Facts, admits, both, conditions_on, either
from cdclint.warehouses.queries.values import is_intact, without_ranking

_MESSAGE = ""
_MOST_HOPS = 32


def is_plain(output: Output) -> bool:
    """Whether it is one value, as that stands."""
    first, *others = without_ranking(output.uses) or output.uses
    return not others and not first.tested and is_intact(first.conversions)


class Implications:
    def __init__(self, graph: Graph, root: str) -> None:
        self._graph = graph
        self._root = root
        self.paths: dict[str, tuple[str, ...]] = {}
        """Where in the message each column of the table `root` lies."""
        self._fillers: dict[str, list[Edge]] = defaultdict(list)
        self._known: dict[tuple[str, Condition], Facts] = {}

    def add(self, edge: Edge) -> None:
        """Note a way by which the message's values reach a table."""
        self._fillers[edge.query.target].append(edge)

    def of(self, table: str, conditions: Iterable[Condition]) -> tuple[Condition, ...]:
        return conditions_on(_MESSAGE, self._all(table, conditions, 0))

    def of_cases(self, output: Output) -> Cases:
        return tuple((text, self.of(output.uses[0].table, when)) for text, when in output.cases)

    def _all(self, table: str, conditions: Iterable[Condition], hops: int) -> Facts:
        facts = NO_FACTS
        for condition in conditions if hops < _MOST_HOPS else ():
            if (table, condition) not in self._known:
                self._known[table, condition] = self._one(table, condition, hops + 1)
            facts = both(facts, self._known[table, condition])
        return facts

    def _one(self, table: str, condition: Condition, hops: int) -> Facts:
        column = self._graph.key(condition.path[0])
        if table == self._root and column in self.paths:
            path = (*self.paths[column], *condition.path[1:])
            return {(_MESSAGE, path): replace(condition, path=path)}
        ways = [self._named(edge.outputs, column) for edge in self._fillers.get(table, ())]
        if not any(ways) and table in self._graph.tables:
            ways = [self._named(self._graph.tables[table].computed, column)]
        return either([self._through(output, condition, hops) for output in ways])

    def _named(self, outputs: Iterable[Output], column: str) -> Output | None:
        return next((each for each in outputs if self._graph.key(each.name) == column), None)

    def _through(self, output: Output | None, condition: Condition, hops: int) -> Facts:
        if output is None or not output.uses:
            return NO_FACTS
        first = output.uses[0]
        if output.cases:
            met = (when for text, when in output.cases if admits(condition, text))
            return either([self._all(first.table, when, hops) for when in met])
        if not is_plain(output):
            return NO_FACTS
        path = (first.column, *first.path, *condition.path[1:])
        return self._all(first.table, [replace(condition, path=path)], hops)
