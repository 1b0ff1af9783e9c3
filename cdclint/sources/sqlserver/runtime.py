"""Runs a batch's statements, and what they EXEC: dynamic SQL, and stored procedures."""

from collections.abc import Callable, Mapping

from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.sources.commands import ROW_CHANGES, command_of
from cdclint.sources.procedural.expressions import evaluate
from cdclint.sources.procedural.flow import Jump, RoutineCall
from cdclint.sources.procedural.runtime import Runtime
from cdclint.sources.replay import Replay
from cdclint.sources.sqlserver import cdc, objects, variables
from cdclint.sources.sqlserver.batches import read_batch
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.sqlserver.tables import select_into
from cdclint.sources.state.values import UNKNOWN, Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import read_select
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable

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


class TsqlRuntime(Runtime):
    database: SqlServerState

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        self.steps = {
            "DECLARE": variables.declare,
            "SET": variables.set_variable,
            "OPEN": self.steps["OPEN"],
            "FETCH": variables.fetch,
            **dict.fromkeys(("SELECT", "WITH"), self._select),
            **dict.fromkeys(ROW_CHANGES, variables.change_rows),
            **dict.fromkeys(("EXEC", "EXECUTE"), self._exec),
            **dict.fromkeys(("RETURN", "BREAK", "CONTINUE"), _jump),
        }

    def run_batch(self, batch: Cursor, arguments: dict[str, Value]) -> None:
        self.run((read_batch(batch), "sql"), {"@@error": 0, **arguments})

    def execute(self, cursor: Cursor, flow: RoutineCall) -> None:
        statement = cursor.as_statement()
        command = command_of(statement.text)
        self.spend(cursor.size // 100)
        try:
            if reader := self.database.reader(command):
                reader(cursor)
            elif command in self.steps:
                self.steps[command](cursor, flow)
        except Unreadable as cause:
            self.replay.unread(statement, command, cause)

    def _select(self, cursor: Cursor, flow: RoutineCall) -> None:
        if cursor.has("INSERT") or cursor.has("MERGE") or not cursor.has("SELECT"):
            return
        select = read_select(cursor)
        if "INTO" in select.clauses:
            select_into(self.database, select)
        elif select.items and select.items[0].expression.peek().startswith("@"):
            variables.select_variables(select, flow)

    def _exec(self, cursor: Cursor, flow: RoutineCall) -> None:
        location = self.blamed(cursor.location)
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
            self.database.pass_over(location, f"No migration defines the procedure {name[-1]}")
        return _forget_outputs(parts, flow)

    def _run_text(self, text: Value, flow: RoutineCall, location: Location) -> None:
        """A USE in dynamic SQL lasts only as long as that does."""
        database = self.database.current_database
        flow.run_text(text, location)
        self.database.current_database = database

    def _call(self, definition: Statement, parts: list[Cursor], flow: RoutineCall) -> None:
        if not self.replay.effects.might_shape(definition.text):
            return
        body = Cursor.of(replace(definition, location=self.replay.origin, built=True))
        # An AS may also come before a parameter's type, or in WITH EXECUTE AS.
        while body.seek("AS") and (body.peek(-2).startswith("@") or body.peek(-2) == "EXECUTE"):
            pass
        head = body.since(0)
        defaults: dict[str, Value] = {}
        for parameter in (head.group() if head.peek() == "(" else head).split():
            name, given = parameter.peek().lower()[1:], parameter.seek("=")
            value = parameter.until(("AS", "WITH", "OUT", "OUTPUT"))
            defaults[name] = evaluate(value, flow.scope) if given else None
        arguments = defaults | _bound(parts, list(defaults), flow)
        with self.nested():
            self.run_batch(body, {f"@{name}": value for name, value in arguments.items()})


def _jump(cursor: Cursor, flow: RoutineCall) -> None:
    raise Jump("EXIT" if cursor.peek() == "BREAK" else cursor.peek())


def _bound(parts: list[Cursor], parameters: list[str], flow: RoutineCall) -> dict[str, Value]:
    """The arguments of a call by name. A bare word there stands for itself."""
    arguments: dict[str, Value] = {}
    for position, part in enumerate(map(Cursor.copy, parts)):
        name = [*parameters[position:], ""][0]
        if part.peek(1) == "=":
            name, _ = part.name().lower()[1:], part.take()
        if part.peek() != "DEFAULT":
            is_name = part.at_name and part.peek()[0] != "@" and part.peek() != "NULL"
            arguments[name] = part.name() if is_name else evaluate(part, flow.scope)
    return arguments


def _forget_outputs(parts: list[Cursor], flow: RoutineCall) -> None:
    for keys in (part.keys for part in parts):
        if len(keys) > 1 and keys[-1] in ("OUT", "OUTPUT"):
            flow.scope.variables[keys[-2].lower()] = UNKNOWN
