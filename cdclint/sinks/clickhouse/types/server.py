"""What the type checks of one ClickHouse warehouse share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from cdclint.model.warehouse import Query, TableKind, Warehouse
from cdclint.warehouses.clickhouse.releases import candidates


class ClickHouseServer:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse, self.releases = warehouse, candidates(warehouse.version)
        models = {table.name for table in warehouse.tables if table.kind is TableKind.MODEL}
        views = (query for query in warehouse.queries if query.target not in models)
        self.nullable_outputs = frozenset(_nullable_outputs(views))
        self.sound: dict[Hashable, set[Hashable]] = defaultdict(set)
        """What the type checkers share, for each way of reading messages."""


def _nullable_outputs(views: Iterable[Query]) -> Iterator[tuple[str, str]]:
    """The tables and columns to which a streaming view writes a Nullable value, unfiltered."""
    for view in views:
        filtered = {(use.column, use.path) for use in view.filters}
        for output in () if view.refreshable else view.outputs:
            is_nullable = output.type and output.type.nullable and len(output.uses) == 1
            if is_nullable and (output.uses[0].column, output.uses[0].path) not in filtered:
                yield view.target, output.name
