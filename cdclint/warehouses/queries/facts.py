"""What a test on a row implies about its columns.

Facts are necessary, not sufficient: whatever cannot be put as "is one of" is left out.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from cdclint.model.warehouse import Condition

Facts = Mapping[tuple[str, tuple[str, ...]], Condition]
"""By table and path. All of them hold."""
Cases = tuple[tuple[str, Facts], ...]
"""Each constant that a value can be, with what that implies."""

NO_FACTS: Facts = {}


def opposite(condition: Condition) -> Condition:
    return Condition(condition.path, condition.values, not condition.negated)


def admits(condition: Condition, text: str) -> bool:
    return (text in condition.values) != condition.negated


def both(first: Facts, second: Facts) -> Facts:
    if not first or not second:
        return first or second
    merged = dict(first)
    for key, condition in second.items():
        merged[key] = _intersection(merged[key], condition) if key in merged else condition
    return merged


def all_of(facts: Iterable[Facts]) -> Facts:
    return reduce(both, facts, NO_FACTS)


def either(options: Sequence[Facts]) -> Facts:
    """What holds whichever of `options` does."""
    if not options:
        return NO_FACTS
    merged = options[0]
    for other in options[1:]:
        merged = {key: _union(mine, other[key]) for key, mine in merged.items() if key in other}
    return {key: each for key, each in merged.items() if each.values or not each.negated}


def among(cases: Cases, condition: Condition) -> Facts:
    """What follows when a value with these `cases` meets `condition`."""
    return either([facts for text, facts in cases if admits(condition, text)])


def facts_on(table: str, conditions: Iterable[Condition]) -> Facts:
    return all_of({(table, condition.path): condition} for condition in conditions)


def conditions_on(table: str, facts: Facts) -> tuple[Condition, ...]:
    return tuple([condition for (owner, _), condition in facts.items() if owner == table])


def _intersection(first: Condition, second: Condition) -> Condition:
    if first.negated and second.negated:
        return Condition(first.path, first.values | second.values, negated=True)
    if first.negated:
        first, second = second, first
    values = first.values - second.values if second.negated else first.values & second.values
    return Condition(first.path, values)


def _union(first: Condition, second: Condition) -> Condition:
    return opposite(_intersection(opposite(first), opposite(second)))
