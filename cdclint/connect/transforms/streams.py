"""Takes each kind of record of each stream through a connector's transforms."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from cdclint.connect.roles import is_source
from cdclint.connect.transformed import Transformed
from cdclint.connect.transforms.chain import Chain
from cdclint.connect.transforms.message import Message
from cdclint.connect.transforms.metadata_records import metadata_records
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector
from cdclint.model.message import (
    UNKNOWN_TYPE,
    Availability,
    Event,
    Field,
    Format,
    Record,
    Stream,
)
from cdclint.model.version import Version

_NULL = Field("", UNKNOWN_TYPE, availability=Availability.NULL)
_MOST_TYPICAL_FIRST = (Event.INSERT, Event.UPDATE, Event.SNAPSHOT, Event.DELETE, Event.TOMBSTONE)


def apply_transforms(
    streams: Sequence[Stream],
    connector: Connector,
    version: Version,
    undecided: Collection[str] = (),
) -> Transformed:
    """The `undecided` tables may not be captured, so failing on one of them is no fault."""
    chain = Chain(connector, version)
    if not chain:
        return Transformed(tuple(streams), tuple(chain.faults))
    on_sink = is_source(connector) is False
    results = [
        [chain.run(message) for message in _messages(stream, on_sink, undecided)]
        for stream in streams
    ]
    messages = [message for result in results for message in result]
    if not on_sink:
        messages += map(chain.run, metadata_records(connector))
    return Transformed(
        tuple(map(_stream, streams, results)),
        (*chain.faults, *_distinct([fault for each in messages for fault in each.faults])),
        tuple(dict.fromkeys(unknown for each in messages for unknown in each.unknowns)),
    )


def _messages(stream: Stream, on_sink: bool, undecided: Collection[str]) -> list[Message]:
    """A stream that sends nothing still has a topic to route."""
    table = stream.table.qualified_name
    schemaless = {"value"} if not stream.has_schema else set()
    if not stream.has_schema and stream.key_encoding.format is Format.JSON:
        schemaless.add("key")
    blind = stream.unmodelled is not None
    unsent = Message(
        stream.topic,
        Event.TOMBSTONE,
        None,
        None,
        table,
        frozenset(schemaless),
        timed=on_sink,
        sent=False,
        certain=False,
        blind=True,
        unmodelled=stream.unmodelled,
        topic_unknown=stream.topic_unknown,
    )
    certain = not (blind or stream.excluded or table in undecided)
    return [
        replace(
            unsent,
            event=event,
            key=record.key,
            value=record.value,
            sent=True,
            lost=stream.lost.get(event),
            certain=certain,
            blind=blind,
        )
        for event in _MOST_TYPICAL_FIRST
        if (record := stream.records.get(event))
    ] or [unsent]


def _stream(stream: Stream, messages: list[Message]) -> Stream:
    sent = [message for message in messages if message.sent]
    typical = (sent or messages)[0]
    encoding = stream.value_encoding
    by_event = {message.event: _record(message) for message in sent}
    return replace(
        stream,
        topic=typical.topic,
        records={event: by_event[event] for event in stream.records if event in by_event},
        lost={**stream.lost, **{each.event: each.lost for each in messages if each.lost}},
        history=(*stream.history, *typical.history),
        unmodelled=next((each.unmodelled for each in sent if each.unmodelled), stream.unmodelled),
        topic_unknown=typical.topic_unknown,
        value_encoding=replace(encoding, defaulted_by=encoding.defaulted_by or typical.defaulted),
    )


def _record(message: Message) -> Record:
    return Record(message.key, message.value or (_NULL if message.null_has_schema else None))


def _distinct(faults: list[ConfigFault]) -> Iterable[ConfigFault]:
    """One failure for each line. A connector that stops at once never meets a delete."""
    stops = any(fault.kind is FaultKind.REFUSED and fault.proven for fault in faults)
    found: dict[object, ConfigFault] = {}
    for fault in faults:
        if fault.proven or not stops:
            found.setdefault(fault.location if fault.kind is FaultKind.REFUSED else fault, fault)
    return found.values()
