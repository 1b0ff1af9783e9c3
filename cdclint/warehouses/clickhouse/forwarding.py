"""Joins the engines that keep no rows of their own to the tables that do."""

import re
from contextlib import suppress

from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.names import Name


def join_forwarding_tables(builder: WarehouseBuilder) -> None:
    """Rows pass through a Distributed or Buffer table, inwards unless views fill the other."""
    targets = (builder.tables.find(query.target) for query in builder.queries.values())
    filled = {table.name for table in targets if table}
    for front in list(builder.tables.values()):
        name = front.storage.forwards_to if isinstance(front, ClickHouseTableBuilder) else ()
        back = builder.tables.find((*front.name[:-1], *name)[-2:]) if name else None
        if back is None or back is front:
            continue
        outwards = back.name in filled and front.name not in filled
        source, target = (back, front) if outwards else (front, back)
        builder.forward(front.name, source.name, target.name, front.location)


def join_merge_tables(builder: WarehouseBuilder) -> None:
    """A Merge table shows the rows of each table whose name its pattern finds."""
    tables = list(builder.tables.values())
    for front in tables:
        if not isinstance(front, ClickHouseTableBuilder) or front.storage.merges is None:
            continue
        databases, pattern = front.storage.merges
        databases = databases or f"^{re.escape(_database(front.name))}$"
        for back in (each for each in tables if each is not front):
            with suppress(re.error):
                # A table with no qualifier may be in whichever database the script is run in.
                is_near = len(back.name) == 1 or re.search(databases, _database(back.name))
                if is_near and re.search(pattern, back.name[-1]):
                    name = (*front.name[:-1], f"{front.name[-1]} (of {back.full_name})")
                    builder.forward(name, back.name, front.name, front.location)


def _database(name: Name) -> str:
    return name[-2] if len(name) > 1 else "default"
