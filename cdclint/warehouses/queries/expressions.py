"""Works out the lineage of one expression."""

from collections.abc import Callable, Iterable
from typing import Any

from sqlglot import exp

from cdclint.model.warehouse import RANKED, Conversion, QueryKey, SinkType
from cdclint.warehouses.queries import functions
from cdclint.warehouses.queries.extractors import Call, along, operator_path, subscript
from cdclint.warehouses.queries.names import DATE_PART, TAKES_A_DATE_PART
from cdclint.warehouses.queries.parsing import Depth, Parsed
from cdclint.warehouses.queries.relations import Named, Relation
from cdclint.warehouses.queries.scopes import QueryScope
from cdclint.warehouses.queries.types import parse_type, read_type
from cdclint.warehouses.queries.values import (
    NOTHING,
    Ranking,
    Value,
    any_of,
    as_fallback,
    converted,
    gather,
    key_part,
    literal,
    marked,
    member,
    predicate,
    tests,
)

_OPERATORS: dict[type[exp.Expr], str] = {
    exp.Add: "plus",
    exp.Sub: "minus",
    exp.Mul: "multiply",
    exp.Div: "divide",
    exp.Mod: "modulo",
    exp.DPipe: "concat",
}
_RANKS = ("row_number", "rownumber", "rank", "dense_rank", "denserank")
_JSON_OPERATORS: dict[type[exp.Expr], str] = {
    exp.JSONExtract: "json_extract",
    exp.JSONExtractScalar: "json_extract_scalar",
    exp.JSONBExtract: "json_extract",
    exp.JSONBExtractScalar: "json_extract_scalar",
    exp.JSONValue: "json_value",
}
_NULL_TESTS = {"isnull": True, "empty": True, "is_null_value": True}
_NULL_TESTS |= {"isnotnull": False, "notempty": False, "jsonhas": False, "json_exists": False}


class Evaluator:
    def __init__(
        self,
        parsed: Parsed,
        scope: QueryScope,
        subquery: Callable[[exp.Expr], Relation],
        depth: Depth,
    ) -> None:
        self.parsed = parsed
        self.scope = scope
        self._subquery = subquery
        self._depth = depth

    def value(self, node: exp.Expr | None) -> Value:
        # sqlglot gives False for some clauses that are absent.
        if not node:
            return NOTHING
        with self._depth:
            return _HANDLERS.get(type(node), Evaluator._other)(self, node)

    def values(self, nodes: Iterable[exp.Expr | None]) -> list[Value]:
        return [self.value(node) for node in nodes]

    def _other(self, node: exp.Expr) -> Value:
        if isinstance(node, exp.Query):
            return self._query(node)
        if isinstance(node, exp.Anonymous | exp.AnonymousAggFunc):
            return self._call(node)
        operands = self.values(node.iter_expressions())
        if isinstance(node, exp.Predicate):
            return predicate(operands)
        return self._apply(node.key, operands, node)

    def _arithmetic(self, node: exp.Expr) -> Value:
        """A long run of operators is a deep tree, so its left side is walked in a loop."""
        run = []
        while type(node) in _OPERATORS:
            run.append(node)
            node = node.this
        value = self.value(node)
        for step in reversed(run):
            name, operands = _OPERATORS[type(step)], [value, self.value(step.expression)]
            value = functions.apply(Call(name, operands, self.parsed.location, self.parsed.dialect))
        return value

    def parts(self, node: exp.Expr) -> list[str]:
        """The names in `a.b.c`. Only a column's own name is folded: a JSON key keeps its case."""
        args = node.args
        if not args.get("table"):
            return [self.parsed.name(args["this"])]
        parts = map(args.get, ("catalog", "db", "table", "this"))
        return [self.parsed.name(part) for part in parts if part is not None]

    def _apply(self, name: str, operands: list[Value], node: exp.Expr) -> Value:
        return functions.apply(Call(name, operands, self.parsed.at(node), self.parsed.dialect))

    def _interval(self, node: exp.Interval) -> Value:
        return self._apply("interval", [self.value(node.this), literal(node.text("unit"))], node)

    def _negative(self, node: exp.Neg) -> Value:
        value = self.value(node.this)
        if value.constant is not None:
            return literal(f"-{value.constant}")
        return self._apply("negate", [value], node)

    def _column(self, node: exp.Column) -> Value:
        if isinstance(node.this, exp.Star):
            return NOTHING
        return self.scope.resolve(self.parts(node), self.parsed.at(node.this))

    def _dot(self, node: exp.Dot | exp.NestedJSONSelect) -> Value:
        right = node.expression
        if isinstance(right, exp.Func):
            # A function with its dataset, or with BigQuery's SAFE prefix.
            return self.value(right)
        value = self.value(node.this)
        for part in right.parts if isinstance(right, exp.Column) else [right]:
            value = member(value, part.name, self.parsed.at(part))
        return value

    def _call(self, node: exp.Anonymous | exp.AnonymousAggFunc) -> Value:
        name = node.name.lower()
        nodes = [*node.expressions, *(node.args.get("params") or ())]
        if name in ("if", "iff") and len(nodes) == 3:
            return self._choice(nodes)
        if name in ("struct", "struct_pack"):
            return self._struct(node)
        if TAKES_A_DATE_PART.search(name):
            return self._apply(name, [self._date_argument(each) for each in nodes], node)
        return self._apply(name, self.values(nodes), node)

    def _date_argument(self, node: exp.Expr) -> Value:
        """`day` in `DATEADD(day, 1, x)` is no column, unless a table is known to have it."""
        if isinstance(node, exp.Column) and not node.table and DATE_PART.fullmatch(node.name):
            value = self.scope.resolve(self.parts(node), self.parsed.at(node), guess=False)
            return value if value.uses else literal(node.name.lower())
        return self.value(node)

    def _struct(self, node: exp.Expr) -> Value:
        members = []
        for number, item in enumerate(node.expressions, start=1):
            keyed = isinstance(item, exp.PropertyEQ | exp.Kwarg)
            name = item.this.name if keyed else item.output_name
            value = self.value(item.expression if keyed else item)
            at = self.parsed.at(item)
            members += [Named(name, at, value), Named(str(number), at, value)]
        whole = Value(gather(each.value.uses for each in members))
        uses = converted(whole, Conversion("struct")).uses
        return Value(uses, row=Relation(self.scope.key, members))

    def _if(self, node: exp.If) -> Value:
        return self._choice([node.this, node.args["true"], node.args.get("false") or exp.Null()])

    def _case(self, node: exp.Case) -> Value:
        nodes = [part for each in node.args["ifs"] for part in (each.this, each.args["true"])]
        nodes.append(node.args.get("default") or exp.Null())
        if node.this is not None:
            return functions.switch(self.values((node.this, *nodes)))
        return self._choice(nodes)

    def _choice(self, nodes: list[exp.Expr]) -> Value:
        """One that is `coalesce` written out, such as `if(a IS NULL, b, a)`, has a fallback."""
        values = self.values(nodes)
        if len(values) == 3 and (absent := _tests_absence(nodes[0])) is not None:
            usual, spare = (2, 1) if absent else (1, 2)
            if _looks_at(values[0], values[usual]):
                values[spare] = as_fallback(values[spare])
        return functions.branches(values)

    def _cast(self, node: exp.Cast | exp.CastToStrType) -> Value:
        target = node.args["to"]
        if isinstance(target, exp.DataType):
            sink_type: SinkType | None = read_type(target, self.parsed)
        else:
            sink_type = parse_type(target.name, self.parsed.at(target), self.parsed.dialect)
        name = self.parsed.dialect.try_cast if isinstance(node, exp.TryCast) else "cast"
        return converted(self.value(node.this), Conversion(name, sink_type, transparent=True))

    def _json_operator(self, node: exp.Expr) -> Value:
        name = "get_path" if node.args.get("variant_extract") else _JSON_OPERATORS[type(node)]
        path = operator_path(node.expression or node.args.get("path"))
        extractor = Conversion(name, transparent=True, extracts=True)
        return along(self.value(node.this), path, self.parsed.at(node), extractor)

    def _bracket(self, node: exp.Bracket) -> Value:
        key = self.value(next(iter(node.expressions), None))
        return subscript(self.value(node.this), key, self.parsed.at(node))

    def _equality(self, node: exp.Binary) -> Value:
        result = functions.equals([self.value(node.this), self.value(node.expression)])
        negated = isinstance(node, exp.NEQ | exp.NullSafeNEQ) or node.args.get("negate")
        return functions.negation(result) if negated else result

    def _in(self, node: exp.In) -> Value:
        listed = node.expressions
        if len(listed) == 1 and isinstance(listed[0], exp.Array | exp.Tuple):
            listed = listed[0].expressions
        candidates = listed or [node.args.get("query") or node.args.get("unnest")]
        return functions.equals(self.values((node.this, *candidates)))

    def _connective(self, node: exp.Connector) -> Value:
        combine = functions.conjunction if isinstance(node, exp.And) else functions.disjunction
        return combine(self.values(node.flatten()))

    def _qualified(self, node: exp.Expr) -> Value:
        """A value with clauses that only choose or order its rows: OVER, FILTER, ORDER BY."""
        others = [self.value(each) for each in node.iter_expressions() if each is not node.this]
        return any_of([self.value(node.this)], [each for each in others if each.uses])

    def _window(self, node: exp.Window) -> Value:
        value, order = self._qualified(node), node.args.get("order")
        numbers = (node.this.name or node.this.key).lower() in _RANKS
        parts = node.args.get("partition_by")
        if not (numbers and parts and order and order.expressions[0].args.get("desc")):
            return value
        key = tuple(key_part(self.value(part), self.parsed.at(part)) for part in parts)
        self.scope.rankings.append(Ranking(QueryKey(key, "PARTITION BY")))
        return Value(marked(value, RANKED).uses, ranks=self.scope.rankings[-1])

    def _query(self, node: exp.Expr) -> Value:
        relation = self._subquery(node)
        self.scope.consulted |= relation.tables
        values = [each.value for each in relation.outputs]
        return any_of(values or [NOTHING], [Value(relation.filters)])

    def _alias(self, node: exp.Alias) -> Value:
        if self.parsed.dialect.aliases_hide_columns:
            return self.scope.alias(self.parsed.name(node.args["alias"])) or self.value(node.this)
        return self.value(node.this)


def _tests_absence(node: exp.Expr) -> bool | None:
    """True for a test that a value is null or empty, and False for its opposite."""
    node = node.unnest()
    if isinstance(node, exp.Not):
        inner = _tests_absence(node.this)
        return None if inner is None else not inner
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
        return not node.args.get("negate")
    if isinstance(node, exp.EQ | exp.NEQ) and isinstance(node.expression, exp.Literal):
        return isinstance(node, exp.EQ) if node.expression.name in ("", "0", "null") else None
    return _NULL_TESTS.get(node.name.lower()) if isinstance(node, exp.Anonymous) else None


def _looks_at(test: Value, value: Value) -> bool:
    """Whether `test` is on `value` itself, on the struct around it or on a sibling there."""
    roots = {(use.table, use.column, use.path[:-1]) for use in test.uses}
    return any(
        (use.table, use.column, use.path[:depth]) in roots
        for use in value.uses
        for depth in range(len(use.path) + 1)
    )


def _inner(evaluator: Evaluator, node: exp.Expr) -> Value:
    return evaluator.value(node.this)


_HANDLERS: dict[type[exp.Expr], Callable[[Evaluator, Any], Value]] = {
    exp.Column: Evaluator._column,
    exp.Anonymous: Evaluator._call,
    exp.Alias: Evaluator._alias,
    exp.Bracket: Evaluator._bracket,
    exp.Interval: Evaluator._interval,
    exp.Neg: Evaluator._negative,
    exp.Case: Evaluator._case,
    exp.If: Evaluator._if,
    exp.Window: Evaluator._window,
    exp.In: Evaluator._in,
    exp.Struct: Evaluator._struct,
    **dict.fromkeys((exp.Literal, exp.RawString), lambda _, node: literal(node.this)),
    exp.Boolean: lambda _, node: literal("true" if node.this else "false"),
    exp.Null: lambda _, _node: Value(cases=()),
    exp.Not: lambda self, node: functions.negation(self.value(node.this)),
    exp.Kwarg: lambda self, node: self.value(node.expression),
    exp.Comprehension: lambda self, node: self._apply(
        "list_transform", [self.value(node.args.get("iterator"))], node
    ),
    exp.DecodeCase: lambda self, node: functions.switch(self.values(node.expressions)),
    exp.Exists: lambda self, node: Value(tests([self.value(node.this)])),
    exp.Distinct: lambda self, node: any_of(self.values(node.iter_expressions()) or [NOTHING]),
    **dict.fromkeys((exp.Dot, exp.NestedJSONSelect), Evaluator._dot),
    **dict.fromkeys((exp.Cast, exp.TryCast, exp.JSONCast, exp.CastToStrType), Evaluator._cast),
    **dict.fromkeys(_OPERATORS, Evaluator._arithmetic),
    **dict.fromkeys(_JSON_OPERATORS, Evaluator._json_operator),
    **dict.fromkeys(
        (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Is), Evaluator._equality
    ),
    **dict.fromkeys((exp.And, exp.Or), Evaluator._connective),
    **dict.fromkeys(
        (exp.Filter, exp.Order, exp.Limit, exp.WithinGroup, exp.HavingMax),
        Evaluator._qualified,
    ),
    **dict.fromkeys(
        (exp.Paren, exp.Lambda, exp.Ordered, exp.IgnoreNulls, exp.RespectNulls), _inner
    ),
    **dict.fromkeys(
        (exp.Identifier, exp.Var, exp.Star, exp.DataType, exp.Placeholder), lambda _, _node: NOTHING
    ),
}
