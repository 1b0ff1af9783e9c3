"""Each sink read set against the message: what the rules and `trace` work from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field
from enum import StrEnum

from cdclint.model.catalog import Column
from cdclint.model.config import ConnectorId
from cdclint.model.location import Location
from cdclint.model.mapping import Destination, Read, SinkBehaviour, SinkMapping, TypeFault
from cdclint.model.message import Availability, Dropped, Event, Field, Origin, Step, Stream
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Deduplication, SinkTable

Path = tuple[str, ...]


def blocker(stream: Stream) -> Step | None:
    """What keeps all of a table's rows away: a table list, or a transform that filters them."""
    if stream.excluded is not None or stream.typical is not None:
        return stream.excluded
    cause = stream.lost.get(Event.INSERT)
    return cause if cause is not None and cause.transform else None


class Outcome(StrEnum):
    FOUND = "found"
    DROPPED = "dropped"
    """A step removed the field."""
    ABSENT = "absent"
    """Nothing ever supplied it."""
    UNKNOWN = "unknown"


@record
class FormerColumn:
    """A source column's name that a migration took away."""

    name: str
    location: Location
    renamed_to: str = ""
    """The column's name today. Empty if it was dropped."""


@record
class ResolvedField:
    """One read by a sink and the field that it finds, as if the message had the shape it
    expects."""

    read: Read
    outcome: Outcome
    path: Path = ()
    """Where the message has, or would have had, the field."""
    dropped: Dropped | None = None
    variants: Mapping[Event, Field] = field(default_factory=dict)
    """The field in each kind of record where neither it nor a struct around it is null."""
    field: Field | None = None
    misplaced: bool = False
    """The read looks for the field at another depth than `path`, such as `id` for `after.id`."""
    flattened: bool = False
    """The read leaves off the `after.` that `Flatten` put in the field's name."""
    type_fault: TypeFault | None = None
    near_match: str | None = None
    """For an absent field, the name that was probably meant."""
    former: FormerColumn | None = None
    """For an absent field, the source column that once supplied it."""

    @property
    def origin(self) -> Origin | None:
        found = self.field or self.dropped
        return found.origin if found else None

    @property
    def source_column(self) -> str:
        """The name of the source column that supplies it, or nothing for metadata."""
        return origin.column.name if (origin := self.origin) else ""

    def is_filler_in(self, event: Event) -> bool:
        """Whether the replica identity leaves it without its real value in such a record."""
        return event in self.variants and self.variants[event].availability is Availability.FILLER


@record
class ColumnLineage:
    """A field reaching a warehouse column, and the kinds of record for which the queries take
    it."""

    resolved: ResolvedField
    destination: Destination
    events: frozenset[Event]
    on_insert: frozenset[str] | None = None
    """The constants that an insert may give the column, if it holds only constants and NULL."""
    on_delete: frozenset[str] | None = None

    @property
    def carries_value(self) -> bool:
        return self.destination.column is not None and not self.destination.tested


def key_of_source_columns(key: Deduplication, lineages: Iterable[ColumnLineage]) -> bool:
    """Whether a table's key is made of source columns. An offset or LSN makes it a changelog."""
    traced = {
        (lineage.destination.column or "").lower()
        for lineage in lineages
        if lineage.carries_value and lineage.resolved.origin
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
    FLAG_WRONG = "flag-wrong"
    """The flag changes, but not from the value of a live row to that of a deleted one."""
    FLAG_UNSET = "flag-unset"
    """No part of the message reaches the column by which the engine hides a row."""
    NEVER_REMOVED = "never-removed"
    """An incremental query does not see a delete, or sees it and writes nothing."""
    EMPTY_ROW = "empty-row"
    VERSION_EMPTY = "version-empty"
    ALSO_LIVE = "also-live"
    """One view writes the delete, and another writes it too, as a live row."""


@record
class LostDelete:
    obstacle: Obstacle
    lineage: ColumnLineage | None = None
    """The value that a delete leaves empty, or that the flag misreads."""


@record
class DeleteFlag:
    """The column that tells a deleted row from a live one."""

    column: str
    deleted: frozenset[str]
    """Its values in a deleted row, as text. A truth value is there as both `true` and `1`."""


@record
class UpsertTable:
    """A table or view that keeps the current state of a source table's rows."""

    table: str
    key: Deduplication
    lineages: tuple[ColumnLineage, ...]
    lost_delete: LostDelete | None
    flag: DeleteFlag | None = None
    """None where a deleted row leaves the table, or where the flag's values are not known."""
    by_query: bool = False
    """A query keeps one row for each key, so the table is read as it stands."""
    unknown: Unknown | None = None
    """Why deletes could not be followed into it."""

    def key_lineages(self) -> Iterator[ColumnLineage]:
        names = {column.lower() for column in self.key.columns}
        for lineage in self.lineages:
            if lineage.carries_value and (lineage.destination.column or "").lower() in names:
                yield lineage


@record
class LostUpdate:
    """An engine that sums, aggregates or collapses rows, and gets an update as one more row."""

    table: str
    key: Deduplication
    columns: tuple[str, ...]
    """The columns that are summed, or that keep their first value."""
    summed: bool = False


@record
class Contract:
    """What one sink table reads from one source table's stream, and what each read finds."""

    mapping: SinkMapping
    resolved_fields: tuple[ResolvedField, ...]
    lineages: tuple[ColumnLineage, ...] = ()
    upsert_tables: tuple[UpsertTable, ...] = ()
    unread: tuple[Path, ...] = ()
    """The fields that have no column, on a sink that refuses such a record."""
    misread_delete: LostDelete | None = None
    """What goes wrong with a delete in a table that keeps every change."""
    lost_updates: tuple[LostUpdate, ...] = ()

    @property
    def stream(self) -> Stream:
        return self.mapping.stream

    @property
    def behaviour(self) -> SinkBehaviour:
        return self.mapping.behaviour

    @property
    def source(self) -> str:
        return self.stream.table.qualified_name

    @property
    def sink(self) -> str:
        return self.mapping.table.name

    @property
    def connectors(self) -> tuple[ConnectorId, ConnectorId | None]:
        """The source connector, and the sink connector if there is one."""
        return self.stream.connector, self.mapping.connector

    def reads_of(self, column: str) -> list[ResolvedField]:
        """The reads of one source column."""
        return [each for each in self.resolved_fields if column and each.source_column == column]

    def inputs_of(self, table: SinkTable) -> defaultdict[str, list[ColumnLineage]]:
        """What reaches each column of a table, under the name that the table gives it."""
        names = {column.name.lower(): column.name for column in table.columns}
        names |= {column.name: column.name for column in table.columns}
        inputs = defaultdict(list)
        for lineage in self.lineages:
            if lineage.destination.table == table.name and (name := lineage.destination.column):
                inputs[names.get(name, name)].append(lineage)
        return inputs

    @property
    def misshapen(self) -> bool:
        wrong = any(resolved.misplaced or resolved.flattened for resolved in self.resolved_fields)
        return wrong or self.mapping.shape_fault is not None

    @property
    def flows(self) -> bool:
        """Whether the source table's rows are sent, and their fields are known."""
        return blocker(self.stream) is None and self.stream.unmodelled is None

    @property
    def followable(self) -> bool:
        """Whether rows are sent in the shape that the sink expects, so they can be followed."""
        return self.flows and not self.misshapen


@record
class Loss:
    """A source column that streamed records do not carry."""

    column: Column
    cause: Step
    in_snapshot: bool


@record
class Coverage:
    """Which columns of a captured table reach its topic, and who reads them."""

    stream: Stream
    carried: Mapping[str, Mapping[Event, Field]]
    """By source column, the field that holds its new value in each kind of record."""
    losses: tuple[Loss, ...]
    contracts: tuple[Contract, ...]
    read: frozenset[str]

    def in_use(self) -> Iterator[tuple[str, Mapping[Event, Field]]]:
        """The carried columns that a sink reads, or all of them where no sink is known."""
        for name, fields in self.carried.items():
            if name in self.read or not self.contracts:
                yield name, fields
