"""What differs from one of Debezium's databases to another."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from cdclint.capture.modes import Mode
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import Span
from cdclint.model.catalog import Catalog, Column, ColumnType, Table
from cdclint.model.message import Event, Schema, Step

CHANGES = (Event.INSERT, Event.UPDATE, Event.DELETE)


@dataclass(frozen=True, slots=True)
class Selection:
    """The tables that the lists let through."""

    captured: Mapping[str, Table]
    """Those that they certainly do."""
    undecided: frozenset[str]


@dataclass(frozen=True, slots=True)
class TableLog:
    """What the database's log gives Debezium of one table. By default, all of it."""

    table: Table
    """With the replica identity that is in force."""
    lost: Mapping[Event, Step] = field(default_factory=dict)
    unsent: Mapping[str, Step] = field(default_factory=dict)
    """Columns that only the snapshot has."""
    nulled: Mapping[str, Step] = field(default_factory=dict)
    """Columns that only the snapshot gives a value."""
    old_columns: frozenset[str] | None = None
    """What a delete gives of the old row. Unless that is None, for all, an update gives none."""
    filler: Step | None = None
    """Why the other columns of a deleted row are fillers."""
    toastable: frozenset[str] = frozenset()
    row_filtered: bool = False


class SourceConnector(ABC):
    """One kind of connector, set to work on a catalog."""

    dialect: ClassVar[str]
    classes: ClassVar[Mapping[str, str]]
    """Debezium's connector classes, by the word that any spelling of one contains."""
    level: ClassVar[str]
    """What holds its tables: `schema` or `database`."""
    topics_name_database: ClassVar[bool] = False
    """Topics are `prefix.database.schema.table`, as those of SQL Server are."""
    modes: ClassVar[Mapping[str, Mode]]
    choices: ClassVar[Mapping[str, Sequence[str]]]
    """The values that any release takes for its other options, which change no message."""
    source_fields: ClassVar[Sequence[tuple[str, Schema, Span]]]
    """The name and schema of each member that it adds to the envelope's `source`."""

    def __init__(self, options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
        self.options = options
        self.catalog = catalog
        self.selection = selection

    @staticmethod
    @abstractmethod
    def changes(table: Table) -> Iterable[Span]:
        """The releases from which something in `table` is treated as it is today."""

    @staticmethod
    @abstractmethod
    def is_built_in(table: Table) -> bool: ...

    @staticmethod
    @abstractmethod
    def is_maskable(column_type: ColumnType) -> bool:
        """Whether JDBC takes it for text, which is all that `column.mask.*` changes."""

    @abstractmethod
    def source_constants(self, table: Table) -> Mapping[str, str | None]: ...

    @abstractmethod
    def schema(self, table: Table, column: Column, column_type: ColumnType) -> Schema | Step:
        """The column's Connect type, or why it has none and is left out."""

    @abstractmethod
    def has_default(self, column: Column, column_type: ColumnType) -> bool:
        """Whether Debezium copies the column's default into its Connect schema."""

    @abstractmethod
    def fallback_keys(self, table: Table) -> Iterable[tuple[str, ...]]:
        """The unique keys that can stand in for a primary key, the one that does first."""

    def log(self, table: Table) -> TableLog:
        return TableLog(table)
