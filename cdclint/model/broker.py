"""A RabbitMQ broker, as its exported definitions describe it."""

from collections.abc import Mapping
from dataclasses import field

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.version import Version


@record
class Binding:
    destination: str
    to_queue: bool
    key: str
    arguments: Mapping[str, str]


@record
class Exchange:
    name: str
    type: str
    location: Location
    bindings: tuple[Binding, ...] = ()
    alternate: str | None = None
    internal: bool = False


@record
class Queue:
    name: str
    type: str
    """`classic`, `quorum` or `stream`."""
    location: Location
    durable: bool
    auto_delete: bool
    arguments: Mapping[str, str]
    """Those that it was declared with, without their `x-`."""
    settings: Mapping[str, str]
    """What is in force, once its policy and operator policy are applied."""


@record
class VirtualHost:
    exchanges: Mapping[str, Exchange] = field(default_factory=dict)
    queues: Mapping[str, Queue] = field(default_factory=dict)


@record
class Broker:
    location: Location
    hosts: Mapping[str, VirtualHost]
    """By name. The export of one virtual host does not name it, and is under the empty name."""
    version: Version | None = None

    @property
    def queues(self) -> dict[str, Queue]:
        return {name: each for host in self.hosts.values() for name, each in host.queues.items()}
