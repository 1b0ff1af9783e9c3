"""A field's hops from its topic to each warehouse column."""

from collections.abc import Iterator
from dataclasses import replace

from cdclint.model.analysis import Analysis
from cdclint.model.catalog import Column
from cdclint.model.contract import Contract, Link, Outcome, blocker
from cdclint.model.feed import Certainty, Destination, Tie
from cdclint.model.hop import Hop, Way
from cdclint.model.message import Field, Step, Stream


def ways_into_sinks(analysis: Analysis, sent: Stream, column: Column, lost: bool) -> list[Way]:
    """`lost` says that the value was gone before it reached the topic."""
    ways = []
    for contract in analysis.contracts:
        feeder = contract.source, contract.feed.stream.connector
        if feeder == (sent.table.qualified_name, sent.connector):
            for link in (each for each in contract.links if _reads(each, column)):
                steps = tuple(_sink_transforms(link, sent))
                gone = lost or any(hop.lost for hop in steps)
                ways += [steps + way for way in _ways(contract, link, gone)]
    return ways


def ways_without_source(analysis: Analysis) -> Iterator[Way]:
    """From the topic on, for the reads of metadata and of fields that are not there."""
    for contract in analysis.contracts:
        stream = contract.feed.stream
        for link in contract.links:
            if link.origin is None:
                topic = Hop("topic", stream.topic, stream.connector, ".".join(link.read.path))
                topic = _supply(topic, link)
                yield from ((topic, *way) for way in _ways(contract, link, topic.lost))


def noted(hop: Hop, note: str) -> Hop:
    return replace(hop, note="; ".join(filter(None, (hop.note, note))))


def _supply(topic: Hop, link: Link) -> Hop:
    if link.field is not None:
        return replace(topic, type=link.field.schema, note="not one source column")
    if link.outcome is Outcome.UNKNOWN:
        return replace(topic, note="not checked")
    near = f"; did you mean {link.near_match}?" if link.near_match else ""
    return replace(topic, note=f"has no such field{near}", lost=True)


def _reads(link: Link, column: Column) -> bool:
    if link.origin is not None:
        return link.origin.column.name == column.name
    if link.field is not None:
        return _holds(link.field, column)
    named_alike = [part.lower() for part in link.read.path[-1:]] == [column.name.lower()]
    return named_alike and link.outcome is not Outcome.FOUND


def _holds(field: Field, column: Column) -> bool:
    if field.origin is not None:
        return field.origin.column.name == column.name
    return any(_holds(member, column) for member in field.schema.fields)


def _sink_transforms(link: Link, sent: Stream) -> Iterator[Hop]:
    """The steps that the sink connector adds to those of the source."""
    dropping = (link.dropped.cause,) if link.dropped else ()
    on_topic = {step for event in sent.records.values() for step in _steps(event.value)}
    for step in link.field.history if link.field else dropping:
        if step not in on_topic and step.by_transform:
            name = step.name.removeprefix("transform ")
            hop = Hop("transform", name, step.location, note=step.effect)
            if link.field is None:
                yield replace(hop, lost=True, fix=step.fix)
            else:
                yield replace(hop, field=".".join(link.path), type=link.field.schema)


def _steps(field: Field | None) -> Iterator[Step]:
    if field is not None:
        yield from field.history
        yield from (dropped.cause for dropped in field.schema.dropped)
        for member in field.schema.fields:
            yield from _steps(member)


def _ways(contract: Contract, link: Link, lost: bool) -> list[Way]:
    read = link.read
    name, sql = f"{read.table}.{read.column}", read.type.sql if read.type else ""
    first = _judged(Hop("sink", name, read.location, type=sql), contract, link, lost)
    if contract.feed.tie is Tie.GUESSED:
        first = noted(first, "tied by name only")
    onward = [hop for hop in map(_destination, read.destinations) if hop.name != name]
    return [(first, hop) for hop in onward] or [(first,)]


def _judged(hop: Hop, contract: Contract, link: Link, lost: bool) -> Hop:
    feed, wanted = contract.feed, ".".join(link.read.path)
    if lost:
        return replace(hop, note=f"gets {feed.absent}")
    if step := feed.shape_fault or blocker(feed.stream):
        return replace(hop, note=str(step), lost=True, fix=step.fix)
    if link.dropped:
        cause = link.dropped.cause
        return replace(hop, note=f"looks for {wanted}, but {cause}", lost=True, fix=cause.fix)
    if link.misplaced or link.flattened:
        return replace(hop, note=f"looks for {wanted}, not {'.'.join(link.path)}", lost=True)
    if link.outcome is Outcome.ABSENT:
        return replace(hop, note=f"looks for {wanted}, and gets {feed.absent}", lost=True)
    if fault := link.type_fault:
        certain = fault.certainty is Certainty.PROVEN
        note = f"{fault.wire} arrives, and {fault.outcome}"
        return replace(hop, note=note, lost=certain, fix=fault.fix)
    if link.outcome is Outcome.UNKNOWN:
        return replace(hop, note="not checked")
    return hop if wanted.lower() == link.read.column.lower() else replace(hop, field=wanted)


def _destination(to: Destination) -> Hop:
    if to.column is None:
        return Hop("sink", to.table, to.location, note="decides which rows it gets")
    functions = ", ".join(dict.fromkeys(each.function for each in to.conversions))
    note = "only tested" if to.tested else functions and f"through {functions}"
    name, sql = f"{to.table}.{to.column}", to.type.sql if to.type else ""
    return Hop("sink", name, to.location, type=sql, note=note)
