"""Works out the lineage of a query: its CTEs, FROM clause, outputs and filters."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from sqlglot import exp

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.warehouse import UNUSED
from cdclint.warehouses.queries.expressions import Evaluator
from cdclint.warehouses.queries.names import Name
from cdclint.warehouses.queries.parsing import Depth, Parsed
from cdclint.warehouses.queries.projections import Projection
from cdclint.warehouses.queries.relations import (
    Named,
    Relation,
    SourceRelation,
    TableRelation,
    opaque,
    union,
)
from cdclint.warehouses.queries.rows import filtered
from cdclint.warehouses.queries.scopes import QueryScope, QueryUnknowns
from cdclint.warehouses.queries.values import (
    ELEMENT,
    NOTHING,
    Value,
    converted,
    gather,
    marked,
    tests,
)

FindTable = Callable[[Name, Location], SourceRelation | None]
"""Looks up a table in FROM. Gives None for one that no checked topic reaches."""

_SELECT_STAR = exp.Select(expressions=[exp.Star()])
_MAY_DEFINE_ALIASES = ("prewhere", "where", "group")
_HOLD_NO_ALIAS = (exp.Column, exp.Identifier, exp.Literal, exp.Query, exp.Star)
_FLATTEN_COLUMNS = ("SEQ", "KEY", "PATH", "INDEX", "VALUE", "THIS")
_READS_BY_NAME = frozenset({"merge", "remote", "remotesecure", "cluster", "clusterallreplicas"})


@record
class Context:
    """What the queries around a SELECT define for it."""

    ctes: ChainMap[str, Relation]
    expressions: Mapping[str, exp.Expr]
    """ClickHouse's `WITH expression AS name`."""
    outer: QueryScope | None = None


TOP_LEVEL = Context(ChainMap(), {})


class SelectReader:
    def __init__(self, parsed: Parsed, find_table: FindTable) -> None:
        self.parsed = parsed
        self.key = parsed.dialect.name_key
        self.unknowns = QueryUnknowns()
        self.sources: dict[str, None] = {}
        """The tables that it has found, in order."""
        self._find_table = find_table
        self._depth = Depth()

    def query(self, node: exp.Expr, context: Context) -> Relation:
        with self._depth:
            context = self.with_ctes(node, context)
            if isinstance(node, exp.Select):
                return self._select(node, context)
            if isinstance(node, exp.SetOperation):
                return self._set_operation(node, context)
            if isinstance(node, exp.Subquery | exp.Paren):
                return self.query(node.this, context)
            evaluator = self.evaluator(context)
            self.join(node, evaluator, context)
            return Projection(evaluator).read(_SELECT_STAR)

    def evaluator(self, context: Context) -> Evaluator:
        scope = QueryScope(self.parsed.dialect, self.unknowns, context.outer)
        inner = Context(context.ctes, context.expressions, scope)
        return Evaluator(self.parsed, scope, lambda node: self.query(node, inner), self._depth)

    def with_ctes(self, node: exp.Expr, context: Context) -> Context:
        clause = node.args.get("with_")
        if clause is None:
            return context
        expressions = dict(context.expressions)
        context = Context(context.ctes.new_child(), expressions, context.outer)
        for cte in clause.expressions:
            name = self.key(cte.alias)
            if cte.args.get("scalar"):
                expressions[name] = cte.this
                continue
            if clause.args.get("recursive") and isinstance(cte.this, exp.SetOperation):
                context.ctes[name] = self._renamed(self.query(cte.this.this, context), cte)
            context.ctes[name] = self._renamed(self.query(cte.this, context), cte)
        return context

    def _set_operation(self, node: exp.SetOperation, context: Context) -> Relation:
        operands, by_name, compares = [], False, False
        left: exp.Expr = node
        while isinstance(left, exp.SetOperation):
            operands.append((left.expression, isinstance(left, exp.Except)))
            by_name = by_name or bool(left.args.get("by_name"))
            compares = compares or bool(left.args.get("distinct"))
            left = left.this
        branches = [self.query(left, context)]
        removers: list[Relation] = []
        for operand, removes in reversed(operands):
            (removers if removes else branches).append(self.query(operand, context))
        result = union(branches, by_name)
        compared = [*removers, result] if compares else removers
        removed = (
            tests(marked(each.value, UNUSED) for each in relation.outputs) for relation in compared
        )
        result.filters = gather([result.filters, *removed, *(each.filters for each in removers)])
        return result

    def _select(self, node: exp.Select, context: Context) -> Relation:
        evaluator = self.evaluator(context)
        scope = evaluator.scope
        if scope.dialect.aliases_hide_columns:
            for name, expression in (*context.expressions.items(), *_aliases(node)):
                scope.unevaluated[self.key(name)] = partial(evaluator.value, expression)
        deciders = []
        if (source := node.args.get("from_")) is not None:
            deciders += self.join(source.this, evaluator, context)
        for join in (*(node.args.get("joins") or ()), *(node.args.get("laterals") or ())):
            deciders += self.join(join, evaluator, context)
        return filtered(Projection(evaluator).read(node), node, evaluator, deciders)

    def join(self, node: exp.Expr, evaluator: Evaluator, context: Context) -> list[Value]:
        """Bring a FROM item or a join into scope, and give the values that decide its rows."""
        if not isinstance(node, exp.Join):
            return self._item(node, evaluator, context)
        scope = evaluator.scope
        if node.kind == "ARRAY":
            return [self._array_join(each, evaluator) for each in (node.this, *node.expressions)]
        names = node.args.get("using") or ()
        using = [([self.parsed.name(name)], self.parsed.at(name)) for name in names]
        deciders = [scope.resolve(name, at) for name, at in using]
        deciders += self._item(node.this, evaluator, context)
        for (name,), at in using:
            scope.using.append(name)
            joined = scope.relations[-1]
            deciders.append(joined.get(name, at) or joined.guess(name, at) or NOTHING)
        return [*deciders, evaluator.value(node.args.get("on"))]

    def _array_join(self, node: exp.Expr, evaluator: Evaluator) -> Value:
        array = evaluator.value(node.unalias())
        name = ".".join(evaluator.parts(node)) if isinstance(node, exp.Column) else node.alias
        evaluator.scope.bound[name] = converted(array, ELEMENT)
        return array

    def _item(self, node: exp.Expr, evaluator: Evaluator, context: Context) -> list[Value]:
        if isinstance(node, exp.Final):
            node = node.this
        inner = node.this
        if isinstance(node, exp.Subquery) and not isinstance(inner, exp.Query) and not node.alias:
            return self._item(inner, evaluator, context)
        relation = self._relation(node, evaluator, context)
        if node.args.get("pivots"):
            self.unknowns.reasons.append("it has a PIVOT or UNPIVOT")
            relation = relation.with_outputs(relation.star(self.parsed.at(node)))
            relation.openings, relation.rest = (), NOTHING
        name = node.alias or (node.name if isinstance(node, exp.Table) else "")
        evaluator.scope.add(name, relation)
        joins = node.args.get("joins") or ()
        return [value for join in joins for value in self.join(join, evaluator, context)]

    def _relation(self, node: exp.Expr, evaluator: Evaluator, context: Context) -> Relation:
        inner = node.this
        if isinstance(node, exp.Subquery):
            return self._renamed(self.query(inner, context), node)
        if isinstance(inner, exp.Query):
            lateral = Context(context.ctes, context.expressions, evaluator.scope)
            return self._renamed(self.query(inner, lateral), node)
        if isinstance(node, exp.Table) and (name := self.parsed.table_name(node)):
            cte = context.ctes.get(self.key(name[0])) if len(name) == 1 else None
            return self._renamed(cte or self.table(name, node), node)
        return self._table_function(node, evaluator, context)

    def table(self, name: Name, node: exp.Table) -> Relation:
        source = self._find_table(name, self.parsed.at(node))
        if source is None:
            return opaque(self.key, NOTHING)
        self.sources[source.name] = None
        return TableRelation(self.parsed.dialect, source)

    def _table_function(self, node: exp.Expr, evaluator: Evaluator, context: Context) -> Relation:
        """UNNEST, FLATTEN, VALUES and the like: every column comes from the arguments."""
        call = node.this if isinstance(node.this, exp.Expr) else node
        if call.name.lower() == "table" and call.expressions:
            call = call.expressions[0]
        function = call.name.lower()
        if function == "view" and call.expressions:
            return self.query(call.expressions[0], context)
        if function in _READS_BY_NAME:
            self.unknowns.reasons.append(f"it reads tables through {call.name}()")
        arguments = evaluator.values(() if function in _READS_BY_NAME else call.expressions)
        arrays = Value(gather(each.uses for each in arguments))
        element, at = converted(arrays, ELEMENT), self.parsed.at(node)
        names = node.alias_column_names or list(_FLATTEN_COLUMNS if function == "flatten" else ())
        if isinstance(offset := node.args.get("offset"), exp.Identifier):
            names.append(offset.name)
        relation = Relation(self.key, (Named(name, at, element) for name in names))
        has_members = isinstance(node, exp.Unnest) and self.parsed.dialect.unnest_exposes_members
        if has_members or not names:
            relation.rest = element
        relation.filters = tests([arrays])
        return relation

    def _renamed(self, relation: Relation, node: exp.Expr) -> Relation:
        alias = node.args.get("alias")
        if alias is None or not alias.args.get("columns"):
            return relation
        names = [self.parsed.name(column) for column in alias.args["columns"]]
        return relation.renamed(names, self.parsed.at(alias))


def _aliases(select: exp.Select) -> Iterator[tuple[str, exp.Expr]]:
    """ClickHouse lets any part of a SELECT define an alias, and any other part use it."""
    stack = [*select.expressions, *filter(None, map(select.args.get, _MAY_DEFINE_ALIASES))]
    while stack:
        node = stack.pop()
        if isinstance(node, exp.Alias):
            yield node.alias, node.this
        if not isinstance(node, _HOLD_NO_ALIAS):
            stack += node.iter_expressions()
