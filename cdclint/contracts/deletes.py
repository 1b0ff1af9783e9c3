"""Follows a delete into a table that keeps current state."""

import re
from collections import defaultdict
from collections.abc import Sequence

from cdclint.model.contract import (
    Arrival,
    Link,
    LostDelete,
    Obstacle,
    Outcome,
    key_of_source_columns,
)
from cdclint.model.feed import Feed
from cdclint.model.message import Event, Fill
from cdclint.model.warehouse import Deduplication

_FLAG_NAME = re.compile(r"delet|remov|sign|activ", re.IGNORECASE)

_Inputs = dict[str | None, list[Arrival]]
"""By lower-case column; None for what only decides which rows there are."""


def lost_delete(feed: Feed, key: Deduplication, arrivals: Sequence[Arrival]) -> LostDelete | None:
    records = feed.stream.records
    if feed.applies_deletes and records.keys() & {Event.DELETE, Event.TOMBSTONE}:
        return None
    delete = records.get(Event.DELETE)
    if delete is None or delete.value is None or delete.value.fill is Fill.NULL:
        return LostDelete(Obstacle.NOT_SENT)
    inputs: _Inputs = defaultdict(list)
    for arrival in arrivals:
        if Event.DELETE in arrival.events:
            column = arrival.destination.column
            inputs[column and column.lower()].append(arrival)
    if arrivals and not inputs:
        return LostDelete(Obstacle.FILTERED)
    for column in key.columns if key_of_source_columns(key, arrivals) else ():
        # A filler in the key is the replica identity's fault, and is reported as that.
        if link := _emptied(inputs[column.lower()], fillers=False):
            return LostDelete(Obstacle.KEY_EMPTY, link)
    if not _flags(inputs):
        stuck = (each.link for each in arrivals if each.stuck_at and _signals(each.link, False))
        link = next(stuck, None)
        return LostDelete(Obstacle.FLAG_STUCK if link else Obstacle.UNFLAGGED, link)
    if link := _emptied(inputs[key.version.lower()], fillers=True):
        return LostDelete(Obstacle.VERSION_EMPTY, link)
    return None


def _emptied(arrivals: Sequence[Arrival], fillers: bool) -> Link | None:
    """What a column is read from, if a delete has no real value in any such place."""
    links = [arrival.link for arrival in arrivals if arrival.carries_value]
    for link in links:
        field = link.variants.get(Event.DELETE)
        if link.outcome is not Outcome.FOUND:
            return None
        if field is not None and not (fillers and field.fill is Fill.FILLER):
            return None
    return next((link for link in links if Event.DELETE in link.variants), next(iter(links), None))


def _flags(inputs: _Inputs) -> bool:
    """Whether some column comes out differently for a delete, and holds no source value."""
    for column, arrivals in inputs.items():
        if column is None:
            # A view that takes only deletes writes its flag as a literal.
            if any(Event.INSERT not in arrival.events for arrival in arrivals):
                return True
        elif not any(arrival.carries_value and arrival.link.origin for arrival in arrivals):
            named = _FLAG_NAME.search(column) is not None
            if any(_signals(each.link, named) for each in arrivals if each.stuck_at is None):
                return True
    return False


def _signals(link: Link, named_as_flag: bool) -> bool:
    if link.outcome is Outcome.UNKNOWN:
        return named_as_flag
    insert, delete = link.variants.get(Event.INSERT), link.variants.get(Event.DELETE)
    if insert is not None and delete is not None:
        return insert.constant != delete.constant
    # Such as `after` being null.
    return named_as_flag and insert is not delete
