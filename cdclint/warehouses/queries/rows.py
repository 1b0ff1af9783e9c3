"""What decides which rows a SELECT gives, and the key of which it keeps only the latest."""

from collections.abc import Container, Iterator, Mapping

from sqlglot import exp

from cdclint.model.record import replace
from cdclint.model.warehouse import RANKED, UNUSED, QueryKey
from cdclint.warehouses.queries.expressions import Evaluator
from cdclint.warehouses.queries.facts import NO_FACTS, Facts, all_of
from cdclint.warehouses.queries.functions import PICKS_LATEST
from cdclint.warehouses.queries.relations import Named, Relation
from cdclint.warehouses.queries.scopes import QueryScope
from cdclint.warehouses.queries.values import (
    NOTHING,
    Value,
    gather,
    key_part,
    marked,
    restricted,
    tests,
    truth,
)

_ROW_FILTERS = ("prewhere", "where", "qualify")
_OTHER_CLAUSES = ("group", "having", "distinct", "windows")
_JOINED = "it joins the latest rows to others, which may leave deleted ones out"


def filtered(
    result: Relation, node: exp.Select, evaluator: Evaluator, joins: list[Value]
) -> Relation:
    """A SELECT's outputs, once its clauses have had their say."""
    scope, deciders = evaluator.scope, list(joins)
    picked = _picked_by(node, result, evaluator)
    # With one row for each key, HAVING tests that row.
    keys = (*_ROW_FILTERS, "having") if picked else _ROW_FILTERS
    clauses = {key: clause.this for key in keys if (clause := node.args.get(key))}
    filters = {key: evaluator.value(test) for key, test in clauses.items()}
    deciders += filters.values()
    facts = all_of(truth(test)[0] for test in filters.values())
    result.latest = _latest_key(evaluator, filters, picked)
    others = evaluator.values(_other_deciders(node, keys))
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


def _picked_by(node: exp.Select, result: Relation, evaluator: Evaluator) -> QueryKey | None:
    """The key of a `GROUP BY` with `argMax`, a `DISTINCT ON` or a `LIMIT 1 BY`."""
    group, distinct, limit, order = map(node.args.get, ("group", "distinct", "limit", "order"))
    descends = order is not None and any(each.args.get("desc") for each in order.expressions)
    if group and any(map(_picks_latest, node.expressions)):
        clause, parts = "GROUP BY", group.expressions
        if group.args.get("all"):
            parts = [each.unalias() for each in node.expressions if not _aggregates(each)]
    elif descends and distinct and (on := distinct.args.get("on")):
        clause, parts = "DISTINCT ON", on.expressions or [on]
    elif descends and limit and limit.expression and limit.expression.name == "1":
        clause, parts = "LIMIT 1 BY", limit.expressions
    else:
        return None
    places = {str(place): each.value for place, each in enumerate(result.outputs, start=1)}
    values = (places.get(p.name, NOTHING) if p.is_int else evaluator.value(p) for p in parts)
    key = tuple(map(key_part, values, map(evaluator.parsed.at, parts)))
    return QueryKey(key, clause) if key else None


def _latest_key(
    evaluator: Evaluator, filters: Mapping[str, Value], picked: QueryKey | None
) -> QueryKey | None:
    """The first key whose other rows are dropped, in a SELECT or in what it reads."""
    scope = evaluator.scope
    # WHERE runs before this SELECT's own rows are numbered or grouped, and QUALIFY after.
    earlier = truth(filters["where"])[0] if "where" in filters else NO_FACTS

    def narrowed(key: QueryKey) -> QueryKey:
        parts = (replace(part, uses=restricted(part.uses, earlier)) for part in key.parts)
        return replace(key, parts=tuple(parts))

    for ranking in scope.rankings:
        ranking.key = narrowed(ranking.key)
    keys = (
        *(relation.latest for relation in scope.relations),
        *(test.keeps.key for test in filters.values() if test.keeps),
        picked and narrowed(picked),
    )
    key = next(filter(None, keys), None)
    return replace(key, doubt=_JOINED) if key and len(scope.relations) > 1 else key


def _picks_latest(output: exp.Expr) -> bool:
    return any(
        isinstance(call, exp.ArgMax) or call.name.lower() in PICKS_LATEST
        for call in output.find_all(exp.Anonymous, exp.AnonymousAggFunc, exp.ArgMax)
        if not isinstance(call.parent, exp.Window)
    )


def _aggregates(output: exp.Expr) -> bool:
    calls = output.find_all(exp.Func)
    return _picks_latest(output) or any(call.name.lower() in ("max", "min") for call in calls)
