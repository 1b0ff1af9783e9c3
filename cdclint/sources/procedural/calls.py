"""Runs DO blocks and the routines that migrations define."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from cdclint.sources.procedural.blocks import Node, read_nodes
from cdclint.sources.procedural.expressions import evaluate
from cdclint.sources.procedural.flow import Jump, RoutineCall
from cdclint.sources.procedural.operands import Operands
from cdclint.sources.procedural.routines import body_of, chosen, code_in, language_in
from cdclint.sources.procedural.scope import GiveUp, Runtime, Scope, variable_name
from cdclint.sources.procedural.steps import RESULT
from cdclint.sources.state import unknowns
from cdclint.sources.state.namespace import Routine
from cdclint.sources.state.values import UNKNOWN, Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import Kind, Unreadable

_MOST_NESTED_CALLS = 16

_Body = tuple[list[Node], str]
"""A routine's parsed body, with its language."""


class Calls:
    def __init__(self, runtime: Runtime, execute: Callable[[Cursor, RoutineCall], None]) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._execute = execute
        self._bodies: dict[Routine, _Body] = {}
        self.depth = 0

    def do(self, cursor: Cursor, _: RoutineCall) -> None:
        """MySQL's DO takes expressions, which cannot run DDL."""
        language = language_in(cursor, "plpgsql")
        cursor.position += 3 if cursor.peek(1) == "LANGUAGE" else 1
        if cursor.token.kind is Kind.STRING:
            self.run(self._read(Cursor.of(code_in(cursor)), language), {})

    def begin(self, cursor: Cursor, _: RoutineCall) -> None:
        if cursor.at("BEGIN", "NOT", "ATOMIC"):
            self.run(self._read(cursor, "sql"), {})

    def call(self, cursor: Cursor, flow: RoutineCall) -> None:
        cursor.take()
        name = cursor.qualified_name()[-1].lower()
        inside = cursor.group() if cursor.peek() == "(" else cursor.rest()
        arguments, named = Operands(flow.scope, evaluate).arguments(inside.copy())
        routine = chosen(self._database.routines.get(name, []), len(arguments), named)
        if routine is None:
            what = f"No migration defines the procedure {name}"
            return self._database.pass_over(cursor.location, what)
        variables = self.invoke(routine, arguments, named)
        for parameter, argument in zip(routine.parameters, inside.split(), strict=False):
            if parameter.output and argument.peek() != "NULL":
                flow.scope.assign(variable_name(argument), variables.get(parameter.name))
        return None

    def invoke(
        self, routine: Routine, arguments: list[Value], named: Mapping[str, Value]
    ) -> dict[str, Value]:
        """Gives the routine's variables as it left them."""
        scope = Scope(self._runtime, {RESULT: UNKNOWN})
        for index, parameter in enumerate(routine.parameters):
            if parameter.variadic:
                value: Value = arguments[index:]
            elif index < len(arguments) or parameter.name in named:
                value = arguments[index] if index < len(arguments) else named[parameter.name]
            else:
                value = evaluate(parameter.default, scope) if parameter.default else None
            if parameter.type_name == "regclass":
                value = self._runtime.call("regclass", [value], {})
            scope.variables[parameter.name] = scope.variables[f"${index + 1}"] = value
        with self.nested():
            if routine not in self._bodies:
                self._bodies[routine] = self._read(*body_of(routine))
            self.run(self._bodies[routine], scope.variables)
        return scope.variables

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self.depth >= _MOST_NESTED_CALLS:
            raise GiveUp(f"This nests more than {_MOST_NESTED_CALLS} calls")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def _read(self, code: Cursor, language: str) -> _Body:
        whole = code.copy()
        try:
            if language not in ("sql", "plpgsql"):
                raise Unreadable(f"it is written in {language}")
            if code.accept("#"):  # Such as #variable_conflict use_column.
                code.position += 2
            return read_nodes(code), language
        except Unreadable as cause:
            if self._runtime.effects.might_shape(whole.text):
                self._database.lose(
                    unknowns.unread_statement(whole.as_statement(), cause), whole.text
                )
            return [], language

    def run(self, body: _Body, variables: dict[str, Value]) -> None:
        nodes, language = body
        with suppress(Jump):
            RoutineCall(Scope(self._runtime, variables), self._execute, language).run(nodes)
