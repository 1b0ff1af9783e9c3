"""Works out the lineage of a query: its CTEs, FROM clause, outputs and filters."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import field

from sqlglot import exp

from cdclint.model.record import record
from cdclint.model.warehouse import UNUSED
from cdclint.warehouses.queries.aliases import Aliases
from cdclint.warehouses.queries.expressions import Evaluator
from cdclint.warehouses.queries.limits import Depth
from cdclint.warehouses.queries.names import Name
from cdclint.warehouses.queries.parsing import Parsed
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

FindTable = Callable[[Name, exp.Table], SourceRelation | None]
"""Looks up a table in FROM. Gives None for one that no checked topic reaches."""

_FLATTEN_COLUMNS = ("SEQ", "KEY", "PATH", "INDEX", "VALUE", "THIS")
_READS_BY_NAME = frozenset({"merge", "remote", "remotesecure", "cluster", "clusterallreplicas"})


@record
class Context:
    """What the queries around a SELECT define for it."""

    ctes: ChainMap[str, Relation] = field(default_factory=ChainMap)
    expressions: ChainMap[str, exp.Expr] = field(default_factory=ChainMap)
    """ClickHouse's `WITH expression AS name`."""
    outer: QueryScope | None = None


class SelectReader:
    def __init__(self, parsed: Parsed, find_table: FindTable) -> None:
        self.parsed = parsed
        self.key = parsed.dialect.name_key
        self.unknowns = QueryUnknowns()
        self._find_table = find_table
        self._depth = Depth()

    def query(self, node: exp.Expr, context: Context) -> Relation:
        with self._depth:
            return self._query(node, self.with_ctes(node, context))

    def _query(self, node: exp.Expr, context: Context) -> Relation:
        if isinstance(node, exp.Select):
            return self._select(node, context)
        if isinstance(node, exp.SetOperation):
            return self._set_operation(node, context)
        if isinstance(node, exp.Subquery | exp.Paren):
            return self.query(node.this, context)
        evaluator = self.evaluator(context)
        self.join(node, evaluator, context)
        return Projection(evaluator, Aliases(evaluator, {})).read(_SELECT_STAR)

    def evaluator(self, context: Context) -> Evaluator:
        scope = QueryScope(self.parsed.dialect, self.unknowns, context.outer)
        inner = Context(context.ctes, context.expressions, scope)
        return Evaluator(self.parsed, scope, lambda node: self.query(node, inner), self._depth)

    def with_ctes(self, node: exp.Expr, context: Context) -> Context:
        clause = node.args.get("with_")
        if clause is None:
            return context
        context = Context(context.ctes.new_child(), context.expressions.new_child(), context.outer)
        for cte in clause.expressions:
            name = self.key(cte.alias)
            if cte.args.get("scalar"):
                context.expressions[name] = cte.this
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
        scope.alias = aliases = Aliases(evaluator, context.expressions)
        if scope.dialect.aliases_hide_columns:
            aliases.define_all(node)
        deciders = []
        if (source := node.args.get("from_")) is not None:
            deciders += self.join(source.this, evaluator, context)
        for join in (*(node.args.get("joins") or ()), *(node.args.get("laterals") or ())):
            deciders += self.join(join, evaluator, context)
        result = Projection(evaluator, aliases).read(node)
        return filtered(result, node, evaluator, deciders)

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
        if isinstance(node, exp.Table) and (name := table_name(node, self.parsed)):
            cte = context.ctes.get(self.key(name[0])) if len(name) == 1 else None
            return self._renamed(cte or self._table(name, node), node)
        return self._table_function(node, evaluator, context)

    def _table(self, name: Name, node: exp.Table) -> Relation:
        source = self._find_table(name, node)
        return TableRelation(self.parsed.dialect, source) if source else opaque(self.key, NOTHING)

    def _table_function(self, node: exp.Expr, evaluator: Evaluator, context: Context) -> Relation:
        """UNNEST, FLATTEN, VALUES and the like: every column comes from the arguments."""
        call = node.this if isinstance(node.this, exp.Expr) else node
        if call.name.lower() == "table" and call.expressions:
            call = call.expressions[0]
        if call.name.lower() == "view" and call.expressions:
            return self.query(call.expressions[0], context)
        if call.name.lower() in _READS_BY_NAME:
            self.unknowns.reasons.append(f"it reads tables through {call.name}()")
        arguments = [] if call.name.lower() in _READS_BY_NAME else call.expressions
        arrays = Value(gather(evaluator.value(each).uses for each in arguments))
        element, at = converted(arrays, ELEMENT), self.parsed.at(node)
        flattens = call.name.lower() == "flatten"
        names = node.alias_column_names or list(_FLATTEN_COLUMNS if flattens else ())
        if isinstance(offset := node.args.get("offset"), exp.Identifier):
            names.append(offset.name)
        relation = Relation(self.key, (Named(name, at, element) for name in names))
        if not names or (
            isinstance(node, exp.Unnest) and self.parsed.dialect.unnest_exposes_members
        ):
            relation.rest = element
        relation.filters = tests([arrays])
        return relation

    def _renamed(self, relation: Relation, node: exp.Expr) -> Relation:
        alias = node.args.get("alias")
        if alias is None or not alias.args.get("columns"):
            return relation
        names = [self.parsed.name(column) for column in alias.args["columns"]]
        return relation.renamed(names, self.parsed.at(alias))


def table_name(node: exp.Table, parsed: Parsed) -> Name:
    """The name of a table in a FROM clause, or none for a table function."""
    inner = node.this
    if isinstance(inner, exp.Identifier | exp.Dot):
        return parsed.table_name(node)
    return ()


_SELECT_STAR = exp.Select(expressions=[exp.Star()])
