"""The key by which a table's engine merges rows into one."""

import re
from collections.abc import Sequence

from cdclint.model.warehouse import Deduplication, SinkColumn
from cdclint.sinks.clickhouse.ddl.drafts import Table

_KEEPS_ONE_ROW = re.compile(
    r"(Replicated|Shared)?(Replacing|(Versioned)?Collapsing)MergeTree", re.IGNORECASE
)


def deduplication(table: Table, columns: Sequence[SinkColumn]) -> Deduplication | None:
    """Merges never cross partitions, so the partition key is part of a row's identity."""
    engine = table.storage
    if not _KEEPS_ONE_ROW.fullmatch(engine.name):
        return None
    clause = next((name for name in ("ORDER BY", "PRIMARY KEY") if name in engine.keys), None)
    if clause is None:
        return None
    key, partition = engine.keys[clause], engine.keys.get("PARTITION BY")
    declared = {column.name for column in columns}
    sorting = _stored(table, key.names, declared)
    splitting = _stored(table, partition.names, declared) if partition else ()
    if extra := [name for name in splitting if name not in sorting]:
        return Deduplication((*sorting, *extra), key.location, f"{clause} and PARTITION BY")
    return Deduplication(sorting, key.location, clause)


def _stored(table: Table, names: tuple[str, ...], declared: set[str]) -> tuple[str, ...]:
    """The written columns that these names are, or are computed from."""
    queue, found = list(names), []
    for name in queue:
        inputs = [each for each in table.computed_from.get(name, ()) if each in declared]
        if inputs:
            queue.extend(each for each in inputs if each not in queue)
        elif name in declared or (name := name.partition(".")[0]) in declared:
            found.append(name)
    return tuple(dict.fromkeys(found))
