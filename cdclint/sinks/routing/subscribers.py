"""Maps streams to what reads Kafka without a connector: an engine's table, or application code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cdclint.model.mapping import MappingEvidence
from cdclint.model.message import Stream
from cdclint.model.warehouse import TableKind
from cdclint.sinks.protocol import Subscriber
from cdclint.sinks.routing.builder import Routed
from cdclint.sinks.routing.tables import WritableTables
from cdclint.sinks.routing.topics import ProducedTopics, is_silent
from cdclint.sinks.routing.unmatched_topics import diagnose
from cdclint.warehouses.lineage import Lineage


def map_subscribers(
    subscribers: Sequence[Subscriber],
    tables: WritableTables,
    lineage: Lineage,
    topics: ProducedTopics,
) -> Iterator[Routed]:
    # A Kafka table that a view writes to is a producer.
    producers = [each for each in subscribers if each.table.name in tables.filled]
    own_topics = {topic for each in producers for topic in each.subscription.topics}
    for subscriber in subscribers:
        if subscriber.table.name not in tables.filled:
            yield from _consumed(subscriber, own_topics, lineage, topics)


def _consumed(
    subscriber: Subscriber, own_topics: set[str], lineage: Lineage, topics: ProducedTopics
) -> Iterator[Routed]:
    table, subscription = subscriber.table, subscriber.subscription
    reader = f"The consumer {table.name}" if table.kind is TableKind.CONSUMER else table.name
    found = topics.subscribe(subscription)
    yield from (replace(unknown, sink_table=table.name) for unknown in found.unknowns)
    streams = [*found.named, *(each for each in found.matched if not is_silent(each))]
    streams = streams or found.matched
    meant: list[Stream] = []
    for unmatched in found.unmatched_topics:
        diagnosis = diagnose(unmatched, subscription, topics)
        if unmatched.name in own_topics:
            diagnosis = replace(diagnosis, meant=(), unknown="which the warehouse itself produces")
        if not (diagnosis.unknown and subscription.unknown):
            yield diagnosis.report(reader, table.name)
        meant.extend(diagnosis.meant)
    for evidence, each in ((MappingEvidence.DECLARED, streams), (MappingEvidence.INTENDED, meant)):
        for stream in each:
            mapping = subscriber.mapping(stream, lineage.of(stream, [*streams, *meant]))
            yield replace(mapping, evidence=evidence)
