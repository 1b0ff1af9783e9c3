"""Debezium Server's own options: its sink, and where it keeps offsets and schema history."""

import posixpath
from collections.abc import Iterator

from cdclint.capture.releases import Span, since
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector, Container
from cdclint.model.version import Version

SINK_TYPE = "debezium.sink.type"
RABBITMQ = "debezium.sink.rabbitmq."
EXCHANGE = f"{RABBITMQ}exchange"
KEY_SOURCE = f"{RABBITMQ}routingKey.source"
FROM_TOPIC = f"{RABBITMQ}routingKeyFromTopicName"
SINK_OPTIONS = {
    EXCHANGE: since(2, 4),
    KEY_SOURCE: since(3, 1),
    FROM_TOPIC: Span(Version(2, 4), Version(3, 6)),
}
"""The releases in which each has an effect."""

_OFFSETS = "offset.storage"
_NO_OFFSETS = "it takes its snapshot again or, with none, can skip what changed while it was down"
_NO_HISTORY = "it cannot read the log from its offset, and fails"
_STORES = {
    _OFFSETS: ("offsets", _NO_OFFSETS),
    "schema.history.internal": ("schema history", _NO_HISTORY),
    "database.history": ("schema history", _NO_HISTORY),
}


def store_faults(server: Connector, worker: Connector | None) -> Iterator[ConfigFault]:
    """The stores that a restart empties."""
    container = server.container_with(worker)
    for key, (what, outcome) in _STORES.items():
        needed = server.embedded and (key == _OFFSETS or "Postgres" not in server.class_name)
        if needed and (volatile := _volatile(server, key, container)):
            option, place, fix = volatile
            message = (
                f"{server.name} keeps its {what} {place} ({server.spelt(option)})."
                f"\nAfter a restart {outcome}."
            )
            yield ConfigFault(
                FaultKind.STORE_VOLATILE,
                server.id,
                server.where(option),
                message,
                fix,
                advisory=option not in server.options,
            )


def _volatile(
    server: Connector, key: str, container: Container | None
) -> tuple[str, str, str] | None:
    """The option at fault, where it puts the store, and the fix."""
    store = server.text(key).rpartition(".")[2]
    file_key = f"{key}.file.filename"
    file = server.options.get(file_key)
    elsewhere = "use a file on a volume, or the Redis, JDBC or Kafka store"
    if store.startswith("Memory"):
        return key, "in memory", elsewhere
    if container is None:
        return None
    if key == _OFFSETS and container.operated and not (store or file):
        return key, "in memory, as the Debezium Operator does by default", elsewhere
    if file is None or file.unresolved or (store and not store.startswith("File")):
        return None
    path = posixpath.normpath(posixpath.join(container.folder, file.value.strip()))
    around = (each for each in container.mounts if f"{path}/".startswith(f"{each.rstrip('/')}/"))
    if container.mounts.get(max(around, key=len, default="")):
        return None
    place = f"in {path}, which is on no lasting volume of its container at {container.location}"
    return file_key, place, f"mount a persistent volume at {posixpath.dirname(path)}"
