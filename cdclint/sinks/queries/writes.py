"""MERGE as a query that fills its target."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from cdclint.sinks.queries.expressions import Evaluator
from cdclint.sinks.queries.facts import NO_FACTS, both
from cdclint.sinks.queries.relations import Named, Relation, union
from cdclint.sinks.queries.selects import Context, SelectReader, finished
from cdclint.sinks.queries.values import Value, truth


def read_merge(reader: SelectReader, node: exp.Merge, columns: Sequence[str]) -> Relation:
    """Each WHEN clause is a branch of a union. `columns` are the target's."""
    context = reader.with_ctes(node, Context())
    evaluator = reader.evaluator(context)
    scope = evaluator.scope
    deciders = reader.join(node.args["using"], evaluator, context)
    # The target's own old values are no part of what the statement brings in.
    scope.add(node.this.alias_or_name, Relation(reader.key))
    deciders.append(evaluator.value(node.args.get("on")))
    earlier_failed = {True: NO_FACTS, False: NO_FACTS}
    branches = []
    for clause in node.args["whens"].expressions:
        matched = bool(clause.args.get("matched"))
        test = evaluator.value(clause.args.get("condition"))
        if_true, if_false = truth(test)
        facts = both(earlier_failed[matched], if_true)
        if not clause.args.get("source"):
            earlier_failed[matched] = both(earlier_failed[matched], if_false)
        written = Relation(reader.key, _assignments(evaluator, clause.args["then"], columns))
        branches.append(finished(written, scope, [*deciders, test], facts))
    return union(branches or [Relation(reader.key)], by_name=True)


def _assignments(evaluator: Evaluator, action: exp.Expr, columns: Sequence[str]) -> Iterator[Named]:
    parsed, source = evaluator.parsed, evaluator.scope.relations[0]
    if isinstance(action, exp.Update):
        pairs = [(each.this, each.expression) for each in action.expressions if each.expression]
        if not pairs:
            yield from source.star(parsed.at(action))
        for column, node in pairs:
            yield _named(evaluator, parsed.name(column.this), node)
    elif isinstance(action, exp.Insert) and action.expression is None:
        yield from source.star(parsed.at(action))
    elif isinstance(action, exp.Insert):
        listed = action.this.expressions if action.this else []
        names = [parsed.name(each.this) for each in listed] or columns
        for name, node in zip(names, action.expression.expressions, strict=False):
            yield _named(evaluator, name, node)


def _named(evaluator: Evaluator, name: str, node: exp.Expr) -> Named:
    value: Value = evaluator.value(node)
    return Named(name, evaluator.parsed.at(node), value)
