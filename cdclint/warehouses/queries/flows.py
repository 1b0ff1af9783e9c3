"""A message's field on its way through queries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cdclint.model.location import Location
from cdclint.model.mapping import Destination, Read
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

Path = tuple[str, ...]
Cases = tuple[tuple[str, tuple[Condition, ...]], ...]


@dataclass(eq=False, slots=True)
class Demand:
    """A read that is still gathering its destinations."""

    read: Read
    named: bool = True
    """False while it goes by its path, because no output has taken its value yet."""
    destinations: list[Destination] = field(default_factory=list)

    def finished(self) -> Read:
        read, found = self.read, self.destinations
        ends = tuple(dict.fromkeys(found) if len(found) > 1 else found)
        return Read(
            read.path,
            read.table,
            read.column,
            read.location,
            read.type,
            read.extracted,
            read.defaulted,
            ends,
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
        key_part: str = "",
        deletes: bool = False,
        literals: tuple[tuple[str, str], ...] = (),
    ) -> None:
        name, sink_type = None, None
        if column is not None:
            name, sink_type = ".".join((column.name, *self.inner)), type_at(column.type, self.inner)
        self.demand.destinations.append(
            Destination(
                table,
                name,
                sink_type,
                at,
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
        held = self.conversions[-1].type if self.conversions else self.demand.read.type
        if self.tested or wanted is None or (held is not None and held.sql == wanted.sql):
            return self
        cast = Conversion("cast", wanted, transparent=True)
        return replace(self, conversions=_joined(self.conversions, (cast,)))


class Demands:
    """Those of one table: by its columns, and by the queries that dig deeper into them."""

    def __init__(self) -> None:
        self._declared: list[Demand] = []
        self._dug: dict[tuple[Path, str, str], Demand] = {}

    def reads(self) -> tuple[Read, ...]:
        return tuple(
            demand.finished()
            for demand in (*self._declared, *self._dug.values())
            # No message lacks its own root.
            if demand.read.path
        )

    def of_column(self, table: str, column: SinkColumn, path: Path) -> list[ValueFlow]:
        defaulted = column.default_kind is DefaultKind.DEFAULTED
        flows = []
        for inner, sink_type, at in _leaves(column.type, column.location):
            name = ".".join((column.name, *inner))
            read = Read((*path, *inner), table, name, at, sink_type, defaulted=defaulted)
            self._declared.append(Demand(read))
            flows.append(ValueFlow(self._declared[-1], inner))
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
        steps = zip(flow.inner, use.path, strict=False)
        if flow.inner and any(held.lower() != wanted.lower() for held, wanted in steps):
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
        around = outer.demand.read
        extractor = next((each for each in use.conversions if each.extracts), None)
        parsed_as = extractor.type if extractor else None
        if not deeper and not (parsed_as and parsed_as.members):
            return [replace(outer, conversions=_joined(outer.conversions, use.conversions))]
        # With neither a type nor an extractor to say otherwise, `a.b` is a struct's member.
        extracted = bool(extractor or around.type or around.extracted or not around.path)
        flows = []
        for inner, sink_type, _ in _leaves(parsed_as, use.location):
            path = (*around.path, *deeper, *inner)
            key = path, reader, sink_type.sql if sink_type else ""
            if key not in self._dug:
                read = Read(path, reader, ".".join(path), use.location, sink_type, extracted)
                self._dug[key] = Demand(read, named=False)
            demand, conversions = self._dug[key], use.conversions
            if output and not demand.named:
                name = ".".join((output, *inner))
                demand.read = replace(demand.read, column=name, location=use.location)
                demand.named = True
            if inner and is_intact(conversions):
                conversions = narrowed(conversions, inner)
            flows.append(replace(outer, demand=demand, inner=inner, conversions=conversions))
        return flows


def _leaves(
    sink_type: SinkType | None, at: Location
) -> Iterator[tuple[Path, SinkType | None, Location]]:
    if sink_type is None or not sink_type.members:
        yield (), sink_type, at
        return
    for member in sink_type.members:
        for inner, leaf_type, location in _leaves(member.type, member.location):
            yield (member.name, *inner), leaf_type, location


def _joined(first: tuple[Conversion, ...], then: tuple[Conversion, ...]) -> tuple[Conversion, ...]:
    return (first + then)[:MOST_CONVERSIONS]
