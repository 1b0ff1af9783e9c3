"""Joins the engines and table functions that keep no rows of their own to the tables that do."""

import re
from collections.abc import Iterator
from contextlib import suppress

from sqlglot import exp

from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement
from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder, MaterializedView
from cdclint.warehouses.clickhouse.engines import merged_tables
from cdclint.warehouses.ddl.builders import QueryBuilder
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.queries.names import Name
from cdclint.warehouses.queries.parsing import Parsed, select_all, undisguised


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
    for query in builder.queries.values():
        # ClickHouse refuses a table function as the source of a view that runs on each insert.
        if query.refreshable or not isinstance(query, MaterializedView):
            _spell_out_merges(builder, query)


def _spell_out_merges(builder: WarehouseBuilder, query: QueryBuilder) -> None:
    """`FROM merge(…)` reads the union, by name, of the tables that it finds."""
    select = query.select
    if not isinstance(select, Parsed) or "merge" not in select.text.lower():
        return
    for node in list(select.tree.find_all(exp.Table)):
        if not isinstance(node.this, exp.Anonymous) or node.this.name.lower() != "merge":
            continue
        listed = undisguised(", ".join(each.sql("clickhouse") for each in node.this.expressions))
        patterns = merged_tables(
            Cursor.of(Statement(listed, query.location, select.dialect)).split()
        )
        if patterns and (names := list(_merged(builder, query.name, *patterns))):
            union: exp.Query = select_all(names[0])
            for name in names[1:]:
                union = exp.Union(this=union, expression=select_all(name), by_name=True)
            node.replace(exp.Subquery(this=union, alias=node.args.get("alias")))


def _merged(builder: WarehouseBuilder, front: Name, databases: str, pattern: str) -> Iterator[Name]:
    """A Merge shows the rows of each table whose name its pattern finds."""
    databases = databases or f"^{re.escape(_database(front))}$"
    for name in builder.tables:
        with suppress(re.error, OverflowError):
            # A table with no qualifier may be in whichever database the script is run in.
            is_near = len(name) == 1 or re.search(databases, _database(name))
            if name != front and is_near and re.search(pattern, name[-1]):
                yield name


def _database(name: Name) -> str:
    return name[-2] if len(name) > 1 else "default"
