"""Runs T-SQL scripts batch by batch, as sqlcmd and the migration runners do."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.sources.commands import command_of
from cdclint.sources.procedural.blocks import Node
from cdclint.sources.procedural.calls import MOST_NESTED_CALLS
from cdclint.sources.procedural.effects import Effects
from cdclint.sources.procedural.expressions import evaluate
from cdclint.sources.procedural.flow import Jump, RoutineCall
from cdclint.sources.procedural.scope import GiveUp, Scope
from cdclint.sources.procedural.steps import STEPS
from cdclint.sources.replay import Replay
from cdclint.sources.selects.clauses import read_select
from cdclint.sources.sqlserver import cdc, objects, variables
from cdclint.sources.sqlserver.batches import STARTS, read_batch
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.sqlserver.tables import select_into
from cdclint.sources.state import unknowns
from cdclint.sources.state.values import UNKNOWN, Either, Value, as_text, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Kind, Unreadable

_SHAPES = re.compile(
    r"\b(?:CREATE|ALTER|DROP|USE|EXEC|EXECUTE|sp_\w+)\b|\bSELECT\b[^;]{0,9999}?\bINTO\b", re.I
)
_SQLCMD = re.compile(r'^[ \t]*:(\w+)[ \t]*(\w*)[ \t]*"?(.*?)"?[ \t]*$|\$\((\w+)\)|\$(\w+)\$', re.M)
_Procedure = Callable[[SqlServerState, Mapping[str, Value], Location], None]
# With the parameters that matter, in their order.
_PROCEDURES: dict[str, tuple[_Procedure, str]] = {
    "sp_rename": (objects.rename, "objname newname objtype"),
    "sp_cdc_enable_db": (cdc.enable_database, ""),
    "rds_cdc_enable_db": (cdc.enable_database, ""),
    "gcloudsql_cdc_enable_db": (cdc.enable_database, ""),
    "sp_cdc_disable_db": (cdc.disable_database, ""),
    "sp_cdc_disable_table": (cdc.disable_table, "source_schema source_name capture_instance"),
    "sp_cdc_enable_table": (
        cdc.enable_table,
        "source_schema source_name capture_instance supports_net_changes role_name index_name"
        " captured_column_list",
    ),
}


class _TsqlEffects(Effects):
    def might_shape(self, code: str) -> bool:
        return bool(_SHAPES.search(code))


class TsqlReplay(Replay):
    database: SqlServerState

    def __init__(self, database: SqlServerState, values: Mapping[str, str]) -> None:
        super().__init__(database, values)
        self.effects = _TsqlEffects(database)
        self._given = {name.lower(): value for name, value in values.items()}
        self._set = {"schema": database.search_path()[0]}
        self._depth = 0
        self._steps = {
            "DECLARE": variables.declare,
            "SET": variables.set_variable,
            "SELECT": self._select,
            "WITH": self._select,
            "OPEN": STEPS["OPEN"],
            "FETCH": _fetch,
            **dict.fromkeys(("INSERT", "UPDATE", "DELETE", "MERGE"), variables.change_rows),
            **dict.fromkeys(("EXEC", "EXECUTE"), self._exec),
            **dict.fromkeys(("RETURN", "BREAK", "CONTINUE"), _jump),
        }

    def run_file(self, file: SourceFile) -> None:
        """Fills sqlcmd's `$(name)` and DbUp's `$name$`, and takes out sqlcmd's commands."""

        def filled(match: re.Match[str]) -> str:
            command, name = (match[1] or "").lower(), (match[4] or match[5] or match[2]).lower()
            if command == "setvar":
                self._set[name] = match[3]
            elif command == "r":
                at = Location(file.path, file.text.count("\n", 0, match.start()) + 1)
                self.database.note(unknowns.not_followed(at, "This runs SQL from elsewhere"), True)
            return "" if command else self._given.get(name, self._set.get(name, UNKNOWN))

        super().run_file(SourceFile(file.path, _SQLCMD.sub(filled, file.text)))

    def _run(self, statement: Statement) -> None:
        verb, _, kind = command_of(statement.text).partition(" ")
        if verb != "DROP" and kind in objects.MODULES:
            objects.define_module(self.database, kind, statement)
        elif self.effects.might_shape(statement.text):
            try:
                cursor = Cursor.of(statement)
                # A batch may open with a procedure's name and no EXEC.
                if verb not in STARTS and verb != "WITH" and "SP_" in cursor.text[:99].upper():
                    cursor = Cursor.of(replace(statement, text=f"EXEC {statement.text}"))
                self._run_nodes(read_batch(cursor), {})
            except Unreadable as cause:
                self._unread(statement, "", cause)

    def _run_nodes(self, nodes: list[Node], arguments: dict[str, Value]) -> None:
        scope = Scope(self, {"@@error": 0, **arguments})
        with suppress(Jump):
            RoutineCall(scope, self._execute).run(nodes)

    def _execute(self, cursor: Cursor, flow: RoutineCall) -> None:
        statement = cursor.as_statement()
        command = command_of(statement.text)
        self.spend(cursor.size // 100)
        try:
            if reader := self.database.reader(command):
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
            select_into(self.database, select)
        elif select.items and select.items[0].expression.peek().startswith("@"):
            variables.select_variables(select, flow)

    def _exec(self, cursor: Cursor, flow: RoutineCall) -> None:
        location = self.origin if self._depth else cursor.location
        cursor.take()
        if cursor.peek() == "(":
            return self._run_text(evaluate(cursor.group(), flow.scope), flow, location)
        if cursor.peek(1) == "=":
            flow.scope.variables[cursor.name().lower()] = UNKNOWN
            cursor.take()
        if cursor.peek() == "AS":
            return None
        name = cursor.qualified_name()
        if name[0].startswith("@"):
            name = objects.name_in(flow.scope.look_up(name))
        parts = cursor.until(("WITH",)).split()
        short = name[-1].lower()
        module = self.database.modules.get(self.database.id_of(self.database.home(name)))
        if short == "sp_executesql" and parts:
            self._run_text(next(iter(_bound(parts[:1], [], flow).values()), None), flow, location)
        elif short in _PROCEDURES:
            procedure, parameters = _PROCEDURES[short]
            procedure(self.database, _bound(parts, parameters.split(), flow), location)
        elif module is not None:
            self._call(module[1], parts, flow)
        elif not short.startswith(("sp_", "xp_", "rds_", "sysmail_")):
            what = f"No migration defines the procedure {name[-1]}"
            self.database.note(unknowns.not_followed(location, what), hides_tables=True)
        return _forget_outputs(parts, flow)

    def _run_text(self, text: Value, flow: RoutineCall, location: Location) -> None:
        """A USE in dynamic SQL lasts only as long as that does."""
        texts = (*text.options, "") if isinstance(text, Either) else (as_text(text),)
        database = self.database.current_database
        flow.one_of([partial(self.run_built, each, location) for each in texts], location)
        self.database.current_database = database

    def _call(self, definition: Statement, parts: list[Cursor], flow: RoutineCall) -> None:
        if not self.effects.might_shape(definition.text):
            return
        if self._depth >= MOST_NESTED_CALLS:
            raise GiveUp(f"This nests more than {MOST_NESTED_CALLS} calls")
        body = Cursor.of(replace(definition, location=self.origin, built=True))
        start = body.position
        while body.seek("AS") and (body.peek(-2).startswith("@") or body.peek(-2) == "EXECUTE"):
            pass
        head = body.since(start)
        defaults: dict[str, Value] = {}
        for parameter in (head.group() if head.peek() == "(" else head).split():
            name, given = parameter.peek().lower()[1:], parameter.seek("=")
            value = parameter.until(("AS", "WITH", "OUT", "OUTPUT"))
            defaults[name] = evaluate(value, flow.scope) if given else None
        arguments = defaults | _bound(parts, list(defaults), flow)
        self._depth += 1
        try:
            self._run_nodes(read_batch(body), {f"@{n}": v for n, v in arguments.items()})
        finally:
            self._depth -= 1


def _bound(parts: list[Cursor], parameters: list[str], flow: RoutineCall) -> dict[str, Value]:
    """The arguments of a call by name. A bare word there stands for itself."""
    arguments: dict[str, Value] = {}
    for position, part in enumerate(map(Cursor.copy, parts)):
        name = [*parameters[position:], ""][0]
        if part.peek(1) == "=":
            name, _ = part.name().lower()[1:], part.take()
        is_word = part.token.kind in (Kind.WORD, Kind.QUOTED) and part.peek()[0] != "@"
        if part.peek() != "DEFAULT":
            is_name = is_word and part.peek() != "NULL"
            arguments[name] = part.name() if is_name else evaluate(part, flow.scope)
    return arguments


def _forget_outputs(parts: list[Cursor], flow: RoutineCall) -> None:
    for tokens in (part.tokens for part in parts):
        if len(tokens) > 1 and tokens[-1].key in ("OUT", "OUTPUT"):
            flow.scope.variables[tokens[-2].key.lower()] = UNKNOWN


def _jump(cursor: Cursor, flow: RoutineCall) -> None:
    raise Jump("EXIT" if cursor.peek() == "BREAK" else cursor.peek())


def _fetch(cursor: Cursor, flow: RoutineCall) -> None:
    STEPS["FETCH"](cursor, flow)
    found = truth(flow.scope.variables["found"])
    flow.scope.variables["@@fetch_status"] = UNKNOWN if found is None else 0 if found else -1
