"""How streams reach sink tables, and what each table reads from them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from cdclint.model.capture import ConfigFault
from cdclint.model.config import ConnectorId
from cdclint.model.location import Location
from cdclint.model.message import Field, Step, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Condition, Conversion, Deduplication, SinkTable, SinkType


@dataclass(frozen=True, slots=True)
class Destination:
    """A column that a read value reaches through one or more queries."""

    table: str
    column: str | None
    """None where the value only decides which rows the table gets."""
    type: SinkType | None
    location: Location
    conversions: tuple[Conversion, ...] = ()
    """All that were applied since the read, in order, casts into tables on the way included."""
    when: tuple[Condition, ...] = ()
    fallback: bool = False
    tested: bool = False
    cases: tuple[tuple[str, tuple[Condition, ...]], ...] = ()
    """If the column holds one of a few constants: each, and what it implies of the message."""
    ranks_by: str = ""
    """The part of the key that it is, where a view keeps the latest row for each key. `when` is
    then as it stands where the rows are ranked."""


@dataclass(frozen=True, slots=True)
class Read:
    """A sink's demand for one field of the message value."""

    path: tuple[str, ...]
    """From the root of the value as the sink sees it."""
    table: str
    """The table, view or model whose DDL makes the demand."""
    column: str
    """What to call it: the column, `after.total` for a member, or the output it is given to."""
    location: Location
    type: SinkType | None
    """What the wire value is first parsed as; None if it is taken as it comes."""
    extracted: bool = False
    """A query digs it out of JSON or a VARIANT, where a wrong path is silent."""
    defaulted: bool = False
    """The column has a `DEFAULT`, so it may be meant to fill itself."""
    destinations: tuple[Destination, ...] = ()


class Certainty(StrEnum):
    PROVEN = "proven"
    SOME_VERSIONS = "some-versions"
    DEPENDS_ON_DATA = "depends-on-data"


@dataclass(frozen=True, slots=True)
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
    """The judge of a feed whose loader is not known."""


class MappingEvidence(StrEnum):
    """What says that a table gets a stream."""

    DECLARED = "declared"
    """A Kafka engine, a sink connector or a declared consumer."""
    GUESSED = "guessed"
    """Only that it has the source table's name."""


class NameMatch(StrEnum):
    """How a column finds its field. Paths dug out by a query are always exact."""

    EXACT = "exact"
    IGNORE_CASE = "ignore-case"
    TOP_LEVEL_IGNORES_CASE = "top-level-ignores-case"
    """ClickHouse from 26.5: Tuple members stay exact."""
    DEPENDS_ON_VERSION = "depends-on-version"
    """ClickHouse of no stated version: exact, or the one above."""


@dataclass(frozen=True, slots=True)
class SinkMapping:
    """One stream arriving in one table."""

    table: SinkTable
    stream: Stream
    """As the table sees it: decoded, transformed by the sink connector, and unwrapped, wrapped,
    renamed or added to by the sink itself. `topic` stays the name that it has in Kafka."""
    reads: tuple[Read, ...]
    check_type: Callable[[Read, Field], TypeFault | None]
    """What this sink does to that field's value when it is read like that."""
    evidence: MappingEvidence = MappingEvidence.DECLARED
    connector: ConnectorId | None = None
    name_match: NameMatch = NameMatch.EXACT
    absent: str = "NULL"
    """What a column holds when its field is missing."""
    requires_fields: bool = False
    """A NOT NULL column with no default and no field makes the sink fail."""
    requires_all_fields: bool = False
    """So does any other column with no field."""
    stops_on_delete: bool = False
    """It cannot parse the null value that a delete has become."""
    wrapper_unknown: bool = False
    """No file says whether the value lies under `payload`."""
    rejects_extra_fields: Step | None = None
    """Why a field with no column makes the sink fail."""
    adds_columns: bool = False
    skips_errors: Step | None = None
    """The setting that turns a failure into a silently dropped row."""
    idle_tolerance: Step | None = None
    """A setting that looks as if it did that, and on this sink does not."""
    upsert: Deduplication | None = None
    """The key by which the connector itself keeps `table` as current state."""
    applies_deletes: bool = False
    """The connector removes the row on a delete record or a tombstone."""
    delete_fix: str = ""
    """How to make an upserting connector apply deletes."""
    shape_fix: str = ""
    """This sink's own remedy for a message that is nested deeper than its columns."""
    shape_fault: Step | None = None
    """Why the sink cannot take this message at all, whatever its columns are called."""


@dataclass(frozen=True, slots=True)
class Misroute:
    """A sink reads a topic that nothing produces, or a connector misses a declared table."""

    location: Location
    message: str
    fix: str
    proven: bool
    sink_table: str = ""
    connector: ConnectorId | None = None
    topic: str = ""


@dataclass(frozen=True, slots=True)
class Routing:
    """Everything that reaches, or fails to reach, a warehouse."""

    mappings: tuple[SinkMapping, ...] = ()
    """Also for excluded streams, and for a misrouted table as if its route were mended."""
    misroutes: tuple[Misroute, ...] = ()
    faults: tuple[ConfigFault, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
