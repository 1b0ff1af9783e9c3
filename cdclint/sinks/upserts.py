"""Connectors that keep a table as current state, and delete a row on a null value."""

from dataclasses import replace

from cdclint.model.feed import Feed
from cdclint.model.message import Event, Stream
from cdclint.model.warehouse import Deduplication

_KEEP_TOMBSTONES = (
    "set delete.tombstone.handling.mode=tombstone on the unwrap"
    " (drop.tombstones=false before Debezium 2.5)"
)


def has_null_values(stream: Stream) -> bool:
    return any(record.value is None for record in stream.records.values())


def upserting(feed: Feed, key: Deduplication, deletes: bool, switch: str) -> Feed:
    """`deletes` says whether the option that `switch` describes is on."""
    stream = feed.stream
    remedies = [] if deletes else [f"set {switch} on the sink connector"]
    if not has_null_values(stream):
        cause = stream.lost.get(Event.TOMBSTONE)
        if cause is None or cause.name.startswith("transform"):
            remedies.append(_KEEP_TOMBSTONES)
        elif cause is not stream.lost.get(Event.DELETE):
            remedies.append(cause.fix or f"change {cause.name} so that tombstones are sent")
    # The unwrap's own advice is a flag column, which this sink does not need.
    cause = stream.lost.get(Event.DELETE)
    if cause is not None and cause.name.startswith("transform"):
        stream = replace(stream, lost={**stream.lost, Event.DELETE: replace(cause, fix="")})
    return replace(
        feed,
        stream=stream,
        upsert=key,
        applies_deletes=feed.applies_deletes or not remedies,
        delete_fix=", and ".join(remedies),
    )
