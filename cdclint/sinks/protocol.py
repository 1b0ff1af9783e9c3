"""What a sink package gives to the stage that routes streams.

A package exports `open_sink(warehouse) -> Sink` and has one line in `registry`. The stage does the
rest: subscription, converters, transforms, finding the table, and saying what misses it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.location import Location
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Step, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable
from cdclint.sinks.options import tolerance
from cdclint.warehouses.lineage import Lineage


@dataclass(frozen=True, slots=True)
class Subscription:
    """The topics that something consumes. A `*` in a topic stands for a placeholder."""

    location: Location
    option: str
    """What the user calls it: `kafka_topic_list`, `topics`."""
    topics: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    """Java regexes that must match the whole topic."""
    unknown: Unknown | None = None
    """Why there may be other topics."""


@dataclass(frozen=True, slots=True)
class Subscriber:
    """A table that consumes Kafka by itself."""

    table: SinkTable
    subscription: Subscription
    mapping: Callable[[Stream, Lineage], SinkMapping]
    """Given the stream as it lies on the topic."""


@dataclass(frozen=True, slots=True)
class Target:
    """The table that a connector writes a stream to."""

    name: str
    """Unquoted. A `*` stands for a part that the data or a placeholder decides."""
    qualifiers: tuple[str, ...]
    """Outermost first. Only those that the DDL gives too are compared."""
    location: Location
    why: str
    """A clause on what chose it: `topic2TableMap has no entry for it`."""
    reachable: bool = True
    """False if no table can be meant. With no `name` either, the records are dropped."""

    def __str__(self) -> str:
        return ".".join(filter(None, (*self.qualifiers, self.name)))


@dataclass(frozen=True, slots=True)
class MapEntry:
    """A table that the connector's options name, and the topic or route value given for it."""

    key: str
    table: str
    """Without qualifiers."""
    location: Location


class SinkConnector(ABC):
    """A sink connector, as its options make it behave.

    The streams that it is handed are decoded and transformed, and `topic` is the name that its own
    routers left.
    """

    ignores_table_case = False
    creates_tables = False
    fails_on_missing_table = True
    routing_options: tuple[str, ...] = ()
    """While one holds a placeholder, a missed table is not proven."""
    behaviour_options: tuple[str, ...] = ()
    """While one holds a placeholder, what arrives is unknown."""

    def __init__(self, connector: Connector) -> None:
        self.connector = connector

    @abstractmethod
    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        """Where the records go."""

    @abstractmethod
    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        """How to make the records go to `table`."""

    @abstractmethod
    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        """How they arrive there. `connector` and `skips_errors` are filled in afterwards."""

    def map_entries(self) -> Sequence[MapEntry]:
        """Also those that the connector misreads, since they show what was meant."""
        return ()

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        """What is wrong with its options, alone or for the captured streams that it consumes."""
        return ()

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        """Why its options do not suit a declared table that it writes to."""
        return ()

    def skips_errors(self) -> Step | None:
        """The setting by which a record that the warehouse refuses is passed over."""
        return tolerance(self.connector)


@dataclass(frozen=True, slots=True)
class Sink:
    """The ways into one warehouse."""

    sink_connector: Callable[[Connector], SinkConnector]
    subscribers: tuple[Subscriber, ...] = ()
    guesses: bool = True
    """Whether, with no connector, a table is taken to be fed by the source table of its name."""
