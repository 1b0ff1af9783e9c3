"""Recognises a SELECT that keeps only the latest row of each key."""

from collections.abc import Mapping
from dataclasses import replace

from sqlglot import exp

from cdclint.model.warehouse import QueryKey
from cdclint.warehouses.queries.expressions import Evaluator
from cdclint.warehouses.queries.functions import PICKS_LATEST
from cdclint.warehouses.queries.relations import Relation
from cdclint.warehouses.queries.values import NOTHING, Value, key_part, restricted, truth

_JOINED = "it joins the latest rows to others, which may leave deleted ones out"


def picked_by(node: exp.Select, result: Relation, evaluator: Evaluator) -> QueryKey | None:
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


def latest_key(
    evaluator: Evaluator, filters: Mapping[str, Value], picked: QueryKey | None
) -> QueryKey | None:
    """The first key whose other rows are dropped, in a SELECT or in what it reads."""
    scope = evaluator.scope
    # WHERE runs before this SELECT's own rows are numbered or grouped, and QUALIFY after.
    earlier = truth(filters.get("where", NOTHING))[0]

    def filtered(key: QueryKey) -> QueryKey:
        parts = (replace(part, uses=restricted(part.uses, earlier)) for part in key.parts)
        return replace(key, parts=tuple(parts))

    for ranking in scope.rankings:
        ranking.key = filtered(ranking.key)
    keys = (
        *(relation.latest for relation in scope.relations),
        *(test.keeps.key for test in filters.values() if test.keeps),
        picked and filtered(picked),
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
