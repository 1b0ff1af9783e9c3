"""Hands each statement to what reads it, and reports those that nothing can."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.sources.commands import ROW_CHANGES, command_of, might_shape_tables
from cdclint.sources.procedural.effects import Effects
from cdclint.sources.procedural.routines import DEFINITIONS
from cdclint.sources.procedural.scope import GiveUp
from cdclint.sources.state import unknowns
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.values import UNKNOWN
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement, split, split_built
from cdclint.sql.tokens import Unreadable

if TYPE_CHECKING:
    from cdclint.sources.procedural.runtime import Runtime

MOST_STEPS = 100_000
_ASSIGNS = r":=|(?i:(?<!INSERT)(?<!MERGE)\sINTO\s)"
_INCLUDES = ("\\I", "\\IR", "\\INCLUDE", "\\INCLUDE_RELATIVE", "\\GEXEC", "SOURCE")


class Replay:
    def __init__(self, database: CatalogBuilder, values: Mapping[str, str]) -> None:
        self.database = database
        self.values = values
        """What the runner's placeholders stand for."""
        self.effects = Effects(database)
        self.origin = Location("")
        """The statement of the migration that is running."""
        self._allowance = self._left = MOST_STEPS

    @cached_property
    def runtime(self) -> "Runtime":
        """What runs procedural SQL. A history of plain DDL never imports it."""
        from cdclint.sources.procedural.runtime import Runtime

        return Runtime(self)

    def run_file(self, file: SourceFile) -> None:
        self._left = self._allowance
        for statement in split(file, self.database.dialect, skip_rows=True):
            self.origin = statement.location
            try:
                self.run(statement)
            except GiveUp as limit:
                self._give_up(statement, str(limit))
            except RecursionError:
                self._give_up(statement, "This is nested more deeply than cdclint reads")
        if self._left < 0:  # So that many files with endless loops take little longer than two.
            self._allowance = max(self._allowance // 2, MOST_STEPS // 100)
        self.database.end_file()

    def _give_up(self, statement: Statement, what: str) -> None:
        self.runtime.session.clear()
        if statement.text[:3].upper() != "SET" and self.effects.might_shape(statement.text):
            code = "\n".join(self.effects.reachable(statement.text))
            self.database.lose(unknowns.not_followed(statement.location, what), code)

    def run(self, statement: Statement) -> None:
        """Tokenizes only what could matter, so that seed rows cost next to nothing."""
        command = command_of(statement.text)
        try:
            if command in DEFINITIONS:
                DEFINITIONS[command](self.database, Cursor.of(statement))
                self.effects.forget()
            if reader := self.database.reader(command):
                reader(Cursor.of(statement))
            elif self._is_procedural(command, statement.text):
                self.spend()
                self.runtime.run_step(command, Cursor.of(statement))
            elif command in _INCLUDES:
                self.database.pass_over(statement.location)
            elif might_shape_tables(command, statement.text):
                raise Unreadable("it is not a statement that cdclint knows")
        except Unreadable as cause:
            self.unread(statement, command, cause)

    def _is_procedural(self, command: str, text: str) -> bool:
        if command in ("SELECT", "WITH"):
            return bool(re.search(_ASSIGNS, text)) or self.effects.calls_shaper(text)
        if command == "CALL":
            return "@" in text or not self.effects.is_idle_call(text)
        if command == "DO":
            return self.effects.might_shape(text)
        # Asking the runtime imports it, which the commonest statements can do without.
        is_plain = " " in command or command in (*ROW_CHANGES, "COMMENT", "GRANT")
        return not is_plain and command in self.runtime.steps

    def unread(self, statement: Statement, command: str, cause: Unreadable) -> None:
        if command not in self.runtime.steps or self.effects.might_shape(statement.text):
            self.database.lose_statement(statement, cause)

    def run_built(self, text: str, location: Location) -> None:
        """Runs SQL that the statement at `location` put together."""
        try:
            statements = list(split_built(text, location, self.database.dialect))
        except InputError:
            self.database.lose(unknowns.built_at_run_time(location), text)
            return
        for statement in statements:
            self.spend(len(statement.text) // 100)
            if statement.text.startswith(UNKNOWN):
                self.database.note(unknowns.built_at_run_time(location), hides_tables=True)
            else:
                self.run(statement)

    def spend(self, extra: int = 0) -> None:
        """Counts one step or more, and raises `GiveUp` when there have been too many."""
        self._left -= 1 + extra
        if self._left < 0:
            raise GiveUp(f"This lies past the limit of {self._allowance:,} steps a file")
