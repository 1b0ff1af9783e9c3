"""What is compared: a sink table with its source tables, and each column with its source column."""

from enum import StrEnum
from fractions import Fraction

from cdclint.model.catalog import Table
from cdclint.model.config import Connector
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.warehouse import SinkTable


class NotComparableError(Exception):
    """Why a table or column cannot be compared soundly, as a clause."""


class ValueKind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    FLOAT = "float"
    BOOLEAN = "boolean"
    DATE = "date"
    TIME = "time"
    TIMESTAMP = "timestamp"
    BYTES = "bytes"
    JSON = "json"
    ARRAY = "array"

    @property
    def is_temporal(self) -> bool:
        return self in (self.DATE, self.TIME, self.TIMESTAMP)


@record
class Operand:
    """A column on one side, and how it becomes the text that both sides agree on."""

    name: str
    steps: tuple[str, ...]
    """The names of a dialect's templates, innermost first. A date or time gives microseconds."""


@record
class ColumnPair:
    kind: ValueKind
    source: Operand
    sink: Operand
    location: Location
    null_as: str | None = None
    """What NULL counts as, where something on the way has no NULL."""
    null_is_filled: bool = False
    """A DEFAULT or a `coalesce` replaces NULL, so the sink may hold anything for it."""
    places: int | None = None
    """The decimal places that the sink keeps, if fewer than the source's: -3 for milliseconds."""
    rounds: bool = False
    """The sink may round to `places`, and not only cut."""
    unit: Fraction = Fraction(1)
    """The microseconds that the sink counts in, where it keeps a time as a number."""
    tolerance: float = 0
    """The relative error that a floating-point number on the way may cause."""


@record
class RowTest:
    """A test that a sink column, as lower-case text, is or is not one of `values`."""

    column: str
    values: tuple[str, ...]
    negated: bool = False


@record
class Comparison:
    sources: tuple[Table, ...]
    """Several where partitions or shards share the sink table."""
    connector: Connector
    sink: SinkTable
    key: tuple[ColumnPair, ...]
    columns: tuple[ColumnPair, ...]
    read_through: SinkTable
    """The sink table, or the Distributed table that gathers its shards."""
    stored_as: "Comparison | None" = None
    """For a view, the table under it from which a key's rows can be deleted."""
    upstream: frozenset[str] = frozenset()
    """The sink table and those that fill it."""
    is_materialized_view: bool = False
    """The sink is a view that keeps its own rows, which a plain DELETE does not reach."""
    version: str = ""
    shown: tuple[RowTest, ...] = ()
    """What a sink row passes unless it is flagged as deleted."""
    selector: tuple[RowTest, ...] = ()
    """What picks this source's rows, where a column of the sink's key names the source."""
    row_filtered: bool = False
    """The publication has a WHERE for the source table."""
    filtered_by: frozenset[str] | None = None
    """Set if a query or a script keeps some rows out: the source columns that it tests."""
    may_hold_others: str = ""
    """Why the sink may rightly show rows that the sources lack."""
