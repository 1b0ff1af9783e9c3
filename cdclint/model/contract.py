"""Each sink read set against the message: what the rules and `trace` work from."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from cdclint.model.catalog import Column
from cdclint.model.feed import Destination, Feed, Read, TypeFault
from cdclint.model.location import Location
from cdclint.model.message import Dropped, Event, Field, Origin, Step, Stream
from cdclint.model.warehouse import Deduplication

Path = tuple[str, ...]


def blocker(stream: Stream) -> Step | None:
    """What keeps all of a table's rows away: a table list, or a transform that filters them."""
    if stream.excluded is not None or stream.typical is not None:
        return stream.excluded
    cause = stream.lost.get(Event.INSERT)
    return cause if cause is not None and cause.by_transform else None


class Outcome(StrEnum):
    FOUND = "found"
    DROPPED = "dropped"
    """A step removed the field."""
    ABSENT = "absent"
    """Nothing ever supplied it."""
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Link:
    """One read and what it finds, as if any wrong shape were mended."""

    read: Read
    outcome: Outcome
    path: Path = ()
    """Where the message has, or would have had, the field."""
    dropped: Dropped | None = None
    variants: Mapping[Event, Field] = field(default_factory=dict)
    """The field in each kind of record where neither it nor a struct around it is null."""
    field: Field | None = None
    misplaced: bool = False
    """The read looks for it at another depth than `path`."""
    flattened: bool = False
    """The read leaves off the `after.` that `Flatten` put in its name."""
    type_fault: TypeFault | None = None
    near_match: str | None = None
    """For an absent field, the name that was probably meant."""

    @property
    def origin(self) -> Origin | None:
        found = self.field or self.dropped
        return found.origin if found else None


@dataclass(frozen=True, slots=True)
class Arrival:
    """A read value reaching a table, in the kinds of record for which the queries take it."""

    link: Link
    destination: Destination
    events: frozenset[Event]
    stuck_at: str | None = None
    """The one constant that the column gets, whether the record is an insert or a delete."""

    @property
    def carries_value(self) -> bool:
        return self.destination.column is not None and not self.destination.tested


def key_of_source_columns(key: Deduplication, arrivals: Iterable[Arrival]) -> bool:
    """False where an offset or a log position in the key makes the table a changelog."""
    traced = {
        (arrival.destination.column or "").lower()
        for arrival in arrivals
        if arrival.carries_value and arrival.link.origin
    }
    return traced >= {column.lower() for column in key.columns if column not in key.partition}


class Obstacle(StrEnum):
    """Why a delete does nothing to a table."""

    NOT_SENT = "not-sent"
    FILTERED = "filtered"
    FILTERED_BEFORE_RANKING = "filtered-before-ranking"
    KEY_EMPTY = "key-empty"
    UNFLAGGED = "unflagged"
    FLAG_STUCK = "flag-stuck"
    VERSION_EMPTY = "version-empty"


@dataclass(frozen=True, slots=True)
class LostDelete:
    obstacle: Obstacle
    link: Link | None = None
    """The read that a delete leaves empty, or that the flag misreads."""


@dataclass(frozen=True, slots=True)
class Store:
    """A table that keeps the current state of a source table's rows."""

    table: str
    key: Deduplication
    arrivals: tuple[Arrival, ...]
    lost_delete: LostDelete | None

    def arrivals_in_key(self) -> Iterator[Arrival]:
        names = {column.lower() for column in self.key.columns}
        for arrival in self.arrivals:
            if arrival.carries_value and (arrival.destination.column or "").lower() in names:
                yield arrival


@dataclass(frozen=True, slots=True)
class Contract:
    feed: Feed
    links: tuple[Link, ...]
    arrivals: tuple[Arrival, ...] = ()
    stores: tuple[Store, ...] = ()
    unread: tuple[Path, ...] = ()
    """Fields that have no column, where the sink minds that."""

    @property
    def source(self) -> str:
        return self.feed.stream.table.qualified_name

    @property
    def sink(self) -> str:
        return self.feed.table.name

    @property
    def connectors(self) -> tuple[Location, Location | None]:
        """The source connector, and the sink connector if there is one."""
        return self.feed.stream.connector, self.feed.connector

    def links_to(self, column: str) -> list[Link]:
        """The reads of one source column."""
        return [link for link in self.links if link.origin and link.origin.column.name == column]

    @property
    def misshapen(self) -> bool:
        wrong = any(link.misplaced or link.flattened for link in self.links)
        return wrong or self.feed.shape_fault is not None

    @property
    def flows(self) -> bool:
        """Whether rows are sent, and their fields are known."""
        return blocker(self.feed.stream) is None and self.feed.stream.unmodelled is None

    @property
    def followable(self) -> bool:
        """Whether they also have the shape that the sink expects, so their fate can be judged."""
        return self.flows and not self.misshapen


@dataclass(frozen=True, slots=True)
class Loss:
    """A source column that streamed records do not carry."""

    column: Column
    cause: Step
    in_snapshot: bool


@dataclass(frozen=True, slots=True)
class Coverage:
    """Which columns of a captured table reach its topic, and who reads them."""

    stream: Stream
    carried: Mapping[str, Mapping[Event, Field]]
    """By source column: the field that holds its new value in each kind of record."""
    losses: tuple[Loss, ...]
    contracts: tuple[Contract, ...]
    read: frozenset[str]

    def in_use(self) -> Iterator[tuple[str, Mapping[Event, Field]]]:
        """The carried columns that a sink reads, or all of them where no sink is known."""
        for name, fields in self.carried.items():
            if name in self.read or not self.contracts:
                yield name, fields
