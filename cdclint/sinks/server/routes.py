"""Where each Debezium Server sends its changes, and what the consumers of its queues get."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cdclint.capture.server import SINK_TYPE
from cdclint.model.broker import Broker
from cdclint.model.config import Connector
from cdclint.model.hop import Hop
from cdclint.model.mapping import Misroute, SinkMapping
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.sinks import options
from cdclint.sinks.protocol import Subscriber
from cdclint.sinks.routing.builder import Routed
from cdclint.sinks.routing.topics import ProducedTopics, is_silent
from cdclint.sinks.server.publisher import Publisher
from cdclint.sinks.server.rabbitmq import publish
from cdclint.warehouses.lineage import Lineage

_RABBITMQ_SINKS = ("rabbitmq", "rabbitmqstream")


def route_servers(
    broker: Broker | None,
    consumers: Sequence[Subscriber],
    lineage: Lineage,
    topics: ProducedTopics,
    release: Version,
) -> Iterator[Routed]:
    """`consumers` are those that read a queue."""
    sources = topics.connectors.sources
    arriving: dict[str, list[SinkMapping]] = defaultdict(list)
    notes: list[Routed] = []
    for server in sources:
        kind = server.text(SINK_TYPE, "kafka")
        if broker and kind in _RABBITMQ_SINKS:
            streams = [each for each in topics.streams if each.connector == server.id]
            for found in publish(Publisher(server, release, kind != "rabbitmq"), broker, streams):
                if isinstance(found, SinkMapping):
                    arriving[found.table.name].append(found)
                else:
                    notes.append(found)
        elif kind != "kafka":
            notes.append(_unfollowed(server, kind))
    if broker and not (notes or any(e.text(SINK_TYPE) in _RABBITMQ_SINKS for e in sources)):
        reason = "No given connector publishes to RabbitMQ, so these definitions are not checked."
        notes.append(Unknown(broker.location, reason, f"set {SINK_TYPE}=rabbitmq"))
    yield from notes
    declared = broker.queues if broker else {}
    # A table that is left out matters only to a queue that gets no other.
    fed = {name: [m for m in every if not is_silent(m.stream)] for name, every in arriving.items()}
    for name, mappings in fed.items():
        yield from mappings or (arriving[name] if name in declared else ())
    explained = any(isinstance(each, Misroute | Unknown) for each in notes)
    for consumer in consumers:
        (name,) = consumer.subscription.topics
        mappings = fed.get(name) or arriving[name]
        streams = [each.stream for each in mappings]
        for each in mappings:
            read = consumer.mapping(each.stream, lineage.of(each.stream, streams))
            via = (*each.via, Hop("queue", name, each.table.location))
            yield replace(read, transport=each.transport, via=via)
        if not (mappings or explained):
            yield _starved(consumer, name, broker)


def _unfollowed(server: Connector, kind: str) -> Unknown:
    where = server.where(SINK_TYPE)
    if kind in _RABBITMQ_SINKS:
        reason = f"{server.name} publishes to RabbitMQ, and whether a queue gets it is not checked."
        return Unknown(where, reason, "pass the broker's definitions with --sink rabbitmq:PATH")
    reason = (
        f"{server.name} sends its changes to Debezium Server's {kind} sink, which cdclint does not"
        " model, so their delivery is not checked."
    )
    return options.unresolved(server, SINK_TYPE) or Unknown(where, reason)


def _starved(consumer: Subscriber, queue: str, broker: Broker | None) -> Misroute | Unknown:
    name, where = consumer.table.name, consumer.subscription.location
    reads = f"The consumer {name} reads the queue {queue}"
    if broker is None:
        reason = f"{reads}, and no definitions say what that gets, so it is not checked."
        return Unknown(where, reason, "pass them with --sink rabbitmq:PATH", sink_table=name)
    if queue in broker.queues:
        message = f"{reads}, which gets no change from a given connector."
        fix = "bind it to the server's exchange"
        return Misroute(where, message, fix, False, name, topic=queue)
    message = f"{reads}, which the definitions lack."
    return Misroute(where, message, "name one of their queues", True, name, topic=queue)
