"""What decides which rows a SELECT gives."""

from collections.abc import Container, Iterator

from sqlglot import exp

from cdclint.model.warehouse import RANKED, UNUSED
from cdclint.warehouses.queries.expressions import Evaluator
from cdclint.warehouses.queries.facts import NO_FACTS, Facts, both
from cdclint.warehouses.queries.latest_rows import latest_key, picked_by
from cdclint.warehouses.queries.relations import Named, Relation
from cdclint.warehouses.queries.scopes import QueryScope
from cdclint.warehouses.queries.values import (
    Value,
    gather,
    marked,
    tests,
    truth,
)

_ROW_FILTERS = ("prewhere", "where", "qualify")
_OTHER_CLAUSES = ("group", "having", "distinct", "windows")


def filtered(
    result: Relation, node: exp.Select, evaluator: Evaluator, joins: list[Value]
) -> Relation:
    """A SELECT's outputs, once its clauses have had their say."""
    scope, deciders = evaluator.scope, list(joins)
    picked = picked_by(node, result, evaluator)
    # With one row for each key, HAVING tests that row.
    keys = (*_ROW_FILTERS, "having") if picked else _ROW_FILTERS
    clauses = {key: clause.this for key in keys if (clause := node.args.get(key))}
    filters = {key: evaluator.value(test) for key, test in clauses.items()}
    deciders += filters.values()
    facts = NO_FACTS
    for test in filters.values():
        facts = both(facts, truth(test)[0])
    result.latest = latest_key(evaluator, filters, picked)
    others = [evaluator.value(each) for each in _other_deciders(node, keys)]
    others += (each.value for each in _grouping_outputs(node, result))
    deciders += (marked(each, RANKED) if picked else each for each in others)
    if (distinct := node.args.get("distinct")) and not distinct.args.get("on"):
        deciders += (marked(each.value, UNUSED) for each in result.outputs)
    return finished(result, scope, deciders, facts)


def finished(result: Relation, scope: QueryScope, deciders: list[Value], facts: Facts) -> Relation:
    """Add to a SELECT's outputs what decides its rows."""
    seen: set[str] = set()
    for relation in scope.relations:
        # A test on one side of a self-join, or around a subquery, says nothing of the other.
        if twice := (seen | scope.consulted) & relation.tables:
            facts = {key: condition for key, condition in facts.items() if key[0] not in twice}
        seen |= relation.tables
    result.tables = frozenset(seen)
    result.filters = gather([*(each.filters for each in scope.relations), tests(deciders)])
    return result.where(facts)


def _grouping_outputs(node: exp.Select, result: Relation) -> list[Named]:
    """The outputs that GROUP BY ALL or GROUP BY 1 compare without naming them."""
    group = node.args.get("group")
    if group and group.args.get("all"):
        return result.outputs
    places = {each.name for each in group.expressions if each.is_int} if group else ()
    return [each for place, each in enumerate(result.outputs, start=1) if str(place) in places]


def _other_deciders(node: exp.Select, filters: Container[str]) -> Iterator[exp.Expr]:
    for key in _OTHER_CLAUSES:
        clause = None if key in filters else node.args.get(key)
        for part in clause if isinstance(clause, list) else filter(None, [clause]):
            yield from part.iter_expressions()
    for key in ("order", "limit"):
        if (clause := node.args.get(key)) is not None:
            yield from clause.expressions
