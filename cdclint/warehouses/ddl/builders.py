"""The tables and queries that a replay edits, and the look-up of their names."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from cdclint.model.location import Location
from cdclint.model.record import record, replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Output, PartitionField, SinkColumn, SinkTable, TableKind
from cdclint.sql.dialect import Dialect
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable
from cdclint.warehouses.queries.names import Name, lowered
from cdclint.warehouses.queries.parsing import Parsed, parse

_Builder = TypeVar("_Builder")


@dataclass(eq=False, repr=False)
class SinkTableBuilder:
    dialect: Dialect
    name: Name
    location: Location
    columns: list[SinkColumn] = field(default_factory=list)
    """The declared columns. A table with none takes the outputs of the query that fills it."""
    kind: TableKind = TableKind.TABLE
    engine: str = ""
    incomplete: Unknown | None = None
    properties: dict[str, str] = field(default_factory=dict)
    expressions: dict[str, Parsed] = field(default_factory=dict)
    """The expression of each computed column, by column name."""
    computed: tuple[Output, ...] = ()
    """Those expressions, once they are read."""
    temporary: bool = False
    unique_keys: tuple[tuple[str, ...], ...] = ()
    partition_by: tuple[PartitionField, ...] = ()
    pipe: str = ""
    deleted_from: str = ""
    """What may delete its rows and is not read: `a DELETE statement`."""

    @property
    def full_name(self) -> str:
        return ".".join(self.name)

    def column(self, name: str) -> SinkColumn | None:
        index = self._index(name)
        return None if index is None else self.columns[index]

    def add_column(self, column: SinkColumn, after: str | None = None, first: bool = False) -> None:
        """Add `column`, unless the table has one of its name."""
        if self._index(column.name) is None:
            previous = None if after is None else self._index(after)
            position = len(self.columns) if previous is None else previous + 1
            self.columns.insert(0 if first else position, column)

    def drop_column(self, name: str) -> None:
        if (index := self._index(name)) is not None:
            self.expressions.pop(self.columns.pop(index).name, None)

    def rename_column(self, old: str, new: str, location: Location) -> None:
        if (index := self._index(old)) is not None:
            if (expression := self.expressions.pop(self.columns[index].name, None)) is not None:
                self.expressions[new] = expression
            self.partition_by = tuple(
                replace(each, column=new) if each.column.lower() == old.lower() else each
                for each in self.partition_by
            )
            self.columns[index] = replace(self.columns[index], name=new, location=location)
        elif self.incomplete is not None:
            self.add_column(SinkColumn(new, None, location))

    def replace_column(self, column: SinkColumn) -> None:
        if (index := self._index(column.name)) is not None:
            self.columns[index] = column
        elif self.incomplete is not None:
            self.columns.append(column)

    def compute(self, column: str, expression: Statement) -> None:
        """Note the expression that works a column out, if it can be read."""
        self.expressions.pop(column, None)
        with suppress(Unreadable):
            self.expressions[column] = parse(
                expression.text, expression.location, expression.dialect
            )

    def _index(self, name: str) -> int | None:
        names = [column.name for column in self.columns]
        if name not in names:
            key = self.dialect.name_key
            name, names = key(name), [*map(key, names)]
        return names.index(name) if name in names else None

    def finished(self) -> SinkTable:
        return SinkTable(
            dialect=self.dialect.name,
            name=self.full_name,
            bare_name=self.name[-1],
            columns=tuple(self.columns),
            location=self.location,
            kind=self.kind,
            engine=self.engine,
            incomplete=self.incomplete,
            properties=self.properties,
            computed=self.computed,
            unique_keys=self.unique_keys,
            partition_by=self.partition_by,
            pipe=self.pipe,
        )


@dataclass(eq=False, repr=False)
class BuiltTable(SinkTableBuilder):
    """A finished table, to which later queries can only add the columns that they name."""

    table: SinkTable = field(kw_only=True)

    def finished(self) -> SinkTable:
        return replace(self.table, columns=tuple(self.columns), incomplete=self.incomplete)


@record
class Unparsed(Unknown):
    """A query that could not be read."""

    mentions: tuple[Name, ...] = ()
    """What follows each FROM and JOIN, so that it still lies downstream of its tables."""


@dataclass(eq=False, repr=False)
class QueryBuilder:
    name: Name
    location: Location
    target: Name
    select: Parsed | Unknown
    refreshable: bool = False
    columns: tuple[str, ...] = ()
    """Names for its outputs, by position."""
    namespace: Name = ()
    """Where its unqualified tables lie."""
    tables: Mapping[Name, Name] | None = None
    """If given, the only tables that matter, by the lower-case names that `select` has for them.
    It is known to read them, even if `select` cannot be read."""
    unique_key: tuple[str, ...] | None = None
    """For an incremental dbt model, the outputs that it is merged by. Empty if it only adds."""
    gap: Unknown | None = None
    """Why the query may read more than `select` does."""

    def resolve(self, name: Name) -> Name | None:
        if self.tables is None:
            return qualified(name, self.namespace)
        return self.tables.get(lowered(name))


class NameIndex(dict[Name, _Builder]):
    """Tables or queries by name, which a statement may give with more or fewer qualifiers."""

    def __init__(self, dialect: Dialect) -> None:
        self._key = dialect.name_key
        self._by_last_part: dict[str, set[Name]] = defaultdict(set)

    def __setitem__(self, name: Name, definition: _Builder) -> None:
        super().__setitem__(name, definition)
        self._by_last_part[name[-1].lower()].add(name)

    def __delitem__(self, name: Name) -> None:
        super().__delitem__(name)
        self._by_last_part[name[-1].lower()].remove(name)

    def find(self, name: Name) -> _Builder | None:
        """The object of that name, else the only one that agrees on the qualifiers both give."""
        if name in self:
            return self[name]
        alike = self._by_last_part.get(name[-1].lower(), ()) if name else ()
        agreeing = [other for other in alike if self._agree(name, other)]
        if len(agreeing) > 1:
            shared = max(min(len(other), len(name)) for other in agreeing)
            agreeing = [other for other in agreeing if min(len(other), len(name)) == shared]
        return self[agreeing[0]] if len(agreeing) == 1 else None

    def _agree(self, first: Name, second: Name) -> bool:
        """A qualifier that holds a variable may be any other."""
        key = self._key
        pairs = zip(reversed(first[:-1]), reversed(second[:-1]), strict=False)
        return key(first[-1]) == key(second[-1]) and all(
            key(one) == key(other) or ("${" in one) != ("${" in other) for one, other in pairs
        )


def qualified(name: Name, namespace: Name) -> Name:
    """`name` with the qualifiers that it leaves to the current database and schema."""
    return (*namespace[: max(len(namespace) + 1 - len(name), 0)], *name)
