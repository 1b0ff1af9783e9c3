"""What an expression can see: variables, and the rows of queries."""

from collections.abc import Mapping
from dataclasses import field
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from cdclint.model.record import record, replace
from cdclint.sources.state.tables import Name
from cdclint.sources.state.values import UNKNOWN, Row, Value, either
from cdclint.sql.cursor import Cursor

if TYPE_CHECKING:
    from cdclint.sources.procedural.runtime import Runtime


class ResultRow(NamedTuple):
    """A row of a query."""

    row: Row
    sure: bool = True
    """False if the query may give this row any number of times, or never."""


ANY_ROWS = [ResultRow({}, sure=False)]


def first_row(results: list[ResultRow]) -> Row | None:
    """What SELECT INTO or a scalar subquery takes, or None if there is surely no row."""
    if not results:
        return None
    sure = next((index for index, each in enumerate(results) if each.sure), None)
    rows = [each.row for each in results[: None if sure is None else sure + 1]]
    rows += [{}] if sure is None else []
    return {name: reduce(either, [row.get(name) for row in rows]) for name in rows[0]}


def first_value(row: Row | None) -> Value:
    return None if row is None else next(iter(row.values()), UNKNOWN)


class GiveUp(Exception):
    """A limit was reached. The message starts a sentence that says which."""


@record
class Scope:
    """The variables and rows that an expression can name, in lower case."""

    runtime: "Runtime"
    variables: dict[str, Value]
    rows: Mapping[str, Row] = field(default_factory=dict)
    """The current row of each source, by its alias."""
    common: dict[str, list[ResultRow]] = field(default_factory=dict)
    group: "list[tuple[Scope, bool]] | None" = None
    """The rows that an aggregate reads, and whether each is sure."""

    def with_row(self, alias: str, row: Row) -> "Scope":
        outer = {name: each for name, each in self.rows.items() if name != alias}
        return replace(self, rows={**outer, alias: row})

    def look_up(self, name: Name) -> Value:
        last = name[-1].lower()
        if len(name) > 1:
            owner = name[-2].lower()
            holder = self.rows[owner] if owner in self.rows else self.variables.get(f"{owner}.")
            if isinstance(holder, Mapping):
                return holder.get(last, UNKNOWN)
            # A parameter may be qualified by its routine's name.
            return self.variables.get(last, UNKNOWN) if owner not in self.variables else UNKNOWN
        if last in self.variables:
            return self.variables[last]
        return next((row[last] for row in reversed([*self.rows.values()]) if last in row), UNKNOWN)

    def assign(self, name: str, value: Value) -> None:
        in_session = name.startswith("@") and name not in self.variables
        (self.runtime.session if in_session else self.variables)[name] = value

    def assign_row(self, names: list[str], row: Row) -> None:
        """One name may be a record or a scalar, so it gets both: `name.` holds the fields."""
        values = [*row.values(), *[UNKNOWN] * len(names)]
        for name, value in zip(names, values, strict=False):
            self.assign(name, value)
        if len(names) == 1:
            self.variables[f"{names[0]}."] = row


def variable_name(cursor: Cursor) -> str:
    """Takes `name`, `@name` or `record.field`."""
    prefix = ""
    while cursor.accept("@"):
        prefix += "@"
    quoted = cursor.peek()[:1] == "'"
    return prefix + (cursor.string() if quoted else ".".join(cursor.qualified_name())).lower()
