"""The plain statements of procedural SQL: assignments, jumps, cursors and built SQL."""

from collections.abc import Callable
from functools import partial

from cdclint.sources.commands import ROW_CHANGES
from cdclint.sources.procedural.expressions import evaluate
from cdclint.sources.procedural.flow import Jump, RoutineCall, built_query
from cdclint.sources.procedural.scope import (
    ANY_ROWS,
    ResultRow,
    first_row,
    first_value,
    variable_name,
)
from cdclint.sources.state.values import UNKNOWN, Value, either, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import read_select

RESULT = "return"
"""The variable that holds what a function gives back."""


def is_assignment(cursor: Cursor) -> bool:
    return cursor.peek(3 if cursor.peek(1) == "." else 1) in (":=", "=", "[")


def assign(cursor: Cursor, flow: RoutineCall) -> None:
    name = variable_name(cursor)
    whole = cursor.accept_any(":=", "=")
    flow.scope.assign(name, evaluate(cursor, flow.scope) if whole else UNKNOWN)
    flow.runtime.assigned_at[name] = cursor.location


def _set(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.take()
    for part in cursor.split():
        if part.peek() == "@" or is_assignment(part):
            assign(part, flow)


def _select(cursor: Cursor, flow: RoutineCall) -> None:
    select, scope = read_select(cursor.copy()), flow.scope
    into = select.clauses.get("INTO")
    creator = flow.database.reader("SELECT INTO")
    if into and creator and flow.language == "sql":
        return creator(cursor)
    found = flow.runtime.query(cursor, scope)
    if into:
        _take(found, into, flow)
    elif flow.language == "sql":
        scope.variables[RESULT] = first_value(first_row(found))
    return None


def _perform(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.take()
    _set_found(flow.runtime.query(cursor.reread(f"SELECT {cursor.text}"), flow.scope), flow)


def _set_found(found: list[ResultRow], flow: RoutineCall) -> bool | None:
    any_row = True if any(each.sure for each in found) else None if found else False
    flow.scope.variables["found"] = UNKNOWN if any_row is None else any_row
    return any_row


def _take(found: list[ResultRow], into: Cursor, flow: RoutineCall) -> None:
    into.accept("STRICT")
    names, row = [variable_name(part) for part in into.split()], first_row(found)
    any_row = _set_found(found, flow)
    if row is not None:
        flow.scope.assign_row(names, row)
    elif flow.language == "plpgsql":  # MySQL leaves them as they were.
        flow.scope.assign_row(names, dict.fromkeys(names))
    missing = None if any_row is None else not any_row
    flow.perhaps(partial(flow.handle, not_found=True), missing, into.location)


def _open(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.take()
    name = variable_name(cursor)
    query = cursor if cursor.seek("FOR") else flow.cursors.get(name)
    flow.fetching[name] = flow.runtime.query(query, flow.scope) if query else ANY_ROWS


def _fetch(cursor: Cursor, flow: RoutineCall) -> None:
    name = cursor.until(("INTO",)).tokens[-1].text.strip('`"').lower()
    left = flow.fetching.get(name, ANY_ROWS)
    if all(each.sure for each in left):
        left, flow.fetching[name] = left[:1], left[1:]
    else:
        left = [ResultRow(each.row, sure=False) for each in left]
    cursor.accept("INTO")
    _take(left, cursor, flow)


def _return(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.take()
    variables = flow.scope.variables
    more = cursor.accept_any("NEXT", "QUERY")
    if not cursor.done:
        value = evaluate(cursor, flow.scope)
        value = either(variables.get(RESULT), value) if flow.possible_jumps else value
        variables[RESULT] = UNKNOWN if more else value
    if not more:
        raise Jump("RETURN")


def _jump(cursor: Cursor, flow: RoutineCall) -> None:
    kind = "EXIT" if cursor.take().key in ("EXIT", "LEAVE") else "CONTINUE"
    label = "" if cursor.peek() in ("", "WHEN") else cursor.name().lower()
    sure = truth(evaluate(cursor, flow.scope)) if cursor.accept("WHEN") else True
    flow.jump(Jump(kind, label), sure, cursor.location)


def _raise(cursor: Cursor, flow: RoutineCall) -> None:
    is_error = cursor.peek(1) not in ("NOTICE", "WARNING", "INFO", "LOG", "DEBUG")
    flow.database.refused = is_error


def _diagnostics(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.seek("DIAGNOSTICS")
    if cursor.accept("CONDITION"):
        cursor.take()
    for part in cursor.split():
        flow.scope.assign(variable_name(part), UNKNOWN)


def _change_rows(cursor: Cursor, flow: RoutineCall) -> None:
    flow.scope.variables["found"] = UNKNOWN
    if cursor.seek("RETURNING") and cursor.seek("INTO"):
        _take(ANY_ROWS, cursor, flow)


def _with(cursor: Cursor, flow: RoutineCall) -> None:
    main = cursor.copy()
    main.until(("SELECT", *ROW_CHANGES))
    (_select if main.peek() == "SELECT" else _change_rows)(cursor, flow)


def _prepare(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.take()
    name, runtime = variable_name(cursor), flow.runtime
    if cursor.accept("FROM"):
        key = f"@prepared {name}"  # No @variable has a space, and branches merge these as well.
        # The server refuses NULL, so the runner must have set a variable.
        runtime.session[key] = evaluate(cursor, flow.scope) or UNKNOWN
        runtime.assigned_at[key] = runtime.assigned_at.get(cursor.text.lower(), cursor.location)


def _execute(cursor: Cursor, flow: RoutineCall) -> None:
    cursor.take()
    scope, location = flow.scope, cursor.location
    if flow.language == "plpgsql" and cursor.has("INTO"):
        found = built_query(cursor, scope)
        cursor.seek("INTO")
        return _take(found, cursor.until(("USING",)), flow)
    if flow.language == "plpgsql" or cursor.accept("IMMEDIATE"):
        text: Value = evaluate(cursor.until(("USING",)), scope)
        text = UNKNOWN if text is None else text  # The server refuses NULL.
    else:
        key = f"@prepared {variable_name(cursor)}"
        text = flow.runtime.session.get(key)
        location = flow.runtime.assigned_at.get(key, location)
    return flow.run_text(text, location)


STEPS: dict[str, Callable[[Cursor, RoutineCall], None]] = {
    "SET": _set,
    "SELECT": _select,
    "PERFORM": _perform,
    "OPEN": _open,
    "FETCH": _fetch,
    "RETURN": _return,
    "GET": _diagnostics,
    "PREPARE": _prepare,
    "EXECUTE": _execute,
    "WITH": _with,
    **dict.fromkeys(("EXIT", "LEAVE", "CONTINUE", "ITERATE"), _jump),
    **dict.fromkeys(("RAISE", "SIGNAL", "RESIGNAL"), _raise),
    **dict.fromkeys(ROW_CHANGES, _change_rows),
}
