"""All that the rules are given."""

from dataclasses import field
from enum import StrEnum
from fnmatch import fnmatchcase

from cdclint.model.capture import Capture, ConfigFault
from cdclint.model.catalog import Catalog
from cdclint.model.config import ConnectorId
from cdclint.model.contract import Contract, Coverage, Loss, ResolvedField
from cdclint.model.drift import Drift
from cdclint.model.health import GroupLag, Health
from cdclint.model.location import Location
from cdclint.model.mapping import Misroute
from cdclint.model.record import record
from cdclint.model.state import Marker
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Warehouse


@record
class Addition:
    """A column that is new since the base, and that the stream leaves out."""

    coverage: Coverage
    loss: Loss
    commit: str


class Change(StrEnum):
    DROPPED = "drops"
    RENAMED = "renames"
    RETYPED = "retypes"


@record
class Break:
    """A change since the base to a source table or column that a sink reads."""

    change: Change
    location: Location
    contract: Contract
    """The sink's reads, as they were resolved at the base commit."""
    commit: str
    column: str = ""
    """The source column that changed. Empty when the whole table did."""
    now: str = ""
    """The new name or type of the table or column."""
    resolved: ResolvedField | None = None
    """What the sink's read of the column finds today."""


@record
class Analysis:
    """All that is known of one pipeline, on one range of Debezium releases."""

    catalog: Catalog
    captures: tuple[Capture, ...]
    warehouses: tuple[Warehouse, ...]
    contracts: tuple[Contract, ...]
    coverages: tuple[Coverage, ...]
    misroutes: tuple[Misroute, ...]
    faults: tuple[ConfigFault, ...]
    """What is wrong with the options of the source and sink connectors."""
    unknowns: tuple[Unknown, ...]
    markers: tuple[Marker, ...] = ()
    additions: tuple[Addition, ...] = ()
    breaks: tuple[Break, ...] = ()
    drifts: tuple[Drift, ...] = ()
    health: Health = field(default_factory=Health)

    @property
    def broken_reads(self) -> set[tuple[str, str, tuple[str, ...]]]:
        """The source table, sink table and path of each read that a `Break` accounts for."""
        return {
            (change.contract.source, change.contract.sink, change.resolved.read.path)
            for change in self.breaks
            if change.resolved
        }

    def sinks_of(self, connector: ConnectorId, tables: frozenset[str] = frozenset()) -> list[str]:
        """The sink tables that a connector feeds, from the source `tables` if any are given."""
        fed = (
            each.sink
            for each in self.contracts
            if connector in each.connectors and not each.mapping.stream.excluded
            if not tables or each.source in tables
        )
        return list(dict.fromkeys(fed))

    def sinks_in(self, lag: GroupLag) -> list[tuple[str, str]]:
        """Each sink table that a consumer fills, with each topic that it fills it from."""
        if isinstance(lag.sink, str):
            return [(lag.sink, topic) for topic in lag.records]
        mappings = (each.mapping for each in self.contracts if each.mapping.connector == lag.sink)
        return [
            (each.table.name, topic)
            for each in mappings
            for topic in (lag.records if "*" in each.stream.topic else [each.stream.topic])
            if topic in lag.records and fnmatchcase(topic, each.stream.topic)
        ]
