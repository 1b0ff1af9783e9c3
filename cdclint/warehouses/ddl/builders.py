"""The tables and queries that a replay edits, and the look-up of their names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Output, PartitionField, SinkColumn, SinkTable, TableKind
from cdclint.sql.dialect import Dialect
from cdclint.warehouses.queries.names import Name, lowered
from cdclint.warehouses.queries.parsing import Parsed

_Builder = TypeVar("_Builder")


@dataclass
class SinkTableBuilder:
    name: Name
    location: Location
    columns: list[SinkColumn]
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

    def finished(self, dialect: str) -> SinkTable:
        return SinkTable(
            dialect=dialect,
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


@dataclass
class BuiltTable(SinkTableBuilder):
    """A finished table, to which later queries can only add the columns that they name."""

    table: SinkTable = field(kw_only=True)

    @classmethod
    def of(cls, table: SinkTable) -> "BuiltTable":
        name, columns = (*table.qualifiers, table.bare_name), list(table.columns)
        return cls(
            name, table.location, columns, table.kind, table.engine, table.incomplete, table=table
        )

    def finished(self, dialect: str) -> SinkTable:
        return replace(self.table, columns=tuple(self.columns), incomplete=self.incomplete)


@record
class Unparsed(Unknown):
    """A query that could not be read."""

    mentions: tuple[Name, ...] = ()
    """What follows each FROM and JOIN, so that it still lies downstream of its tables."""


@dataclass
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
    sources: tuple[Name, ...] = ()
    """Tables that it is known to read, even if `select` cannot be read."""
    tables: Mapping[Name, Name] | None = None
    """If given, the only tables that matter, by the lower-case names that `select` has for them."""
    unique_key: tuple[str, ...] | None = None
    """For an incremental dbt model, the outputs that it is merged by. Empty if it only adds."""
    gap: Unknown | None = None
    """Why the query may read more than `select` does."""

    def resolve(self, name: Name) -> Name | None:
        if self.tables is None:
            return qualified(name, self.namespace)
        return self.tables.get(lowered(name))


class NameIndex(MutableMapping[Name, _Builder]):
    """Tables or queries by name, which a statement may give with more or fewer qualifiers."""

    def __init__(self, dialect: Dialect) -> None:
        self._key = dialect.name_key
        self._builders: dict[Name, _Builder] = {}
        self._by_last_part: dict[str, dict[Name, None]] = defaultdict(dict)

    def __getitem__(self, name: Name) -> _Builder:
        return self._builders[name]

    def __setitem__(self, name: Name, definition: _Builder) -> None:
        self._builders[name] = definition
        self._by_last_part[name[-1].lower()][name] = None

    def __delitem__(self, name: Name) -> None:
        del self._builders[name]
        del self._by_last_part[name[-1].lower()][name]

    def __iter__(self) -> Iterator[Name]:
        return iter(self._builders)

    def __len__(self) -> int:
        return len(self._builders)

    def find(self, name: Name) -> _Builder | None:
        """The object of that name, else the only one that agrees on the qualifiers both give."""
        if name in self._builders:
            return self._builders[name]
        alike = self._by_last_part.get(name[-1].lower(), ()) if name else ()
        agreeing = [other for other in alike if self._agree(name, other)]
        if len(agreeing) > 1:
            shared = max(min(len(other), len(name)) for other in agreeing)
            agreeing = [other for other in agreeing if min(len(other), len(name)) == shared]
        return self._builders[agreeing[0]] if len(agreeing) == 1 else None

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
