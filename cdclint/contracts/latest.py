"""Finds the view that turns a changelog into current state by keeping each key's latest row."""

from collections.abc import Sequence
from dataclasses import replace

from cdclint.contracts.deletes import lost_delete
from cdclint.model.contract import Arrival, LostDelete, Obstacle, Store
from cdclint.model.feed import Feed
from cdclint.model.message import Event
from cdclint.model.warehouse import RANKED, Deduplication

_DECIDES_DELETES = "deleted"


def latest_stores(feed: Feed, arrivals: Sequence[Arrival]) -> tuple[Store, ...]:
    """Only a view that ranks by the source's very key. Other rankings are reports."""
    ranked: dict[str, list[Arrival]] = {}
    for arrival in arrivals:
        if arrival.destination.ranks_by:
            ranked.setdefault(arrival.destination.table, []).append(arrival)
    if not ranked or any(map(_picks_deletes, arrivals)):
        return ()
    stores = (_store(feed, parts, arrivals) for parts in ranked.values() if _is_key(feed, parts))
    found = tuple(stores)
    # One that is sound may feed the others, which then rightly see no delete.
    return () if any(store.lost_delete is None for store in found) else found[:1]


def _picks_deletes(arrival: Arrival) -> bool:
    """A query that selects the deletes alone is taken to apply them."""
    return (
        arrival.destination.column is None
        and not arrival.destination.ranks_by
        and (arrival.events == {Event.DELETE})
    )


def _is_key(feed: Feed, parts: Sequence[Arrival]) -> bool:
    columns = {part.link.origin.column.name if part.link.origin else None for part in parts}
    return columns == set(feed.stream.table.primary_key)


def _store(feed: Feed, parts: Sequence[Arrival], arrivals: Sequence[Arrival]) -> Store:
    """The rows as they are ranked. What filters them afterwards counts as their flag."""
    first = parts[0].destination
    names = tuple(dict.fromkeys(part.destination.ranks_by for part in parts))
    key = Deduplication(names, first.location, "PARTITION BY")
    events = frozenset().union(*(part.events for part in parts))
    ranked = [_in_column(part, part.destination.ranks_by, tested=False) for part in parts]
    for arrival in arrivals:
        to = arrival.destination
        in_key = to.ranks_by or (to.column or "").lower() in map(str.lower, names)
        if to.table == first.table and not in_key and RANKED not in to.conversions:
            moved = _in_column(arrival, to.column or _DECIDES_DELETES, to.tested)
            ranked.append(replace(moved, events=events))
    lost = lost_delete(feed, key, ranked)
    if lost is not None and lost.obstacle is Obstacle.FILTERED:
        lost = LostDelete(Obstacle.FILTERED_BEFORE_RANKING)
    return Store(first.table, key, tuple(ranked), lost)


def _in_column(arrival: Arrival, column: str, tested: bool) -> Arrival:
    return replace(arrival, destination=replace(arrival.destination, column=column, tested=tested))
