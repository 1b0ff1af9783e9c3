"""Works out which columns of each captured table reach its topic."""

from collections import defaultdict
from collections.abc import Sequence

from cdclint.model.capture import Capture
from cdclint.model.contract import Contract, Coverage, Loss, blocker
from cdclint.model.location import Location
from cdclint.model.message import Availability, Event, Field, Image, Step, Stream

_EVENTS = (Event.INSERT, Event.UPDATE, Event.SNAPSHOT)


def cover(captures: Sequence[Capture], contracts: Sequence[Contract]) -> tuple[Coverage, ...]:
    readers: dict[tuple[Location, str], list[Contract]] = defaultdict(list)
    for contract in contracts:
        readers[contract.stream.connector, contract.source].append(contract)
    return tuple(
        _coverage(stream, readers[stream.connector, stream.table.qualified_name])
        for capture in captures
        for stream in capture.streams
        if blocker(stream) is None
    )


def _coverage(stream: Stream, contracts: list[Contract]) -> Coverage:
    carried: dict[str, dict[Event, Field]] = defaultdict(dict)
    causes: dict[str, Step] = {}
    events = [event for event in _EVENTS if event in stream.records]
    for event in events:
        if (value := stream.records[event].value) is not None:
            _collect([value], event, carried, causes)
    losses = tuple(
        Loss(column, causes[column.name], Event.SNAPSHOT in carried.get(column.name, ()))
        for column in stream.table.columns
        if column.name in causes and events[0] not in carried.get(column.name, ())
    )
    read = frozenset(each.source_column for c in contracts for each in c.resolved_fields) - {""}
    return Coverage(stream, dict(carried), losses, tuple(contracts), read)


def _collect(
    fields: Sequence[Field],
    event: Event,
    carried: dict[str, dict[Event, Field]],
    causes: dict[str, Step],
) -> None:
    after, null = Image.AFTER, Availability.NULL
    for field in fields:
        origin = field.origin
        if origin is None:
            _collect(field.schema.fields, event, carried, causes)
            for dropped in field.schema.dropped:
                if dropped.origin is not None and dropped.origin.image is after:
                    causes.setdefault(dropped.origin.column.name, dropped.cause)
        elif origin.image is after and field.availability is not null:
            carried[origin.column.name].setdefault(event, field)
        elif origin.image is after and field.history:
            causes.setdefault(origin.column.name, field.history[-1])
