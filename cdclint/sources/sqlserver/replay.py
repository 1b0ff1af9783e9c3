"""Runs T-SQL scripts batch by batch, as sqlcmd and the migration runners do."""

import re
from collections.abc import Mapping

from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.commands import command_of
from cdclint.sources.procedural.effects import Effects
from cdclint.sources.replay import Replay
from cdclint.sources.sqlserver import objects
from cdclint.sources.sqlserver.batches import STARTS
from cdclint.sources.sqlserver.runtime import TsqlRuntime
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.state.values import UNKNOWN
from cdclint.sql.cursor import Cursor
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
    database: SqlServerState
    runtime: TsqlRuntime

    def __init__(self, database: SqlServerState, values: Mapping[str, str]) -> None:
        super().__init__(database, values)
        self.effects = _TsqlEffects(database)
        self._given = {name.lower(): value for name, value in values.items()}
        self._set = {"schema": database.search_path()[0]}
        self.runtime = TsqlRuntime(self)

    def run_file(self, file: SourceFile) -> None:
        """Fills sqlcmd's `$(name)` and DbUp's `$name$`, and takes out sqlcmd's commands."""

        def filled(match: re.Match[str]) -> str:
            command, name = (match[1] or "").lower(), (match[4] or match[5] or match[2]).lower()
            if command == "setvar":
                self._set[name] = match[3].strip(' \t"')
            elif command == "r":
                at = Location(file.path, file.text.count("\n", 0, match.start()) + 1)
                self.database.pass_over(at)
            return "" if command else self._given.get(name, self._set.get(name, UNKNOWN))

        super().run_file(SourceFile(file.path, _SQLCMD.sub(filled, file.text)))

    def run(self, statement: Statement) -> None:
        verb, _, kind = command_of(statement.text).partition(" ")
        if verb != "DROP" and kind in objects.MODULES:
            objects.define_module(self.database, kind, statement)
        elif self.effects.might_shape(statement.text):
            try:
                cursor = Cursor.of(statement)
                # A batch may open with a procedure's name and no EXEC.
                if verb not in STARTS and verb != "WITH" and "SP_" in cursor.text[:99].upper():
                    cursor = Cursor.of(replace(statement, text=f"EXEC {statement.text}"))
                self.runtime.run_batch(cursor, {})
            except Unreadable as cause:
                self.database.lose_statement(statement, cause)
