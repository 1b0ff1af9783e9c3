"""Works out an expression as it reads it."""

from functools import reduce

from cdclint.sources.procedural import functions, operators
from cdclint.sources.procedural.blocks import until_outside_case
from cdclint.sources.procedural.operators import all_of, any_of, arithmetic, compare, negation
from cdclint.sources.procedural.scope import Scope, first_row, first_value, variable_name
from cdclint.sources.state.tables import resolved
from cdclint.sources.state.values import UNKNOWN, Value, as_list, as_number, either, is_known, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import is_query
from cdclint.sql.tokens import STRING, Kind, Unreadable

_NEGATABLE = ("IN", "LIKE", "ILIKE", "BETWEEN", "~")
_CONSTANTS: dict[str, Value] = {"NULL": None, "TRUE": True, "FALSE": False}
_TEXT_TYPES = ("text", "varchar", "bpchar", "char", "name", "oid")


def evaluate(expression: Cursor, scope: Scope) -> Value:
    """An expression's value, or `UNKNOWN` if it is not modelled. The cursor does not move."""
    scope.runtime.spend(expression.size // 10)
    cursor = expression.copy()
    try:
        if is_query(cursor) and cursor.peek() != "(":
            return _scalar(cursor, scope)
        value = _Evaluation(cursor, scope).disjunction()
    except Unreadable:
        return UNKNOWN
    if isinstance(value, str | list):
        scope.runtime.spend(len(value) // (2000 if isinstance(value, str) else 10))
    return value if cursor.done else UNKNOWN


def is_taken(subject: Cursor | None, condition: Cursor, scope: Scope) -> bool | None:
    """Whether a branch of an IF or a CASE is taken."""
    if subject is None or subject.done:
        return truth(evaluate(condition, scope))
    value, ignore_case = evaluate(subject, scope), subject.statement.dialect.ignores_case
    options = (evaluate(option, scope) for option in condition.copy().split())
    return truth(any_of(compare("=", value, option, ignore_case) for option in options))


def arguments_in(inside: Cursor, scope: Scope) -> tuple[list[Value], dict[str, Value]]:
    """A call's arguments: those by position, and those by name."""
    arguments: list[Value] = []
    named: dict[str, Value] = {}
    for part in inside.split():
        if part.peek(1) in ("=>", ":="):
            name, _ = part.name().lower(), part.take()
            named[name] = evaluate(part, scope)
        elif part.accept("VARIADIC"):
            arguments += as_list(evaluate(part, scope)) or [UNKNOWN]
        else:
            arguments.append(evaluate(part, scope))
    return arguments, named


class _Evaluation:
    """Takes the operators, from those that bind least to those that bind most."""

    def __init__(self, cursor: Cursor, scope: Scope) -> None:
        self._cursor = cursor
        self._scope = scope
        self._dialect = cursor.statement.dialect

    def disjunction(self) -> Value:
        values = [self._conjunction()]
        while self._cursor.accept("OR"):
            values.append(self._conjunction())
        return any_of(values) if len(values) > 1 else values[0]

    def _conjunction(self) -> Value:
        values = [self._condition()]
        while self._cursor.accept_any(*self._dialect.conjunctions):
            values.append(self._condition())
        return all_of(values) if len(values) > 1 else values[0]

    def _condition(self) -> Value:
        cursor = self._cursor
        if cursor.accept_any("NOT", "!"):
            return negation(self._condition())
        value = self._comparison(self._sum())
        while cursor.accept("IS"):
            value = negation(self._is(value)) if cursor.accept("NOT") else self._is(value)
        # An operator that is not modelled spoils only this part.
        return value if cursor.until((*self._dialect.conjunctions, "OR")).done else UNKNOWN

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
        if symbol := cursor.accept_any(*operators.COMPARISONS):
            if word := cursor.accept_any("ANY", "SOME", "ALL"):
                results = [self._compare(symbol, left, item) for item in self._list(array=True)]
                return all_of(results) if word == "ALL" else any_of(results)
            return self._compare(symbol, left, self._sum())
        if cursor.accept("<=>"):
            return self._same(left, self._sum())
        if cursor.accept("~"):
            return operators.matches(left, self._sum())
        if cursor.peek(1) in _NEGATABLE and cursor.accept_any("NOT", "!"):
            return negation(self._comparison(left))
        if cursor.accept("IN"):
            return any_of([self._compare("=", left, item) for item in self._list(array=False)])
        if word := cursor.accept_any("LIKE", "ILIKE"):
            return operators.like(left, self._sum(), self._dialect.ignores_case or word == "ILIKE")
        if cursor.accept("BETWEEN"):
            low, _, high = self._sum(), cursor.take(), self._sum()
            return all_of([self._compare(">=", left, low), self._compare("<=", left, high)])
        return left

    def _compare(self, symbol: str, left: Value, right: Value) -> Value:
        return compare(symbol, left, right, self._dialect.ignores_case)

    def _list(self, array: bool) -> list[Value]:
        inside = self._cursor.group()
        if is_query(inside):
            return _column(inside, self._scope)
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
            joins = symbol == "+" and self._dialect.plus_concatenates
            right = self._product()
            value = functions.added(value, right) if joins else arithmetic(symbol, value, right)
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
        value = _operand(cursor, self._scope)
        while cursor.peek() in ("::", "[", "COLLATE"):
            if cursor.accept("::"):
                value = _cast(value, cursor, self._scope)
            elif cursor.accept("COLLATE"):
                cursor.qualified_name()
            else:
                value = operators.element(value, evaluate(cursor.group(), self._scope))
        return value


def _operand(cursor: Cursor, scope: Scope) -> Value:
    kind, word = cursor.kind, cursor.peek()
    if kind is STRING:
        text = ""
        while cursor.kind is STRING:
            text += cursor.string()
        return text
    if kind is Kind.NUMBER:
        number = as_number(cursor.take().text)
        return UNKNOWN if number is None else number
    if word in _CONSTANTS:
        return _CONSTANTS[cursor.take().key]
    if word in ("(", "["):
        return _bracket(cursor, scope)
    if word == "@":
        name = variable_name(cursor)
        if cursor.accept(":="):
            scope.assign(name, evaluate(cursor.rest(), scope))
        return scope.runtime.session.get(name, UNKNOWN if name.startswith("@@") else None)
    if cursor.accept("$"):
        return scope.variables.get(f"${cursor.take().text}", UNKNOWN)
    return _worded(cursor, scope)


def _bracket(cursor: Cursor, scope: Scope) -> Value:
    is_array, inside = cursor.peek() == "[", cursor.group()
    if is_query(inside) and inside.peek() != "(":
        return _scalar(inside, scope)
    values = [evaluate(item, scope) for item in inside.split()]
    if len(values) == 1 and not is_array:
        return values[0]
    inner = (item for value in values if isinstance(value, list) for item in value)
    return UNKNOWN if any(isinstance(item, list) for item in inner) else values


def _worded(cursor: Cursor, scope: Scope) -> Value:
    word = cursor.peek()
    if cursor.accept("CASE"):
        return _case(cursor, scope)
    if cursor.accept("EXISTS"):
        return any_of(each.sure or UNKNOWN for each in scope.runtime.query(cursor.group(), scope))
    if cursor.accept("ARRAY"):
        values = _column(cursor.group(), scope) if cursor.peek() == "(" else _bracket(cursor, scope)
        return UNKNOWN if isinstance(values, list) and UNKNOWN in values else values
    if word == "BINARY" or (word[:1] == "_" and cursor.peek(1)[:1] == "'"):
        cursor.take()
        return _operand(cursor, scope)
    if word == "CURRENT_SCHEMA" and cursor.peek(1) != "(":
        return scope.runtime.call(cursor.name(), [], {})
    name = cursor.qualified_name()
    if cursor.kind is STRING:  # Such as INTERVAL '1 day'.
        cursor.take()
        return UNKNOWN
    if cursor.peek() == "(":
        return _call(name[-1].lower(), cursor.group(), scope)
    return scope.look_up(name)


def _case(cursor: Cursor, scope: Scope) -> Value:
    subject = until_outside_case(cursor, "WHEN")
    branches: list[tuple[Cursor | None, Cursor]] = []
    while word := cursor.accept_any("WHEN", "ELSE"):
        condition = until_outside_case(cursor, "THEN") if word == "WHEN" else None
        cursor.accept("THEN")
        branches.append((condition, until_outside_case(cursor, "WHEN", "ELSE", "END")))
    cursor.expect("END")
    return _chosen(subject, branches, scope)


def _chosen(
    subject: Cursor | None, branches: list[tuple[Cursor | None, Cursor]], scope: Scope
) -> Value:
    possible: list[Value] = []
    for condition, result in branches:
        taken = condition is None or is_taken(subject, condition, scope)
        if taken is not False:
            possible.append(evaluate(result, scope))
        if taken:
            return reduce(either, possible)
    return reduce(either, possible, None)


def _call(name: str, inside: Cursor, scope: Scope) -> Value:
    if name.upper() in functions.AGGREGATES:
        return _aggregate(name.upper(), inside, scope)
    if name == "cast":
        value = evaluate(inside.until(("AS",)), scope)
        inside.expect("AS")
        return _cast(value, inside, scope)
    if name == "if" and len(parts := inside.copy().split()) == 3:
        return _chosen(None, [(parts[0], parts[1]), (None, parts[2])], scope)
    arguments, named = arguments_in(inside, scope)
    if name in functions.NAMES:
        strict = name == "concat" and inside.statement.dialect.concat_propagates_null
        return functions.apply("||" if strict else name, arguments)
    return scope.runtime.call(name, arguments, named)


def _aggregate(name: str, inside: Cursor, scope: Scope) -> Value:
    group, distinct = scope.group, inside.accept("DISTINCT")
    if group is None or not all(sure for _, sure in group):
        return UNKNOWN
    first, *others = inside.until(("ORDER", "SEPARATOR")).split() or [inside]
    separator = evaluate(others[0], scope) if others else ","
    values = [1 if first.peek() == "*" else evaluate(first, row) for row, _ in group]
    if inside.seek("SEPARATOR"):
        separator = inside.string()
    present: list[Value] = [value for value in values if value is not None]
    if distinct:
        present = list({repr(value): value for value in present}.values())
    return functions.aggregate(name, present, separator)


def _cast(value: Value, cursor: Cursor, scope: Scope) -> Value:
    type_ = resolved(scope.runtime.database.read_type(cursor))
    if value is None or type_ is None or type_.name in _TEXT_TYPES or type_.dimensions:
        return value
    if type_.name.startswith("reg"):
        return scope.runtime.call(type_.name, [value], {})
    number = as_number(value) if "int" in type_.name else None
    return value if number is None else number


def _column(query: Cursor, scope: Scope) -> list[Value]:
    return [
        first_value(row) if sure else UNKNOWN for row, sure in scope.runtime.query(query, scope)
    ]


def _scalar(query: Cursor, scope: Scope) -> Value:
    return first_value(first_row(scope.runtime.query(query, scope)))
