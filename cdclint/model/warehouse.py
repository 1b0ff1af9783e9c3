"""The warehouse as its DDL leaves it: tables, and the queries that fill one from another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version

if TYPE_CHECKING:
    from cdclint.model.broker import Broker


@record
class SinkType:
    sql: str
    """The type as it is shown to the user."""
    name: str
    """The type's lower-case name in its dialect, without `Nullable` or `LowCardinality`."""
    arguments: tuple[int, ...] = ()
    nullable: bool = True
    members: "tuple[SinkColumn, ...]" = ()
    """The members of a named Tuple, STRUCT or ROW."""
    element: "SinkType | None" = None
    unsigned: bool = False
    labels: tuple[str, ...] = ()
    """The values that an enum allows."""


class DefaultKind(StrEnum):
    """Where a column's value comes from."""

    WRITTEN = "written"
    DEFAULTED = "defaulted"
    """Taken from the inserted row if that has it, and else from the column's `DEFAULT`."""
    COMPUTED = "computed"
    """`ALIAS`, `MATERIALIZED` or generated: never written."""
    EPHEMERAL = "ephemeral"


@record
class SinkColumn:
    name: str
    type: SinkType | None
    location: Location
    default_kind: DefaultKind = DefaultKind.WRITTEN
    inferred: bool = False
    """No DDL declares the column: a query names it, at `location`."""
    identity_always: bool = False
    """`GENERATED ALWAYS AS IDENTITY`, for which Postgres refuses a value."""


class TableKind(StrEnum):
    TABLE = "table"
    QUEUE = "queue"
    """Keeps no rows: a Kafka-engine or Null table."""
    VIEW = "view"
    MODEL = "model"
    """A dbt model."""
    CONSUMER = "consumer"
    """Application code, declared in the settings."""


class Merging(StrEnum):
    """What becomes of rows that share a key."""

    REPLACING = "replacing"
    COLLAPSING = "collapsing"
    """A row with the sign -1 cancels one with the sign 1."""
    VERSIONED_COLLAPSING = "versioned-collapsing"
    """The same, but only where both rows have one version."""
    SUMMING = "summing"
    AGGREGATING = "aggregating"


@record
class Deduplication:
    """How a table keeps one row for each key, and so holds current state."""

    columns: tuple[str, ...]
    """The columns that the key, and any partition key that splits it, is made of."""
    location: Location
    clause: str
    """The clause or option that declares the key: `ORDER BY`, `primary.key.fields`."""
    version: str = ""
    """The column whose highest value wins, if it is not simply the last row."""
    partition: tuple[str, ...] = ()
    """Those of `columns` that are only in the partition key."""
    merging: Merging = Merging.REPLACING
    flag: str = ""
    """The column by which the engine hides a deleted row: its `is_deleted`, or its sign."""
    summed: tuple[str, ...] = ()
    """The columns whose values the engine adds up."""

    @property
    def collapses(self) -> bool:
        return self.merging in (Merging.COLLAPSING, Merging.VERSIONED_COLLAPSING)

    @property
    def aggregates(self) -> bool:
        return self.merging in (Merging.SUMMING, Merging.AGGREGATING)


@record
class PartitionField:
    column: str
    transform: str = ""
    """In lower case: the unit that it is cut to, such as `month`, or else the function."""

    @classmethod
    def parse(cls, text: str) -> "PartitionField":
        """Read `region`, `day(placed_at)` or `bucket(id, 16)`, as Trino and Iceberg's sink do."""
        transform, _, arguments = text.rpartition("(")
        return cls(arguments.partition(",")[0].strip(' ")'), transform.strip().lower())


@dataclass(frozen=True, slots=True, repr=False)
class Setting:
    """A setting of a ClickHouse table. Its value may be a secret."""

    value: str
    location: Location


@record
class KafkaEngine:
    settings: Mapping[str, Setting] = field(hash=False)
    """With the engine's arguments and its named collection folded in."""
    missing_collection: str = ""
    """A named collection that it uses and no statement creates."""


@record
class SinkTable:
    dialect: str
    name: str
    """The unquoted, dotted name, with as many qualifiers as the DDL gives. Unique in its
    warehouse."""
    bare_name: str
    """The last part of the name, which may itself hold dots."""
    columns: tuple[SinkColumn, ...]
    location: Location
    kind: TableKind = TableKind.TABLE
    engine: str = ""
    deduplication: Deduplication | None = None
    incomplete: Unknown | None = None
    properties: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Its `OPTIONS`, `TBLPROPERTIES` and the like, by lower-case name."""
    computed: "tuple[Output, ...]" = ()
    """The columns that the table computes from its others, each after those that it needs."""
    unique_keys: tuple[tuple[str, ...], ...] = ()
    """The columns of each unique key, the primary key or Iceberg's identifier fields first."""
    partition_by: tuple[PartitionField, ...] = ()
    partitioned: bool = False
    """A partitioned table of Postgres, which JDBC lists apart from its other tables."""
    pipe: str = ""
    """The Snowflake pipe that copies into it."""
    kafka: KafkaEngine | None = None
    in_keys: frozenset[str] = frozenset()
    """The names in ClickHouse's sorting and partition keys, which it refuses to alter."""

    @property
    def qualifiers(self) -> tuple[str, ...]:
        """The parts of `name` before `bare_name`, outermost first."""
        return tuple(self.name.removesuffix(self.bare_name).split(".")[:-1])

    @property
    def parts(self) -> tuple[str, ...]:
        return *self.qualifiers, self.bare_name


@record
class Conversion:
    """A function or cast applied to a value."""

    function: str
    """The lower-case name: `cast`, `fromunixtimestamp64micro`, `jsonextractint`, `divide`."""
    type: SinkType | None = None
    """The type that the function names or is known to give."""
    arguments: tuple[str, ...] = ()
    """Its literal arguments."""
    transparent: bool = False
    """The result is the same value in another form, so a path can go on into it."""
    extracts: bool = False
    """The function digs the value out of JSON, a map or a VARIANT."""


RANKED = Conversion("row_number")
"""Ends the conversions of a value by which rows are only grouped or ordered for their rank."""
UNUSED = Conversion("unused")
"""Ends those of a value that a query must be able to name, and that decides nothing by itself."""


TRUE = frozenset({"true", "1"})
FALSE = frozenset({"false", "0"})


def spellings(constants: Iterable[str]) -> frozenset[str]:
    """A flag is `true` on the wire and `1` in a numeric column, so a test accepts either."""
    found = frozenset(constants)
    return found.union(*(flag for flag in (TRUE, FALSE) if flag & found))


@record
class Condition:
    """A test that a value is one of `values`, or with `negated` is not. Others are not recorded."""

    path: tuple[str, ...]
    """In a `Use`, a column of its table and a path below that. In a `Read`, a message path."""
    values: frozenset[str]
    negated: bool = False


@record
class Use:
    """A query's mention of a column, or of a path inside one."""

    table: str
    column: str
    path: tuple[str, ...]
    location: Location
    conversions: tuple[Conversion, ...] = ()
    """The functions and casts around the mention, innermost first."""
    when: tuple[Condition, ...] = ()
    """The query's filters and the branch that it is in, which must all hold for it to be taken."""
    fallback: bool = False
    """The value is taken only if another is absent, like the second argument of `coalesce`."""
    tested: bool = False
    """The value is only compared or branched on, so the output does not carry it."""
    starred: bool = False
    """A `*` passes the column on, so the query would still run without it."""


@record
class Output:
    """One column of a query's result."""

    name: str
    location: Location
    uses: tuple[Use, ...]
    aliased: bool = True
    """False for an expression that is named only by its own text."""
    type: SinkType | None = None
    """Its type, where it is a bare column or the result of a conversion that names one."""
    cases: tuple[tuple[str, tuple[Condition, ...]], ...] = ()
    """If it is one of a few constants chosen from one table's values: each, with its conditions."""
    constant: str | None = None
    """The output's value, if it is a literal."""


@record
class QueryKey:
    """The key for which a query keeps one row: the latest that it reads, or that it merges."""

    parts: tuple[Output, ...]
    """Each with the filters that rows have passed by then."""
    clause: str
    """`PARTITION BY`, `GROUP BY`, a MERGE's `ON`, dbt's `unique_key`."""
    incremental: bool = False
    """Rows of earlier runs stay in the target, so leaving a row out does not remove it."""
    deletes: tuple[Use, ...] = ()
    """What decides that a MERGE deletes a row."""
    doubt: str = ""
    """What else may remove rows, as a clause: `it has a hook that may delete them`."""


@record
class Query:
    """A view, model or forwarding engine that fills `target` from `sources`."""

    name: str
    location: Location
    target: str
    """The `SinkTable.name` that it fills. A plain view or a dbt model is its own target."""
    sources: tuple[str, ...]
    outputs: tuple[Output, ...]
    filters: tuple[Use, ...] = ()
    """What decides which rows there are: WHERE, JOIN, GROUP BY, QUALIFY."""
    refreshable: bool = False
    unread: Unknown | None = None
    """Why the query may read or write more than is listed."""
    key: QueryKey | None = None
    sql: str = field(default="", compare=False, repr=False)
    """Its SELECT as it was written, for `generate` to amend."""


@record
class ViewFault:
    """A view's output does not reach its column, or a table that it needs cannot be there."""

    view: str
    target: str
    column: str
    location: Location
    message: str
    fix: str
    proven: bool = True
    """False where the fault depends on a ClickHouse version that was not given."""


@record
class Warehouse:
    dialect: str
    tables: tuple[SinkTable, ...]
    queries: tuple[Query, ...] = ()
    view_faults: tuple[ViewFault, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
    version: Version | None = None
    """The server's release, where it is known and matters."""
    broker: "Broker | None" = None
    """RabbitMQ's exchanges and bindings, where the tables are its queues."""
