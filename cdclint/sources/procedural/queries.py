"""Answers a SELECT over the system views and literal lists. Users' own rows are never known."""

from collections.abc import Iterable, Iterator

from cdclint.model.record import replace
from cdclint.sources.procedural.expressions import evaluate
from cdclint.sources.procedural.functions import AGGREGATES
from cdclint.sources.procedural.operators import all_of, compare
from cdclint.sources.procedural.scope import ANY_ROWS, ResultRow, Scope
from cdclint.sources.state.values import UNKNOWN, Row, Value, as_list, as_text, is_known, truth
from cdclint.sql.cursor import Cursor
from cdclint.sql.select import FromItem, Item, Select, is_query, read_select
from cdclint.sql.tokens import STRING, Kind

_Rows = list[tuple[Scope, bool]]
_LONGEST_SERIES = 10_000
_NO_NAME = "<null>"
"""Nothing equals NULL, as when `OBJECT_ID` finds nothing, so no row need be made and tested."""
_BARE = str.maketrans("", "", '"`[]')


def result_rows(select: Select, scope: Scope) -> list[ResultRow]:
    for name, source in select.common.items():
        found = result_rows(source.query, scope) if source.query else ANY_ROWS
        found = _renamed(found, source.column_names)
        scope = replace(scope, common={**scope.common, name.lower(): found})
    result = _own_rows(select, replace(scope, group=None))
    following = select.following and select.following.copy()
    if following is None:
        return result
    if following.accept("EXCEPT"):
        return _without(result, result_rows(read_select(following), scope))
    if not following.accept("UNION"):
        return [ResultRow(each.row, sure=False) for each in result]
    repeats = following.accept_any("ALL", "DISTINCT") == "ALL"
    names = tuple(result[0].row) if result else ()
    result += _renamed(result_rows(read_select(following), scope), names)
    return result if repeats else _distinct(result)


def _without(found: list[ResultRow], others: list[ResultRow]) -> list[ResultRow]:
    sure = all(each.sure and all(map(is_known, each.row.values())) for each in (*found, *others))
    gone = {repr(list(each.row.values())) for each in others if sure}
    return [ResultRow(row, sure) for row, _ in found if repr(list(row.values())) not in gone]


def _own_rows(select: Select, scope: Scope) -> list[ResultRow]:
    if select.values:
        return [
            ResultRow({f"column{n}": evaluate(each, scope) for n, each in enumerate(row, 1)})
            for row in select.values
        ]
    result = [
        each for row in selected_rows(select, scope) for each in _projected(select.items, *row)
    ]
    return _limited(_distinct(result) if select.distinct else result, select, scope)


def selected_rows(select: Select, scope: Scope) -> _Rows:
    """The rows or groups for which the SELECT list is worked out, and whether each is sure."""
    rows: _Rows = [(scope, True)]
    for source in select.sources:
        rows = [row for left in rows for row in _joined(left, source, select)]
    rows = _filtered(rows, select.clauses.get("WHERE"))
    if "GROUP" in select.clauses or any(_has_aggregate(item.expression) for item in select.items):
        rows = _filtered(_grouped(rows, select, scope), select.clauses.get("HAVING"))
    return rows


def _has_aggregate(expression: Cursor) -> bool:
    cursor = expression.copy()
    while not cursor.done:
        if cursor.peek() == "(" and is_query(cursor):
            cursor.skip()
        elif cursor.take().key in AGGREGATES and cursor.peek() == "(":
            return True
    return False


def _filtered(rows: _Rows, condition: Cursor | None) -> _Rows:
    if condition is None:
        return rows
    tested = [(row, sure, truth(evaluate(condition, row))) for row, sure in rows]
    return [(row, sure and bool(holds)) for row, sure, holds in tested if holds is not False]


def _joined(left: tuple[Scope, bool], source: FromItem, select: Select) -> _Rows:
    scope, sure = left
    alias, outer = source.alias.lower(), "LEFT" in source.join
    found = _source_rows(source, scope, select)
    exact = not source.join & {"RIGHT", "FULL", "NATURAL"}
    rows: _Rows = []
    for each in _renamed(found, source.column_names):
        scope.runtime.spend()
        pairs = ((each.row.get(n.lower(), UNKNOWN), scope.look_up((n,))) for n in source.using)
        holds = truth(all_of(compare("=", *pair, ignore_case=False) for pair in pairs))
        if holds is not False:
            certain = sure and each.sure and exact and bool(holds)
            rows.append((scope.with_row(alias, each.row), certain))
    rows = _filtered(rows, source.on)
    if outer and not any(row[1] for row in rows):
        nulls: Row = dict.fromkeys(found[0].row) if found else {}
        rows.append((scope.with_row(alias, nulls), sure and not rows))
    return rows


def _source_rows(source: FromItem, scope: Scope, select: Select) -> list[ResultRow]:
    if source.query is not None:
        return result_rows(source.query, scope)
    if source.arguments is not None:
        values = _set_of(source.name[-1].lower(), source.arguments.copy(), scope)
        alias = source.alias.lower()
        return ANY_ROWS if values is None else [ResultRow({alias: each}) for each in values]
    name = tuple(part.lower() for part in source.name)
    if name == ("dual",):
        return [ResultRow({})]
    if len(name) == 1 and name[0] in scope.common:
        return scope.common[name[0]]
    outer = "LEFT" in source.join
    conditions = [source.on] if outer else [source.on, select.clauses.get("WHERE")]
    equalities = [pair for each in conditions if each for pair in _equalities(each.copy())]

    def wanted(column: str) -> str | None:
        own = (column, f"{source.alias.lower()}.{column}")
        named = (other for side, other in equalities if side.text.lower().translate(_BARE) in own)
        values = (_NO_NAME if (v := evaluate(other, scope)) is None else v for other in named)
        return next((v for v in values if isinstance(v, str) and is_known(v)), None)

    rows = scope.runtime.database.system_rows(name, wanted) if name else None
    if rows is None:
        return ANY_ROWS
    for side, other in () if outer else equalities:
        column = side.text.lower().removeprefix(f"{source.alias.lower()}.")
        # A bare name may be that of a variable, or of a later source's column.
        is_own = side.size > 1 or (source is select.sources[-1] and column not in scope.variables)
        if is_own and other.size == 1 and other.kind is STRING:
            rows = _holding(rows, column, other)
    return [ResultRow(row, UNKNOWN not in row) for row in rows]


def _holding(rows: Iterable[Row], column: str, string: Cursor) -> list[Row]:
    """The rows that may meet `column = 'text'`. Most guards rule out the rest by one name."""
    text, ignore_case = string.copy().string(), string.statement.dialect.ignores_case
    return [row for row in rows if compare("=", row.get(column, UNKNOWN), text, ignore_case)]


def _equalities(condition: Cursor) -> Iterator[tuple[Cursor, Cursor]]:
    """Each `a = b` that all rows must meet, both ways round."""
    for part in [] if any(map(condition.has, ("OR", "XOR", "CASE"))) else condition.split("AND"):
        if part.peek() == "(" and not part.has("="):
            inside = part.group()
            yield from _equalities(inside) if part.done else ()
        elif len(sides := part.split("=")) == 2:
            yield from ((sides[0], sides[1]), (sides[1], sides[0]))


def _set_of(function: str, inside: Cursor, scope: Scope) -> list[Value] | None:
    """The rows of a function in FROM."""
    arguments = [evaluate(part, scope) for part in inside.split()]
    if function == "unnest" and len(arguments) == 1:
        return as_list(arguments[0])
    if function == "generate_series":
        numbers = [value for value in arguments if isinstance(value, int)]
        if len(numbers) == len(arguments) > 1 and (step := (*numbers, 1)[2]) > 0:
            series = range(numbers[0], numbers[1] + 1, step)[: _LONGEST_SERIES + 1]
            return list(series) if len(series) <= _LONGEST_SERIES else None
        return None
    scope.runtime.call(function, arguments, {})
    return None


def _renamed(found: list[ResultRow], given: tuple[str, ...]) -> list[ResultRow]:
    names = [name.lower() for name in given]
    if not names:
        return found
    return [
        ResultRow(dict(zip([*names, *list(row)[len(names) :]], row.values(), strict=False)), sure)
        for row, sure in found
    ]


def _grouped(rows: _Rows, select: Select, scope: Scope) -> _Rows:
    if "GROUP" not in select.clauses:
        return [(replace(scope, group=rows), True)]
    clause = select.clauses["GROUP"].copy()
    clause.accept("BY")
    keys = clause.split()
    groups: dict[str, _Rows] = {}
    for row in rows:
        groups.setdefault(repr([evaluate(key, row[0]) for key in keys]), []).append(row)
    by_position = any(key.kind is Kind.NUMBER for key in keys)
    return [
        (replace(group[0][0], group=group), not by_position and any(sure for _, sure in group))
        for group in groups.values()
    ]


def _projected(items: list[Item], scope: Scope, sure: bool) -> list[ResultRow]:
    if len(items) == 1 and items[0].expression.peek() in ("UNNEST", "GENERATE_SERIES"):
        call = items[0].expression.copy()
        function = call.name().lower()
        values = _set_of(function, call.group(), scope)
        name = (items[0].alias or function).lower()
        return [ResultRow({name: v}, sure) for v in values] if values is not None else ANY_ROWS
    row: dict[str, Value] = {}
    with scope.runtime.database.conditionally(not sure, scope.runtime.replay.origin):
        for item in items:
            last = item.expression.copy().split(".")[-1:] or [item.expression]
            if last[0].text == "*":
                row |= {name: v for each in scope.rows.values() for name, v in each.items()}
            else:
                name = (item.alias or last[0].token.text.translate(_BARE)).lower()
                row[name if name not in row else f"{len(row)}"] = evaluate(item.expression, scope)
    return [ResultRow(row, sure)]


def _distinct(found: list[ResultRow]) -> list[ResultRow]:
    return list({repr(each): each for each in found}.values())


def _limited(found: list[ResultRow], select: Select, scope: Scope) -> list[ResultRow]:
    """Rows stay in the order of their making, so after ORDER BY none is sure to be kept."""
    if "LIMIT" not in select.clauses:
        return found
    limit = as_text(evaluate(select.clauses["LIMIT"], scope))
    if limit.isdecimal() and "OFFSET" not in select.clauses:
        if len(found) <= int(limit):
            return found
        if "ORDER" not in select.clauses and all(each.sure for each in found):
            return found[: int(limit)]
    return [ResultRow(each.row, sure=False) for each in found]
