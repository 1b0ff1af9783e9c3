"""Finds a warehouse's tables by the names that connectors and source tables give them."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from cdclint.model.message import Stream
from cdclint.model.warehouse import SinkTable, TableKind, Warehouse
from cdclint.sinks.protocol import Sink, Target
from cdclint.sinks.registry import BY_DIALECT
from cdclint.sinks.routing.topics import fits
from cdclint.warehouses.lineage import Lineage

_STORED = (TableKind.TABLE, TableKind.QUEUE)


def plain_name(name: str) -> str:
    """What stays of a name however a sink sanitises it."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def is_declared(table: SinkTable) -> bool:
    """Whether DDL declares the table, rather than a query or a dbt source only naming it."""
    return not table.incomplete or not all(column.inferred for column in table.columns)


def source_names(stream: Stream) -> set[str]:
    return {plain_name(stream.table.name), plain_name(stream.table.qualified_name)}


class IndexedWarehouse:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse, self.lineage = warehouse, Lineage(warehouse)
        self.stored = [table for table in warehouse.tables if table.kind in _STORED]
        """The tables that something outside the warehouse can write to."""
        self.filled = {query.target for query in warehouse.queries}
        self._by_name: dict[str, list[SinkTable]] = defaultdict(list)
        for table in self.stored:
            self._by_name[plain_name(table.bare_name)].append(table)

    @cached_property
    def sink(self) -> Sink:
        return BY_DIALECT[self.warehouse.dialect].open(self.warehouse)

    def called(self, name: str) -> list[SinkTable]:
        """The tables of that name, whatever their letter case, punctuation and qualifiers."""
        return self._by_name.get(plain_name(name), [])

    def find(self, target: Target, ignore_case: bool) -> list[SinkTable]:
        """The table that a connector writes to, or several where the names do not say which."""
        if not target.reachable or not target.name.strip("*_."):
            return []
        fold = str.lower if ignore_case else str
        tables = self.stored if "*" in target.name else self.called(target.name)
        found = [
            table
            for table in tables
            if fits(fold(target.name), fold(table.bare_name)) and lies_with(table, target, fold)
        ]
        return [table for table in found if table.name == str(target)] or found


def lies_with(table: SinkTable, target: Target, fold: Callable[[str], str] = str.lower) -> bool:
    """Whether the table can be in the database and schema that the target names."""
    pairs = zip(reversed(target.qualifiers), reversed(table.qualifiers), strict=False)
    return all(
        not wanted or "{" in given or fits(fold(wanted), fold(given)) for wanted, given in pairs
    )
