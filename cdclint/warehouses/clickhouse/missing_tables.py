"""Finds the materialized views whose source or target is not there."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from cdclint.model.location import Location
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Query, TableKind, ViewFault, Warehouse
from cdclint.warehouses.ddl.misspelt_tables import nearest


class MissingTables:
    """A table that no file creates may be made elsewhere, so its absence alone proves nothing."""

    def __init__(
        self, warehouse: Warehouse, declared: Collection[str], removed: Mapping[str, Location]
    ) -> None:
        """`removed` says where each table was dropped or renamed away."""
        self._tables = {table.name: table for table in warehouse.tables}
        self._declared, self._removed = declared, removed
        read = {source for query in warehouse.queries for source in query.sources}
        self._filled = {
            query.target
            for query in warehouse.queries
            if any(source in declared for source in query.sources)
        }
        tables = [table for table in warehouse.tables if table.name in declared]
        self._unread = [table for table in tables if table.kafka and table.name not in read]
        self._unfilled = [
            table
            for table in tables
            if table.kind is TableKind.TABLE and table.name not in self._filled
        ]

    def of(self, views: Iterable[Query]) -> Iterator[ViewFault | Unknown]:
        explained, any_view = False, False
        for view in views:
            any_view = True
            found = list(filter(None, (self._source(view, name) for name in view.sources)))
            explained = explained or bool(found)
            yield from found or filter(None, [self._target(view)])
        for table in self._unread if any_view and not explained else ():
            reason = (
                f"No view reads the Kafka table {table.name}, so where its rows go is not checked."
            )
            yield Unknown(
                table.location, reason, "pass its view with --sink", sink_table=table.name
            )

    def _source(self, view: Query, name: str) -> ViewFault | None:
        if name in self._declared:
            return None
        outcome = f"{view.target} gets no rows from it."
        if at := self._removed.get(name):
            # A view that is left over beside its successor does no harm.
            if len(view.sources) == 1 and view.target in self._filled:
                return None
            message = f"{view.name} reads {name}, which {at} takes away.\n{outcome}"
            return _fault(
                view, message, f"create {name} again, or make the view read its successor"
            )
        if near := nearest(self._tables[name], self._unread):
            meant, is_typo = near
            message = (
                f"{view.name} reads {name}, which no file creates, and nothing reads the Kafka"
                f" table {meant}.\nClickHouse refuses to create the view, so {outcome}"
            )
            return _fault(view, message, f"read FROM {meant}", is_typo)
        if self._unread and len(view.sources) == 1 and view.target not in self._filled:
            message = (
                f"{view.name} reads {name}, which no file creates, and nothing reads the Kafka"
                f" table {self._unread[0].name}.\nUnless {name} is made elsewhere, {outcome}"
            )
            fix = f"read the Kafka table, or pass the DDL of {name} with --sink"
            return _fault(view, message, fix, proven=False)
        return None

    def _target(self, view: Query) -> ViewFault | Unknown | None:
        name = view.target
        if name in self._declared or not any(each in self._declared for each in view.sources):
            return None
        if at := self._removed.get(name):
            message = (
                f"{view.name} writes to {name}, which {at} takes away.\nNo row can pass through"
                f" {view.sources[0]} until the view or its target is mended."
            )
            return _fault(view, message, f"create {name} again, or drop {view.name}")
        if near := nearest(self._tables[name], self._unfilled):
            meant, is_typo = near
            message = (
                f"{view.name} writes to {name}, which no file creates, and nothing fills {meant}."
                f"\nUnless {name} is made elsewhere, no row lands."
            )
            return _fault(view, message, f"write TO {meant}", is_typo, meant)
        return self._tables[name].incomplete


def _fault(view: Query, message: str, fix: str, proven: bool = True, table: str = "") -> ViewFault:
    return ViewFault(view.name, table or view.target, "", view.location, message, fix, proven)
