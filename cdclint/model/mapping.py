"""How streams reach sink tables, and what each table reads from them."""

from collections.abc import Callable
from enum import StrEnum

from cdclint.model.capture import ConfigFault
from cdclint.model.config import ConnectorId
from cdclint.model.hop import Way
from cdclint.model.location import Location
from cdclint.model.message import Field, Step, Stream
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Condition, Conversion, Deduplication, SinkTable, SinkType


@record
class Destination:
    """A column that a read value reaches through one or more queries."""

    table: str
    column: str | None
    """The column, or None where the value only decides which rows the table gets."""
    type: SinkType | None
    location: Location
    query: str = ""
    """The view or model that writes it there, or the table itself for a computed column."""
    conversions: tuple[Conversion, ...] = ()
    """Every function and cast applied since the read, in order, inserts on the way included."""
    when: tuple[Condition, ...] = ()
    fallback: bool = False
    tested: bool = False
    cases: tuple[tuple[str, tuple[Condition, ...]], ...] = ()
    """If the column holds one of a few constants: each, and what it implies of the message."""
    key_part: str = ""
    """The part of the query's `QueryKey` that the value is. `when` then holds the filters that
    apply before the key does."""
    deletes: bool = False
    """The value decides whether a MERGE deletes a row."""
    literals: tuple[tuple[str, str], ...] = ()
    """For a filter: the columns that its query fills with a literal, and each literal."""


@record
class Read:
    """One field of the message that a sink column or a query asks for."""

    path: tuple[str, ...]
    """The field's path from the root of the message value, as the sink sees it."""
    table: str
    """The table, view or dbt model whose DDL asks for the field."""
    column: str
    """What findings call the read: the column, `after.total` for a member, or a query's output."""
    location: Location
    type: SinkType | None
    """The type that the value is first parsed as. None if it is taken as it comes."""
    extracted: bool = False
    """A query digs the field out of JSON or a VARIANT, where a wrong path raises no error."""
    defaulted: bool = False
    """The column has a `DEFAULT`, so it may be meant to fill itself."""
    destinations: tuple[Destination, ...] = ()


class Certainty(StrEnum):
    PROVEN = "proven"
    SOME_VERSIONS = "some-versions"
    MAY_BE_MEANT = "may-be-meant"
    """Every value is changed, as an author sometimes wants: a timestamp cut to its day."""
    DEPENDS_ON_DATA = "depends-on-data"


@record
class TypeFault:
    location: Location
    wire: str
    """What arrives: `epoch microseconds`."""
    outcome: str
    """A clause on what becomes of it, naming the type, and the versions if it varies."""
    fix: str
    loud: bool
    certainty: Certainty = Certainty.PROVEN


def no_type_fault(read: Read, field: Field) -> None:
    """The type check of a sink whose connector is not known."""


class MappingEvidence(StrEnum):
    """Why a table is taken to get a stream."""

    DECLARED = "declared"
    """A Kafka engine, a sink connector or a declared consumer says so."""
    GUESSED = "guessed"
    """No sink connector was given, and the table has the source table's name."""
    INTENDED = "intended"
    """No row goes this way, as a `Misroute` says. Its columns are checked as if they did."""


class NameMatch(StrEnum):
    """How a column finds its field. Paths dug out by a query are always exact."""

    EXACT = "exact"
    IGNORE_CASE = "ignore-case"
    TOP_LEVEL_IGNORES_CASE = "top-level-ignores-case"
    """ClickHouse from 26.5, where only the members of a Tuple must match in case."""
    DEPENDS_ON_VERSION = "depends-on-version"
    """ClickHouse of no stated version: `EXACT` or `TOP_LEVEL_IGNORES_CASE`."""


@record
class SinkBehaviour:
    """How a sink fills a table's columns from a record, and what makes it fail."""

    check_type: Callable[[Read, Field], TypeFault | None] = no_type_fault
    """What becomes of a field's value when it is read like that."""
    name_match: NameMatch = NameMatch.EXACT
    absent: str = "NULL"
    """What a column holds when its field is missing, as findings word it."""
    requires_fields: bool = False
    """A NOT NULL column with no default and no field makes the sink fail."""
    requires_all_fields: bool = False
    """Any column with no field makes the sink fail, as in ClickHouse's Avro input."""
    rejects_extra_fields: Step | None = None
    """The option that makes the sink fail on a field with no column."""
    adds_columns: bool = False
    stops_on_delete: bool = False
    """The sink cannot parse the JSON `null` that the unwrap makes of a delete."""
    skips_errors: Step | None = None
    """The option that turns a failure into a silently dropped row."""
    ignored_tolerance: Step | None = None
    """An `errors.tolerance=all` that does not cover this sink's failures, as on Iceberg."""
    shape_fix: str = ""
    """This sink's own remedy for a message that is nested deeper than its columns."""


@record
class Upsert:
    """How a sink connector itself keeps one row for each key."""

    key: Deduplication
    applies_deletes: bool
    """The connector removes the row on a delete record or a tombstone."""
    delete_fix: str


@record
class SinkMapping:
    """One source table's stream, arriving in one sink table."""

    table: SinkTable
    stream: Stream
    """The stream as the table sees it: decoded, transformed by the sink connector, and unwrapped or
    added to by the sink itself. `topic` stays the name that it has in Kafka."""
    reads: tuple[Read, ...]
    behaviour: SinkBehaviour = SinkBehaviour()
    evidence: MappingEvidence = MappingEvidence.DECLARED
    connector: ConnectorId | None = None
    upsert: Upsert | None = None
    wrapper_unknown: bool = False
    """No config says whether the converter puts the value under `payload`."""
    shape_fault: Step | None = None
    """Why the sink cannot take this message at all, whatever its columns are called."""
    transport: str = "kafka"
    """What carries the stream to the table: `kafka`, `rabbitmq` or `conduit`."""
    via: Way = ()
    """The exchanges that it passes, and the queue from which a consumer takes it."""

    @property
    def applies_deletes(self) -> bool:
        return self.upsert is not None and self.upsert.applies_deletes

    @property
    def delete_fix(self) -> str:
        return self.upsert.delete_fix if self.upsert else ""


@record
class Misroute:
    """A sink reads a topic that nothing produces, or a connector misses a declared table."""

    location: Location
    message: str
    fix: str
    proven: bool
    sink_table: str = ""
    connector: ConnectorId | None = None
    topic: str = ""
    unrouted: tuple[str, ...] = ()
    """The source tables whose changes reach no queue."""


@record
class Routing:
    """Everything that reaches, or fails to reach, a warehouse."""

    mappings: tuple[SinkMapping, ...] = ()
    """Every stream that reaches a table, and those that would if a table list let them through."""
    misroutes: tuple[Misroute, ...] = ()
    faults: tuple[ConfigFault, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
