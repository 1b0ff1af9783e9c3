"""The statements that give values to variables, table variables and cursors."""

from functools import partial

from cdclint.sources.procedural.expressions import evaluate
from cdclint.sources.procedural.flow import RoutineCall
from cdclint.sources.procedural.functions import added
from cdclint.sources.procedural.queries import selected_rows
from cdclint.sources.procedural.scope import ANY_ROWS, ResultRow, Scope
from cdclint.sources.procedural.steps import STEPS
from cdclint.sources.state.values import UNKNOWN, as_list, as_number, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import Select, is_query


def declare(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.take()
    for part in [cursor] if cursor.has("FOR") else cursor.split():
        name = part.name().lower()
        if part.seek("FOR"):
            flow.cursors[name] = part
        elif part.seek("TABLE"):
            flow.scope.variables[name] = [each.lower() for each in part.names()]
            flow.scope.common[name] = []
        else:
            flow.scope.variables[name] = evaluate(part, flow.scope) if part.seek("=") else None


def set_variable(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.take()
    if cursor.peek().startswith("@") and cursor.has("CURSOR"):
        name = cursor.name().lower()
        cursor.seek("FOR")
        flow.cursors[name] = cursor
    elif cursor.peek().startswith("@"):
        _assign([cursor], flow.scope)


def _assign(assignments: list[Cursor], scope: Scope) -> None:
    for cursor in map(Cursor.copy, assignments):
        name = cursor.name().lower()
        adds = cursor.accept("+")
        value = evaluate(cursor, scope) if cursor.accept("=") else UNKNOWN
        scope.variables[name] = added(scope.variables.get(name), value) if adds else value


def select_variables(select: Select, flow: RoutineCall) -> None:
    """`SELECT @a = x` assigns once for each row, which is how scripts gather SQL."""
    assignments = [item.expression for item in select.items]
    top = select.clauses.get("LIMIT")
    most = as_number(evaluate(top, flow.scope)) if top else None
    for count, (row, sure) in enumerate(selected_rows(select, flow.scope), 1):
        flow.perhaps(partial(_assign, assignments, row), sure or None, assignments[0].location)
        if sure and most is not None and count >= most:
            break


def fetch(cursor: Cursor, flow: RoutineCall) -> None:
    STEPS["FETCH"](cursor, flow)
    found = truth(flow.scope.variables["found"])
    flow.scope.variables["@@fetch_status"] = UNKNOWN if found is None else 0 if found else -1


def change_rows(cursor: Cursor, flow: RoutineCall) -> None:
    """Follows a table variable's INSERT and DELETE. After another change its rows are unknown."""
    scope, verb = flow.scope, cursor.take().key
    named = scope.common.keys() & set(map(str.lower, cursor.keys))
    cursor.accept_any("INTO", "FROM")
    name = cursor.take().key.lower()
    if name in named and verb == "INSERT":
        scope.common[name] = scope.common[name] + _inserted(cursor, scope, name)
    elif name in named and verb == "DELETE" and cursor.accept("WHERE"):
        rows = scope.common[name]
        gone = (truth(evaluate(cursor, scope.with_row(name, each.row))) for each in rows)
        scope.common[name] = [
            ResultRow(each.row, each.sure and goes is False)
            for each, goes in zip(rows, gone, strict=True)
            if not (goes and flow.database.unknown is None)
        ]
    elif verb != "INSERT":
        scope.common.update(dict.fromkeys(named, ANY_ROWS))


def _inserted(cursor: Cursor, scope: Scope, table: str) -> list[ResultRow]:
    columns = cursor.names() if cursor.peek() == "(" else as_list(scope.variables[table]) or ()
    names = [str(each).lower() for each in columns]
    found = scope.runtime.query(cursor, scope) if is_query(cursor) else ANY_ROWS
    sure = scope.runtime.database.unknown is None
    return [
        ResultRow(dict(zip(names, each.row.values(), strict=False)), sure and each.sure)
        for each in found
    ]
