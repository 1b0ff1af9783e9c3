"""A field's hops from its topic to each warehouse column."""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.catalog import Column
from cdclint.model.contract import Contract, Outcome, ResolvedField, blocker
from cdclint.model.hop import Hop, Way
from cdclint.model.mapping import Certainty, Destination, MappingEvidence
from cdclint.model.message import Field, Step, Stream
from cdclint.model.record import replace


def ways_into_sinks(analysis: Analysis, sent: Stream, column: Column, lost: bool) -> list[Way]:
    """`lost` says that the value was gone before it reached the topic."""
    ways: list[Way] = []
    for each in analysis.misroutes:
        if each.connector == sent.connector and sent.table.qualified_name in each.unrouted:
            exchange = Hop("exchange", each.topic.partition(" ")[0], each.location)
            ways.append((replace(exchange, note="reaches no queue", lost=True, fix=each.fix),))
    for contract in analysis.contracts:
        feeder = contract.source, contract.mapping.stream.connector
        if feeder == (sent.table.qualified_name, sent.connector):
            via, table = contract.mapping.via, contract.mapping.table
            if table.dialect == contract.mapping.transport and not lost:
                ways.append((*via, Hop("queue", table.name, table.location)))
            for resolved in (each for each in contract.resolved_fields if _reads(each, column)):
                steps = (*via, *_sink_transforms(resolved, sent))
                gone = lost or any(hop.lost for hop in steps)
                ways += [steps + way for way in _ways(contract, resolved, gone)]
    return ways


def ways_without_source(analysis: Analysis) -> Iterator[Way]:
    """From the topic on, for the reads of metadata and of fields that are not there."""
    for contract in analysis.contracts:
        stream = contract.mapping.stream
        for resolved in contract.resolved_fields:
            if resolved.origin is None:
                topic = Hop("topic", stream.topic, stream.connector, ".".join(resolved.read.path))
                topic = _supply(topic, resolved)
                yield from ((topic, *way) for way in _ways(contract, resolved, topic.lost))


def noted(hop: Hop, note: str) -> Hop:
    return replace(hop, note="; ".join(filter(None, (hop.note, note))))


def _supply(topic: Hop, resolved: ResolvedField) -> Hop:
    if resolved.field is not None:
        return replace(topic, type=resolved.field.schema, note="not one source column")
    if resolved.outcome is Outcome.UNKNOWN:
        return replace(topic, note="not checked")
    near = f"; did you mean {resolved.near_match}?" if resolved.near_match else ""
    return replace(topic, note=f"has no such field{near}", lost=True)


def _reads(resolved: ResolvedField, column: Column) -> bool:
    if resolved.origin is not None:
        return resolved.origin.column.name == column.name
    if resolved.field is not None:
        return _holds(resolved.field, column)
    named_alike = [part.lower() for part in resolved.read.path[-1:]] == [column.name.lower()]
    return named_alike and resolved.outcome is not Outcome.FOUND


def _holds(field: Field, column: Column) -> bool:
    if field.origin is not None:
        return field.origin.column.name == column.name
    return any(_holds(member, column) for member in field.schema.fields)


def _sink_transforms(resolved: ResolvedField, sent: Stream) -> Iterator[Hop]:
    """The steps that the sink connector adds to those of the source."""
    dropping = (resolved.dropped.cause,) if resolved.dropped else ()
    on_topic = {step for event in sent.records.values() for step in _steps(event.value)}
    for step in resolved.field.history if resolved.field else dropping:
        if step not in on_topic and step.transform:
            hop = Hop("transform", step.transform, step.location, note=step.effect)
            if resolved.field is None:
                yield replace(hop, lost=True, fix=step.fix)
            else:
                yield replace(hop, field=".".join(resolved.path), type=resolved.field.schema)


def _steps(field: Field | None) -> Iterator[Step]:
    if field is not None:
        yield from field.history
        yield from (dropped.cause for dropped in field.schema.dropped)
        for member in field.schema.fields:
            yield from _steps(member)


def _ways(contract: Contract, resolved: ResolvedField, lost: bool) -> list[Way]:
    read = resolved.read
    name, sql = f"{read.table}.{read.column}", read.type.sql if read.type else ""
    first = _judged(Hop("sink", name, read.location, type=sql), contract, resolved, lost)
    if contract.mapping.evidence is MappingEvidence.GUESSED:
        first = noted(first, "tied by name only")
    onward = [hop for hop in map(_destination, read.destinations) if hop.name != name]
    return [(first, hop) for hop in onward] or [(first,)]


def _judged(hop: Hop, contract: Contract, resolved: ResolvedField, lost: bool) -> Hop:
    mapping, wanted = contract.mapping, ".".join(resolved.read.path)
    if lost:
        return replace(hop, note=f"gets {mapping.behaviour.absent}")
    if step := mapping.shape_fault or blocker(mapping.stream):
        return replace(hop, note=str(step), lost=True, fix=step.fix)
    if resolved.dropped:
        cause = resolved.dropped.cause
        return replace(hop, note=f"looks for {wanted}, but {cause}", lost=True, fix=cause.fix)
    if resolved.misplaced or resolved.flattened:
        return replace(hop, note=f"looks for {wanted}, not {'.'.join(resolved.path)}", lost=True)
    if resolved.outcome is Outcome.ABSENT:
        return replace(
            hop, note=f"looks for {wanted}, and gets {mapping.behaviour.absent}", lost=True
        )
    if fault := resolved.type_fault:
        certain = fault.certainty is Certainty.PROVEN
        note = f"{fault.wire} arrives, and {fault.outcome}"
        return replace(hop, note=note, lost=certain, fix=fault.fix)
    if resolved.outcome is Outcome.UNKNOWN:
        return replace(hop, note="not checked")
    return hop if wanted.lower() == resolved.read.column.lower() else replace(hop, field=wanted)


def _destination(to: Destination) -> Hop:
    if to.column is None:
        return Hop("sink", to.table, to.location, note="decides which rows it gets")
    functions = ", ".join(dict.fromkeys(each.function for each in to.conversions))
    note = "only tested" if to.tested else functions and f"through {functions}"
    name, sql = f"{to.table}.{to.column}", to.type.sql if to.type else ""
    return Hop("sink", name, to.location, type=sql, note=note)
