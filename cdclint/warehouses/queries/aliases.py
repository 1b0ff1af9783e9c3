"""A SELECT's own aliases, which its other expressions may use."""

from collections.abc import Mapping

from sqlglot import exp

from cdclint.warehouses.queries.expressions import Evaluator
from cdclint.warehouses.queries.values import Value


class Aliases:
    """A SELECT's aliases, each evaluated once. In its own expression, a name means the column."""

    def __init__(self, evaluator: Evaluator, inherited: Mapping[str, exp.Expr]) -> None:
        self._evaluator = evaluator
        self._key = evaluator.scope.key
        self._nodes = dict(inherited)
        self._values: dict[str, Value | None] = {}

    def define_all(self, select: exp.Select) -> None:
        """ClickHouse lets any part of a SELECT define an alias, and any other part use it."""
        parts = [*select.expressions, *map(select.args.get, ("prewhere", "where", "group"))]
        stack = [part for part in parts if part is not None]
        while stack:
            node = stack.pop()
            if isinstance(node, exp.Alias):
                self._nodes[self._key(node.alias)] = node.this
            if not isinstance(node, exp.Column | exp.Literal | exp.Query | exp.Star):
                stack.extend(node.iter_expressions())

    def define(self, name: str, value: Value) -> None:
        self._values.setdefault(self._key(name), value)

    def __call__(self, name: str) -> Value | None:
        key = self._key(name)
        if key not in self._values and key in self._nodes:
            self._values[key] = None
            self._values[key] = self._evaluator.value(self._nodes[key])
        return self._values.get(key)
