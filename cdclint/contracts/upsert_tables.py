"""Follows read values into the tables that keep them, for each kind of record."""

from collections.abc import Iterator, Mapping, Sequence

from cdclint.contracts.deletes import lost_delete
from cdclint.contracts.latest import latest_row_views
from cdclint.model.contract import ColumnLineage, Outcome, Path, ResolvedField, UpsertTable
from cdclint.model.mapping import Destination, SinkMapping
from cdclint.model.message import Event
from cdclint.model.warehouse import Condition, Deduplication, Warehouse

_ROW_EVENTS = frozenset(Event) - {Event.TOMBSTONE}


def follow(resolved_fields: Sequence[ResolvedField]) -> tuple[ColumnLineage, ...]:
    by_path = {resolved.read.path: resolved for resolved in resolved_fields}
    taken: dict[tuple[Condition, ...], frozenset[Event]] = {(): _ROW_EVENTS}
    lineages = []
    for resolved in resolved_fields:
        for destination in resolved.read.destinations:
            when = destination.when
            if when not in taken:
                taken[when] = frozenset(
                    event for event in _ROW_EVENTS if _may_hold(when, by_path, event)
                )
            stuck = _stuck_at(destination, by_path) if destination.cases else None
            lineages.append(ColumnLineage(resolved, destination, taken[when], stuck))
    return tuple(lineages)


def _stuck_at(
    destination: Destination, resolved_fields: Mapping[Path, ResolvedField]
) -> str | None:
    possible = {
        text
        for text, when in destination.cases
        if _may_hold(when, resolved_fields, Event.INSERT)
        or _may_hold(when, resolved_fields, Event.DELETE)
    }
    # NULL is not among the cases, so a lone constant may well be set against it.
    chooses = len({text for text, _ in destination.cases}) > 1
    return possible.pop() if chooses and len(possible) == 1 else None


def _may_hold(
    when: Sequence[Condition], resolved_fields: Mapping[Path, ResolvedField], event: Event
) -> bool:
    for condition in when:
        resolved = resolved_fields.get(condition.path)
        field = resolved.variants.get(event) if resolved else None
        if field is None or field.constant is None:
            continue
        if (field.constant in condition.values) == condition.negated:
            return False
    return True


class UpsertTables:
    """Finds the tables that keep a stream's rows as current state."""

    def __init__(self, warehouses: Sequence[Warehouse]) -> None:
        self._keys: dict[str, Deduplication] = {}
        self._targets: dict[str, list[str]] = {}
        for warehouse in warehouses:
            for table in warehouse.tables:
                if table.deduplication is not None:
                    self._keys[table.name] = table.deduplication
            for query in warehouse.queries:
                # A refresh rewrites its target, so no single change has to find its row there.
                if not query.refreshable and query.unread is None:
                    for source in query.sources:
                        self._targets.setdefault(source, []).append(query.target)

    def of(
        self, mapping: SinkMapping, lineages: Sequence[ColumnLineage]
    ) -> tuple[UpsertTable, ...]:
        name = mapping.table.name
        keys = [(name, mapping.upsert.key)] if mapping.upsert else list(self._first_keyed(name))
        upsert_tables = []
        for table, key in keys:
            arriving = tuple(each for each in lineages if each.destination.table == table)
            # Nothing arrives where the view takes the rows of another source table.
            if arriving or table == name:
                upsert_tables.append(
                    UpsertTable(table, key, arriving, lost_delete(mapping, key, arriving))
                )
        if self._targets.get(name, [name]) == [
            upsert_table.table for upsert_table in upsert_tables
        ]:
            return tuple(upsert_tables)
        mirrors = (
            upsert_table
            for upsert_table in upsert_tables
            if upsert_table.table == name or _mirrors(mapping, upsert_table)
        )
        return tuple(mirrors) or latest_row_views(mapping, lineages)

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


def _mirrors(mapping: SinkMapping, upsert_table: UpsertTable) -> bool:
    """Whether it copies rows. A rollup, which merges them on purpose, leaves their key out."""
    key = mapping.stream.table.primary_key
    return any(
        lineage.carries_value
        and lineage.resolved.outcome is Outcome.FOUND
        and lineage.resolved.origin is not None
        and lineage.resolved.origin.column.name in key
        for lineage in upsert_table.lineages
    )
