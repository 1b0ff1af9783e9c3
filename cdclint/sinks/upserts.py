"""Connectors that keep a table as current state, and delete a row on a null value."""

from cdclint.model.config import Connector
from cdclint.model.mapping import SinkMapping, Upsert
from cdclint.model.message import Event, Step, Stream
from cdclint.model.record import replace
from cdclint.model.warehouse import Deduplication
from cdclint.sinks import options

_KEEP_TOMBSTONES = (
    "set delete.tombstone.handling.mode=tombstone on the unwrap"
    " (drop.tombstones=false before Debezium 2.5)"
)


def has_null_values(stream: Stream) -> bool:
    return any(record.value is None for record in stream.records.values())


def deletes_off(connector: Connector, key: str, remedy: str) -> Step:
    return options.step(connector, key, "is not set to apply it", f"set {remedy} on the sink")


def upserting(mapping: SinkMapping, key: Deduplication, off: Step | None) -> SinkMapping:
    """The mapping of a connector that upserts by `key`. `off` is what keeps it from deleting."""
    stream = mapping.stream
    remedies = [off.fix] if off else []
    cause = stream.lost.get(Event.DELETE)
    if has_null_values(stream):
        cause = off and replace(off, fix="")
    else:
        blocker = stream.lost.get(Event.TOMBSTONE)
        by_unwrap = blocker is None or bool(blocker.transform)
        if by_unwrap or (cause is not None and cause.transform):
            remedies.append(_KEEP_TOMBSTONES)
        if blocker is not None and not by_unwrap and blocker != cause:
            remedies.append(blocker.fix or f"change {blocker.name} so that tombstones are sent")
        if cause is not None and cause.transform:
            # The unwrap's own advice is a flag column, which this sink does not need.
            cause = replace(cause, fix="")
    delete = stream.records.get(Event.DELETE)
    if cause is not None and (delete is None or delete.value is None):
        stream = replace(stream, lost={**stream.lost, Event.DELETE: cause})
    fix = ", and ".join(remedies)
    return replace(mapping, stream=stream, upsert=Upsert(key, not fix, fix))
