"""What a FROM clause offers: a table's columns, or the outputs of another query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cdclint.model.location import Location
from cdclint.model.record import record, replace
from cdclint.model.warehouse import DefaultKind, QueryKey, SinkColumn, Use
from cdclint.sql.dialect import Dialect
from cdclint.warehouses.queries.facts import NO_FACTS, Facts, both
from cdclint.warehouses.queries.names import Key
from cdclint.warehouses.queries.values import NOTHING, Value, any_of, gather, restricted, taken_if


@record
class SourceRelation:
    """A table as the queries on it see it."""

    name: str
    columns: Sequence[SinkColumn]
    open: bool = False
    """It may have other columns."""


@dataclass(slots=True)
class Named:
    name: str
    location: Location
    value: Value
    aliased: bool = True


@record
class Opening:
    """A table whose unlisted columns a relation passes on."""

    table: str
    facts: Facts
    hidden: frozenset[str] = frozenset()


class Relation:
    """Named values in order, and where any other name would come from."""

    def __init__(self, key: Key, outputs: Iterable[Named] = ()) -> None:
        self.key = key
        self.outputs = list(outputs)
        self._by_name = {key(each.name): each for each in reversed(self.outputs)}
        self.openings: tuple[Opening, ...] = ()
        self.rest: Value | None = None
        """What any other name holds, where that cannot be told apart by name."""
        self.filters: tuple[Use, ...] = ()
        self.tables: frozenset[str] = frozenset()
        self.latest: QueryKey | None = None
        """By which it keeps one row for each key."""

    @property
    def open(self) -> bool:
        return bool(self.openings) or self.rest is not None

    def get(self, name: str, at: Location) -> Value | None:
        """The value of a column that it is known to have, named at `at`."""
        found = self._by_name.get(self.key(name))
        if found is None or not any(use.starred for use in found.value.uses):
            return found.value if found else None
        return found.value.with_uses(
            replace(use, location=at, starred=False) if use.starred else use
            for use in found.value.uses
        )

    def guess(self, name: str, at: Location) -> Value | None:
        """The value of a column that it may have."""
        options = [
            taken_if(Value((Use(opening.table, name, (), at),)), opening.facts)
            for opening in self.openings
            if self.key(name) not in opening.hidden
        ]
        return any_of(options) if options else self.rest

    def star(self, at: Location) -> list[Named]:
        return [Named(each.name, at, each.value, each.aliased) for each in self.outputs]

    def with_outputs(self, outputs: Iterable[Named]) -> "Relation":
        other = Relation(self.key, outputs)
        other.openings, other.rest = self.openings, self.rest
        other.filters, other.tables, other.latest = self.filters, self.tables, self.latest
        return other

    def renamed(self, names: Sequence[str], at: Location) -> "Relation":
        """With `names` given to its columns by position."""
        if not names:
            return self
        outputs = self.star(at) if isinstance(self, TableRelation) else self.outputs
        if self.open:
            # A star of unknown width lies among them, so no position can be trusted.
            other = self.with_outputs(Named(name, at, NOTHING) for name in names)
            tested = [replace(use, tested=True) for each in outputs for use in each.value.uses]
            other.openings, other.rest, other.filters = (), NOTHING, gather([self.filters, tested])
            return other
        pairs = zip(names, outputs, strict=False)
        renamed = [Named(name, old.location, old.value) for name, old in pairs]
        return self.with_outputs([*renamed, *outputs[len(names) :]])

    def where(self, facts: Facts) -> "Relation":
        """Only the rows for which `facts` hold."""
        if not facts:
            return self
        other = self.with_outputs(
            Named(each.name, each.location, taken_if(each.value, facts), each.aliased)
            for each in self.outputs
        )
        other.openings = tuple(
            replace(each, facts=both(each.facts, facts)) for each in self.openings
        )
        other.filters = restricted(self.filters, facts)
        return other


class TableRelation(Relation):
    def __init__(self, dialect: Dialect, source: SourceRelation) -> None:
        super().__init__(dialect.name_key)
        self._star_includes_computed = dialect.star_includes_computed
        self.source = source
        self._columns = {self.key(column.name): column for column in source.columns}
        self.tables = frozenset({source.name})
        if source.open:
            self.openings = (Opening(source.name, NO_FACTS),)

    def get(self, name: str, at: Location) -> Value | None:
        column = self._columns.get(self.key(name))
        if column is None:
            return None
        return Value((Use(self.source.name, column.name, (), at),), column.type)

    def guess(self, name: str, at: Location) -> Value:
        """Even a table that is known in full has virtual columns."""
        return Value((Use(self.source.name, name, (), at),))

    def star(self, at: Location) -> list[Named]:
        table = self.source.name
        return [
            Named(each.name, at, Value((Use(table, each.name, (), at, starred=True),), each.type))
            for each in self.source.columns
            if self._star_includes_computed
            or each.default_kind in (DefaultKind.WRITTEN, DefaultKind.DEFAULTED)
        ]


def opaque(key: Key, value: Value) -> Relation:
    """A relation in which every name holds `value`."""
    relation = Relation(key)
    relation.rest = value
    return relation


def union(branches: Sequence[Relation], by_name: bool) -> Relation:
    first = branches[0]
    if by_name or any(branch.open for branch in branches):
        heads = {first.key(each.name): each for branch in branches for each in branch.outputs}
        outputs = [
            replace(head, value=any_of([_by_name(branch, head) for branch in branches]))
            for head in heads.values()
        ]
    else:
        outputs = [
            replace(head, value=any_of([_by_position(branch, index) for branch in branches]))
            for index, head in enumerate(first.outputs)
        ]
    result = Relation(first.key, outputs)
    openings = (opening for branch in branches for opening in branch.openings)
    result.openings = tuple({(each.table, str(each.facts)): each for each in openings}.values())
    result.rest = next((branch.rest for branch in branches if branch.rest is not None), None)
    result.filters = gather(branch.filters for branch in branches)
    result.tables = frozenset().union(*(branch.tables for branch in branches))
    return result


def _by_name(branch: Relation, head: Named) -> Value:
    return branch.get(head.name, head.location) or NOTHING


def _by_position(branch: Relation, index: int) -> Value:
    return branch.outputs[index].value if index < len(branch.outputs) else NOTHING
