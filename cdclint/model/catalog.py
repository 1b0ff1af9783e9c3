"""The source database as its migrations leave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from cdclint.model.location import Location
from cdclint.model.unknown import Unknown

UNNAMED_DATABASE = "(default)"
"""The schema of MySQL tables whose database neither the files nor the settings name."""


class TypeKind(StrEnum):
    BUILT_IN = "built-in"
    """Also the types of extensions, and any name that no migration defines."""
    ENUM = "enum"
    COMPOSITE = "composite"
    RANGE = "range"
    """Made by `CREATE TYPE ... AS RANGE`."""


@dataclass(frozen=True, slots=True)
class ColumnType:
    sql: str
    """As the server prints it: `timestamp(3) without time zone`, `bigint unsigned`."""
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


@dataclass(frozen=True, slots=True)
class Default:
    sql: str
    constant: bool
    """A literal other than NULL, perhaps cast, and not a call such as `now()`."""


class Generated(StrEnum):
    STORED = "stored"
    VIRTUAL = "virtual"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: ColumnType | None
    nullable: bool
    location: Location
    """Where it was added, or last renamed."""
    default: Default | None = None
    generated: Generated | None = None
    former_names: tuple[str, ...] = ()
    retyped_at: Location | None = None


@dataclass(frozen=True, slots=True)
class UniqueKey:
    """A unique constraint or index over plain columns."""

    name: str
    columns: tuple[str, ...]
    location: Location
    partial: bool = False
    included: tuple[str, ...] = ()
    """The INCLUDE list of Postgres."""
    prefixed: bool = False
    """MySQL indexes only the start of some column."""


class Identity(StrEnum):
    DEFAULT = "default"
    FULL = "full"
    NOTHING = "nothing"
    INDEX = "index"


@dataclass(frozen=True, slots=True)
class ReplicaIdentity:
    mode: Identity
    location: Location
    columns: tuple[str, ...] = ()
    """For `INDEX`: that index's columns, or none once it is dropped."""


@dataclass(frozen=True, slots=True)
class Table:
    schema: str
    """The Postgres schema or MySQL database."""
    name: str
    columns: tuple[Column, ...]
    location: Location
    primary_key: tuple[str, ...] = ()
    deferrable_key: bool = False
    unique_keys: tuple[UniqueKey, ...] = ()
    """In the order they were declared."""
    replica_identity: ReplicaIdentity | None = None
    """None on MySQL."""
    partitioned: bool = False
    partition_of: str | None = None
    inherits: tuple[str, ...] = ()
    unlogged: bool = False
    incomplete: Unknown | None = None
    """Why the table may have columns and keys besides these."""
    former_names: tuple[str, ...] = ()
    """Qualified."""
    dropped_columns: Mapping[str, Location] = field(default_factory=dict)
    renamed_at: Location | None = None

    @property
    def qualified_name(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def candidate_keys(self) -> tuple[tuple[str, ...], ...]:
        """Each set of columns that identifies a row, the primary key first."""
        unique = (key.columns for key in self.unique_keys if not key.partial)
        return tuple(filter(None, (self.primary_key, *unique)))


@dataclass(frozen=True, slots=True)
class PublishedTable:
    location: Location
    columns: tuple[str, ...] | None = None
    """None publishes them all."""
    row_filter: bool = False


@dataclass(frozen=True, slots=True)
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


@dataclass(frozen=True, slots=True)
class Migration:
    """One forward migration and its place in its layout's numbering."""

    path: str
    version: tuple[int, ...] | None
    """None for a file that its runner does not number."""
    sequential: bool
    """False for timestamps and dotted versions, which have no gaps."""


@dataclass(frozen=True, slots=True)
class Catalog:
    dialect: str
    """`postgres` or `mysql`."""
    tables: Mapping[str, Table]
    """By qualified name, spelt as the server stores it."""
    publications: Mapping[str, Publication] = field(default_factory=dict)
    migrations: tuple[Migration, ...] = ()
    """In the order they ran."""
    dropped_tables: Mapping[str, Location] = field(default_factory=dict)
    unknowns: tuple[Unknown, ...] = ()
    """Unread statements and SQL built at run time, besides each table's own `incomplete`."""
    may_have_other_tables: bool = False
