"""Each sink read set against the message: what the rules and `trace` work from."""

from dataclasses import dataclass
from enum import StrEnum

from cdclint.model.capture import Capture, ConfigFault
from cdclint.model.catalog import Catalog
from cdclint.model.feed import Feed, Misroute, Read, TypeFault
from cdclint.model.message import Dropped, Field, Origin
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Warehouse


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
    path: tuple[str, ...] = ()
    """Where the message has, or would have had, the field."""
    field: Field | None = None
    dropped: Dropped | None = None
    misplaced: bool = False
    """The read looks for it somewhere else than `path`."""
    type_fault: TypeFault | None = None
    near_match: str | None = None
    """For an absent field, the name that was probably meant."""

    @property
    def origin(self) -> Origin | None:
        found = self.field or self.dropped
        return found.origin if found else None


@dataclass(frozen=True, slots=True)
class Contract:
    feed: Feed
    links: tuple[Link, ...]


@dataclass(frozen=True, slots=True)
class Analysis:
    """One pipeline, worked out for one era of Debezium."""

    catalog: Catalog
    captures: tuple[Capture, ...]
    warehouses: tuple[Warehouse, ...]
    contracts: tuple[Contract, ...]
    misroutes: tuple[Misroute, ...]
    faults: tuple[ConfigFault, ...]
    """Of source and sink connectors."""
    unknowns: tuple[Unknown, ...]
    base: "Past | None" = None


@dataclass(frozen=True, slots=True)
class Past:
    """The source side of a pipeline at the base commit."""

    commit: str
    catalog: Catalog
    captures: tuple[Capture, ...]
