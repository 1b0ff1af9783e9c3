"""What a name means inside one SELECT."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from cdclint.model.location import Location
from cdclint.model.warehouse import Use
from cdclint.sql.dialect import Dialect
from cdclint.warehouses.queries.relations import Relation, TableRelation
from cdclint.warehouses.queries.values import NOTHING, Ranking, Value, any_of, gather, member

_MOST_QUALIFIERS = 3
_MOST_PARTS = 8


@dataclass(slots=True)
class QueryUnknowns:
    """What reading one query could not settle."""

    guessed: list[Use] = field(default_factory=list)
    """Columns that it names, of tables whose columns are not all known."""
    reasons: list[str] = field(default_factory=list)


class QueryScope:
    def __init__(
        self, dialect: Dialect, unknowns: QueryUnknowns, outer: "QueryScope | None"
    ) -> None:
        self.dialect = dialect
        self.key = dialect.name_key
        self.unknowns = unknowns
        self.outer = outer
        self.relations: list[Relation] = []
        self.named: dict[str, Relation] = {}
        self.using: list[str] = []
        self.rankings: list[Ranking] = []
        self.consulted: set[str] = set()
        """The tables that its subqueries read."""
        self.bound: dict[str, Value] = {}
        """Names that hide columns: those of an ARRAY JOIN."""
        self.aliases: dict[str, Value] = {}
        self.unevaluated: dict[str, Callable[[], Value]] = {}
        """The aliases that may be used before they are defined, as in ClickHouse."""

    def alias(self, name: str) -> Value | None:
        """One of the SELECT's own aliases. In its own expression, a name means the column."""
        key = self.key(name)
        if key in self.unevaluated:
            self.aliases[key] = self.unevaluated.pop(key)()
        return self.aliases.get(key)

    def add(self, name: str, relation: Relation) -> None:
        self.relations.append(relation)
        if name:
            self.named[self.key(name)] = relation

    def resolve(self, parts: Sequence[str], at: Location, *, guess: bool = True) -> Value:
        """The value of `a`, `t.a`, `db.t.a` or `a.member`."""
        found = self.known(parts, at) or (self._guessed(parts, at) if guess else None)
        if found is None:
            return NOTHING
        value, taken = found
        for name in parts[taken:]:
            value = member(value, name, at)
        return value

    def known(self, parts: Sequence[str], at: Location) -> tuple[Value, int] | None:
        """The value that the first so many of `parts` certainly name."""
        if len(parts) > 1 and (found := self._dotted(parts, at)):
            return found
        if (value := self._unqualified(parts[0], at)) is not None:
            return value, 1
        whole = self.named.get(self.key(parts[0]))
        if whole is not None and len(parts) > 1:
            return None
        if whole is not None and self.dialect.whole_row_references:
            return self._row(whole, parts[0], at), 1
        return self.outer.known(parts, at) if self.outer else None

    def qualified(self, parts: Sequence[str]) -> Iterator[tuple[int, Relation]]:
        """The relations that the first so many of `parts` may name."""
        for count in range(1, min(len(parts), _MOST_QUALIFIERS + 1)):
            if (relation := self.named.get(self.key(parts[count - 1]))) is not None:
                yield count, relation

    def _dotted(self, parts: Sequence[str], at: Location) -> tuple[Value, int] | None:
        """A column's name may itself hold dots, so try the longest first."""
        owners = [(skipped, relation.get) for skipped, relation in self.qualified(parts)]
        for skipped, find in (*owners, (0, self._unqualified)):
            for end in range(min(len(parts), skipped + _MOST_PARTS), skipped or 1, -1):
                if (value := find(".".join(parts[skipped:end]), at)) is not None:
                    return value, end
        return None

    def _unqualified(self, name: str, at: Location) -> Value | None:
        if self.dialect.aliases_hide_columns and (value := self.alias(name)) is not None:
            return value
        if self.bound and (value := self.bound.get(self.key(name))) is not None:
            return value
        for relation in self.relations:
            if (value := relation.get(name, at)) is not None:
                return value
        return None if self.dialect.aliases_hide_columns else self.alias(name)

    def _row(self, relation: Relation, name: str, at: Location) -> Value:
        """A relation's own name stands for its whole row, unless that is also a column's name."""
        if relation.open and isinstance(relation, TableRelation):
            self.unknowns.reasons.append(f"{name} may be a column or a whole row")
        return Value(gather(each.value.uses for each in relation.star(at)), row=relation)

    def _guessed(self, parts: Sequence[str], at: Location) -> tuple[Value, int] | None:
        scope: QueryScope | None = self
        while scope is not None:
            for skipped, relation in scope.qualified(parts):
                return self._noted([relation], parts[skipped], at), skipped + 1
            scope = scope.outer
        candidates = [relation for relation in self.relations if relation.open]
        if not candidates and self.outer is not None:
            return self.outer._guessed(parts, at)
        if len(candidates) > 1 and any(relation.openings for relation in candidates):
            self.unknowns.reasons.append(f"{parts[0]} may be a column of more than one table")
            return None
        candidates = candidates or self.relations[:1]
        return (self._noted(candidates, parts[0], at), 1) if candidates else None

    def _noted(self, relations: Sequence[Relation], name: str, at: Location) -> Value:
        value = any_of([relation.guess(name, at) or NOTHING for relation in relations])
        if relations[0].openings:
            self.unknowns.guessed += value.uses
        return value
