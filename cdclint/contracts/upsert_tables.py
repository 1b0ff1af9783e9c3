"""Finds the tables that keep a stream's rows as current state."""

from collections.abc import Iterator, Mapping, Sequence

from cdclint.contracts.deletes import also_live, lost_delete, removes_rows
from cdclint.contracts.flags import delete_flag
from cdclint.contracts.keyed_queries import is_source_key, keyed_queries
from cdclint.contracts.updates import lost_update
from cdclint.model.contract import ColumnLineage, LostUpdate, Outcome, UpsertTable
from cdclint.model.mapping import SinkMapping
from cdclint.model.warehouse import Deduplication, QueryKey, Warehouse
from cdclint.warehouses.queries.ordering import postorder


class UpsertTables:
    """The keys of a pipeline's warehouse tables, and the views that lead to them."""

    def __init__(self, warehouses: Sequence[Warehouse]) -> None:
        self._keys: dict[str, Deduplication] = {}
        self._aggregating: dict[str, Deduplication] = {}
        self._query_keys: dict[str, QueryKey] = {}
        self._targets: dict[str, list[str]] = {}
        for warehouse in warehouses:
            for table in warehouse.tables:
                if (key := table.deduplication) is not None:
                    (self._aggregating if key.aggregates else self._keys)[table.name] = key
            for query in warehouse.queries:
                if query.key is not None and query.target not in self._keys:
                    earlier = self._query_keys.get(query.target)
                    self._query_keys[query.target] = (
                        earlier if earlier and earlier.deletes else query.key
                    )
                # A refresh rewrites its target, so no single change has to find its row there.
                if not query.refreshable and query.unread is None:
                    for source in query.sources:
                        self._targets.setdefault(source, []).append(query.target)

    def of(
        self, mapping: SinkMapping, by_table: Mapping[str, Sequence[ColumnLineage]]
    ) -> tuple[UpsertTable, ...]:
        name = mapping.table.name
        keys = [(name, mapping.upsert.key)] if mapping.upsert else list(self._first_keyed(name))
        found = [
            _upsert_table(mapping, table, key, by_table)
            for table, key in keys
            # Nothing arrives where the view takes the rows of another source table.
            if table in by_table or table == name
        ]
        if self._targets.get(name, [name]) != [each.table for each in found]:
            found = [each for each in found if each.table == name or _mirrors(mapping, each)]
        for table in filter(self._aggregating.__contains__, by_table) if not found else ():
            key, lineages = self._aggregating[table], by_table[table]
            # Such as one that keeps an `argMaxState` of each column.
            latest = _upsert_table(mapping, table, key, by_table)
            if (
                is_source_key(mapping, latest.key_lineages())
                and not key.summed
                and not lost_update(mapping, key, lineages)
            ):
                found.append(latest)
        return (*found, *keyed_queries(mapping, by_table, self._query_keys, found))

    def lost_updates(
        self, mapping: SinkMapping, by_table: Mapping[str, Sequence[ColumnLineage]]
    ) -> tuple[LostUpdate, ...]:
        reached = postorder([mapping.table.name], lambda table: self._targets.get(table, ()))
        keys = {table: self._aggregating.get(table) or self._keys.get(table) for table in reached}
        lost = (
            lost_update(mapping, key, by_table.get(table, ())) for table, key in keys.items() if key
        )
        return tuple(filter(None, lost))

    def _first_keyed(self, start: str) -> Iterator[tuple[str, Deduplication]]:
        queue, seen = [start], {start}
        for table in queue:
            if table in self._keys:
                yield table, self._keys[table]
                continue
            for target in self._targets.get(table, ()):
                if target not in seen:
                    seen.add(target)
                    queue.append(target)


def _upsert_table(
    mapping: SinkMapping,
    table: str,
    key: Deduplication,
    by_table: Mapping[str, Sequence[ColumnLineage]],
) -> UpsertTable:
    lineages = by_table.get(table, ())
    flag = None if removes_rows(mapping) else delete_flag(lineages, key)
    everywhere = (each for own in by_table.values() for each in own)
    lost = lost_delete(mapping, key, lineages) or also_live(key, lineages, everywhere)
    return UpsertTable(table, key, tuple(lineages), lost, flag)


def _mirrors(mapping: SinkMapping, upsert_table: UpsertTable) -> bool:
    """Whether it copies rows. A rollup, which merges them on purpose, leaves their key out."""
    key = mapping.stream.table.likely_key
    return any(
        lineage.carries_value
        and lineage.resolved.outcome is Outcome.FOUND
        and lineage.resolved.source_column in key
        for lineage in upsert_table.lineages
    )
