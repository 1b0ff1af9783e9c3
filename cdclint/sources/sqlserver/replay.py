"""Runs T-SQL scripts batch by batch, as sqlcmd and the migration runners do."""

import re
from collections.abc import Mapping
from dataclasses import replace

from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.sources.commands import command_of
from cdclint.sources.procedural.effects import Effects
from cdclint.sources.procedural.flow import Jump, RoutineCall
from cdclint.sources.procedural.steps import STEPS
from cdclint.sources.replay import Replay
from cdclint.sources.sqlserver import objects, variables
from cdclint.sources.sqlserver.batches import STARTS
from cdclint.sources.sqlserver.procedures import Procedures, run_batch
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.sqlserver.tables import select_into
from cdclint.sources.state.values import UNKNOWN, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import read_select
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable

_SHAPES = re.compile(r"(?i)\b(?:CREATE|ALTER|DROP|USE|EXEC|EXECUTE|sp_\w+|(?<!INSERT\s)INTO)\b")
_SQLCMD = re.compile(
    r"(?im)^[ \t]*:(setvar|r|on|connect|out|error)\b[ \t]*(\w*)(.*)|\$\((\w+)\)|\$(\w+)\$"
)


class _TsqlEffects(Effects):
    def might_shape(self, code: str) -> bool:
        return bool(_SHAPES.search(code))


class TsqlReplay(Replay):
    def __init__(self, database: SqlServerState, values: Mapping[str, str]) -> None:
        super().__init__(database, values)
        self._server = database
        self.effects = _TsqlEffects(database)
        self._given = {name.lower(): value for name, value in values.items()}
        self._set = {"schema": database.search_path()[0]}
        self._steps = {
            "DECLARE": variables.declare,
            "SET": variables.set_variable,
            "SELECT": self._select,
            "WITH": self._select,
            "OPEN": STEPS["OPEN"],
            "FETCH": _fetch,
            **dict.fromkeys(("INSERT", "UPDATE", "DELETE", "MERGE"), variables.change_rows),
            **dict.fromkeys(("EXEC", "EXECUTE"), Procedures(database, self._calls).execute),
            **dict.fromkeys(("RETURN", "BREAK", "CONTINUE"), _jump),
        }

    def run_file(self, file: SourceFile) -> None:
        """Fills sqlcmd's `$(name)` and DbUp's `$name$`, and takes out sqlcmd's commands."""

        def filled(match: re.Match[str]) -> str:
            command, name = (match[1] or "").lower(), (match[4] or match[5] or match[2]).lower()
            if command == "setvar":
                self._set[name] = match[3].strip(' \t"')
            elif command == "r":
                at = Location(file.path, file.text.count("\n", 0, match.start()) + 1)
                self._server.pass_over(at)
            return "" if command else self._given.get(name, self._set.get(name, UNKNOWN))

        super().run_file(SourceFile(file.path, _SQLCMD.sub(filled, file.text)))

    def _run(self, statement: Statement) -> None:
        verb, _, kind = command_of(statement.text).partition(" ")
        if verb != "DROP" and kind in objects.MODULES:
            objects.define_module(self._server, kind, statement)
        elif self.effects.might_shape(statement.text):
            try:
                cursor = Cursor.of(statement)
                # A batch may open with a procedure's name and no EXEC.
                if verb not in STARTS and verb != "WITH" and "SP_" in cursor.text[:99].upper():
                    cursor = Cursor.of(replace(statement, text=f"EXEC {statement.text}"))
                run_batch(self._calls, cursor, {})
            except Unreadable as cause:
                self._unread(statement, "", cause)

    def _execute(self, cursor: Cursor, flow: RoutineCall) -> None:
        statement = cursor.as_statement()
        command = command_of(statement.text)
        self.spend(cursor.size // 100)
        try:
            if reader := self._server.reader(command):
                reader(cursor)
            elif command in self._steps:
                self._steps[command](cursor, flow)
        except Unreadable as cause:
            self._unread(statement, command, cause)

    def _select(self, cursor: Cursor, flow: RoutineCall) -> None:
        if cursor.has("INSERT") or cursor.has("MERGE") or not cursor.has("SELECT"):
            return
        select = read_select(cursor)
        if "INTO" in select.clauses:
            select_into(self._server, select)
        elif select.items and select.items[0].expression.peek().startswith("@"):
            variables.select_variables(select, flow)


def _jump(cursor: Cursor, flow: RoutineCall) -> None:
    raise Jump("EXIT" if cursor.peek() == "BREAK" else cursor.peek())


def _fetch(cursor: Cursor, flow: RoutineCall) -> None:
    STEPS["FETCH"](cursor, flow)
    found = truth(flow.scope.variables["found"])
    flow.scope.variables["@@fetch_status"] = UNKNOWN if found is None else 0 if found else -1
