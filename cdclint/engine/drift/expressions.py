"""A query's outputs and filter, told by what they are made of, since a server respells the text."""

from collections.abc import Iterable

from cdclint.model.drift import listed
from cdclint.model.warehouse import Condition, Output, Query, Use

# These have a syntax of their own, which ClickHouse stores as a call of some other function.
_RESPELT = {"extract", "trim", "count", "dateadd", "datesub", "timestampadd", "timestampsub"}


def row_tests(query: Query) -> frozenset[Condition]:
    """The conditions of its WHERE, which every use of a column repeats."""
    uses = [frozenset(use.when) for output in query.outputs for use in output.uses]
    return frozenset.intersection(*uses) if uses else frozenset()


def filter_text(query: Query) -> str:
    tests = sorted(map(_condition, row_tests(query)))
    columns = sorted({_path(use) for use in query.filters})
    return " and ".join([f"on {', '.join(columns)}", *tests]) if columns else "none"


def built_alike(first: Output, second: Output) -> bool:
    """Most outputs are stored as they were written, and this spares them their text."""
    ours, theirs = (
        [(use.column, use.path, use.conversions, use.when) for use in each.uses]
        for each in (first, second)
    )
    return ours == theirs and first.cases == second.cases


def output_text(output: Output, shared: Iterable[Condition], like: Output) -> str:
    """Leaves out the `shared` conditions, and the functions if `like` has one that is respelt."""
    respelt = any(each.function in _RESPELT for use in like.uses for each in use.conversions)

    def where(conditions: Iterable[Condition]) -> str:
        own = sorted(map(_condition, set(conditions).difference(shared)))
        return f" if {' and '.join(own)}" if own else ""

    cases = (value + where(when) for value, when in output.cases)
    uses = {(_path(use) if respelt else _calls(use)) + where(use.when) for use in output.uses}
    return "; ".join(sorted(cases)) or ", ".join(sorted(uses)) or "a constant"


def _path(use: Use) -> str:
    return ".".join((use.column, *use.path))


def _calls(use: Use) -> str:
    text = _path(use)
    for each in use.conversions:
        typed = each.type and (each.function == "cast" or each.extracts)
        arguments = (each.type.name,) if typed and each.type else each.arguments
        text = f"{each.function}({', '.join((text, *arguments))})"
    return text


def _condition(condition: Condition) -> str:
    test = "not in" if condition.negated else "in"
    return f"{'.'.join(condition.path)} {test} {listed(map(repr, sorted(condition.values)))}"
