"""Keeps functions and procedures. Defining one changes nothing; only a call does."""

from collections.abc import Mapping

from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.namespace import Parameter, Routine
from cdclint.sources.state.values import Value
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import STRING

_BODY_STARTS = frozenset(
    """BEGIN RETURN SELECT IF CASE WHILE LOOP REPEAT CALL CREATE ALTER DROP RENAME INSERT UPDATE
    DELETE""".split()  # noqa: SIM905
)
_TWO_WORD_TYPES = ("PRECISION", "VARYING", "WITH", "WITHOUT", "(", "[", ".", "%", "")


def language_in(cursor: Cursor, default: str) -> str:
    cursor = cursor.copy()
    return cursor.take().text.strip("'\"").lower() if cursor.seek("LANGUAGE") else default


def _create(database: CatalogBuilder, cursor: Cursor) -> None:
    replaces = cursor.at("CREATE", "OR")
    optional = cursor.skip_heading("FUNCTION", "PROCEDURE")
    name = cursor.qualified_name()[-1].lower()
    if cursor.peek() != "(":
        return
    parameters = tuple(map(_parameter, cursor.group().split()))
    routine = Routine(parameters, cursor.rest())
    others = database.routines.get(name, [])
    kept = [other for other in others if _signature(other) != _signature(routine)]
    if not (optional and others and not replaces):
        database.routines[name] = [routine, *kept]


def _drop(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.skip_heading("FUNCTION", "PROCEDURE", "ROUTINE")
    for item in cursor.split():
        name = item.qualified_name()[-1].lower()
        routines = database.routines.pop(name, [])
        if len(routines) > 1 and item.peek() == "(":
            count = len(item.group().split())
            database.routines[name] = [r for r in routines if len(_signature(r)) != count]


def body_of(routine: Routine) -> tuple[Cursor, str]:
    """A routine's code and its language."""
    cursor = routine.definition.copy()
    language = language_in(cursor, "sql")
    while not cursor.done and cursor.peek() not in _BODY_STARTS and cursor.peek(1) != ":":
        if cursor.accept("AS") and cursor.kind is STRING:
            return cursor.code(), language
        if cursor.peek() == "SET" and cursor.statement.dialect.sql_psm:
            break
        cursor.position += cursor.at("CHARACTER", "SET")
        cursor.skip()
    return cursor, language


def chosen(routines: list[Routine], count: int, named: Mapping[str, Value]) -> Routine | None:
    """Of the routines with one name, the latest that takes these arguments."""
    for routine in routines:
        parameters = routine.parameters
        given = [each for each in parameters[count:] if each.name in named]
        missing = [each for each in parameters[count:] if not (each.default or each.output)]
        fits = count <= len(parameters) or any(each.variadic for each in parameters)
        if fits and len(given) == len(named) and all(each in given for each in missing):
            return routine
    return None


def _signature(routine: Routine) -> list[str]:
    return [parameter.type_name for parameter in routine.parameters]


def _parameter(cursor: Cursor) -> Parameter:
    mode = cursor.accept_any("IN", "OUT", "INOUT", "VARIADIC")
    declaration = cursor.until(("DEFAULT", "="))
    name = "" if declaration.peek(1) in _TWO_WORD_TYPES else declaration.name().lower()
    default = cursor if cursor.accept_any("DEFAULT", "=") else None
    return Parameter(name, default, declaration.text.lower(), "OUT" in mode, mode == "VARIADIC")


DEFINITIONS = {
    **dict.fromkeys(("CREATE FUNCTION", "CREATE PROCEDURE"), _create),
    **dict.fromkeys(("DROP FUNCTION", "DROP PROCEDURE", "DROP ROUTINE"), _drop),
}
