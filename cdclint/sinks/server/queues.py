"""The ways in which a RabbitMQ queue drops or reorders the changes that it has taken."""

from collections.abc import Iterator

from cdclint.model.broker import Queue, VirtualHost
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector
from cdclint.model.record import replace
from cdclint.model.version import Version
from cdclint.sinks.server.exchanges import RoutingKey, deliver

_LIMITED_BY_DEFAULT = Version(4, 0)


def queue_faults(
    server: Connector, queue: Queue, host: VirtualHost, key: RoutingKey, version: Version | None
) -> Iterator[ConfigFault]:
    """`key` is that of the changes, which a dead letter keeps unless the queue gives it another."""
    if queue.type == "stream":  # It keeps what was read, in order, as a Kafka topic does.
        return

    def unsafe(problem: str, fix: str) -> ConfigFault:
        message = f"The queue {queue.name} {problem}."
        kind, where = FaultKind.DELIVERY_UNSAFE, queue.location
        return ConfigFault(kind, server.id, where, message, fix, sink_table=queue.name)

    drops = ", or ".join(_drops(queue, version))
    if drops and (nowhere := _nowhere(queue, host, key)):
        fix = "give it a dead-letter exchange that is bound to a queue, by argument or by policy"
        yield unsafe(f"drops a change {drops}.\n{nowhere}, so the change is lost", fix)
    if removal := _removal(queue):
        fix = "declare it durable, with no auto_delete and no expiry"
        yield unsafe(f"is deleted, with the changes in it, {removal}", fix)
    if queue.arguments.get("single-active-consumer") != "true":
        problem = "has no single active consumer, so two consumers can reorder changes to one row"
        fix = "if it can have several consumers, declare it with x-single-active-consumer"
        yield replace(unsafe(problem, fix), advisory=True)


def _drops(queue: Queue, version: Version | None) -> Iterator[str]:
    settings = queue.settings
    limit = settings.get("delivery-limit") if queue.type == "quorum" else "-1"
    if limit is None and (version is None or version >= _LIMITED_BY_DEFAULT):
        yield "that passes the delivery limit of 20, a quorum queue's default from RabbitMQ 4.0"
    elif limit and not limit.startswith("-"):
        yield f"that passes its delivery limit of {limit}"
    if "message-ttl" in settings:
        yield f"that waits for longer than its message-ttl of {settings['message-ttl']} ms"
    for name in ("max-length", "max-length-bytes"):
        # A refused publish is not confirmed, so Debezium Server sends it again.
        if name in settings and not settings.get("overflow", "").startswith("reject-publish"):
            yield f"to stay within its {name} of {settings[name]}"


def _nowhere(queue: Queue, host: VirtualHost, key: RoutingKey) -> str:
    """Why the queue's dead letters are not kept, if they are not."""
    exchange = queue.settings.get("dead-letter-exchange")
    if exchange is None:
        return "It has no dead-letter exchange"
    if exchange and exchange not in host.exchanges:
        return f"Its dead-letter exchange {exchange} does not exist"
    if "dead-letter-routing-key" in queue.settings:
        key = RoutingKey(queue.settings["dead-letter-routing-key"])
    if deliver(host, exchange, key, has_headers=True).queues:
        return ""
    return f"Its dead-letter exchange {exchange or '(the default)'} has no queue for {key}"


def _removal(queue: Queue) -> str:
    if not queue.durable:
        return "when the broker restarts"
    if queue.auto_delete:
        return "when its last consumer leaves"
    expiry = queue.settings.get("expires")
    return f"after {expiry} ms with no consumer" if expiry else ""
