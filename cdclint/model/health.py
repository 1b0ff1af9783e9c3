"""What running systems say of their own condition. Readers record it, and rules compare."""

from collections.abc import Mapping
from dataclasses import field

from cdclint.model.config import Connector, ConnectorId
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.settings import HealthLimits
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version


@record
class RunState:
    """The state of a connector or of one of its tasks, such as `RUNNING` or `FAILED`."""

    task: int | None
    state: str
    cause: str = ""
    """The root cause in its trace, without passwords."""


@record
class ConnectorStatus:
    connector: Connector
    states: tuple[RunState, ...]
    """The connector's own, and then each task's."""

    @property
    def running(self) -> bool:
        return len(self.states) > 1 and all(each.state == "RUNNING" for each in self.states)


@record
class Offset:
    """Where a source connector would resume. Empty until its first snapshot is complete."""

    lsn: int = 0
    binlog: str = ""
    gtids: str = ""

    def __bool__(self) -> bool:
        return bool(self.lsn or self.binlog or self.gtids)


@record
class SourceProgress:
    """A source connector, and what the worker knows of it."""

    connector: Connector
    offset: Offset | None = None
    """None where no worker tells."""
    running: bool = False

    @property
    def snapshot_mode(self) -> str:
        return self.connector.text("snapshot.mode", "initial").lower()

    @property
    def streams(self) -> bool:
        if self.snapshot_mode == "configuration_based":
            return self.connector.flag("snapshot.mode.configuration.based.start.stream")
        return self.snapshot_mode != "initial_only"


@record
class RunningSource:
    """A source database, as one of its connectors finds it."""

    progress: SourceProgress
    location: Location

    @property
    def connector(self) -> Connector:
        return self.progress.connector


@record
class Slot:
    """A row of `pg_replication_slots`. A physical slot has no plugin or database."""

    plugin: str
    database: str
    active: bool
    wal_status: str
    invalidation: str
    restart_lsn: int
    confirmed_flush_lsn: int
    held_bytes: int

    @property
    def lost(self) -> bool:
        return self.wal_status == "lost" or bool(self.invalidation)


@record
class Role:
    """What a Postgres role may do. Tables are given by their qualified names."""

    can_log_in: bool
    can_connect: bool
    can_create: bool
    replicates: bool
    superuser: bool
    """Or a member of the role that a managed service gives in its place."""
    unreadable: frozenset[str]
    unusable_schemas: frozenset[str]
    unowned: frozenset[str]
    unowned_publications: frozenset[str]


@record
class PostgresSource(RunningSource):
    database: str
    wal_level: str
    rds: bool
    standby: bool
    exhausted: Mapping[str, int]
    """`max_replication_slots` and `max_wal_senders` with their values, where they are used up."""
    slot_name: str
    """Empty where the connector needs no slot, or a placeholder hides its name."""
    slot: Slot | None
    user: str
    """Empty where it is not known."""
    role: Role | None
    sql: Mapping[str, str]
    """The name of the database, the user and each schema and table, as SQL must write it."""


@record
class Account:
    """A MySQL account, with what its roles give it."""

    sql: str
    privileges: frozenset[str]
    """Those on `*.*`."""
    unreadable: Mapping[str, str]
    """From each table's name to that name quoted for SQL."""


@record
class MysqlSource(RunningSource):
    variables: Mapping[str, str]
    rds: bool
    retention: float | None
    """The seconds for which the binlog is kept. None if for ever, or if that is not known."""
    purged: str
    """The binlog file or the transactions that the offset needs and the server no longer has."""
    user: str
    """Empty where its grants could not be read."""
    user_sql: str
    account: Account | None


@record
class SqlServerSource(RunningSource):
    agent_stopped: bool
    lacks_capture_job: bool
    retention: float | None
    """The seconds for which the cleanup job keeps changes, if that is known."""
    oldest_lsn: int
    """Where the oldest capture instance begins. 0 if that is not known."""


@record
class GroupLag:
    """How far one sink's consumer group is behind."""

    group: str
    location: Location
    sink: ConnectorId | str
    """A sink connector, or the name of a Kafka table."""
    records: Mapping[str, int]
    """By topic."""
    committed: bool
    expired: int
    """Records that Kafka deleted before the group read them."""


@record
class FailingConsumer:
    """A ClickHouse Kafka table that has failed repeatedly since its last commit."""

    table: str
    location: Location
    cause: str


@record
class HistoryTopic:
    """A connector's schema history topic."""

    connector: Connector
    name: str
    location: Location
    settings: Mapping[str, str]
    truncated: bool
    """Its first records are gone."""


@record
class Health:
    """Empty for a pipeline that was read from files alone."""

    limits: HealthLimits = field(default_factory=HealthLimits)
    debezium_version: Version | None = None
    worker: Location | None = None
    absent_connectors: tuple[Connector, ...] = ()
    """Those in the files that the worker does not have."""
    statuses: tuple[ConnectorStatus, ...] = ()
    sources: tuple[RunningSource, ...] = ()
    lags: tuple[GroupLag, ...] = ()
    failing_consumers: tuple[FailingConsumer, ...] = ()
    history_topics: tuple[HistoryTopic, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
