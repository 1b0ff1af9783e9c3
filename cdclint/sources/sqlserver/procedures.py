"""EXEC: of dynamic SQL, of the system's procedures, and of those that migrations define."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from cdclint.model.location import Location
from cdclint.sources.procedural.calls import Calls
from cdclint.sources.procedural.expressions import evaluate
from cdclint.sources.procedural.flow import RoutineCall
from cdclint.sources.sqlserver import cdc, objects
from cdclint.sources.sqlserver.batches import read_batch
from cdclint.sources.sqlserver.rename import rename
from cdclint.sources.sqlserver.state import SqlServerState
from cdclint.sources.state.values import UNKNOWN, Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Kind

_Procedure = Callable[[SqlServerState, Mapping[str, Value], Location], None]
# With the parameters that matter, in their order.
_PROCEDURES: dict[str, tuple[_Procedure, str]] = {
    "sp_rename": (rename, "objname newname objtype"),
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


class Procedures:
    def __init__(self, database: SqlServerState, calls: Calls) -> None:
        self._database = database
        self._calls = calls

    def execute(self, cursor: Cursor, flow: RoutineCall) -> None:
        location = flow.scope.runtime.origin if self._calls.depth else cursor.location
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
        module = self._database.modules.get(self._database.id_of(self._database.home(name)))
        if short == "sp_executesql" and parts:
            self._run_text(next(iter(_bound(parts[:1], [], flow).values()), None), flow, location)
        elif short in _PROCEDURES:
            procedure, parameters = _PROCEDURES[short]
            procedure(self._database, _bound(parts, parameters.split(), flow), location)
        elif module is not None:
            self._call(module[1], parts, flow)
        elif not short.startswith(("sp_", "xp_", "rds_", "sysmail_")):
            what = f"No migration defines the procedure {name[-1]}"
            self._database.pass_over(location, what)
        return _forget_outputs(parts, flow)

    def _run_text(self, text: Value, flow: RoutineCall, location: Location) -> None:
        """A USE in dynamic SQL lasts only as long as that does."""
        database = self._database.current_database
        flow.run_text(text, location)
        self._database.current_database = database

    def _call(self, definition: Statement, parts: list[Cursor], flow: RoutineCall) -> None:
        if not flow.scope.runtime.effects.might_shape(definition.text):
            return
        body = Cursor.of(replace(definition, location=flow.scope.runtime.origin, built=True))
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
        with self._calls.nested():
            run_batch(self._calls, body, {f"@{name}": value for name, value in arguments.items()})


def run_batch(calls: Calls, batch: Cursor, arguments: dict[str, Value]) -> None:
    calls.run((read_batch(batch), "sql"), {"@@error": 0, **arguments})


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
