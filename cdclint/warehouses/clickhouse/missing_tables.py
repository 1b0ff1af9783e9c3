"""Finds the materialized views whose source or target is not there."""

from collections.abc import Iterator, Sequence

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Query, TableKind, ViewFault, Warehouse
from cdclint.warehouses.ddl.builders import NameIndex
from cdclint.warehouses.ddl.misspelt_tables import NearNames
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder


@record
class Removals:
    """Where a history last took each thing away."""

    tables: NameIndex[Location]
    """By the name that a table had until it was dropped or renamed."""
    readers: NameIndex[Location]
    """By a table that a dropped view read."""


class MissingTables:
    """A table that no file creates may be made elsewhere, so its absence alone proves nothing."""

    def __init__(self, warehouse: Warehouse, builder: WarehouseBuilder, removals: Removals) -> None:
        declared = {table.full_name for table in builder.tables.values()}
        self._tables = {table.name: table for table in warehouse.tables}
        self._declared, self._removals = declared, removals
        read = {source for query in warehouse.queries for source in query.sources}
        fed = (query for query in warehouse.queries if not declared.isdisjoint(query.sources))
        self._filled = filled = {query.target for query in fed}
        tables = [table for table in warehouse.tables if table.name in declared]
        queues = [each for each in tables if each.kind is TableKind.QUEUE and each.name not in read]
        self._unread = [table for table in tables if table.kafka and table.name not in read]
        self._drains = [table for table in queues if table.name in filled and not table.kafka]
        stores = (table for table in tables if table.kind is TableKind.TABLE)
        self._unfilled = [table for table in stores if table.name not in filled]
        self._near_unread, self._near_unfilled = NearNames(self._unread), NearNames(self._unfilled)

    def of(self, views: Sequence[Query]) -> Iterator[ViewFault | Unknown]:
        explained = False
        for view in views:
            found = list(filter(None, (self._source(view, name) for name in view.sources)))
            explained = explained or bool(found)
            yield from found or filter(None, [self._target(view)])
        for table in () if explained else (*self._unread, *self._drains):
            if self._unfilled and (at := self._removals.readers.find(table.parts)):
                message = f"No view reads {table.name} since {at} drops the last.\nNo row lands."
                fix = f"create the view again, or drop {table.name} too"
                yield ViewFault("", table.name, "", at, message, fix, proven=False)
            elif views:
                reason = (
                    f"{table.name} keeps no rows and no view reads it, so where they go is not"
                    " checked."
                )
                fix = "pass its view with --sink"
                yield Unknown(table.location, reason, fix, sink_table=table.name)

    def _source(self, view: Query, name: str) -> ViewFault | None:
        if name in self._declared:
            return None
        outcome = f"{view.target} gets no rows from it."
        if at := self._removals.tables.find(self._tables[name].parts):
            # A view that is left over beside its successor, or after its target, does no harm.
            is_spare = view.target in self._filled or view.target not in self._declared
            if len(view.sources) == 1 and is_spare:
                return None
            message = f"{view.name} reads {name}, which {at} takes away.\n{outcome}"
            fix = f"create {name} again, or make the view read its successor"
            return _fault(view, message, fix)
        if near := self._near_unread.nearest(self._tables[name]):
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
        if name in self._declared or self._declared.isdisjoint(view.sources):
            return None
        if at := self._removals.tables.find(self._tables[name].parts):
            message = (
                f"{view.name} writes to {name}, which {at} takes away.\nNo row can pass through"
                f" {view.sources[0]} until the view or its target is mended."
            )
            return _fault(view, message, f"create {name} again, or drop {view.name}")
        if near := self._near_unfilled.nearest(self._tables[name]):
            meant, is_typo = near
            message = (
                f"{view.name} writes to {name}, which no file creates, and nothing fills {meant}."
                f"\nUnless {name} is made elsewhere, no row lands."
            )
            return _fault(view, message, f"write TO {meant}", is_typo, meant)
        return self._tables[name].incomplete


def _fault(view: Query, message: str, fix: str, proven: bool = True, table: str = "") -> ViewFault:
    return ViewFault(view.name, table or view.target, "", view.location, message, fix, proven)
