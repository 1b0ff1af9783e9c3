"""The outcome of a run, and the outline of the pipeline that it covered."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cdclint.model.finding import Finding, Severity
from cdclint.model.location import Location


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    """A source table, topic or sink table, for drawing the pipeline."""

    name: str
    system: str
    """`postgres`, `mysql`, `kafka`, `rabbitmq`, `conduit`, or a sink's dialect."""
    columns: Mapping[str, str]
    """Name to type; the type is empty where it is unknown."""
    location: Location


@dataclass(frozen=True, slots=True, kw_only=True)
class Flow:
    """A source table's way to the sink table where its messages first land."""

    source: Node
    topic: Node
    sink: Node


@dataclass(frozen=True, slots=True, kw_only=True)
class WarehouseTable:
    """A table, view or dbt model, as the sink DDL alone describes it."""

    name: str
    """With as many qualifiers as the DDL gives."""
    bare_name: str
    dialect: str
    kind: str
    """`table`, `queue` (it keeps no rows), `view`, `model` or `consumer`."""
    columns: Mapping[str, str]
    location: Location
    filled_from: tuple[str, ...] = ()
    """The tables that its views or its own query read."""
    topics: tuple[str, ...] = ()
    """The topics that its own DDL names, as that of a ClickHouse Kafka table does."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Measurement:
    """A figure of a running pipeline, which is given whether or not it is past a limit."""

    sink_table: str
    name: str
    """`consumer_lag_records` or `slot_lag_bytes`."""
    value: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Acknowledged:
    """A finding that a marker or a waiver accepts."""

    finding: Finding
    reason: str
    by: str
    """`cdclint:ignore` or `waiver`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RowCounts:
    """What `reconcile` counted in one sink table, before any waiver or baseline."""

    sink_table: str
    source_tables: tuple[str, ...]
    source_rows: int
    sink_rows: int
    """Of its current state."""
    missing: int
    extra: int
    differing: int
    """The rows in which any column differs."""
    columns: Mapping[str, int]
    """For each sink column that was compared, the rows in which it differs."""
    unsettled: int
    """The keys that differed at each look and were being written all along, so were not judged."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    findings: tuple[Finding, ...]
    """By file, line, rule and message."""
    fail_on: Severity = Severity.ERROR
    acknowledged: tuple[Acknowledged, ...] = ()
    disabled: Mapping[str, int] = field(default_factory=dict)
    """How many findings each disabled rule had, where it had any."""
    baselined: int = 0
    measurements: tuple[Measurement, ...] = ()
    flows: tuple[Flow, ...] = ()
    tables: tuple[WarehouseTable, ...] = ()
    """What `Project.warehouse` gives, without reading the sink DDL again."""
    base: str | None = None
    """The commit that the diff rules compared with, or None if they were skipped."""
    rows: tuple[RowCounts, ...] = ()
    """One for each table that `reconcile` compared."""

    @property
    def failed(self) -> bool:
        return any(finding.severity.reaches(self.fail_on) for finding in self.findings)
