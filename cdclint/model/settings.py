"""What to lint and how, once flags and settings files are merged and validated."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, field

from cdclint.model.files import Files
from cdclint.model.finding import Severity
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.version import Version

SETTLE_SECONDS = 10


@record
class SqlInput:
    """A `[dialect:]PATH`. The dialect is in lower case, and its reader validates it."""

    path: str
    dialect: str | None = None


@record
class Consumer:
    """Application code that needs these fields from a topic, or from a RabbitMQ queue."""

    name: str
    topic: str
    columns: tuple[str, ...]
    location: Location
    is_queue: bool = False
    """`topic` is the name of a queue."""


@record
class Waiver:
    """Accepts the findings that match every part it gives."""

    reason: str
    location: Location
    rule: str = ""
    table: str = ""
    column: str = ""


@record
class Urls:
    """The addresses of a pipeline's running systems, as they were written: with passwords."""

    source: str | None = field(default=None, repr=False)
    connect: str | None = field(default=None, repr=False)
    warehouse: str | None = field(default=None, repr=False)
    kafka: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return any(astuple(self))

    def over(self, others: "Urls") -> "Urls":
        """An empty address turns that of `others` off."""
        pairs = zip(astuple(self), astuple(others), strict=True)
        return Urls(*(other if own is None else own for own, other in pairs))


@record
class HealthLimits:
    max_slot_lag: int = 2**30
    """Bytes of WAL that a replication slot may hold."""
    max_outage: int = 3 * 24 * 3600
    """Seconds of downtime that the source's log must outlast."""
    max_lag: int = 100_000
    """Records that a sink's consumer group may be behind."""


@record
class Pipeline:
    migrations: SqlInput | None
    connectors: tuple[str, ...]
    sinks: tuple[SqlInput, ...] = ()
    sink_connectors: tuple[str, ...] = ()
    name: str = ""
    worker: str | None = None
    dbt: str | None = None
    default_schema: str | None = None
    debezium_version: Version | None = None
    clickhouse_version: Version | None = None
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    consumers: tuple[Consumer, ...] = ()
    urls: Urls = Urls()
    kafka_properties: str | None = None
    """The path of a Kafka client's properties, with its security settings."""
    limits: HealthLimits = HealthLimits()
    settle: int = SETTLE_SECONDS
    """How long `reconcile` gives a row that differs to arrive."""
    external_topics: tuple[str, ...] = ()
    """Those that something else produces, such as ksqlDB. A `*` stands for anything."""
    env_files: tuple[str, ...] = ()
    """In a workspace only tfvars and Helm values: the others have become `variables`."""

    @property
    def sql_inputs(self) -> tuple[SqlInput, ...]:
        return (*filter(None, [self.migrations]), *self.sinks)

    @property
    def configs(self) -> tuple[str, ...]:
        """The files in Kafka Connect's forms, which may hold passwords."""
        return (*self.connectors, *self.sink_connectors, *filter(None, [self.worker]))


@record
class Settings:
    pipelines: tuple[Pipeline, ...]
    fail_on: Severity = Severity.ERROR
    disabled: frozenset[str] = frozenset()
    severities: Mapping[str, Severity] = field(default_factory=dict)
    waivers: tuple[Waiver, ...] = ()
    baseline: str | None = None


@record
class Base:
    """The same paths as they were at an earlier commit."""

    commit: str
    files: Files


@record
class Workspace:
    """All that one run needs."""

    settings: Settings
    files: Files
    open_base: Callable[[], Base] | None = None
    """Opens the base commit. Called only for a diff rule, so that git is otherwise not needed."""
    bundle: str | None = None
    """The path of the bundle that all this was read from, if it was."""
