"""A table that statements can still change.

Keys and publications refer to the builders of their columns and tables, so they follow a rename.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

from cdclint.model.catalog import (
    AutoIncrement,
    CaptureInstance,
    ColumnType,
    Default,
    Generated,
    Identity,
)
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown

Name = tuple[str, ...]


class DefinedType(Protocol):
    """A type that later statements may rename or extend."""

    def resolve(self) -> ColumnType | None: ...


DeclaredType = ColumnType | DefinedType | None


def resolved(type_: DeclaredType) -> ColumnType | None:
    return type_ if type_ is None or isinstance(type_, ColumnType) else type_.resolve()


@dataclass(eq=False, repr=False)
class ColumnBuilder:
    """A column, whose type is resolved only at the end."""

    name: str
    type: DeclaredType
    location: Location
    nullable: bool = True
    default: Default | None = None
    generated: Generated | None = None
    computed_from: tuple[str, ...] = ()
    """What a generated column uses: columns, and functions as `name()`."""
    former_names: tuple[str, ...] = ()
    retyped_at: Location | None = None
    auto_increment: AutoIncrement | None = None
    local: bool = True
    """False if the table has it only because a parent does."""

    def copy(self, location: Location) -> "ColumnBuilder":
        return replace(self, location=location, former_names=(), retyped_at=None, local=True)


class KeyKind(Enum):
    PRIMARY = "PRIMARY KEY"
    UNIQUE = "UNIQUE"
    FOREIGN = "FOREIGN KEY"
    CHECK = "CHECK"
    NOT_NULL = "NOT NULL"
    INDEX = "INDEX"
    DEFAULT = "DEFAULT"


IDENTIFYING = (KeyKind.PRIMARY, KeyKind.UNIQUE)
INDEXES = (*IDENTIFYING, KeyKind.INDEX)


@dataclass(eq=False, repr=False)
class Key:
    """A constraint or index. Those that identify no row are kept for guards that ask after them."""

    name: str
    kind: KeyKind
    columns: list[ColumnBuilder]
    location: Location
    constraint: bool
    mentioned: list[ColumnBuilder]
    """Columns in its expressions or its predicate."""
    included: list[ColumnBuilder]
    prefixed: bool
    plain: bool
    partial: bool
    deferrable: bool
    references: "TableBuilder | None"
    stem: str = ""
    """The columns' part of the key's generated name. Copies keep it through later renames."""
    parent: "Key | None" = None
    """The partitioned table's key that this one serves."""

    @property
    def identifies(self) -> bool:
        return self.kind in IDENTIFYING

    @property
    def indexed(self) -> bool:
        return self.kind in INDEXES


@dataclass(eq=False, repr=False)
class TableBuilder:
    """A table, with its columns in order by their folded names."""

    schema: str
    name: str
    location: Location
    ignores_case: bool
    database: str | None = None
    columns: dict[str, ColumnBuilder] = field(default_factory=dict)
    keys: list[Key] = field(default_factory=list)
    identity: Identity | None = None
    identity_key: Key | None = None
    identity_at: Location | None = None
    partitioned: bool = False
    parents: list["TableBuilder"] = field(default_factory=list)
    children: list["TableBuilder"] = field(default_factory=list)
    unlogged: bool = False
    incomplete: Unknown | None = None
    presumed: bool = False
    """The table is only assumed to exist, so a later CREATE TABLE may replace it."""
    former_names: tuple[str, ...] = ()
    renamed_at: Location | None = None
    dropped_columns: dict[str, Location] = field(default_factory=dict)
    capture_instances: list[CaptureInstance] = field(default_factory=list)
    logs_all_columns: bool = False
    cdc_disabled_at: Location | None = None

    @property
    def qualified_name(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def primary_key(self) -> Key | None:
        return next((key for key in self.keys if key.kind is KeyKind.PRIMARY), None)

    def mark_incomplete(self, unknown: Unknown | None) -> None:
        """The first cause is the one that is kept."""
        self.incomplete = self.incomplete or unknown

    def folded(self, name: str) -> str:
        return name.lower() if self.ignores_case else name

    def column(self, name: str) -> ColumnBuilder | None:
        return self.columns.get(name.lower() if self.ignores_case else name)

    def named_keys(self, name: str) -> list[Key]:
        """The keys called `name`: an index may share a name with a check or a foreign key."""
        if self.ignores_case:
            return [key for key in self.keys if key.name.lower() == name.lower()]
        return [key for key in self.keys if key.name == name]

    def index(self, name: str) -> Key | None:
        return self.key(name, INDEXES)

    def key(self, name: str, kinds: Container[KeyKind]) -> Key | None:
        return next((key for key in self.named_keys(name) if key.kind in kinds), None)

    def constraint(self, name: str) -> Key | None:
        return next((key for key in self.named_keys(name) if key.constraint), None)

    def columns_named(self, names: Iterable[str]) -> list[ColumnBuilder]:
        return [column for name in names if (column := self.column(name))]

    def arrange(self, columns: Iterable[ColumnBuilder]) -> None:
        self.columns = {self.folded(column.name): column for column in columns}

    def family(self) -> Iterator["TableBuilder"]:
        """This table and then all that descend from it, each once."""
        members, seen = [self], {self}
        for member in members:
            yield member
            members += [child for child in member.children if child not in seen]
            seen.update(member.children)
