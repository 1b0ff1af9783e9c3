"""Runs SQL*Plus scripts and PL/SQL, which is near enough to PL/pgSQL to share its interpreter."""

import re
from functools import cached_property

from cdclint.model.files import SourceFile
from cdclint.model.record import replace
from cdclint.sources.commands import command_of
from cdclint.sources.procedural.blocks import read_nodes
from cdclint.sources.procedural.flow import RoutineCall
from cdclint.sources.procedural.runtime import Runtime
from cdclint.sources.procedural.steps import is_assignment
from cdclint.sources.replay import Replay
from cdclint.sources.state import unknowns
from cdclint.sources.state.namespace import Parameter, Routine
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import ORACLE
from cdclint.sql.quoting import literal
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable

_LANGUAGE = "plpgsql"
_CLIENT_COMMAND = re.compile(ORACLE.client_command, re.IGNORECASE)
_SUBSTITUTION = re.compile(r"(?im)^\s?DEF(?:INE)? +(\w+) *= *['\"]?([\w$#]+).*|&&?(\w+)\.?")
_CONNECT = re.compile(r"CONN\w*\s+(?!SYS)([\w$#]+)", re.IGNORECASE)
_OTHER_OBJECT = re.compile(
    r"\w+ (?:PACKAGE|TYPE|SYNONYM|PUBLIC|DIRECTORY|CONTEXT|PROFILE|JAVA|AND|CLUSTER|DIMENSION"
    r"|LIBRARY|PLUGGABLE|BIGFILE|SMALLFILE|FLASHBACK|AUDIT|EDITION)|PURGE|(?:NO)?AUDIT"
)
_IDLE_CALL = re.compile(r"(?i)(?:SYS\.)?(?:DBMS_(?!REDEF|SQL\b|UTILITY\.EXEC)|UTL_|CTX_|SDO_)")
_IDLE_STATEMENTS = ("NULL", "COMMIT", "ROLLBACK", "SAVEPOINT", "CLOSE", "FORALL", "LOCK")


class PlsqlReplay(Replay):
    @cached_property
    def runtime(self) -> "_PlsqlRuntime":
        return _PlsqlRuntime(self)

    def run_file(self, file: SourceFile) -> None:
        """Fills each `&name` that a DEFINE or a variable gives, as SQL*Plus does."""
        self.values = defined = {name.upper(): value for name, value in self.values.items()}

        def substituted(match: re.Match[str]) -> str:
            if match[1]:
                defined[match[1].upper()] = match[2]
            return defined.get((match[3] or "").upper(), match[0])

        super().run_file(SourceFile(file.path, _SUBSTITUTION.sub(substituted, file.text)))

    def run(self, statement: Statement) -> None:
        text, command = statement.text, command_of(statement.text)
        try:
            if command in ("BEGIN", "DECLARE") or text.startswith("<<"):
                self._block(statement)
            elif command in ("CREATE PROCEDURE", "CREATE FUNCTION"):
                self.runtime.define(Cursor.of(statement))
            elif command in ("EXEC", "EXECUTE", "CALL"):
                call = text[len(command) :].rstrip("; \t")
                self._block(replace(statement, text=f"BEGIN {call}; END"))
            elif user := _CONNECT.match(text):
                super().run(replace(statement, text=f"ALTER SESSION SET CURRENT_SCHEMA={user[1]}"))
            elif text[0] == "@" or command == "START":
                self.database.pass_over(statement.location)
            elif not (_CLIENT_COMMAND.match(text) or _OTHER_OBJECT.fullmatch(command)):
                super().run(statement)
            elif reader := self.database.reader(command):
                reader(Cursor.of(statement))
        except Unreadable as cause:
            self.database.lose(unknowns.unread_statement(statement, cause), text)

    def _block(self, statement: Statement) -> None:
        # A procedure may be called without parentheses.
        if self.effects.might_shape(statement.text.replace(";", "();")):
            nodes = read_nodes(Cursor.of(statement))
            self.runtime.run((nodes, _LANGUAGE), {"user": self.database.search_path()[0]})


class _PlsqlRuntime(Runtime):
    def execute(self, cursor: Cursor, flow: RoutineCall) -> None:
        word = cursor.peek()
        if word in ("PROCEDURE", "FUNCTION"):
            self.define(cursor)
        elif word == "EXECUTE":
            cursor.position += cursor.peek(1) == "IMMEDIATE"
            self.steps[word](cursor, flow)
        elif word in self.steps or is_assignment(cursor):
            super().execute(cursor, flow)
        elif word == "RAISE_APPLICATION_ERROR":
            self.database.refused = True
        elif not (word in _IDLE_STATEMENTS or cursor.has(":=") or _IDLE_CALL.match(cursor.text)):
            self.steps["CALL"](cursor.reread(f"CALL {cursor.text}"), flow)

    def define(self, cursor: Cursor) -> None:
        """Keeps a procedure or a function as PL/pgSQL would have declared it."""
        cursor.skip_heading("PROCEDURE", "FUNCTION")
        name = cursor.qualified_name()[-1].lower()
        parameters = tuple(map(_parameter, cursor.items()))
        cursor.until(("IS", "AS"))
        cursor.skip()
        body = literal(f"DECLARE {cursor.text}")
        code = cursor.reread(f"LANGUAGE {_LANGUAGE} AS {body}")
        self.database.routines[name] = [Routine(parameters, code)]
        self.replay.effects.forget()


def _parameter(cursor: Cursor) -> Parameter:
    name, declaration = cursor.name().lower(), cursor.until(("DEFAULT", ":="))
    default = cursor if cursor.accept_any("DEFAULT", ":=") else None
    return Parameter(name, default, output=declaration.has("OUT"))
