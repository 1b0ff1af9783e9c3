"""What the rules report."""

from dataclasses import dataclass, field
from enum import StrEnum

from cdclint.model.config import ListEdit
from cdclint.model.location import Location


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    def reaches(self, threshold: "Severity") -> bool:
        """Whether this is at least as severe as `threshold`."""
        order = list(Severity)
        return order.index(self) <= order.index(threshold)


@dataclass(frozen=True, slots=True, kw_only=True)
class Impact:
    """A sink table, view or dbt model whose data a finding may make wrong."""

    table: str
    columns: tuple[str, ...] | None = None
    """The columns concerned, or None for all. Empty if it provably reads no broken column."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    rule: str
    severity: Severity
    location: Location
    message: str
    fix: str = ""
    table: str = ""
    """The qualified source table, if the finding is about one."""
    column: str = ""
    sink_table: str = ""
    impacts: tuple[Impact, ...] = ()
    """Every table downstream of the fault."""
    count: int | None = None
    """How many rows it is about, in a finding of `reconcile`."""
    keys: tuple[tuple[object, ...], ...] = ()
    """A sample of those rows, each as the values of its key."""
    connector: Location | None = field(default=None, repr=False)
    """Internal: set when the finding is about a whole connector."""
    edits: tuple[ListEdit, ...] = field(default=(), repr=False)
    """Internal: what `--fix` would change."""
    subject: str = field(default="", repr=False, compare=False)
    """Internal: the connector option or topic that it is about, if it is about no table."""

    @property
    def identity(self) -> tuple[str, ...]:
        """Internal: what it has in common with the same fault as read from somewhere else."""
        return self.rule, self.table, self.column, self.sink_table

    @property
    def file(self) -> str:
        return self.location.file

    @property
    def line(self) -> int | None:
        return self.location.line
