"""Finds the queries that read a table which no file creates, named almost like one that is."""

import re
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches

from cdclint.model.warehouse import SinkTable, TableKind, ViewFault, Warehouse


def misspelt_sources(warehouse: Warehouse, declared: Collection[str]) -> Iterator[ViewFault]:
    """Never proven, because a sink connector may create the table."""
    tables = {table.name: table for table in warehouse.tables}
    read = {source for query in warehouse.queries for source in query.sources}
    unread = [
        table
        for table in warehouse.tables
        if table.name in declared and table.name not in read and table.kind is TableKind.TABLE
    ]
    for query in warehouse.queries:
        for name in (each for each in query.sources if each not in declared):
            near = nearest(tables[name], unread)
            if near is not None and near[1] and near[0] != query.target:
                message = (
                    f"{query.name} reads {name}, which no file creates, and nothing reads"
                    f" {near[0]}.\nUnless {name} is made elsewhere, {query.target} gets no rows."
                )
                fix = f"read FROM {near[0]}"
                yield ViewFault(query.name, query.target, "", query.location, message, fix, False)


def nearest(missing: SinkTable, candidates: Iterable[SinkTable]) -> tuple[str, bool] | None:
    """The table that was likely meant, and whether the name is plainly a misspelling of it."""
    by_name = {table.bare_name.lower(): table for table in candidates}
    name = missing.bare_name.lower()
    close = get_close_matches(name, by_name, 1, 0.8)
    if not close or re.search("[${]", missing.name):
        return None
    meant = by_name[close[0]]
    # `orders_v2`, or `orders` in another database, may well be another table.
    numbered = re.findall(r"\d+", name) != re.findall(r"\d+", close[0])
    is_typo = missing.bare_name != meant.bare_name and abs(len(name) - len(close[0])) <= 1
    return meant.name, is_typo and not numbered
