"""Follows a delete into a table that keeps current state."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from cdclint.contracts.flags import faulty_flag, flagging, is_stuck, may_filter_deletes, signals
from cdclint.model.contract import (
    ColumnLineage,
    LostDelete,
    Obstacle,
    Outcome,
    key_of_source_columns,
)
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Availability, Event
from cdclint.model.warehouse import Deduplication


def removes_rows(mapping: SinkMapping) -> bool:
    """Whether the sink connector itself deletes from its table."""
    return mapping.applies_deletes and bool(
        mapping.stream.records.keys() & {Event.DELETE, Event.TOMBSTONE}
    )


def sends_deletes(mapping: SinkMapping) -> bool:
    delete = mapping.stream.records.get(Event.DELETE)
    return bool(delete and delete.value and delete.value.availability is not Availability.NULL)


def lost_delete(
    mapping: SinkMapping, key: Deduplication, lineages: Sequence[ColumnLineage]
) -> LostDelete | None:
    if removes_rows(mapping):
        return None
    if not sends_deletes(mapping):
        return LostDelete(Obstacle.NOT_SENT)
    if lineages and not any(Event.DELETE in lineage.events for lineage in lineages):
        # A filter that lets no row through at all is reported as that.
        return LostDelete(Obstacle.FILTERED) if any(each.events for each in lineages) else None
    if lost := empty_key(key, lineages) or faulty_flag(lineages, key):
        return lost
    flags = list(flagging(lineages))
    if not flags:
        stuck = next((each for each in lineages if is_stuck(each) and signals(each.resolved)), None)
        return LostDelete(Obstacle.FLAG_STUCK if stuck else Obstacle.UNFLAGGED, stuck)
    if key.flag and not any(each.destination.column in (None, key.flag) for each in flags):
        return LostDelete(Obstacle.FLAG_UNSET)
    if lineage := _emptied(lineages, key.version, fillers=True):
        return LostDelete(Obstacle.VERSION_EMPTY, lineage)
    return None


def also_live(
    key: Deduplication, lineages: Sequence[ColumnLineage], everywhere: Iterable[ColumnLineage]
) -> LostDelete | None:
    """Where deletes have a view of their own, the view for live rows must leave them out.

    `everywhere` are the lineages into every table, since a view further up may do so for it.
    """
    views: dict[str, list[ColumnLineage]] = defaultdict(list)
    for each in lineages:
        if each.destination.query != each.destination.table:
            views[each.destination.query].append(each)
    for own in views.values() if len(views) > 1 else ():
        live = next((each for each in own if each.events >= {Event.INSERT, Event.DELETE}), None)
        if live is None or any(flagging(own)):
            continue
        # A version that is worked out another way may let the other view's row win.
        if empty_key(key, own) or _versions(key, own) == _versions(key, lineages):
            filtered = any(map(may_filter_deletes, everywhere))
            return None if filtered else LostDelete(Obstacle.ALSO_LIVE, live)
    return None


def _versions(key: Deduplication, lineages: Sequence[ColumnLineage]) -> set[object]:
    ranking = (each for each in lineages if each.destination.column == key.version)
    return {(each.resolved.path, each.destination.conversions) for each in ranking}


def empty_key(key: Deduplication, lineages: Sequence[ColumnLineage]) -> LostDelete | None:
    for column in key.columns if key_of_source_columns(key, lineages) else ():
        # A filler in the key is the replica identity's fault, and is reported as that.
        if lineage := _emptied(lineages, column, fillers=False):
            return LostDelete(Obstacle.KEY_EMPTY, lineage)
    return None


def _emptied(lineages: Sequence[ColumnLineage], column: str, fillers: bool) -> ColumnLineage | None:
    """What a column is read from, if a delete has no real value in any such place."""
    inputs = [
        lineage
        for lineage in lineages
        if lineage.carries_value
        and Event.DELETE in lineage.events
        and (lineage.destination.column or "").lower() == column.lower()
    ]
    for lineage in inputs:
        field = lineage.resolved.variants.get(Event.DELETE)
        if lineage.resolved.outcome is not Outcome.FOUND:
            return None
        if field is not None and not (fillers and field.availability is Availability.FILLER):
            return None
    return min(inputs, key=lambda each: Event.DELETE not in each.resolved.variants, default=None)
