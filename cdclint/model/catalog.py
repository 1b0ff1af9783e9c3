"""The source database as its migrations leave it."""

from collections.abc import Mapping
from dataclasses import field
from enum import StrEnum

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown

UNNAMED_DATABASE = "(default)"
"""The schema of tables whose MySQL database or Oracle user no file or setting names."""


class TypeKind(StrEnum):
    BUILT_IN = "built-in"
    """Also the types of extensions, and any name that no migration defines."""
    ENUM = "enum"
    COMPOSITE = "composite"
    RANGE = "range"
    """Made by `CREATE TYPE ... AS RANGE`."""


@record
class ColumnType:
    sql: str
    """The type as the server prints it: `timestamp(3) without time zone`, `bigint unsigned`."""
    name: str
    """The element type with aliases and domains resolved, lower case, with no schema.

    Postgres: its `pg_type` name (`int4`, `float8`, `bool`, `varchar`, `bpchar`, `timestamptz`).
    MySQL: its `DATA_TYPE` (`int`, `tinyint`, `datetime`); `BOOLEAN` is `tinyint` with `(1,)`.
    """
    arguments: tuple[int, ...] = ()
    """Length, or precision and scale."""
    kind: TypeKind = TypeKind.BUILT_IN
    dimensions: int = 0
    domain: str | None = None
    """The domain through which `name` was reached."""
    array_of_domain: bool = False
    unsigned: bool = False
    members: tuple[str, ...] = ()
    """The labels of an enum, or of a MySQL set."""


@record
class Default:
    sql: str
    constant: bool
    """Whether the default is a literal other than NULL, perhaps cast, and not a call like
    `now()`."""


class Generated(StrEnum):
    STORED = "stored"
    VIRTUAL = "virtual"


class AutoIncrement(StrEnum):
    """How the server numbers a column: Postgres's `AS IDENTITY`, or MySQL's `AUTO_INCREMENT`."""

    BY_DEFAULT = "by-default"
    ALWAYS = "always"


@record
class Column:
    name: str
    type: ColumnType | None
    nullable: bool
    location: Location
    """Where the column was added, or last renamed."""
    default: Default | None = None
    generated: Generated | None = None
    former_names: tuple[str, ...] = ()
    retyped_at: Location | None = None
    auto_increment: AutoIncrement | None = None

    @property
    def typed_at(self) -> Location:
        """Where it got the type that it has."""
        return self.retyped_at or self.location


@record
class UniqueKey:
    """A unique constraint or index over plain columns."""

    name: str
    columns: tuple[str, ...]
    location: Location
    partial: bool = False
    included: tuple[str, ...] = ()
    """The columns of a Postgres index's INCLUDE list."""
    prefixed: bool = False
    """MySQL indexes only the start of some column."""


class Identity(StrEnum):
    DEFAULT = "default"
    FULL = "full"
    NOTHING = "nothing"
    INDEX = "index"


@record
class ReplicaIdentity:
    mode: Identity
    location: Location
    columns: tuple[str, ...] = ()
    """For `USING INDEX`, the columns of that index. Empty once the index is dropped."""


@record
class CaptureInstance:
    """SQL Server's copy of a table's changes, with the columns that it was made with."""

    name: str
    location: Location
    role: str = ""
    unlisted: frozenset[str] = frozenset()
    """The columns that its `@captured_column_list` left out."""
    later: frozenset[str] = frozenset()
    """The columns that the table has gained since."""
    dropped: frozenset[str] = frozenset()
    """The columns that the table has lost since. The instance keeps each, always NULL."""

    def captures(self, column: str) -> bool:
        return column in self.dropped or not (column in self.unlisted or column in self.later)


@record
class ChangeDataCapture:
    """What is known of SQL Server's CDC, or Oracle's supplemental logging, in the database."""

    enables_tables: bool = False
    """Tables are set up here, so one that is not may have been forgotten."""
    open: bool = False
    """Some of those are chosen only at run time."""
    whole_database: bool = False
    disabled_at: Location | None = None


@record
class Table:
    schema: str
    """The Postgres schema or MySQL database."""
    name: str
    columns: tuple[Column, ...]
    location: Location
    primary_key: tuple[str, ...] = ()
    deferrable_key: bool = False
    unique_keys: tuple[UniqueKey, ...] = ()
    """Its unique constraints and indexes, in the order that they were declared."""
    replica_identity: ReplicaIdentity | None = None
    """Postgres's REPLICA IDENTITY. None on other databases."""
    partitioned: bool = False
    partition_of: str | None = None
    inherits: tuple[str, ...] = ()
    unlogged: bool = False
    incomplete: Unknown | None = None
    """Why the table may have columns and keys besides these."""
    former_names: tuple[str, ...] = ()
    """The qualified names that the table had before it was renamed."""
    dropped_columns: Mapping[str, Location] = field(default_factory=dict)
    renamed_at: Location | None = None
    database: str | None = None
    """The database above `schema`, on a server that has both and where the SQL names it."""
    capture_instances: tuple[CaptureInstance, ...] = ()
    """The oldest first."""
    cdc_disabled_at: Location | None = None
    """What proves that it has no capture instance besides these, or no supplemental logging."""
    logs_all_columns: bool = False
    """Oracle's `SUPPLEMENTAL LOG DATA (ALL) COLUMNS`."""

    @property
    def qualified_name(self) -> str:
        """`schema.table`, which is what Debezium's lists match even where there is a database."""
        return f"{self.schema}.{self.name}"

    @property
    def full_name(self) -> str:
        """With its database, if it has one. Some of Debezium's options match this."""
        return f"{self.database}.{self.qualified_name}" if self.database else self.qualified_name

    @property
    def likely_key(self) -> tuple[str, ...]:
        """The primary key or, where that is not known, a column that is named like one."""
        if self.primary_key or not self.incomplete:
            return self.primary_key
        usual = ("id", f"{self.name}_id".lower(), f"{self.name.lower().removesuffix('s')}_id")
        return next(((each.name,) for each in self.columns if each.name.lower() in usual), ())

    @property
    def candidate_keys(self) -> tuple[tuple[str, ...], ...]:
        """Each set of columns that identifies a row, the primary key first."""
        unique = (key.columns for key in self.unique_keys if not key.partial)
        return tuple(filter(None, (self.primary_key, *unique)))


@record
class PublishedTable:
    location: Location
    columns: tuple[str, ...] | None = None
    """The publication's column list for the table. None publishes every column."""
    row_filter: bool = False


@record
class Publication:
    name: str
    location: Location
    all_tables: bool = False
    schemas: tuple[str, ...] = ()
    tables: Mapping[str, PublishedTable] = field(default_factory=dict)
    operations: frozenset[str] = frozenset({"insert", "update", "delete", "truncate"})
    via_partition_root: bool = False
    generated_columns: bool = False
    incomplete: Unknown | None = None


@record
class Migration:
    """One forward migration and its place in its layout's numbering."""

    path: str
    version: tuple[int, ...] | None
    """The number in the file's name, or None if its runner does not number it."""
    sequential: bool
    """Whether numbers count up by one. Timestamps and dotted versions have no gaps."""


@record
class Catalog:
    dialect: str
    """The name of the database's `Dialect`, such as `postgres`."""
    tables: Mapping[str, Table]
    """The tables by qualified name, spelt as the server stores it."""
    publications: Mapping[str, Publication] = field(default_factory=dict)
    migrations: tuple[Migration, ...] = ()
    """The migrations, in the order that they ran."""
    dropped_tables: Mapping[str, Location] = field(default_factory=dict)
    unknowns: tuple[Unknown, ...] = ()
    """Unread statements and SQL built at run time, besides each table's own `incomplete`."""
    may_have_other_tables: bool = False
    cdc: ChangeDataCapture = ChangeDataCapture()
    databases: tuple[str, ...] = ()
    """The databases above the schemas, where it is known how the server spells them."""
    presumed: Unknown | None = None
    """Set where nothing describes the source, so its tables are those that other inputs name."""
