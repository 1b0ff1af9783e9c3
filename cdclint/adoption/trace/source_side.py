"""A column's hops from its table, through a connector's lists and transforms, to its topic."""

from collections.abc import Iterator
from functools import cached_property

from cdclint.capture.kinds import capture
from cdclint.capture.releases import LISTS, spellings
from cdclint.contracts.layout import FieldNode, lay_out
from cdclint.engine.analysis import debezium_releases
from cdclint.model.catalog import Column, Table
from cdclint.model.config import Connector
from cdclint.model.contract import blocker
from cdclint.model.hop import Hop, Way
from cdclint.model.location import Location
from cdclint.model.message import Availability, Event, Image, Step, Stream
from cdclint.model.record import replace
from cdclint.model.state import PipelineState

_LISTS = tuple(key for name in LISTS for key in spellings(name))


def source_hop(table: Table, column: Column) -> Hop:
    sql = column.type.sql if column.type else "unknown type"
    name = f"{table.qualified_name}.{column.name}"
    return Hop("source", name, column.location, type=sql + ("" if column.nullable else " not null"))


class Stages:
    """A connector's streams before its transforms and after each, to show the type at each step."""

    def __init__(self, state: PipelineState, connector: Connector) -> None:
        self._state = state
        self._connector = connector
        self._aliases = connector.items("transforms")

    @cached_property
    def _streams(self) -> list[dict[str, Stream]]:
        state, version = self._state, debezium_releases(self._state)[0].last
        captures = (
            capture(state.catalog, self._cut(count), state.connectors.worker, version)
            for count in range(len(self._aliases) + 1)
        )
        return [{s.table.qualified_name: s for s in each.streams} for each in captures]

    def _cut(self, count: int) -> Connector:
        options = dict(self._connector.options)
        if count < len(self._aliases):
            kept = ",".join(self._aliases[:count])
            options["transforms"] = replace(options["transforms"], value=kept)
        return replace(self._connector, options=options)

    def way(self, table: Table, column: Column) -> tuple[Stream, Way]:
        streams = [each[table.qualified_name] for each in self._streams]
        places = [_locate(stream, column) for stream in streams]
        cause = _loss(streams[0], places[0])
        hops = [*self._lists(cause, source_hop(table, column))]
        if cause is not None:
            stage = "list" if cause.name in _LISTS else "connector"
            hops.append(_lost(stage, cause.name, cause))
        else:
            connector = self._connector
            notes = _effects(_history(streams[0], places[0]))
            hops.append(_hop(places[0], "connector", connector.name, connector.location, notes))
        for index, alias in enumerate(self._aliases, 1):
            if cause is not None:
                break
            stream, place, name = streams[index], places[index], self._transform_name(alias)
            if cause := _loss(stream, place):
                hops.append(_lost("transform", name, cause))
                continue
            earlier = set(_history(streams[index - 1], places[index - 1]))
            steps = tuple(step for step in _history(stream, place) if step not in earlier)
            unmodelled = stream.unmodelled and not streams[index - 1].unmodelled
            note = "not checked from here on" if unmodelled else _effects(steps)
            where = self._connector.where(f"transforms.{alias}.type")
            hops.append(_hop(place, "transform", name, where, note))
        return streams[-1], (*hops, self._topic(streams[-1], places[-1], cause))

    def _lists(self, cause: Step | None, source: Hop) -> Iterator[Hop]:
        for key in _LISTS:
            if cause is not None and cause.name == key:
                return
            if self._connector.text(key):
                option = self._connector.options[key]
                note = "not checked: it holds a placeholder" if option.unresolved else ""
                yield Hop("list", key, option.location, type=source.type, note=note)

    def _transform_name(self, alias: str) -> str:
        kind = self._connector.text(f"transforms.{alias}.type").rpartition(".")[2]
        return f"{alias} ({kind})" if kind else alias

    def _topic(self, stream: Stream, place: FieldNode | None, cause: Step | None) -> Hop:
        prefix = self._connector.where("topic.prefix")
        if cause is not None:
            return Hop("topic", stream.topic, prefix, note="does not stream it")
        return _hop(place, "topic", stream.topic, prefix, "")


def _locate(stream: Stream, column: Column) -> FieldNode | None:
    """The field with the column's new value, or failing that the place where it would have been."""
    root = lay_out(stream)
    nodes = (
        node
        for node in (root, *root.descendants())
        if node.origin and node.origin.column.name == column.name
        if node.origin.image is not Image.BEFORE
    )
    return min(nodes, key=lambda node: node.field is None, default=None)


def _history(stream: Stream, place: FieldNode | None) -> tuple[Step, ...]:
    return (place.field.history if place and place.field else ()) + stream.history


def _loss(stream: Stream, place: FieldNode | None) -> Step | None:
    """What keeps streamed records from carrying the column's value, if anything does."""
    cause = None
    if place and place.field is None and place.dropped:
        cause = place.dropped.cause
    elif place and place.field and place.field.availability is Availability.NULL:
        cause = next(reversed(place.field.history), None)
    return blocker(stream) or cause or stream.lost.get(Event.INSERT)


def _hop(place: FieldNode | None, stage: str, name: str, location: Location, note: str) -> Hop:
    if place is None or place.field is None:
        return Hop(stage, name, location, note=note or "no field of the value holds it")
    path = ".".join(place.path) or "the whole value"
    return Hop(stage, name, location, path, place.field.schema, note)


def _lost(stage: str, name: str, cause: Step) -> Hop:
    return Hop(stage, name, cause.location, note=cause.effect, lost=True, fix=cause.fix)


def _effects(steps: tuple[Step, ...]) -> str:
    return "; ".join(dict.fromkeys(step.effect for step in steps))
