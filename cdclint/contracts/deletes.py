"""Follows a delete into a table that keeps current state."""

import re
from collections import defaultdict
from collections.abc import Sequence

from cdclint.model.contract import (
    ColumnLineage,
    LostDelete,
    Obstacle,
    Outcome,
    ResolvedField,
    key_of_source_columns,
)
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Availability, Event
from cdclint.model.warehouse import Deduplication

_FLAG_NAME = re.compile(r"delet|remov|sign|activ", re.IGNORECASE)

_Inputs = dict[str | None, list[ColumnLineage]]
"""By lower-case column; None for what only decides which rows there are."""


def lost_delete(
    mapping: SinkMapping, key: Deduplication, lineages: Sequence[ColumnLineage]
) -> LostDelete | None:
    records = mapping.stream.records
    if mapping.applies_deletes and records.keys() & {Event.DELETE, Event.TOMBSTONE}:
        return None
    delete = records.get(Event.DELETE)
    if delete is None or delete.value is None or delete.value.availability is Availability.NULL:
        return LostDelete(Obstacle.NOT_SENT)
    inputs: _Inputs = defaultdict(list)
    for lineage in lineages:
        if Event.DELETE in lineage.events:
            column = lineage.destination.column
            inputs[column and column.lower()].append(lineage)
    if lineages and not inputs:
        return LostDelete(Obstacle.FILTERED)
    for column in key.columns if key_of_source_columns(key, lineages) else ():
        # A filler in the key is the replica identity's fault, and is reported as that.
        if resolved := _emptied(inputs[column.lower()], fillers=False):
            return LostDelete(Obstacle.KEY_EMPTY, resolved)
    if not _flags(inputs):
        stuck = (
            each.resolved for each in lineages if each.stuck_at and _signals(each.resolved, False)
        )
        resolved = next(stuck, None)
        return LostDelete(Obstacle.FLAG_STUCK if resolved else Obstacle.UNFLAGGED, resolved)
    if resolved := _emptied(inputs[key.version.lower()], fillers=True):
        return LostDelete(Obstacle.VERSION_EMPTY, resolved)
    return None


def _emptied(lineages: Sequence[ColumnLineage], fillers: bool) -> ResolvedField | None:
    """What a column is read from, if a delete has no real value in any such place."""
    resolved_fields = [lineage.resolved for lineage in lineages if lineage.carries_value]
    for resolved in resolved_fields:
        field = resolved.variants.get(Event.DELETE)
        if resolved.outcome is not Outcome.FOUND:
            return None
        if field is not None and not (fillers and field.availability is Availability.FILLER):
            return None
    return next(
        (resolved for resolved in resolved_fields if Event.DELETE in resolved.variants),
        next(iter(resolved_fields), None),
    )


def _flags(inputs: _Inputs) -> bool:
    """Whether some column comes out differently for a delete, and holds no source value."""
    for column, lineages in inputs.items():
        if column is None:
            # A view that takes only deletes writes its flag as a literal.
            if any(Event.INSERT not in lineage.events for lineage in lineages):
                return True
        elif not any(lineage.carries_value and lineage.resolved.origin for lineage in lineages):
            named = _FLAG_NAME.search(column) is not None
            if any(_signals(each.resolved, named) for each in lineages if each.stuck_at is None):
                return True
    return False


def _signals(resolved: ResolvedField, named_as_flag: bool) -> bool:
    if resolved.outcome is Outcome.UNKNOWN:
        return named_as_flag
    insert, delete = resolved.variants.get(Event.INSERT), resolved.variants.get(Event.DELETE)
    if insert is not None and delete is not None:
        return insert.constant != delete.constant
    # Such as `after` being null.
    return named_as_flag and insert is not delete
