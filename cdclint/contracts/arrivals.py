"""Follows read values into the tables that keep them, for each kind of record."""

from collections.abc import Iterator, Mapping, Sequence

from cdclint.contracts.deletes import lost_delete
from cdclint.contracts.latest import latest_stores
from cdclint.model.contract import Arrival, Link, Outcome, Path, Store
from cdclint.model.feed import Destination, Feed
from cdclint.model.message import Event
from cdclint.model.warehouse import Condition, Deduplication, Warehouse

_ROW_EVENTS = frozenset(Event) - {Event.TOMBSTONE}


def follow(links: Sequence[Link]) -> tuple[Arrival, ...]:
    by_path = {link.read.path: link for link in links}
    taken: dict[tuple[Condition, ...], frozenset[Event]] = {(): _ROW_EVENTS}
    arrivals = []
    for link in links:
        for destination in link.read.destinations:
            when = destination.when
            if when not in taken:
                taken[when] = frozenset(
                    event for event in _ROW_EVENTS if _may_hold(when, by_path, event)
                )
            stuck = _stuck_at(destination, by_path) if destination.cases else None
            arrivals.append(Arrival(link, destination, taken[when], stuck))
    return tuple(arrivals)


def _stuck_at(destination: Destination, links: Mapping[Path, Link]) -> str | None:
    possible = {
        text
        for text, when in destination.cases
        if _may_hold(when, links, Event.INSERT) or _may_hold(when, links, Event.DELETE)
    }
    # NULL is not among the cases, so a lone constant may well be set against it.
    chooses = len({text for text, _ in destination.cases}) > 1
    return possible.pop() if chooses and len(possible) == 1 else None


def _may_hold(when: Sequence[Condition], links: Mapping[Path, Link], event: Event) -> bool:
    for condition in when:
        link = links.get(condition.path)
        field = link.variants.get(event) if link else None
        if field is None or field.constant is None:
            continue
        if (field.constant in condition.values) == condition.negated:
            return False
    return True


class Stores:
    """Finds the tables that keep a feed's rows as current state."""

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

    def of(self, feed: Feed, arrivals: Sequence[Arrival]) -> tuple[Store, ...]:
        name = feed.table.name
        keys = [(name, feed.upsert)] if feed.upsert else list(self._first_keyed(name))
        stores = []
        for table, key in keys:
            arriving = tuple(each for each in arrivals if each.destination.table == table)
            # Nothing arrives where the view takes the rows of another source table.
            if arriving or table == name:
                stores.append(Store(table, key, arriving, lost_delete(feed, key, arriving)))
        if self._targets.get(name, [name]) == [store.table for store in stores]:
            return tuple(stores)
        mirrors = (store for store in stores if store.table == name or _mirrors(feed, store))
        return tuple(mirrors) or latest_stores(feed, arrivals)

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


def _mirrors(feed: Feed, store: Store) -> bool:
    """Whether it copies rows. A rollup, which merges them on purpose, leaves their key out."""
    key = feed.stream.table.primary_key
    return any(
        arrival.carries_value
        and arrival.link.outcome is Outcome.FOUND
        and arrival.link.origin is not None
        and arrival.link.origin.column.name in key
        for arrival in store.arrivals
    )
