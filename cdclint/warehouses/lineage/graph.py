"""A warehouse's queries, indexed by the tables that they read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cdclint.model.record import replace
from cdclint.model.warehouse import Output, Query, SinkColumn, SinkTable, TableKind, Use, Warehouse
from cdclint.sql.dialects import dialect_named
from cdclint.warehouses.queries.names import is_pseudo_column


@dataclass(slots=True)
class Edge:
    """What one query takes from one of its sources."""

    query: Query
    outputs: list[Output]
    """Each with only its uses of that source."""
    filters: list[Use]


class Graph:
    def __init__(self, warehouse: Warehouse) -> None:
        self.key = dialect_named(warehouse.dialect).name_key
        self.tables = {table.name: table for table in warehouse.tables}
        self._columns: dict[str, dict[str, SinkColumn]] = {}
        self._edges: dict[str, list[Edge]] = defaultdict(list)
        for query in warehouse.queries:
            for source, edge in _edges(query).items():
                self._edges[source].append(edge)

    def edges_from(self, table: str) -> Sequence[Edge]:
        return self._edges.get(table, ())

    def targets(self, table: str) -> Iterator[str]:
        return (edge.query.target for edge in self.edges_from(table))

    def columns(self, table: str) -> dict[str, SinkColumn]:
        """By the keys of their names."""
        if table not in self._columns:
            self._columns[table] = {self.key(c.name): c for c in self.tables[table].columns}
        return self._columns[table]

    def undeclared_columns(self, table: SinkTable) -> list[SinkColumn]:
        """Those that queries name and its DDL lacks, as when the connector adds columns itself."""
        found: dict[str, SinkColumn] = {}
        for edge in self.edges_from(table.name) if table.kind is TableKind.TABLE else ():
            uses = (*(use for each in edge.outputs for use in each.uses), *edge.filters)
            # In a query that is not read in full, such a name may be defined in the rest.
            for use in () if edge.query.unread else uses:
                key = self.key(use.column)
                if key not in self.columns(table.name) and not is_pseudo_column(use.column):
                    column = SinkColumn(use.column, None, use.location, inferred=True)
                    found.setdefault(key, column)
        return list(found.values())


def _edges(query: Query) -> dict[str, Edge]:
    if len(query.sources) == 1:
        return {query.sources[0]: Edge(query, list(query.outputs), list(query.filters))}
    edges = {source: Edge(query, [], []) for source in query.sources}
    for output in query.outputs:
        by_table: dict[str, list[Use]] = defaultdict(list)
        for use in output.uses:
            by_table[use.table].append(use)
        for table, uses in by_table.items():
            edges[table].outputs.append(replace(output, uses=tuple(uses)))
    for use in query.filters:
        edges[use.table].filters.append(use)
    return edges
