"""Joins the engines that keep no rows of their own to the tables that do."""

import re
from collections.abc import Iterator
from contextlib import suppress

from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.names import Name


def join_forwarding_tables(builder: WarehouseBuilder) -> None:
    """Rows pass through a Distributed or Buffer table, inwards unless views fill the other."""
    targets = (builder.tables.find(query.target) for query in builder.queries.values())
    filled = {table.name for table in targets if table}
    fronts = [each for each in builder.tables.values() if isinstance(each, ClickHouseTableBuilder)]
    for front in fronts:
        name = front.storage.forwards_to
        back = builder.tables.find((*front.name[:-1], *name)[-2:]) if name else None
        if back is not None and back is not front:
            outwards = back.name in filled and front.name not in filled
            source, target = (back, front) if outwards else (front, back)
            builder.forward(front.name, source.name, target.name, front.location)
    for front in fronts:
        merges = front.storage.merges
        for merged in _merged(builder, front.name, *merges) if merges else ():
            name = (*front.name[:-1], f"{front.name[-1]} (of {'.'.join(merged)})")
            builder.forward(name, merged, front.name, front.location)


def _merged(builder: WarehouseBuilder, front: Name, databases: str, pattern: str) -> Iterator[Name]:
    """A Merge shows the rows of each table whose name its pattern finds."""
    databases = databases or f"^{re.escape(_database(front))}$"
    for name in builder.tables:
        with suppress(re.error):
            # A table with no qualifier may be in whichever database the script is run in.
            is_near = len(name) == 1 or re.search(databases, _database(name))
            if name != front and is_near and re.search(pattern, name[-1]):
                yield name


def _database(name: Name) -> str:
    return name[-2] if len(name) > 1 else "default"
