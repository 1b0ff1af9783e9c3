"""What a Debezium connector makes of a catalog."""

from enum import StrEnum

from cdclint.model.config import Connector, ConnectorId, ListEdit
from cdclint.model.location import Location
from cdclint.model.message import Stream
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version


@record
class VersionRange:
    """A run of Debezium releases that treat the given connectors alike."""

    first: Version
    last: Version
    open_ended: bool = False
    """`last` is the newest release that cdclint knows."""

    def __str__(self) -> str:
        if self.open_ended:
            return f"{self.first} and later"
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"


class FaultKind(StrEnum):
    REFUSED = "refused"
    """The connector does not start, or fails on a record."""
    FIELD_REJECTED = "field-rejected"
    """A sink's table cannot take one of the fields, though no source column is missing from it."""
    OPTION_IGNORED = "option-ignored"
    VALUE_CORRUPTED = "value-corrupted"
    """A transform misreads a column, whatever the sink then does with it."""
    LEFT_ENCODED = "left-encoded"
    """A sink stores a date or a decimal in Debezium's encoding, where no DDL gives it a type."""
    MASK_INEFFECTIVE = "mask-ineffective"
    TABLE_ENTRY_UNMATCHED = "table-entry-unmatched"
    COLUMN_ENTRY_UNMATCHED = "column-entry-unmatched"
    SCHEMA_REFUSED = "schema-refused"
    """A schema registry refuses what a change makes of a topic's schema."""
    SOURCE_NOT_READY = "source-not-ready"
    """The database is not set up to log what the connector reads."""
    DELIVERY_UNSAFE = "delivery-unsafe"
    """A queue can drop or reorder changes."""
    STORE_VOLATILE = "store-volatile"
    """A restart loses the offsets or the schema history."""
    WRITES_REJECTED = "writes-rejected"
    """A publication's column list lacks part of the replica identity."""


@record
class ConfigFault:
    """Something wrong with a source or sink connector's own options."""

    kind: FaultKind
    connector: ConnectorId
    location: Location
    message: str
    fix: str = ""
    table: str = ""
    column: str = ""
    edit: ListEdit | None = None
    proven: bool = True
    """False where the fault depends on something that is not stated, such as a version."""
    advisory: bool = False
    """It depends on the data, or on how the system is used, so it is only information."""
    sink_table: str = ""


@record
class Capture:
    """The topics that one source connector produces, and what is wrong with its options."""

    connector: Connector
    topic_prefix: str | None
    """Its `topic.prefix`, or None while that holds a placeholder."""
    streams: tuple[Stream, ...]
    """A stream for each table in the catalog, captured or not, even if the connector is refused."""
    faults: tuple[ConfigFault, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
    row_filtered: frozenset[str] = frozenset()
    """Tables whose rows get only a snapshot unless they pass a publication's `WHERE`."""
    awaited: frozenset[str] = frozenset()
    """The topics of tables that a list names and no migration ever had: made elsewhere, perhaps."""
    source_fields: tuple[str, ...] = ()
    """The names that any release gives the fields of its envelopes' `source`."""
