"""The iterations of a loop."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat

from cdclint.sources.procedural.expressions import evaluate
from cdclint.sources.procedural.scope import ANY_ROWS, ResultRow, Scope, variable_name
from cdclint.sources.state.values import as_list, as_text, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import is_query
from cdclint.sql.statements import Statement


def iterations(
    header: Cursor, scope: Scope, cursors: Mapping[str, Cursor]
) -> Iterator[bool | None]:
    """Sets the loop's variables for each iteration, and says whether that iteration is taken."""
    if header.done:
        yield from repeat(True)
    if header.take().key == "WHILE":
        while True:
            yield truth(evaluate(header, scope))
    names = [variable_name(part) for part in header.until(("IN", "SLICE")).split()]
    sliced = header.peek() == "SLICE"
    header.seek("IN")
    for row, sure in _range(header, scope, cursors, sliced):
        scope.assign_row(names, row)
        yield sure or None


def built_query(cursor: Cursor, scope: Scope) -> list[ResultRow]:
    """The rows of `EXECUTE text [USING values]`."""
    text = as_text(evaluate(cursor.until(("INTO", "USING")), scope))
    query = Cursor.of(Statement(text, cursor.location, cursor.statement.dialect, built=True))
    using = cursor.copy()
    parts = using.until(("INTO",)).split() if using.seek("USING") else []
    bound = {f"${number}": evaluate(part, scope) for number, part in enumerate(parts, 1)}
    return scope.runtime.query(query.until((";",)), Scope(scope.runtime, bound))


def _range(
    cursor: Cursor, scope: Scope, cursors: Mapping[str, Cursor], sliced: bool
) -> Iterable[ResultRow]:
    if cursor.accept("ARRAY"):
        items = as_list(evaluate(cursor, scope))
        if items is None:
            return ANY_ROWS
        rows = (item if isinstance(item, list) and not sliced else [item] for item in items)
        return (ResultRow({"": value}) for row in rows for value in row)
    if cursor.has(".."):
        return _numbers(cursor, scope)
    if cursor.accept("EXECUTE"):
        return built_query(cursor, scope)
    query = cursor if is_query(cursor) else cursors.get(cursor.token.text.lower())
    return scope.runtime.query(query, scope) if query else ANY_ROWS


def _numbers(cursor: Cursor, scope: Scope) -> Iterable[ResultRow]:
    sign = -1 if cursor.accept("REVERSE") else 1
    first = evaluate(cursor.until(("..",)), scope)
    cursor.take()
    last = evaluate(cursor.until(("BY",)), scope)
    step = evaluate(cursor, scope) if cursor.accept("BY") else 1
    if isinstance(first, int) and isinstance(last, int) and isinstance(step, int) and step > 0:
        return (ResultRow({"": number}) for number in range(first, last + sign, step * sign))
    return ANY_ROWS
