"""Takes the changes that Debezium Server publishes to RabbitMQ's queues, or says why it cannot."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cdclint.capture.server import EXCHANGE, KEY_SOURCE, RABBITMQ
from cdclint.model.broker import Broker, Queue, VirtualHost
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.hop import Hop
from cdclint.model.location import Location
from cdclint.model.mapping import Misroute, SinkMapping
from cdclint.model.message import Stream
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable, TableKind
from cdclint.model.wording import listing
from cdclint.sinks import options
from cdclint.sinks.routing.builder import Routed
from cdclint.sinks.routing.topics import fits, is_silent
from cdclint.sinks.server.exchanges import RoutingKey, deliver
from cdclint.sinks.server.publisher import ROUTING_KEY, Publisher
from cdclint.sinks.server.queues import queue_faults

DIALECT = "rabbitmq"
_CREATES = f"{RABBITMQ}autoCreateRoutingKey"
_DELIVERY_MODE = f"{RABBITMQ}deliveryMode"

_Address = tuple[str, RoutingKey]
"""An exchange and a routing key."""


def publish(publisher: Publisher, broker: Broker, streams: Sequence[Stream]) -> Iterator[Routed]:
    """A mapping for each stream and each queue that it reaches, and what is wrong on the way."""
    server, name = publisher.server, publisher.host
    fitting = [each for each in broker.hosts if fits(name, each)] or [""]
    if len(fitting) > 1:
        reason = "A placeholder hides the virtual host, so no queue is checked."
        yield Unknown(server.location, reason)
    elif publisher.to_streams:
        yield from _to_streams(publisher, broker.hosts.get(fitting[0], VirtualHost()), streams)
    elif fitting[0] in broker.hosts:
        yield from publisher.ignored_options()
        yield from _Exchanges(publisher, broker, broker.hosts[fitting[0]]).route(streams)
    else:
        key = f"{RABBITMQ}connection.virtual.host"
        message = f"{server.name} connects to the virtual host {name}, which the broker lacks."
        fix = f"set {key} to one of the definitions' virtual hosts: {listing(broker.hosts)}"
        yield Misroute(server.where(key), message, fix, True, connector=server.id, topic=name)


def _to_streams(
    publisher: Publisher, host: VirtualHost, streams: Sequence[Stream]
) -> Iterator[Routed]:
    """The stream sink uses no exchange, and creates a stream that is missing."""
    server, option = publisher.server, publisher.target_option
    for stream in streams:
        name = publisher.target(stream.topic)
        queue = host.queues.get(name)
        if queue and queue.type != "stream" and not is_silent(stream):
            cause = f"{name} is a {queue.type} queue, and not a stream"
            yield options.cannot_write(server, option, cause, "declare it with x-queue-type=stream")
        table = _table(name, queue.location if queue else server.where(option))
        yield SinkMapping(table, stream, (), transport=DIALECT)


class _Exchanges:
    def __init__(self, publisher: Publisher, broker: Broker, host: VirtualHost) -> None:
        self._publisher, self._server = publisher, publisher.server
        self._host, self._version = host, broker.version

    def route(self, streams: Sequence[Stream]) -> Iterator[Routed]:
        addressed: dict[_Address, list[Stream]] = defaultdict(list)
        for stream in streams:
            address = self._publisher.target(stream.topic), self._publisher.routing_key(stream)
            addressed[address].append(stream)
        signals = self._server.text("signal.data.collection")
        fed: dict[str, RoutingKey] = {}
        for (exchange, key), sharing in addressed.items():
            delivery = deliver(self._host, exchange, key, self._publisher.has_headers)
            sent = [each for each in sharing if not is_silent(each)]
            for name, way in delivery.queues.items():
                via = tuple(Hop("exchange", e.name, e.location, note=f"by {key}") for e in way)
                table = _table(name, self._host.queues[name].location)
                yield from (SinkMapping(table, e, (), transport=DIALECT, via=via) for e in sharing)
                if sent:
                    fed.setdefault(name, key)
            if sent:
                yield from self._declaration_faults(key)
            rows = [each for each in sent if not signals.endswith(each.table.qualified_name)]
            if refusal := sent and self._refusal(exchange, _tables(sent)):
                yield replace(refusal, unrouted=_names(sent))
            elif rows and not delivery.certain:
                doubt = delivery.queues or "*" in exchange or rows[0].topic_unknown
                yield self._doubt(exchange, rows) if doubt else self._loss(exchange, key, rows)
        for name, key in fed.items():
            queue = self._host.queues[name]
            yield from queue_faults(self._server, queue, self._host, key, self._version)
        yield from self._transient([self._host.queues[name] for name in fed])
        yield from self._side_topics()

    def _refusal(self, name: str, what: str) -> Misroute | None:
        exchange, server = self._host.exchanges.get(name), self._server
        if "*" in name or (exchange and not exchange.internal):
            return None
        why = "" if server.text(EXCHANGE) else f" With no {EXCHANGE}, it is named as the topic."
        message = (
            f"{server.name} publishes {what} to the exchange {name}, which"
            f" {'is internal' if exchange else 'the definitions lack'}.{why}"
            "\nThe broker closes the channel, and the server stops."
        )
        fix = f"declare {name} and bind a queue to it, or set {EXCHANGE} to one that is bound"
        return Misroute(server.where(EXCHANGE), message, fix, True, connector=server.id, topic=name)

    def _doubt(self, exchange: str, streams: Sequence[Stream]) -> Unknown:
        hidden = options.unresolved(self._server, EXCHANGE, ROUTING_KEY, KEY_SOURCE)
        reason = f"The files do not say whether {_tables(streams)} reach a queue from {exchange}."
        return hidden or Unknown(self._server.where(EXCHANGE), reason)

    def _loss(self, name: str, key: RoutingKey, streams: Sequence[Stream]) -> Misroute:
        exchange, server, what = self._host.exchanges[name], self._server, _tables(streams)
        keys = listing(each.key or '""' for each in exchange.bindings)
        bound = f"Its bindings are for {keys}." if keys else "It has no binding."
        if server.flag(_CREATES):
            bound += " autoCreateRoutingKey declares a queue, and does not bind it."
        message = (
            f"{server.name} publishes {what} to the {exchange.type} exchange {name} with {key},"
            f" which reaches no queue. {bound}\nThe broker confirms each one and drops it."
        )
        option = ROUTING_KEY if self._publisher.key_source == "static" else KEY_SOURCE
        fix = f"bind a queue to {name} for that key, or change {option}"
        where = server.where(option if option in server.options else EXCHANGE)
        subject = f"{name} {key.text}".strip()
        return Misroute(where, message, fix, True, "", server.id, subject, _names(streams))

    def _declaration_faults(self, key: RoutingKey) -> Iterator[ConfigFault]:
        queue = self._host.queues.get(key.text) if key.whole else None
        if queue and self._server.flag(_CREATES):
            durable = self._server.flag(f"{RABBITMQ}routingKeyDurable", True)
            # The type may be the virtual host's default, which the server's declaration gets too.
            has_arguments = bool(queue.arguments.keys() - {"queue-type"})
            if has_arguments or queue.auto_delete or queue.durable != durable:
                cause = f"it declares {queue.name} unlike the definitions, which the broker refuses"
                yield options.cannot_write(self._server, _CREATES, cause, f"remove {_CREATES}")

    def _transient(self, queues: Sequence[Queue]) -> Iterator[ConfigFault]:
        server = self._server
        for queue in queues if server.text(_DELIVERY_MODE) == "1" else ():
            if queue.type == "classic":
                message = f"With deliveryMode=1, a broker's restart empties the queue {queue.name}."
                fault = options.ignored(server, _DELIVERY_MODE, message, f"remove {_DELIVERY_MODE}")
                yield replace(fault, kind=FaultKind.DELIVERY_UNSAFE, sink_table=queue.name)

    def _side_topics(self) -> Iterator[Misroute]:
        """Heartbeats and schema changes need an exchange too, unless a transform diverts them."""
        server = self._server
        kinds = (server.text(f"transforms.{alias}.type") for alias in server.items("transforms"))
        if not all(kind.endswith("ExtractNewRecordState") for kind in kinds):
            return
        prefix, topics = options.text(server, "topic.prefix") or "*", {}
        if server.text("heartbeat.interval.ms", "0") != "0":
            start = options.text(server, "topic.heartbeat.prefix", "__debezium-heartbeat")
            topics["heartbeats"] = f"{start}.{prefix}"
        if "Postgres" not in server.class_name and server.flag("include.schema.changes", True):
            topics["schema changes"] = prefix
        for what, topic in () if server.text(EXCHANGE) else topics.items():
            if refusal := self._refusal(topic, f"its {what}"):
                yield replace(refusal, proven=False)


def _table(queue: str, location: Location) -> SinkTable:
    return SinkTable(DIALECT, queue, queue, (), location, TableKind.QUEUE)


def _tables(streams: Sequence[Stream]) -> str:
    return f"the changes of {listing(_names(streams))}"


def _names(streams: Sequence[Stream]) -> tuple[str, ...]:
    return tuple(each.table.qualified_name for each in streams)
