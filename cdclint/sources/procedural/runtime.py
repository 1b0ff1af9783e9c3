"""Runs DO blocks, the routines that migrations define, and each plain statement in them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from cdclint.model.location import Location
from cdclint.sources.commands import command_of
from cdclint.sources.procedural.blocks import Node, read_nodes
from cdclint.sources.procedural.expressions import arguments_in, evaluate
from cdclint.sources.procedural.flow import Jump, RoutineCall
from cdclint.sources.procedural.queries import result_rows
from cdclint.sources.procedural.routines import body_of, chosen, language_in
from cdclint.sources.procedural.scope import ANY_ROWS, GiveUp, ResultRow, Scope, variable_name
from cdclint.sources.procedural.steps import RESULT, STEPS, assign, is_assignment
from cdclint.sources.state import unknowns
from cdclint.sources.state.namespace import Routine
from cdclint.sources.state.values import UNKNOWN, Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import read_select
from cdclint.sql.tokens import STRING, Unreadable

if TYPE_CHECKING:
    from cdclint.sources.replay import Replay

_MOST_NESTED_CALLS = 16

_Body = tuple[list[Node], str]
"""A routine's parsed body, with its language."""


class Runtime:
    def __init__(self, replay: "Replay") -> None:
        self.replay = replay
        self.database = replay.database
        self.spend = replay.spend
        self.steps = STEPS | {"DO": self._do, "CALL": self._call_procedure, "BEGIN": self._begin}
        self.session: dict[str, Value] = {}
        """MySQL's @variables."""
        self.assigned_at: dict[str, Location] = {}
        self._script = RoutineCall(Scope(self, {}))
        self._bodies: dict[Routine, _Body] = {}
        self._depth = 0

    def blamed(self, location: Location) -> Location:
        """What a helper routine builds belongs to the line that called it."""
        return self.replay.origin if self._depth else location

    def run_step(self, command: str, cursor: Cursor) -> None:
        """One statement that lies in no routine."""
        with suppress(Jump):
            self.steps[command](cursor, self._script)

    def run(self, body: _Body, variables: dict[str, Value]) -> None:
        nodes, language = body
        with suppress(Jump):
            RoutineCall(Scope(self, variables), language).run(nodes)

    def execute(self, cursor: Cursor, flow: RoutineCall) -> None:
        """One plain statement of a routine."""
        statement = cursor.as_statement()
        command = command_of(statement.text)
        self.spend(cursor.size // 10)
        try:
            if flow.language == "plpgsql" and is_assignment(cursor):
                assign(cursor, flow)
            elif command in self.steps and not self.database.reader(command):
                self.steps[command](cursor, flow)
            else:
                self.replay.run(statement)
        except Unreadable as cause:
            self.replay.unread(statement, command, cause)

    def query(self, cursor: Cursor, scope: Scope) -> list[ResultRow]:
        try:
            return result_rows(read_select(cursor.copy()), scope)
        except Unreadable as cause:
            self.replay.unread(cursor.as_statement(), "SELECT", cause)
            return ANY_ROWS

    def call(self, name: str, arguments: list[Value], named: Mapping[str, Value]) -> Value:
        routine = chosen(self.database.routines.get(name, []), len(arguments), named)
        if routine is None:
            return self.database.call_built_in(name, arguments, self.replay.origin)
        return self._invoke(routine, arguments, named)[RESULT]

    def _do(self, cursor: Cursor, _: RoutineCall) -> None:
        """MySQL's DO takes expressions, which cannot run DDL."""
        language = language_in(cursor, "plpgsql")
        cursor.position += 3 if cursor.peek(1) == "LANGUAGE" else 1
        if cursor.kind is STRING:
            self.run(self._read(cursor.code(), language), {})

    def _begin(self, cursor: Cursor, _: RoutineCall) -> None:
        if cursor.at("BEGIN", "NOT", "ATOMIC"):
            self.run(self._read(cursor, "sql"), {})

    def _call_procedure(self, cursor: Cursor, flow: RoutineCall) -> None:
        cursor.take()
        name = cursor.qualified_name()[-1].lower()
        inside = cursor.group() if cursor.peek() == "(" else cursor.rest()
        arguments, named = arguments_in(inside.copy(), flow.scope)
        routine = chosen(self.database.routines.get(name, []), len(arguments), named)
        if routine is None:
            self.database.pass_over(cursor.location, f"No migration defines the procedure {name}")
            return
        variables = self._invoke(routine, arguments, named)
        for parameter, argument in zip(routine.parameters, inside.split(), strict=False):
            if parameter.output and argument.peek() != "NULL":
                flow.scope.assign(variable_name(argument), variables.get(parameter.name))

    def _invoke(
        self, routine: Routine, arguments: list[Value], named: Mapping[str, Value]
    ) -> dict[str, Value]:
        """Gives the routine's variables as it left them."""
        scope = Scope(self, {RESULT: UNKNOWN})
        for index, parameter in enumerate(routine.parameters):
            if parameter.variadic:
                value: Value = arguments[index:]
            elif index < len(arguments) or parameter.name in named:
                value = arguments[index] if index < len(arguments) else named[parameter.name]
            else:
                value = evaluate(parameter.default, scope) if parameter.default else None
            if parameter.type_name == "regclass":
                value = self.call("regclass", [value], {})
            scope.variables[parameter.name] = scope.variables[f"${index + 1}"] = value
        with self.nested():
            if routine not in self._bodies:
                self._bodies[routine] = self._read(*body_of(routine))
            self.run(self._bodies[routine], scope.variables)
        return scope.variables

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth >= _MOST_NESTED_CALLS:
            raise GiveUp(f"This nests more than {_MOST_NESTED_CALLS} calls")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _read(self, code: Cursor, language: str) -> _Body:
        whole = code.as_statement()
        try:
            if language not in ("sql", "plpgsql"):
                raise Unreadable(f"it is written in {language}")
            if code.accept("#"):  # Such as #variable_conflict use_column.
                code.position += 2
            return read_nodes(code), language
        except Unreadable as cause:
            if self.replay.effects.might_shape(whole.text):
                self.database.lose(unknowns.unread_statement(whole, cause), whole.text)
            return [], language
