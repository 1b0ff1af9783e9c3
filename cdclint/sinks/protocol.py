"""What a sink package gives to the stage that routes streams.

A package exports `open_sink(warehouse) -> Sink` and has one line in `registry`. The stage does the
rest: subscription, converters, transforms, finding the table, and saying what misses it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.location import Location
from cdclint.model.mapping import Misroute, SinkMapping
from cdclint.model.message import Step, Stream
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkTable
from cdclint.sinks.options import tolerance
from cdclint.warehouses.lineage import Lineage


@record
class Subscription:
    """The topics that something consumes. A `*` in a topic stands for a placeholder."""

    location: Location
    option: str
    """The option or setting that lists the topics: `kafka_topic_list`, `topics`."""
    topics: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    """Java regexes that must match the whole topic."""
    unknown: Unknown | None = None
    """Why there may be other topics."""


class Subscriber(ABC):
    """A table that consumes Kafka by itself, with no sink connector."""

    table: SinkTable
    subscription: Subscription

    @abstractmethod
    def mapping(self, sent: Stream, lineage: Lineage) -> SinkMapping:
        """How a stream, as it lies on the topic, arrives in the table."""


@record
class Target:
    """The table that a connector writes a stream to."""

    name: str
    """The unquoted name. A `*` stands for a part that the data or a placeholder decides."""
    qualifiers: tuple[str, ...]
    """Its database and schema, outermost first. Only those that the DDL gives too are compared."""
    location: Location
    why: str
    """A clause on what chose the table: `topic2TableMap has no entry for it`."""
    reachable: bool = True
    """False if no table can be meant. With no `name` either, the records are dropped."""

    def __str__(self) -> str:
        return ".".join(filter(None, (*self.qualifiers, self.name)))


@record
class MapEntry:
    """A table that the connector's options name, and the topic or route value given for it."""

    key: str
    table: str
    """The table's name without qualifiers."""
    location: Location


class SinkConnector(ABC):
    """A sink connector, as its options make it behave.

    The streams that it is handed are decoded and transformed, and `topic` is the name that its own
    routers left.
    """

    ignores_table_case = False
    creates_tables = False
    evolves = False
    """It adds a column for some new fields. For all, see `SinkBehaviour.adds_columns`."""
    fails_on_missing_table = True
    routing_options: tuple[str, ...] = ()
    """The options that choose a table. With a placeholder in one, no misroute is proven."""
    behaviour_options: tuple[str, ...] = ()
    """The options that shape a row. With a placeholder in one, the row is not checked."""

    def __init__(self, connector: Connector) -> None:
        self.connector = connector
        self.sound: set[Hashable] = set()
        """What the type checkers of its tables share."""

    @abstractmethod
    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        """The tables that the stream's records are written to."""

    @abstractmethod
    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        """How to make the records go to `table`."""

    @abstractmethod
    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        """How the records arrive in `table`. The router adds `connector` and `skips_errors`."""

    def map_entries(self) -> Sequence[MapEntry]:
        """The tables that its options name, even in entries that the connector misreads."""
        return ()

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        """What is wrong with the options, alone or for the captured streams that it consumes."""
        return ()

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        """Why the options do not suit a declared table that the connector writes to."""
        return ()

    def undeclared_table_faults(
        self, stream: Stream, table: SinkTable
    ) -> Iterable[ConfigFault | Misroute]:
        """Why the options may not suit a table whose columns are not known."""
        return ()

    def skips_errors(self) -> Step | None:
        """The setting by which a record that the warehouse refuses is passed over."""
        return tolerance(self.connector)


@record
class Sink:
    """The ways into one warehouse."""

    sink_connector: Callable[[Connector, Version], SinkConnector]
    """Takes a config, and the release of Debezium, which its own JDBC sink shares."""
    subscribers: tuple[Subscriber, ...] = ()
    guesses: bool = True
    """Whether, with no sink connector, a table is mapped to the source table of its name."""
