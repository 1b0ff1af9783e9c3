"""Takes the streams that a sink connector consumes to the tables that it writes."""

from collections.abc import Sequence
from dataclasses import replace

from cdclint.connect.converters import decode
from cdclint.connect.transforms import apply_transforms
from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import MappingEvidence, NameMatch, SinkMapping
from cdclint.model.message import Format, Stream
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options
from cdclint.sinks.protocol import SinkConnector, Target
from cdclint.sinks.routing.tables import WritableTables, is_declared, plain_name, source_names
from cdclint.warehouses.lineage import Lineage


@record
class Route:
    """One stream's way through a sink connector."""

    sent: Stream
    """The stream as it lies on the topic."""
    stream: Stream
    """The stream as the connector's converter and transforms hand it over."""
    targets: Sequence[Target]
    tables: Sequence[SinkTable]
    """Those of the targets that DDL declares."""
    unknown: Unknown | None
    """Why the stream may go to another table."""

    @property
    def names(self) -> set[str]:
        """What a table that is meant for this stream is likely to be called."""
        topics = (self.sent.topic, self.stream.topic)
        named = (*topics, *(topic.rpartition(".")[2] for topic in topics))
        targeted = (target.name for target in self.targets if target.name)
        return {plain_name(name) for name in (*named, *targeted)} | source_names(self.sent)

    def table_for(self, target: Target) -> SinkTable:
        """The target's table or, with no DDL, a stand-in that has no columns."""
        name = target.name or self.sent.topic
        declared = (each for each in self.tables if each.bare_name.lower() == name.lower())
        return next(declared, SinkTable("", str(target) or name, name, (), target.location))


@record
class Router:
    sink: SinkConnector
    tables: WritableTables
    lineage: Lineage
    worker: Connector | None
    debezium: Version

    @property
    def connector(self) -> Connector:
        return self.sink.connector

    @property
    def unsettled(self) -> Unknown | None:
        """The placeholder in an option that decides what the connector writes, if there is one."""
        return options.unresolved(self.connector, self.sink.behaviour_options)

    def route(self, streams: Sequence[Stream]) -> tuple[list[Route], list[ConfigFault | Unknown]]:
        decoded = [decode(stream, self.connector, self.worker) for stream in streams]
        arriving = [each.streams[0] for each in decoded]
        transformed = apply_transforms(arriving, self.connector, self.debezium)
        notes: list[ConfigFault | Unknown] = []
        for stage in (*decoded, transformed):
            notes += (*stage.faults, *stage.unknowns)
        pairs = zip(streams, transformed.streams, strict=True)
        return [self._route(sent, stream) for sent, stream in pairs], notes

    def mapping(self, route: Route, table: SinkTable, intended: bool = False) -> SinkMapping:
        """How the route's stream arrives in `table`, or with `intended` how it would."""
        mapping = self.sink.mapping(route.stream, table, self.lineage.of(route.sent))
        unmodelled = mapping.stream.unmodelled or self.unsettled
        stream = replace(mapping.stream, topic=route.sent.topic, unmodelled=unmodelled)
        skips, asked = self.sink.skips_errors(), self.connector.text("errors.tolerance")
        behaviour = replace(
            mapping.behaviour,
            # A query may spell a column in any case.
            name_match=mapping.behaviour.name_match
            if is_declared(table)
            else NameMatch.IGNORE_CASE,
            skips_errors=skips,
            ignored_tolerance=options.tolerance(self.connector) if asked and not skips else None,
        )
        return replace(
            mapping,
            stream=stream,
            behaviour=behaviour,
            evidence=MappingEvidence.INTENDED if intended else MappingEvidence.DECLARED,
            connector=self.connector.id,
            wrapper_unknown=stream.value_encoding.format is Format.UNKNOWN,
            shape_fault=None if unmodelled else mapping.shape_fault,
        )

    def _route(self, sent: Stream, stream: Stream) -> Route:
        targets = self.sink.route(stream)
        if isinstance(targets, Unknown):
            return Route(sent, stream, (), (), targets)
        unknown = options.unresolved(self.connector, self.sink.routing_options)
        unknown = unknown or stream.topic_unknown
        tables = []
        for target in targets:
            found = self.tables.find(target, self.sink.ignores_table_case)
            if len(found) == 1:
                tables += found
            elif found or "*" in target.name or "*" in stream.topic:
                unknown = unknown or _ambiguity(self.connector, stream, target)
        return Route(sent, stream, targets, tables, unknown)


def _ambiguity(connector: Connector, stream: Stream, target: Target) -> Unknown:
    return Unknown(
        target.location,
        f"The files do not say which table {connector.name} means by {target}, so what it does"
        f" with {stream.topic} is not checked.",
        table=stream.table.qualified_name,
    )
