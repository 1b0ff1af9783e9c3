"""What ClickHouse's tables and views have beyond others', such as a key that merges rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cdclint.model.record import replace
from cdclint.model.warehouse import Deduplication, DefaultKind, KafkaEngine, Merging, SinkTable
from cdclint.warehouses.clickhouse.engines import Engine
from cdclint.warehouses.ddl.builders import QueryBuilder, SinkTableBuilder

_MERGING = {
    "replacing": Merging.REPLACING,
    "coalescing": Merging.REPLACING,
    "collapsing": Merging.COLLAPSING,
    "versionedcollapsing": Merging.VERSIONED_COLLAPSING,
    "summing": Merging.SUMMING,
    "aggregating": Merging.AGGREGATING,
}
_NUMBER = re.compile(r"u?int\d*|float\d*|decimal\d*|double|bigint")
_SUM_STATE = re.compile(r"AggregateFunction\(\s*sum", re.IGNORECASE)


@dataclass(eq=False, repr=False)
class ClickHouseTableBuilder(SinkTableBuilder):
    storage: Engine = field(default_factory=Engine)

    def finished(self) -> SinkTable:
        table, engine = super().finished(), self.storage
        kafka = KafkaEngine(engine.settings, engine.missing_collection) if engine.is_kafka else None
        in_keys = frozenset(name for key in engine.keys.values() for name in key.names)
        merged = _deduplication(table, engine)
        return replace(table, deduplication=merged, kafka=kafka, in_keys=in_keys)


@dataclass(eq=False, repr=False)
class MaterializedView(QueryBuilder):
    appends: bool = False
    checked_against: frozenset[str] | None = None
    """The target's columns when the view was created; None once MODIFY QUERY has bypassed that."""


def _deduplication(table: SinkTable, engine: Engine) -> Deduplication | None:
    """Merges never cross partitions, so the partition key is part of a row's identity."""
    clause = next((name for name in ("ORDER BY", "PRIMARY KEY") if name in engine.keys), None)
    if clause is None or (merging := _MERGING.get(engine.family or "")) is None:
        return None
    key, partition = engine.keys[clause], engine.keys.get("PARTITION BY")
    sorting = _stored(table, key.names)
    splitting = _stored(table, partition.names) if partition else ()
    extra = tuple(name for name in splitting if name not in sorting)
    clauses = f"{clause} and PARTITION BY" if extra else clause
    roles = engine.column_roles
    version = "".join(_stored(table, (roles["version"],))[:1]) if "version" in roles else ""
    flag = roles.get("is_deleted") or roles.get("sign", "")
    flag = flag if flag and any(column.name == flag for column in table.columns) else ""
    columns = sorting + extra
    summed = tuple(name for name in _summed(table, engine) if name not in columns)
    return Deduplication(columns, key.location, clauses, version, extra, merging, flag, summed)


def _summed(table: SinkTable, engine: Engine) -> Iterator[str]:
    listed = engine.named_arguments
    for column in table.columns if engine.family in ("summing", "aggregating") else ():
        if column.type is None:
            continue
        is_summable = _NUMBER.fullmatch(column.type.name) and (not listed or column.name in listed)
        if _SUM_STATE.search(column.type.sql) or (engine.family == "summing" and is_summable):
            yield column.name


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
