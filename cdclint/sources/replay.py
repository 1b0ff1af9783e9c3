"""Hands each statement to what reads it, and reports those that nothing can."""

import re
from collections.abc import Callable, Mapping

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.sources.commands import command_of, might_shape_tables
from cdclint.sources.procedural import routines, steps
from cdclint.sources.procedural.calls import Calls
from cdclint.sources.procedural.effects import Effects
from cdclint.sources.procedural.flow import Jump, RoutineCall
from cdclint.sources.procedural.queries import result_rows
from cdclint.sources.procedural.scope import ANY_ROWS, GiveUp, ResultRow, Scope
from cdclint.sources.state import unknowns
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.values import UNKNOWN, Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import read_select
from cdclint.sql.statements import Statement, split, split_built
from cdclint.sql.tokens import Unreadable

MOST_STEPS = 100_000
_ASSIGNS = re.compile(r":=|(?i:(?<!INSERT)(?<!MERGE)\sINTO\s)")
_INCLUDES = ("\\I", "\\IR", "\\INCLUDE", "\\INCLUDE_RELATIVE", "\\GEXEC", "SOURCE")
_DEFINITIONS: dict[str, Callable[[CatalogBuilder, Cursor], None]] = {
    "CREATE FUNCTION": routines.create_routine,
    "CREATE PROCEDURE": routines.create_routine,
    "DROP FUNCTION": routines.drop_routine,
    "DROP PROCEDURE": routines.drop_routine,
    "DROP ROUTINE": routines.drop_routine,
}


class Replay:
    def __init__(self, database: CatalogBuilder, values: Mapping[str, str]) -> None:
        self.database = database
        self.values = values
        """What the runner's placeholders stand for."""
        self.effects = Effects(database)
        self.session: dict[str, Value] = {}
        self.assigned_at: dict[str, Location] = {}
        self.origin = Location("")
        self._calls = Calls(self, self._execute)
        self._steps = steps.STEPS | {
            "DO": self._calls.do,
            "CALL": self._calls.call,
            "BEGIN": self._calls.begin,
        }
        self._flow = RoutineCall(Scope(self, {}), self._execute)
        self._allowance = self._left = MOST_STEPS

    def run_file(self, file: SourceFile) -> None:
        self._left = self._allowance
        for statement in split(file, self.database.dialect, skip_rows=True):
            self.origin = statement.location
            try:
                self._run(statement)
            except Jump:
                continue
            except GiveUp as limit:
                self._give_up(statement, str(limit))
            except RecursionError:
                self._give_up(statement, "This is nested more deeply than cdclint reads")
        if self._left < 0:  # So that many files with endless loops take little longer than two.
            self._allowance = max(self._allowance // 2, MOST_STEPS // 100)
        self.database.end_file()

    def _give_up(self, statement: Statement, what: str) -> None:
        self.session.clear()
        if statement.text[:3].upper() != "SET" and self.effects.might_shape(statement.text):
            code = "\n".join(self.effects.reachable(statement.text))
            self.database.lose(unknowns.not_followed(statement.location, what), code)

    def _run(self, statement: Statement) -> None:
        """Tokenizes only what could matter, so that seed rows cost next to nothing."""
        command = command_of(statement.text)
        try:
            if self._matters(command, statement.text):
                self._dispatch(command, Cursor.of(statement), self._flow)
            elif command in _INCLUDES:
                self.database.pass_over(statement.location)
            elif might_shape_tables(command, statement.text):
                raise Unreadable("it is not a statement that cdclint knows")
        except Unreadable as cause:
            self._unread(statement, command, cause)

    def _matters(self, command: str, text: str) -> bool:
        if command in _DEFINITIONS or self.database.reader(command):
            return True
        if command in ("SELECT", "WITH"):
            matters = bool(_ASSIGNS.search(text)) or self.effects.calls_shaper(text)
        elif command == "CALL":
            matters = "@" in text or not self.effects.is_idle_call(text)
        elif command == "DO":
            matters = self.effects.might_shape(text)
        else:
            matters = command in self._steps and command not in steps.ROW_CHANGES
        if matters:
            self.spend()
        return matters

    def _dispatch(self, command: str, cursor: Cursor, flow: RoutineCall) -> None:
        if command in _DEFINITIONS:
            _DEFINITIONS[command](self.database, cursor.copy())
            self.effects.forget()
        if reader := self.database.reader(command):
            reader(cursor)
        elif command in self._steps:
            self._steps[command](cursor, flow)

    def _execute(self, cursor: Cursor, flow: RoutineCall) -> None:
        """One plain statement of a routine."""
        statement = cursor.as_statement()
        command = command_of(statement.text)
        self.spend(cursor.size // 10)
        try:
            if flow.language == "plpgsql" and steps.is_assignment(cursor):
                steps.assign(cursor, flow)
            elif command in self._steps:
                self._dispatch(command, cursor, flow)
            else:
                self._run(statement)
        except Unreadable as cause:
            self._unread(statement, command, cause)

    def _unread(self, statement: Statement, command: str, cause: Unreadable) -> None:
        ignorable = command in self._steps and not self.effects.might_shape(statement.text)
        if not ignorable:
            self.database.lose_statement(statement, cause)

    def run_built(self, text: str, location: Location) -> None:
        """What a helper routine builds belongs to the line that called it."""
        location = self.origin if self._calls.depth else location
        try:
            statements = list(split_built(text, location, self.database.dialect))
        except InputError:
            return self.database.lose(unknowns.built_at_run_time(location), text)
        for statement in statements:
            self.spend(len(statement.text) // 100)
            if statement.text.startswith(UNKNOWN):
                self.database.note(unknowns.built_at_run_time(location), hides_tables=True)
            else:
                self._run(statement)
        return None

    def spend(self, extra: int = 0) -> None:
        self._left -= 1 + extra
        if self._left < 0:
            raise GiveUp(f"This lies past the limit of {self._allowance:,} steps a file")

    def query(self, cursor: Cursor, scope: Scope) -> list[ResultRow]:
        try:
            return result_rows(read_select(cursor.copy()), scope)
        except Unreadable as cause:
            self._unread(cursor.as_statement(), "SELECT", cause)
            return ANY_ROWS

    def call(self, name: str, arguments: list[Value], named: Mapping[str, Value]) -> Value:
        routine = routines.chosen(self.database.routines.get(name, []), len(arguments), named)
        if routine is None:
            return self.database.call_built_in(name, arguments, self.origin)
        return self._calls.invoke(routine, arguments, named)[steps.RESULT]
