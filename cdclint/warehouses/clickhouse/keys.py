"""The key by which a table's engine merges rows into one."""

import re

from cdclint.model.warehouse import Deduplication, DefaultKind, SinkTable
from cdclint.warehouses.clickhouse.engines import Engine

_KEEPS_ONE_ROW = re.compile(
    r"(Replicated|Shared)?(Replacing|Coalescing|(Versioned)?Collapsing)MergeTree", re.IGNORECASE
)


def deduplication(table: SinkTable, engine: Engine) -> Deduplication | None:
    """Merges never cross partitions, so the partition key is part of a row's identity."""
    clause = next((name for name in ("ORDER BY", "PRIMARY KEY") if name in engine.keys), None)
    if clause is None or not _KEEPS_ONE_ROW.fullmatch(engine.name):
        return None
    key, partition = engine.keys[clause], engine.keys.get("PARTITION BY")
    sorting = _stored(table, key.names)
    splitting = _stored(table, partition.names) if partition else ()
    extra = tuple(name for name in splitting if name not in sorting)
    clauses = f"{clause} and PARTITION BY" if extra else clause
    versions = _stored(table, engine.named_arguments[:1]) if "Replacing" in engine.name else ()
    return Deduplication(sorting + extra, key.location, clauses, "".join(versions[:1]), extra)


def _stored(table: SinkTable, names: tuple[str, ...]) -> tuple[str, ...]:
    """The columns that these names are, or are plainly computed from."""
    default_kinds = {column.name: column.default_kind for column in table.columns}
    inputs = {
        output.name: [use.column for use in output.uses]
        for output in table.computed
        if default_kinds.get(output.name) is DefaultKind.COMPUTED
        and not any(use.path for use in output.uses)
    }
    queue, found = list(names), []
    for name in queue:
        if inputs.get(name):
            queue.extend(each for each in inputs[name] if each not in queue)
        elif name in default_kinds or (name := name.partition(".")[0]) in default_kinds:
            found.append(name)
    return tuple(dict.fromkeys(found))
