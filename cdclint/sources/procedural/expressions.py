"""Works out an expression as it reads it."""

from cdclint.sources.procedural import functions
from cdclint.sources.procedural.operands import Operands
from cdclint.sources.procedural.operators import (
    COMPARISONS,
    added,
    all_of,
    any_of,
    arithmetic,
    compare,
    like,
    matches,
    negation,
)
from cdclint.sources.procedural.scope import Scope
from cdclint.sources.state.values import UNKNOWN, Value, as_list, is_known, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import is_query
from cdclint.sql.tokens import Unreadable

_NEGATABLE = ("IN", "LIKE", "ILIKE", "BETWEEN", "~")


def evaluate(expression: Cursor, scope: Scope) -> Value:
    """An expression's value, or `UNKNOWN` if it is not modelled. The cursor does not move."""
    scope.runtime.spend(expression.size // 10)
    cursor = expression.copy()
    try:
        if is_query(cursor) and cursor.peek() != "(":
            return Operands(scope, evaluate).scalar(cursor)
        value = _Evaluation(cursor, scope).disjunction()
    except Unreadable:
        return UNKNOWN
    if isinstance(value, str | list):
        scope.runtime.spend(len(value) // (2000 if isinstance(value, str) else 10))
    return value if cursor.done else UNKNOWN


class _Evaluation:
    def __init__(self, cursor: Cursor, scope: Scope) -> None:
        self._cursor = cursor
        self._scope = scope
        self._operands = Operands(scope, evaluate)
        self._ignore_case = cursor.statement.dialect.ignores_case
        self._conjunctions = cursor.statement.dialect.conjunctions

    def disjunction(self) -> Value:
        values = [self._conjunction()]
        while self._cursor.accept("OR"):
            values.append(self._conjunction())
        return any_of(values) if len(values) > 1 else values[0]

    def _conjunction(self) -> Value:
        values = [self._condition()]
        while self._cursor.accept_any(*self._conjunctions):
            values.append(self._condition())
        return all_of(values) if len(values) > 1 else values[0]

    def _condition(self) -> Value:
        cursor = self._cursor
        if cursor.accept_any("NOT", "!"):
            return negation(self._condition())
        value = self._comparison(self._sum())
        while cursor.accept("IS"):
            negated = cursor.accept("NOT")
            value = negation(self._is(value)) if negated else self._is(value)
        if not cursor.done and cursor.peek() not in (*self._conjunctions, "OR"):
            # An operator that is not modelled spoils only this part.
            cursor.until((*self._conjunctions, "OR"))
            return UNKNOWN
        return value

    def _is(self, value: Value) -> Value:
        if self._cursor.accept("DISTINCT", "FROM"):
            return negation(self._same(value, self._sum()))
        word = self._cursor.take().key
        if not is_known(value):
            return UNKNOWN
        if word in ("TRUE", "FALSE"):
            return value is not None and truth(value) == (word == "TRUE")
        return value is None

    def _same(self, left: Value, right: Value) -> Value:
        if None not in (left, right):
            return self._compare("=", left, right)
        return left is right if is_known(left) and is_known(right) else UNKNOWN

    def _comparison(self, left: Value) -> Value:
        cursor = self._cursor
        if cursor.peek() in COMPARISONS:
            symbol = cursor.take().key
            if word := cursor.accept_any("ANY", "SOME", "ALL"):
                results = [self._compare(symbol, left, item) for item in self._list(array=True)]
                return all_of(results) if word == "ALL" else any_of(results)
            return self._compare(symbol, left, self._sum())
        if cursor.accept("<=>"):
            return self._same(left, self._sum())
        if cursor.accept("~"):
            return matches(left, self._sum())
        if cursor.peek() in ("NOT", "!") and cursor.peek(1) in _NEGATABLE:
            cursor.take()
            return negation(self._comparison(left))
        if cursor.accept("IN"):
            return any_of([self._compare("=", left, item) for item in self._list(array=False)])
        if word := cursor.accept_any("LIKE", "ILIKE"):
            return like(left, self._sum(), self._ignore_case or word == "ILIKE")
        if cursor.accept("BETWEEN"):
            low, _, high = self._sum(), cursor.take(), self._sum()
            return all_of([self._compare(">=", left, low), self._compare("<=", left, high)])
        return left

    def _compare(self, symbol: str, left: Value, right: Value) -> Value:
        return compare(symbol, left, right, self._ignore_case)

    def _list(self, array: bool) -> list[Value]:
        inside = self._cursor.group()
        if is_query(inside):
            return self._operands.column(inside)
        values = [evaluate(item, self._scope) for item in inside.split()]
        items = as_list(values[0]) if array and values else values
        return [UNKNOWN] if items is None else items

    def _sum(self) -> Value:
        value = self._term()
        while self._cursor.accept("||"):
            value = functions.apply("||", [value, self._term()])
        return value

    def _term(self) -> Value:
        value = self._product()
        while symbol := self._cursor.accept_any("+", "-"):
            joins = symbol == "+" and self._cursor.statement.dialect.plus_concatenates
            right = self._product()
            value = added(value, right) if joins else arithmetic(symbol, value, right)
        return value

    def _product(self) -> Value:
        value = self._factor()
        while symbol := self._cursor.accept_any("*", "/", "%"):
            value = arithmetic(symbol, value, self._factor())
        return value

    def _factor(self) -> Value:
        cursor = self._cursor
        if cursor.accept("-"):
            return arithmetic("-", 0, self._factor())
        value = self._operands.take(cursor)
        while True:
            if cursor.accept("::"):
                value = self._operands.cast(value, cursor)
            elif cursor.peek() == "[":
                value = _element(value, evaluate(cursor.group(), self._scope))
            elif cursor.accept("COLLATE"):
                cursor.qualified_name()
            else:
                return value


def _element(array: Value, index: Value) -> Value:
    items = as_list(array)
    if items is None or not isinstance(index, int):
        return UNKNOWN
    return items[index - 1] if 0 < index <= len(items) else None
