"""Finds the queries that read a table which no file creates, named almost like one that is."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from cdclint.model.warehouse import SinkTable, TableKind, ViewFault, Warehouse

_SERIAL = re.compile(r"\d+|_[A-Za-z]$")
_SHORTEST = 4


def misspelt_sources(warehouse: Warehouse, declared: Collection[str]) -> Iterator[ViewFault]:
    """Never proven, because a sink connector may create the table."""
    tables = {table.name: table for table in warehouse.tables}
    read = {source for query in warehouse.queries for source in query.sources}
    unread = NearNames(
        table
        for table in warehouse.tables
        if table.name in declared and table.name not in read and table.kind is TableKind.TABLE
    )
    for query in warehouse.queries:
        for name in (each for each in query.sources if each not in declared):
            near = unread.nearest(tables[name])
            if near is not None and near[1] and near[0] != query.target:
                message = (
                    f"{query.name} reads {name}, which no file creates, and nothing reads"
                    f" {near[0]}.\nUnless {name} is made elsewhere, {query.target} gets no rows."
                )
                fix = f"read FROM {near[0]}"
                yield ViewFault(query.name, query.target, "", query.location, message, fix, False)


class NearNames:
    """Tables, to be found by a name with one letter added, lost, changed or moved."""

    def __init__(self, tables: Iterable[SinkTable]) -> None:
        self._tables = list(tables)

    @cached_property
    def _by_near_name(self) -> dict[str, SinkTable]:
        return {name: table for table in self._tables for name in _shortened(table)}

    def nearest(self, missing: SinkTable) -> tuple[str, bool] | None:
        """The table that was likely meant, and whether the name is plainly a misspelling of it."""
        meant = next(filter(None, map(self._by_near_name.get, _shortened(missing))), None)
        if meant is None or re.search("[${]", missing.name):
            return None
        # `orders2`, `orders_b`, or `orders` in another database, may well be another table.
        marks = [_SERIAL.findall(table.bare_name) for table in (missing, meant)]
        return meant.name, missing.bare_name != meant.bare_name and marks[0] == marks[1]


def _shortened(table: SinkTable) -> list[str]:
    """The table's name, and then that without each of its letters."""
    name = table.bare_name.lower()
    places = range(len(name)) if len(name) >= _SHORTEST else ()
    return [name, *(name[:place] + name[place + 1 :] for place in places)]
