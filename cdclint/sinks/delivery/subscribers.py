"""Delivers to what reads Kafka without a connector: an engine's table, or application code."""

from collections.abc import Sequence
from dataclasses import replace

from cdclint.model.warehouse import TableKind
from cdclint.sinks.delivery.ledger import Ledger
from cdclint.sinks.delivery.strays import diagnose
from cdclint.sinks.delivery.tables import Tables
from cdclint.sinks.delivery.topics import Topics, is_silent
from cdclint.sinks.protocol import Subscriber
from cdclint.warehouses.lineage import Lineage


def feed_subscribers(
    subscribers: Sequence[Subscriber],
    tables: Tables,
    lineage: Lineage,
    topics: Topics,
    ledger: Ledger,
) -> None:
    # A Kafka table that a view writes to is a producer.
    producers = [each for each in subscribers if each.table.name in tables.filled]
    own_topics = {topic for each in producers for topic in each.subscription.topics}
    for subscriber in subscribers:
        if subscriber.table.name not in tables.filled:
            _feed(subscriber, own_topics, lineage, topics, ledger)


def _feed(
    subscriber: Subscriber, own_topics: set[str], lineage: Lineage, topics: Topics, ledger: Ledger
) -> None:
    table, subscription = subscriber.table, subscriber.subscription
    reader = f"The consumer {table.name}" if table.kind is TableKind.CONSUMER else table.name
    found = topics.subscribe(subscription)
    ledger.note(replace(unknown, sink_table=table.name) for unknown in found.unknowns)
    streams = [*found.named, *(each for each in found.matched if not is_silent(each))]
    streams = streams or found.matched
    for stray in found.strays:
        diagnosis = diagnose(stray, subscription, topics)
        if stray.name in own_topics:
            diagnosis = replace(diagnosis, meant=(), doubt="which the warehouse itself produces")
        if not (diagnosis.doubt and subscription.unknown):
            ledger.note([diagnosis.report(reader, table.name)])
        streams += diagnosis.meant
    for stream in streams:
        ledger.add_feed(subscriber.feed(stream, lineage.of(stream, streams)))
