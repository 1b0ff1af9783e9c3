"""Literals, names, calls, casts and subqueries."""

from collections.abc import Callable
from functools import reduce

from cdclint.sources.procedural import aggregates, functions
from cdclint.sources.procedural.blocks import until_outside_case
from cdclint.sources.procedural.operators import any_of, compare
from cdclint.sources.procedural.scope import ResultRow, Scope, variable_name
from cdclint.sources.state.tables import resolved
from cdclint.sources.state.values import UNKNOWN, Row, Value, as_list, as_number, either, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import is_query
from cdclint.sql.tokens import Kind

_CONSTANTS: dict[str, Value] = {"NULL": None, "TRUE": True, "FALSE": False}
_TEXT_TYPES = ("text", "varchar", "bpchar", "char", "name", "oid")


class Operands:
    def __init__(self, scope: Scope, evaluate: Callable[[Cursor, Scope], Value]) -> None:
        self._scope = scope
        self._runtime = scope.runtime
        self._evaluate = evaluate

    def _value(self, cursor: Cursor) -> Value:
        return self._evaluate(cursor, self._scope)

    def take(self, cursor: Cursor) -> Value:
        kind, word = cursor.token.kind, cursor.peek()
        if kind is Kind.STRING:
            text = ""
            while cursor.token.kind is Kind.STRING:
                text += cursor.string()
            return text
        if kind is Kind.NUMBER:
            number = as_number(cursor.take().text)
            return UNKNOWN if number is None else number
        if word in _CONSTANTS:
            return _CONSTANTS[cursor.take().key]
        if word in ("(", "["):
            return self._bracket(cursor)
        if word == "@":
            return self._session_variable(cursor)
        if cursor.accept("$"):
            return self._scope.variables.get(f"${cursor.take().text}", UNKNOWN)
        return self._worded(cursor)

    def _bracket(self, cursor: Cursor) -> Value:
        is_array, inside = cursor.peek() == "[", cursor.group()
        if is_query(inside) and inside.peek() != "(":
            return self.scalar(inside)
        values = [self._value(item) for item in inside.split()]
        if len(values) == 1 and not is_array:
            return values[0]
        inner = (item for value in values if isinstance(value, list) for item in value)
        return UNKNOWN if any(isinstance(item, list) for item in inner) else values

    def _session_variable(self, cursor: Cursor) -> Value:
        name = variable_name(cursor)
        if cursor.accept(":="):
            self._scope.assign(name, self._value(cursor.rest()))
        return self._runtime.session.get(name, UNKNOWN if name.startswith("@@") else None)

    def _worded(self, cursor: Cursor) -> Value:
        if cursor.accept("CASE"):
            return self._case(cursor)
        if cursor.accept("EXISTS"):
            results = self._runtime.query(cursor.group(), self._scope)
            return any_of(each.sure or UNKNOWN for each in results)
        if cursor.accept("ARRAY"):
            values = self.column(cursor.group()) if cursor.peek() == "(" else self._bracket(cursor)
            return UNKNOWN if isinstance(values, list) and UNKNOWN in values else values
        if cursor.peek() == "BINARY" or (cursor.peek()[:1] == "_" and cursor.peek(1)[:1] == "'"):
            cursor.take()
            return self.take(cursor)
        if cursor.peek() == "CURRENT_SCHEMA" and cursor.peek(1) != "(":
            return self._runtime.call(cursor.name(), [], {})
        name = cursor.qualified_name()
        if cursor.token.kind is Kind.STRING:  # Such as INTERVAL '1 day'.
            cursor.take()
            return UNKNOWN
        if cursor.peek() == "(":
            return self._call(name[-1].lower(), cursor.group())
        return self._scope.look_up(name)

    def _case(self, cursor: Cursor) -> Value:
        subject = until_outside_case(cursor, "WHEN")
        branches: list[tuple[Cursor | None, Cursor]] = []
        while word := cursor.accept_any("WHEN", "ELSE"):
            condition = until_outside_case(cursor, "THEN") if word == "WHEN" else None
            cursor.accept("THEN")
            branches.append((condition, until_outside_case(cursor, "WHEN", "ELSE", "END")))
        cursor.expect("END")
        return self._choose(None if subject.done else subject, branches)

    def _choose(
        self, subject: Cursor | None, branches: list[tuple[Cursor | None, Cursor]]
    ) -> Value:
        possible: list[Value] = []
        for condition, result in branches:
            holds = condition is None or self.holds(subject, condition)
            if holds is not False:
                possible.append(self._value(result))
            if holds:
                return reduce(either, possible)
        return reduce(either, possible, None)

    def holds(self, subject: Cursor | None, condition: Cursor) -> bool | None:
        """Whether a branch of an IF or a CASE is taken."""
        if subject is None:
            return truth(self._value(condition))
        value, ignore_case = self._value(subject), self._runtime.database.dialect.ignores_case
        options = map(self._value, condition.copy().split())
        return truth(any_of(compare("=", value, option, ignore_case) for option in options))

    def _call(self, name: str, inside: Cursor) -> Value:
        if name.upper() in aggregates.NAMES:
            return self._aggregate(name.upper(), inside)
        if name == "cast":
            value = self._value(inside.until(("AS",)))
            inside.expect("AS")
            return self.cast(value, inside)
        if name == "if" and len(parts := inside.copy().split()) == 3:
            return self._choose(None, [(parts[0], parts[1]), (None, parts[2])])
        arguments, named = self.arguments(inside)
        if name in functions.NAMES:
            strict = name == "concat" and self._runtime.database.dialect.concat_propagates_null
            return functions.apply("||" if strict else name, arguments)
        return self._runtime.call(name, arguments, named)

    def arguments(self, inside: Cursor) -> tuple[list[Value], dict[str, Value]]:
        arguments: list[Value] = []
        named: dict[str, Value] = {}
        for part in inside.split():
            if part.peek(1) in ("=>", ":="):
                name, _ = part.name().lower(), part.take()
                named[name] = self._value(part)
            elif part.accept("VARIADIC"):
                arguments += as_list(self._value(part)) or [UNKNOWN]
            else:
                arguments.append(self._value(part))
        return arguments, named

    def _aggregate(self, name: str, inside: Cursor) -> Value:
        group, distinct = self._scope.group, inside.accept("DISTINCT")
        if group is None or not all(sure for _, sure in group):
            return UNKNOWN
        first, *others = inside.until(("ORDER", "SEPARATOR")).split() or [inside]
        separator = self._value(others[0]) if others else ","
        values = [1 if first.peek() == "*" else self._evaluate(first, row) for row, _ in group]
        if inside.seek("SEPARATOR"):
            separator = inside.string()
        present: list[Value] = [value for value in values if value is not None]
        if distinct:
            present = list({repr(value): value for value in present}.values())
        return aggregates.aggregate(name, present, separator)

    def cast(self, value: Value, cursor: Cursor) -> Value:
        type_ = resolved(self._runtime.database.read_type(cursor))
        if value is None or type_ is None or type_.name in _TEXT_TYPES or type_.dimensions:
            return value
        if type_.name.startswith("reg"):
            return self._runtime.call(type_.name, [value], {})
        number = as_number(value) if "int" in type_.name else None
        return value if number is None else number

    def column(self, query: Cursor) -> list[Value]:
        results = self._runtime.query(query, self._scope)
        return [first_value(each.row) if each.sure else UNKNOWN for each in results]

    def scalar(self, query: Cursor) -> Value:
        row = first_row(self._runtime.query(query, self._scope))
        return None if row is None else first_value(row)


def first_value(row: Row) -> Value:
    return next(iter(row.values()), UNKNOWN)


def first_row(results: list[ResultRow]) -> Row | None:
    """What SELECT INTO or a scalar subquery takes, or None if there is surely no row."""
    if not results:
        return None
    sure = next((index for index, each in enumerate(results) if each.sure), None)
    rows = [each.row for each in results[: None if sure is None else sure + 1]]
    rows += [{}] if sure is None else []
    return {name: reduce(either, [row.get(name) for row in rows]) for name in rows[0]}
