"""Maps streams to what reads Kafka without a connector: an engine's table, or application code."""

from collections.abc import Iterator, Sequence

from cdclint.model.mapping import MappingEvidence, SinkMapping
from cdclint.model.message import Field, Stream
from cdclint.model.record import replace
from cdclint.model.settings import Consumer
from cdclint.model.warehouse import SinkColumn, SinkTable, TableKind
from cdclint.sinks.protocol import Subscriber, Subscription
from cdclint.sinks.reshape import typical_value
from cdclint.sinks.routing.builder import Routed
from cdclint.sinks.routing.subscriptions import Subscribed
from cdclint.sinks.routing.tables import IndexedWarehouse
from cdclint.sinks.routing.topics import ProducedTopics, is_silent
from cdclint.warehouses.lineage import Lineage

CONSUMERS = "consumer"
"""The dialect of the tables that stand for application code."""


def map_subscribers(
    subscribers: Sequence[Subscriber], tables: IndexedWarehouse, topics: ProducedTopics
) -> Iterator[Routed]:
    # A Kafka table that a view writes to is a producer.
    producers = [each for each in subscribers if each.table.name in tables.filled]
    own_topics = {topic for each in producers for topic in each.subscription.topics}
    for subscriber in subscribers:
        if subscriber.table.name not in tables.filled:
            yield from _consumed(subscriber, own_topics, tables.lineage, topics)


def _consumed(
    subscriber: Subscriber, own_topics: set[str], lineage: Lineage, topics: ProducedTopics
) -> Iterator[Routed]:
    table = subscriber.table
    reader = f"The consumer {table.name}" if table.kind is TableKind.CONSUMER else table.name
    found = Subscribed(subscriber.subscription, topics)
    yield from (replace(unknown, sink_table=table.name) for unknown in found.unknowns)
    streams = [*found.named, *(each for each in found.matched if not is_silent(each))]
    streams = streams or found.matched
    meant: list[Stream] = []
    for unmatched in found.unmatched:
        if unmatched.name in own_topics:
            unmatched = replace(unmatched, meant=(), unknown="which the warehouse itself produces")
        if not unmatched.is_explained:
            yield unmatched.report(reader, table.name)
        meant += unmatched.meant
    for evidence, each in ((MappingEvidence.DECLARED, streams), (MappingEvidence.INTENDED, meant)):
        for stream in each:
            mapping = subscriber.mapping(stream, lineage.of(stream, [*streams, *meant]))
            yield replace(mapping, evidence=evidence)


class DeclaredConsumer(Subscriber):
    """Application code that the settings declare as reading a topic."""

    def __init__(self, consumer: Consumer) -> None:
        name, where = consumer.name, consumer.location
        columns = tuple(SinkColumn(column, None, where) for column in consumer.columns)
        self.table = SinkTable(CONSUMERS, name, name, columns, where, TableKind.CONSUMER)
        self.subscription = Subscription(where, "the consumer's topic", (consumer.topic,))

    def mapping(self, sent: Stream, lineage: Lineage) -> SinkMapping:
        value = typical_value(sent)
        reads = lineage.reads(self.table, lambda column: _path(column.name, value))
        return SinkMapping(self.table, replace(sent, has_schema=False), reads)


def _path(name: str, value: Field | None) -> tuple[str, ...]:
    """A declared column's path. Code opens the envelope itself, so a bare name is the row's."""
    if value is None:
        return (name,)
    schema = value.schema
    known = {field.name for field in schema.fields} | {each.name for each in schema.dropped}
    first, _, rest = name.partition(".")
    if (struct := schema.field(first)) and struct.schema.field(rest):
        return (first, rest)
    if "operation" in known and (payload := schema.field("payload")):  # Conduit's OpenCDC.
        return tuple(name.split(".")) if first in known else ("payload", *_path(name, payload))
    name = name if name in known else name.removeprefix("payload.")
    if name in known:
        return (name,)
    path = tuple(name.split("."))
    if path[0] in known or path[0] in ("before", "after"):
        return path
    if "after" in known:
        return ("after", *path)
    return next(((flat,) for mark in "._" if (flat := f"after{mark}{name}") in known), path)
