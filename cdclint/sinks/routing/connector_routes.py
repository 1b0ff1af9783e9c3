"""The streams that one sink connector consumes, and the tables that it takes them to."""

from collections.abc import Iterable, Sequence

from cdclint.connect.converters import decode
from cdclint.connect.transforms import apply_transforms
from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import MappingEvidence, NameMatch, SinkMapping
from cdclint.model.message import Format, Stream
from cdclint.model.record import record, replace
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options
from cdclint.sinks.protocol import Subscription, Target
from cdclint.sinks.routing.subscriptions import Subscribed
from cdclint.sinks.routing.tables import IndexedWarehouse, is_declared, plain_name, source_names
from cdclint.sinks.routing.topics import ProducedTopics, is_silent


def subscription_of(connector: Connector) -> Subscription:
    pattern = connector.text("topics.regex")
    key = "topics.regex" if pattern and not connector.text("topics") else "topics"
    # A placeholder's own dots and braces must not be read as part of the pattern.
    hidden = options.unresolved(connector, "topics.regex")
    return Subscription(
        connector.where(key),
        key,
        tuple(options.items(connector, "topics")),
        (pattern,) if pattern and not hidden else (),
        hidden or options.unresolved(connector, "topics"),
    )


def subscription_faults(connector: Connector) -> Iterable[ConfigFault]:
    given = [key for key in ("topics", "topics.regex") if connector.text(key)]
    if len(given) != 1:
        has = "both topics and" if given else "neither topics nor"
        message = f"{connector.name} sets {has} topics.regex, so Kafka Connect refuses it."
        yield options.refused(connector, "topics", message, "set exactly one of them")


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


class ConnectorRoutes:
    def __init__(
        self, config: Connector, tables: IndexedWarehouse, topics: ProducedTopics, debezium: Version
    ) -> None:
        self.tables, self.topics, self._debezium = tables, topics, debezium
        self.sink = tables.sink.sink_connector(config, debezium)
        self.connector = self.sink.connector
        self.assumed = not self.connector.class_name
        """It names no class, so its behaviour is only taken to be the dialect's usual one."""
        self.unsettled = options.unresolved(self.connector, *self.sink.behaviour_options)
        """The placeholder in an option that decides what the connector writes, if there is one."""
        self.hidden = options.unresolved(self.connector, *self.sink.routing_options)
        """The same for where it writes."""
        self.subscription = subscription_of(self.connector)
        self.subscribed = Subscribed(self.subscription, topics)
        self.notes: list[ConfigFault | Unknown] = []
        """What its converters and transforms make of the captured streams."""
        streams = [*self.subscribed.named, *self.subscribed.matched]
        routes = self.route([each for each in streams if not each.excluded], self.notes)
        self.routes = [route for route in routes if not is_silent(route.stream)]
        self.silent = self.route([each for each in streams if each.excluded])
        """The routes of the tables that would be consumed if they were captured."""
        self.silent += (route for route in routes if is_silent(route.stream))

    def route(
        self, streams: Sequence[Stream], notes: list[ConfigFault | Unknown] | None = None
    ) -> list[Route]:
        decoded = decode(streams, self.connector, self.topics.connectors.worker)
        transformed = apply_transforms(decoded.streams, self.connector, self._debezium)
        if notes is not None:
            for stage in (decoded, transformed):
                notes += (*stage.faults, *stage.unknowns)
        return list(map(self._route, streams, transformed.streams))

    def mapping(self, route: Route, table: SinkTable, intended: bool = False) -> SinkMapping:
        """How the route's stream arrives in `table`, or with `intended` how it would."""
        mapping = self.sink.mapping(route.stream, table, self.tables.lineage.of(route.sent))
        unmodelled = mapping.stream.unmodelled or self.unsettled
        stream = replace(mapping.stream, topic=route.sent.topic, unmodelled=unmodelled)
        skips, asked = self.sink.skips_errors(), self.connector.text("errors.tolerance")
        ignored = options.tolerance(self.connector) if asked and not skips else None
        # A query may spell a column in any case.
        names = mapping.behaviour.name_match if is_declared(table) else NameMatch.IGNORE_CASE
        behaviour = replace(
            mapping.behaviour, name_match=names, skips_errors=skips, ignored_tolerance=ignored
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
        unknown = self.hidden or stream.topic_unknown
        tables = []
        for target in targets:
            found = self.tables.find(target, self.sink.ignores_table_case)
            if len(found) == 1:
                tables += found
            elif found or "*" in target.name or "*" in stream.topic:
                reason = (
                    f"The files do not say which table {self.connector.name} means by {target}, so"
                    f" what it does with {stream.topic} is not checked."
                )
                source = stream.table.qualified_name
                unknown = unknown or Unknown(target.location, reason, table=source)
        return Route(sent, stream, targets, tables, unknown)
