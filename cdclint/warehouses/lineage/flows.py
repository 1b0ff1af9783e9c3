"""A message's field on its way through queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from cdclint.model.location import Location
from cdclint.model.mapping import Destination, Read
from cdclint.model.record import replace
from cdclint.model.warehouse import (
    RANKED,
    UNUSED,
    Condition,
    Conversion,
    DefaultKind,
    SinkColumn,
    SinkType,
    Use,
)
from cdclint.warehouses.queries.facts import conditions_on, facts_on
from cdclint.warehouses.queries.values import MOST_CONVERSIONS, is_intact, narrowed, type_at

_DEFAULTED = DefaultKind.DEFAULTED

Path = tuple[str, ...]
Cases = tuple[tuple[str, tuple[Condition, ...]], ...]


@dataclass(eq=False, slots=True)
class Demand:
    """A read that is still gathering its destinations."""

    path: Path
    table: str
    column: str
    location: Location
    type: SinkType | None
    extracted: bool = False
    defaulted: bool = False
    named: bool = True
    """False while it goes by its path, because no output has taken its value yet."""
    destinations: list[Destination] = field(default_factory=list)

    def finished(self) -> Read:
        found = self.destinations
        ends = tuple(dict.fromkeys(found) if len(found) > 1 else found)
        name, at = self.column, self.location
        return Read(
            self.path, self.table, name, at, self.type, self.extracted, self.defaulted, ends
        )


@dataclass(slots=True)
class ValueFlow:
    """A demand's value as one column or expression holds it."""

    demand: Demand
    inner: Path = ()
    """Where it lies in there, if that is a struct."""
    conversions: tuple[Conversion, ...] = ()
    when: tuple[Condition, ...] = ()
    fallback: bool = False
    tested: bool = False
    cases: Cases = ()

    def arrive(
        self,
        table: str,
        column: SinkColumn | None,
        at: Location,
        query: str,
        key_part: str = "",
        deletes: bool = False,
        literals: tuple[tuple[str, str], ...] = (),
    ) -> None:
        name, sink_type = (column.name, column.type) if column else (None, None)
        if column and self.inner:
            name, sink_type = ".".join((column.name, *self.inner)), type_at(sink_type, self.inner)
        self.demand.destinations.append(
            Destination(
                table,
                name,
                sink_type,
                at,
                query,
                self.conversions,
                self.when,
                self.fallback,
                self.tested,
                self.cases,
                key_part,
                deletes,
                literals,
            )
        )

    def stored_in(self, column: SinkColumn) -> "ValueFlow":
        """With the cast that the column applies, if that changes its type."""
        wanted = type_at(column.type, self.inner)
        held = self.conversions[-1].type if self.conversions else self.demand.type
        if self.tested or wanted is None or (held is not None and held.sql == wanted.sql):
            return self
        cast = Conversion("cast", wanted, transparent=True)
        return replace(self, conversions=_joined(self.conversions, (cast,)))


class TableFlows:
    """The flows in one table. A wide struct's are indexed, so that each use tries only its own."""

    def __init__(self) -> None:
        self.columns: dict[str, list[ValueFlow]] = defaultdict(list)
        self._members: dict[tuple[str, int], dict[str | None, list[int]]] = {}

    def at(self, column: str, path: Path) -> Sequence[ValueFlow]:
        """Those in a column that a path into it may reach."""
        flows = self.columns.get(column, ())
        if not path or len(flows) < 2:
            return flows
        key = column, len(flows)  # A column may gain flows after it is first read.
        if key not in self._members:
            places = self._members[key] = defaultdict(list)
            for index, flow in enumerate(flows):
                is_member = flow.inner and not flow.tested
                places[flow.inner[0].lower() if is_member else None].append(index)
        members = self._members[key]
        return [flows[index] for index in sorted(members[None] + members[path[0].lower()])]


class Demands:
    """Those of one table: by its columns, and by the queries that dig deeper into them."""

    def __init__(self) -> None:
        self._declared: list[Demand] = []
        self._dug: dict[tuple[Path, str, str], Demand] = {}

    def reads(self) -> tuple[Read, ...]:
        demands = (*self._declared, *self._dug.values())
        # No message lacks its own root.
        return tuple([demand.finished() for demand in demands if demand.path])

    def of_column(self, table: str, column: SinkColumn, path: Path) -> list[ValueFlow]:
        defaulted = column.default_kind is _DEFAULTED
        flows = []
        for inner, sink_type, at in _leaves(column.type, column.location):
            name = ".".join((column.name, *inner)) if inner else column.name
            demand = Demand(path + inner, table, name, at, sink_type, False, defaulted)
            self._declared.append(demand)
            flows.append(ValueFlow(demand, inner))
        return flows

    def through(
        self, flow: ValueFlow, use: Use, when: tuple[Condition, ...], reader: str, output: str
    ) -> Sequence[ValueFlow]:
        """What `use` takes of `flow`, in the query `reader`, under conditions on the message."""
        if when and flow.when:
            when = conditions_on("", facts_on("", (*flow.when, *when)))
        fallback, tested = flow.fallback or use.fallback, flow.tested or use.tested
        taken = ValueFlow(flow.demand, (), flow.conversions, when or flow.when, fallback, tested)
        if flow.tested:
            taken.conversions += tuple(each for each in use.conversions if each in (RANKED, UNUSED))
            return [taken]
        if not (flow.inner or use.path or use.conversions):
            return [taken]
        steps = zip(flow.inner, use.path, strict=False)
        if any(held.lower() != wanted.lower() for held, wanted in steps):
            return []
        conversions, rest = use.conversions, flow.inner[len(use.path) :]
        if rest and is_intact(conversions) and not use.tested:
            taken.inner, conversions = rest, narrowed(conversions, rest)
        deeper = use.path[len(flow.inner) :]
        opens = bool(conversions) and conversions[0].extracts and not flow.inner
        if (deeper or opens) and not rest and is_intact(flow.conversions):
            return self._dig(taken, deeper, use, reader, "" if use.tested else output)
        taken.conversions = _joined(flow.conversions, conversions)
        return [taken]

    def _dig(
        self, outer: ValueFlow, deeper: Path, use: Use, reader: str, output: str
    ) -> list[ValueFlow]:
        around, at = outer.demand, use.location
        extractor = next((each for each in use.conversions if each.extracts), None)
        parsed_as = extractor.type if extractor else None
        if not deeper and not (parsed_as and parsed_as.members):
            return [replace(outer, conversions=_joined(outer.conversions, use.conversions))]
        # With neither a type nor an extractor to say otherwise, `a.b` is a struct's member.
        extracted = bool(extractor or around.type or around.extracted or not around.path)
        flows = []
        for inner, sink_type, _ in _leaves(parsed_as, at):
            path = (*around.path, *deeper, *inner)
            key = path, reader, sink_type.sql if sink_type else ""
            if key not in self._dug:
                name = ".".join(path)
                self._dug[key] = Demand(path, reader, name, at, sink_type, extracted, named=False)
            demand, conversions = self._dug[key], use.conversions
            if output and not demand.named:
                demand.column = ".".join((output, *inner))
                demand.location, demand.named = at, True
            if inner and is_intact(conversions):
                conversions = narrowed(conversions, inner)
            tests = outer.when, outer.fallback, outer.tested
            flows.append(ValueFlow(demand, inner, conversions, *tests))
        return flows


def _leaves(whole: SinkType | None, at: Location) -> list[tuple[Path, SinkType | None, Location]]:
    if whole is None or not whole.members:
        return [((), whole, at)]
    return [
        ((member.name, *inner), leaf_type, location)
        for member in whole.members
        for inner, leaf_type, location in _leaves(member.type, member.location)
    ]


def _joined(first: tuple[Conversion, ...], then: tuple[Conversion, ...]) -> tuple[Conversion, ...]:
    return (first + then)[:MOST_CONVERSIONS]
