"""MERGE and UPDATE as queries that fill their target."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from sqlglot import exp

from cdclint.model.warehouse import Output, QueryKey
from cdclint.warehouses.queries.expressions import Evaluator
from cdclint.warehouses.queries.facts import NO_FACTS, both
from cdclint.warehouses.queries.parsing import Parsed
from cdclint.warehouses.queries.relations import Named, Relation, opaque, union
from cdclint.warehouses.queries.rows import finished
from cdclint.warehouses.queries.scopes import QueryScope
from cdclint.warehouses.queries.selects import TOP_LEVEL, SelectReader
from cdclint.warehouses.queries.values import NOTHING, gather, key_part, truth


def read_merge(reader: SelectReader, node: exp.Merge, columns: Sequence[str]) -> Relation:
    """Each WHEN clause is a branch of a union. `columns` are the target's."""
    context = reader.with_ctes(node, TOP_LEVEL)
    evaluator = reader.evaluator(context)
    scope = evaluator.scope
    deciders = reader.join(node.args["using"], evaluator, context)
    _add_target(scope, node.this)
    parts = tuple(_matched_columns(evaluator, node))
    deciders.append(evaluator.value(node.args.get("on")))
    earlier_failed = {True: NO_FACTS, False: NO_FACTS}
    branches, deletes, clauses = [], [], node.args["whens"].expressions
    for clause in clauses:
        matched = bool(clause.args.get("matched"))
        test = evaluator.value(clause.args.get("condition"))
        if_true, if_false = truth(test)
        facts = both(earlier_failed[matched], if_true)
        if not clause.args.get("source"):
            earlier_failed[matched] = both(earlier_failed[matched], if_false)
        written = Relation(reader.key, _assignments(evaluator, clause.args["then"], columns))
        branches.append(finished(written, scope, [*deciders, test], facts))
        if clause.args["then"].name.upper() == "DELETE":
            deletes.append(branches[-1].filters)
    result = union(branches or [Relation(reader.key)], by_name=True)
    if any(clause.args.get("source") for clause in clauses):
        # WHEN NOT MATCHED BY SOURCE also reaches the rows that its source leaves out.
        result.latest = scope.relations[0].latest
    elif parts and any(isinstance(clause.args["then"], exp.Insert) for clause in clauses):
        result.latest = QueryKey(parts, "ON", incremental=True, deletes=gather(deletes))
    return result


def _matched_columns(evaluator: Evaluator, node: exp.Merge) -> Iterator[Output]:
    """Each column of the target that ON sets equal to a value of the source."""
    on = node.args.get("on")
    for test in on.find_all(exp.EQ, exp.NullSafeEQ) if on else ():
        for side, other in permutations((test.this, test.expression)):
            columns = list(side.find_all(exp.Column))
            if len(columns) == 1 and not evaluator.value(side).uses:
                at, name = evaluator.parsed.at(other), _column_name(evaluator.parsed, columns[0])
                if (part := key_part(evaluator.value(other), at, name)).uses:
                    yield part


def read_update(reader: SelectReader, node: exp.Update) -> Relation:
    context = reader.with_ctes(node, TOP_LEVEL)
    evaluator = reader.evaluator(context)
    source = node.args.get("from_")
    deciders = reader.join(source.this, evaluator, context) if source else []
    _add_target(evaluator.scope, node.this)
    where = node.args.get("where")
    test = evaluator.value(where.this if where else None)
    written = Relation(reader.key, _assignments(evaluator, node, ()))
    return finished(written, evaluator.scope, [*deciders, test], truth(test)[0])


def _add_target(scope: QueryScope, target: exp.Expr) -> None:
    """Its old values are no part of what is brought in. It has the names that the sources lack."""
    unsure = any(relation.open for relation in scope.relations)
    scope.add(target.alias_or_name, Relation(scope.key) if unsure else opaque(scope.key, NOTHING))


def _assignments(evaluator: Evaluator, action: exp.Expr, columns: Sequence[str]) -> list[Named]:
    parsed, source = evaluator.parsed, evaluator.scope.relations[0]
    if isinstance(action, exp.Update):
        settings = [each for each in action.expressions or () if isinstance(each, exp.EQ)]
        if not settings:
            return source.star(parsed.at(action))
        pairs = [(_column_name(parsed, each.this), each.expression) for each in settings]
    elif isinstance(action, exp.Insert) and not action.expression:
        return source.star(parsed.at(action))
    elif isinstance(action, exp.Insert):
        listed = action.this.expressions if action.this else []
        names = [_column_name(parsed, each) for each in listed] or columns
        pairs = list(zip(names, action.expression.expressions, strict=False))
    else:
        return []
    return [Named(name, parsed.at(node), evaluator.value(node)) for name, node in pairs]


def _column_name(parsed: Parsed, node: exp.Expr) -> str:
    return parsed.name(node.this if isinstance(node, exp.Column) else node)
