"""The interface that each of Debezium's source connectors implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from typing import ClassVar

from cdclint.capture.modes import Mode
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import Span
from cdclint.model.catalog import Catalog, Column, ColumnType, Default, Table
from cdclint.model.config import Connector
from cdclint.model.message import Event, Field, Schema, Step
from cdclint.model.record import record

CHANGES = (Event.INSERT, Event.UPDATE, Event.DELETE)


@record
class Selection:
    """The tables that the connector's include and exclude lists capture."""

    captured: Mapping[str, Table]
    """The tables that are certainly captured, by qualified name."""
    exclusion: Callable[[Table], Step | None]
    """The list that keeps a table out, even one that the catalog lacks."""
    undecided: frozenset[str]


@record
class TableLog:
    """What the WAL or binlog gives Debezium of one table. By default, every event in full."""

    table: Table
    """The table, with the replica identity that is in force."""
    lost: Mapping[Event, Step] = field(default_factory=dict)
    unsent: Mapping[str, Step] = field(default_factory=dict)
    """Columns that snapshot records have and change events lack."""
    nulled: Mapping[str, Step] = field(default_factory=dict)
    """Columns that have a value in snapshot records and are null in change events."""
    valueless: Mapping[str, Step] = field(default_factory=dict)
    """Columns that count as not captured, though each has its field."""
    old_columns: frozenset[str] | None = None
    """The columns that a delete's `before` really holds; an update's `before` is then null.

    None stands for whole old rows in both events, as under `REPLICA IDENTITY FULL`.
    """
    filler: Step | None = None
    """Why the other columns of a delete's `before` hold a null or a zero value."""
    toastable: frozenset[str] = frozenset()
    old_lobs: Mapping[str, Step] = field(default_factory=dict)
    """Columns whose old value an update's `before` may lack."""
    row_filtered: bool = False


@record
class Claim:
    """An option whose value no two connectors may share, such as `slot.name`."""

    option: str
    default: str
    outcome: str
    within: Mapping[str, str]
    """The options, with their defaults, that say which server or database it is unique in."""


class SourceConnector(ABC):
    """A Debezium connector, with its options, reading one catalog."""

    name: str
    """As each record's `source.connector` has it."""
    classes: ClassVar[Mapping[str, str]]
    """The connector's Java classes, each by a word that any spelling of it contains."""
    level: ClassVar[str]
    """What the first part of a list's `x.table` names: `schema` or `database`."""
    topics_name_database: ClassVar[bool] = False
    """Topics are `prefix.database.schema.table`, as those of SQL Server are."""
    late_built_ins: ClassVar[Mapping[str, Span]] = {}
    """By name, the built-in tables that only some releases leave out."""
    schemas_are_users: ClassVar[bool] = False
    """No schema is the default, so the lists tell where unqualified tables lie."""
    validates_level_lists: ClassVar[bool] = True
    """It refuses an include list of its `level` beside the exclude list."""
    modes: ClassVar[Mapping[str, Mode]]
    choices: ClassVar[Mapping[str, Sequence[str]]]
    """The values that any release accepts for the enumerated options that change no record."""
    source_fields: ClassVar[Sequence[tuple[str, Schema, Span]]]
    """The names, schema and releases of the fields that the connector adds to `source`."""

    def __init__(self, options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
        self.options = options
        self.catalog = catalog
        self.selection = selection
        self.omits_database = not self.topics_name_database

    @staticmethod
    def exclusions(options: SourceOptions, catalog: Catalog) -> Iterable[tuple[str, Step]]:
        """The tables that lie in a database which is not read, by qualified name."""
        return ()

    def copies(self, table: Table) -> Iterable[Table]:
        """The table in each database that the connector reads."""
        return (table,)

    @staticmethod
    def omission(table: Table, column: Column) -> Step | None:
        """What keeps a column out of every record, whatever its type and the lists."""
        return None

    @staticmethod
    def claims(connector: Connector) -> Iterable[Claim]:
        return ()

    @staticmethod
    @abstractmethod
    def changes(table: Table) -> Iterable[Span]:
        """The ranges of releases within which the table's types and names are treated alike."""

    @staticmethod
    @abstractmethod
    def is_built_in(table: Table) -> bool: ...

    @staticmethod
    @abstractmethod
    def is_maskable(column_type: ColumnType) -> bool:
        """Whether JDBC takes the type for text, which is all that `column.mask.*` changes."""

    def source_database(self, table: Table) -> str | None:
        """What each record's `source.db` holds, if that is known."""
        return table.database

    @abstractmethod
    def schema(self, table: Table, column: Column, column_type: ColumnType) -> Schema | Step:
        """The column's Connect type, or why it has none and is left out."""

    @abstractmethod
    def keeps_default(self, column: Column, default: Default, column_type: ColumnType) -> bool:
        """Whether Debezium copies the column's default into its Connect schema."""

    def fallback_keys(self, table: Table) -> Iterable[tuple[str, ...]]:
        """The unique keys that Debezium can use without a primary key, its choice first."""
        return (key.columns for key in sorted(table.unique_keys, key=lambda key: key.name))

    def log(self, table: Table) -> TableLog:
        return TableLog(table)

    def check_deletes(self, log: TableLog, fields: Mapping[str, Field]) -> None:
        """Reports a delete that the connector cannot turn into a record of `fields`."""
        return
