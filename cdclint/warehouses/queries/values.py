"""What an expression's result is made from, and how each kind of operation changes that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.warehouse import (
    FALSE,
    RANKED,
    Condition,
    Conversion,
    Output,
    QueryKey,
    SinkColumn,
    SinkType,
    Use,
)
from cdclint.warehouses.queries.facts import (
    NO_FACTS,
    Cases,
    Facts,
    among,
    both,
    conditions_on,
    facts_on,
    opposite,
)

# Past these, lineage gives up detail rather than grow exponentially. No column is dropped.
_MOST_USES = 256
_MOST_CASES = 64
MOST_CONVERSIONS = 32

ELEMENT = Conversion("element")
"""Takes an element of an array, or a member whose name the data decides."""


class StructValue(Protocol):
    """A value with named parts that the query itself put together."""

    def get(self, name: str, at: Location) -> "Value | None": ...

    def guess(self, name: str, at: Location) -> "Value | None": ...


@dataclass(slots=True)
class Ranking:
    """A ROW_NUMBER that counts each key's rows from the latest."""

    key: QueryKey


@dataclass(slots=True)
class Value:
    uses: tuple[Use, ...] = ()
    type: SinkType | None = None
    cases: Cases | None = None
    row: StructValue | None = None
    ranks: Ranking | None = None
    """The ranking whose row number this value is."""
    keeps: Ranking | None = None
    """The ranking whose first row is the only one for which this value is true."""

    @property
    def constant(self) -> str | None:
        if self.uses or self.cases is None or len(self.cases) != 1:
            return None
        return self.cases[0][0]

    def with_uses(self, uses: Iterable[Use]) -> "Value":
        return Value(tuple(uses), self.type, self.cases, self.row, self.ranks, self.keeps)


NOTHING = Value()


def literal(text: str) -> Value:
    return Value(cases=((text, NO_FACTS),))


def predicate(
    operands: Iterable[Value], if_true: Facts = NO_FACTS, if_false: Facts = NO_FACTS
) -> Value:
    return Value(tests(operands), cases=(("true", if_true), ("false", if_false)))


def tests(operands: Iterable[Value]) -> tuple[Use, ...]:
    return gather(
        [use if use.tested else replace(use, tested=True) for use in operand.uses]
        for operand in operands
    )


def gather(groups: Iterable[Sequence[Use]]) -> tuple[Use, ...]:
    filled = [group for group in groups if group]
    if len(filled) <= 1:
        return tuple(filled[0]) if filled else ()
    uses = tuple(dict.fromkeys(use for group in filled for use in group))
    if len(uses) <= _MOST_USES:
        return uses
    alike: dict[tuple[str, str, tuple[str, ...], bool], Use] = {}
    for use in uses:
        key = (use.table, use.column, use.path, use.tested)
        alike[key] = replace(use, when=()) if key in alike else use
    return tuple(alike.values())


def any_of(options: Sequence[Value], deciders: Sequence[Value] = ()) -> Value:
    """The result of choosing among `options` by looking at `deciders`."""
    if len(options) == 1 and not deciders:
        return options[0]
    uses = gather([*(option.uses for option in options), tests(deciders)])
    types = {option.type for option in options}
    cases = tuple(case for option in options for case in option.cases or ())
    listed = len(cases) <= _MOST_CASES and all(option.cases is not None for option in options)
    row = options[0].row if len(options) == 1 else None
    return Value(uses, types.pop() if len(types) == 1 else None, cases if listed else None, row)


def converted(value: Value, conversion: Conversion) -> Value:
    uses = tuple(
        use
        if use.tested or len(use.conversions) >= MOST_CONVERSIONS
        else _changed(use, use.path, use.location, (*use.conversions, conversion))
        for use in value.uses
    )
    if conversion.transparent:
        return Value(uses, conversion.type, value.cases, value.row)
    return Value(uses, conversion.type)


def marked(value: Value, mark: Conversion) -> Value:
    """`value`, with `RANKED` or `UNUSED` on each of its uses."""
    return Value(tuple(replace(use, conversions=(*use.conversions, mark)) for use in value.uses))


def key_part(value: Value, at: Location, name: str = "") -> Output:
    """`value` as a part of a `QueryKey`, by default named for the column that it comes from."""
    uses = tuple(use for use in value.uses if not use.tested)
    return Output(name or ((uses[0].column, *uses[0].path) if uses else ("",))[-1], at, uses)


def as_fallback(value: Value) -> Value:
    return value.with_uses(replace(use, fallback=True) for use in value.uses)


def taken_if(value: Value, facts: Facts) -> Value:
    if not facts:
        return value
    cases = value.cases and tuple((text, both(own, facts)) for text, own in value.cases)
    return Value(restricted(value.uses, facts), value.type, cases, value.row, value.ranks)


def restricted(uses: Iterable[Use], facts: Facts) -> tuple[Use, ...]:
    kept = []
    for use in uses:
        holding = both(facts_on(use.table, use.when), facts) if use.when else facts
        kept.append(replace(use, when=conditions_on(use.table, holding)))
    return tuple(kept)


def comparison(value: Value, constants: frozenset[str]) -> tuple[Facts, Facts]:
    """What follows if `value` is one of `constants`, and what follows if it is not."""
    if value.cases is not None:
        test = Condition((), constants)
        return among(value.cases, test), among(value.cases, opposite(test))
    uses = without_ranking(value.uses)
    paths = {(use.table, (use.column, *use.path)) for use in uses if not use.fallback}
    plain = all(not use.tested and is_intact(use.conversions) for use in uses)
    if not plain or len({table for table, _ in paths}) < len(paths):
        return NO_FACTS, NO_FACTS
    holds = {key: Condition(key[1], constants) for key in paths}
    return holds, {key: opposite(condition) for key, condition in holds.items()}


def truth(value: Value) -> tuple[Facts, Facts]:
    if_false, if_true = comparison(value, FALSE)
    return if_true, if_false


def without_ranking(uses: Sequence[Use]) -> list[Use]:
    """Leaves out what only picks the row that a value comes from, as in `argMax`."""
    return [use for use in uses if not (use.tested and RANKED in use.conversions)]


def is_intact(conversions: Iterable[Conversion]) -> bool:
    return all(conversion.transparent for conversion in conversions)


def member_named(sink_type: SinkType | None, name: str) -> SinkColumn | None:
    members = sink_type.members if sink_type else ()
    exact = next((member for member in members if member.name == name), None)
    return exact or next((each for each in members if each.name.lower() == name.lower()), None)


def narrowed(conversions: Iterable[Conversion], path: Sequence[str]) -> tuple[Conversion, ...]:
    """What conversions of a whole struct mean for the member at `path`: those that type it."""
    kept = []
    for conversion in conversions:
        if (inner := type_at(conversion.type, path)) is not None:
            kept.append(replace(conversion, type=inner))
        elif conversion.extracts:
            kept.append(replace(conversion, type=None))
    return tuple(kept)


def type_at(sink_type: SinkType | None, path: Sequence[str]) -> SinkType | None:
    for name in path:
        found = member_named(sink_type, name)
        sink_type = found.type if found else None
    return sink_type


def member(value: Value, name: str, at: Location) -> Value:
    """`value.name`, where a number counts a tuple's members from one."""
    if value.row is not None:
        return value.row.get(name, at) or value.row.guess(name, at) or NOTHING
    declared = member_named(value.type, name)
    if declared is None and name.isdecimal():
        members = enumerate(value.type.members if value.type else (), start=1)
        declared = next((each for number, each in members if str(number) == name), None)
        if declared is None:
            return converted(value, ELEMENT)
    path = (declared.name if declared else name,)
    uses = tuple(
        _changed(use, (*use.path, *path), at, narrowed(use.conversions, path))
        if not use.tested and is_intact(use.conversions)
        else use
        for use in value.uses
    )
    return Value(uses, declared.type if declared else None)


def extracted(value: Value, path: Sequence[str], at: Location, extractor: Conversion) -> Value:
    """What `extractor` finds at `path` inside `value`."""
    if value.row is not None and path:
        inner = member(value, path[0], at)
        return extracted(inner, path[1:], at, extractor) if path[1:] else inner
    uses = []
    for use in value.uses:
        if use.tested:
            uses.append(use)
        elif is_intact(use.conversions):
            uses.append(_changed(use, (*use.path, *path), at, (extractor,)))
        else:
            uses += converted(Value((use,)), replace(extractor, extracts=False)).uses
    return Value(tuple(uses), extractor.type)


def _changed(
    use: Use, path: tuple[str, ...], at: Location, conversions: tuple[Conversion, ...]
) -> Use:
    """Faster than `replace`, for the operations that most columns see."""
    return Use(use.table, use.column, path, at, conversions, use.when, use.fallback, use.tested)
