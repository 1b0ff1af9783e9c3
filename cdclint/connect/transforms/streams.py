"""Takes each kind of record of each stream through a connector's transforms."""

from collections.abc import Collection, Iterable, Sequence

from cdclint.connect.roles import is_source
from cdclint.connect.transformed import Transformed
from cdclint.connect.transforms.chain import Chain
from cdclint.connect.transforms.message import Message
from cdclint.connect.transforms.metadata_records import metadata_records
from cdclint.connect.transforms.structs import NULL
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector
from cdclint.model.message import Event, Format, Record, Stream
from cdclint.model.record import replace
from cdclint.model.version import Version

_MOST_TYPICAL_FIRST = (Event.INSERT, Event.UPDATE, Event.SNAPSHOT, Event.DELETE, Event.TOMBSTONE)


def apply_transforms(
    streams: Sequence[Stream],
    connector: Connector,
    version: Version,
    undecided: Collection[str] = (),
) -> Transformed:
    """The `undecided` tables may not be captured, so failing on one of them is no fault."""
    chain = Chain(connector, version)
    if not chain.entries:
        return Transformed(tuple(streams), tuple(chain.faults))
    on_sink = is_source(connector) is False
    results = [_messages(stream, on_sink, undecided) for stream in streams]
    messages = [message for result in results for message in result]
    if not on_sink:
        messages += metadata_records(connector, version)
    for message in messages:
        chain.run(message)
    return Transformed(
        tuple(map(_stream, streams, results)),
        (*chain.faults, *_distinct([fault for each in messages for fault in each.faults])),
        tuple(dict.fromkeys(unknown for each in messages for unknown in each.unknowns)),
    )


def _messages(stream: Stream, on_sink: bool, undecided: Collection[str]) -> list[Message]:
    table, blind = stream.table.qualified_name, stream.unmodelled is not None
    sides = ("key", "value") if stream.key_encoding.format is Format.JSON else ("value",)
    certain = not (blind or stream.excluded or table in undecided)
    return [
        Message(
            stream.topic,
            event,
            record.key,
            record.value,
            table,
            schemaless=() if stream.has_schema else sides,
            timed=on_sink,
            certain=certain,
            lost=stream.lost.get(event),
            unmodelled=stream.unmodelled,
            topic_unknown=stream.topic_unknown,
            blind=blind,
        )
        for event in _MOST_TYPICAL_FIRST
        if (record := stream.records.get(event))
    ] or [_unsent(stream)]


def _unsent(stream: Stream) -> Message:
    """A stream that sends nothing still has a topic to route."""
    message = Message(stream.topic, Event.TOMBSTONE, None, None, stream.table.qualified_name)
    message.sent, message.certain, message.blind = False, False, True
    message.lose_topic(stream.topic_unknown)
    return message


def _stream(stream: Stream, messages: list[Message]) -> Stream:
    sent = [message for message in messages if message.sent]
    typical, encoding = (sent or messages)[0], stream.value_encoding
    records = {
        each.event: Record(each.key, each.value or (NULL if each.null_has_schema else None))
        for each in sent
    }
    return replace(
        stream,
        topic=typical.topic,
        records={event: records[event] for event in stream.records if event in records},
        lost={**stream.lost, **{each.event: each.lost for each in messages if each.lost}},
        history=stream.history + typical.history,
        unmodelled=next((each.unmodelled for each in sent if each.unmodelled), stream.unmodelled),
        topic_unknown=typical.topic_unknown,
        value_encoding=replace(encoding, defaulted_by=encoding.defaulted_by or typical.defaulted),
    )


def _distinct(faults: list[ConfigFault]) -> Iterable[ConfigFault]:
    """One failure for each line. A connector that stops at once never meets a delete."""
    stops = any(fault.kind is FaultKind.REFUSED and fault.proven for fault in faults)
    found: dict[object, ConfigFault] = {}
    for fault in faults:
        if fault.proven or not stops:
            found.setdefault(fault.location if fault.kind is FaultKind.REFUSED else fault, fault)
    return found.values()
