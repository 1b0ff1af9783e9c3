"""Reads the name of a type."""

from functools import lru_cache

from cdclint.model.catalog import ColumnType, TypeKind
from cdclint.sources.postgres.state import PostgresState, TypeUse
from cdclint.sources.state.tables import DeclaredType
from cdclint.sources.state.values import is_known
from cdclint.sql.cursor import Cursor

SERIALS = {
    "smallserial": "int2",
    "serial2": "int2",
    "serial": "int4",
    "serial4": "int4",
    "bigserial": "int8",
    "serial8": "int8",
}
_ALIASES = {
    **SERIALS,
    "smallint": "int2",
    "int": "int4",
    "integer": "int4",
    "bigint": "int8",
    "real": "float4",
    "decimal": "numeric",
    "dec": "numeric",
    "boolean": "bool",
}
_PRINTED = {
    "int2": "smallint",
    "int4": "integer",
    "int8": "bigint",
    "float4": "real",
    "float8": "double precision",
    "bool": "boolean",
    "char": '"char"',
    "bpchar": "character{}",
    "varchar": "character varying{}",
    "varbit": "bit varying{}",
    "time": "time{} without time zone",
    "timetz": "time{} with time zone",
    "timestamp": "timestamp{} without time zone",
    "timestamptz": "timestamp{} with time zone",
}
# These come before the search path, so a type or table of the same name does not hide them.
CORE_TYPES = {
    *_PRINTED,
    *_ALIASES,
    "text",
    "date",
    "uuid",
    "json",
    "jsonb",
    "numeric",
    "bytea",
    "name",
    "point",
    "line",
    "path",
    "box",
    "circle",
    "polygon",
    "money",
    "inet",
    "xml",
    "interval",
}
_KEYWORDS = ("CHARACTER", "CHAR", "NCHAR", "BIT", "FLOAT", "TIME", "TIMESTAMP", "INTERVAL")
_STANDARD = frozenset({*_KEYWORDS, "DOUBLE", "NATIONAL"})
_ONE_WORD = {n.upper(): _ALIASES.get(n, n) for n in CORE_TYPES if n.upper() not in _STANDARD}
"""Most columns have one of these, with nothing after it."""
_INTERVAL_FIELDS = ("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "TO")
_FLOAT4_BITS = 24
_MOST_DIGITS = 6


def read_type(database: PostgresState, cursor: Cursor) -> DeclaredType:
    word = cursor.peek()
    if word in _ONE_WORD and cursor.peek(1) not in ("(", "[", ".", "ARRAY"):
        cursor.position += 1
        return _built_in(_ONE_WORD[word], (), "", 0)
    if word in _STANDARD and (standard := _standard_type(cursor)):
        return _built_in(*standard, _dimensions(cursor))
    name = cursor.qualified_name()
    modifiers, dimensions = _modifiers(cursor), _dimensions(cursor)
    if not is_known(name[-1]):
        return None
    if name[-1] not in CORE_TYPES or name[-2:-1] not in ((), ("pg_catalog",)):
        if builder := database.find_type(name):
            return TypeUse(builder, dimensions)
        if database.find(name) or database.find_view(name):  # The type of its rows.
            sql = name[-1] + "[]" * bool(dimensions)
            return ColumnType(sql, name[-1].lower(), (), TypeKind.COMPOSITE, dimensions)
    if name[-1].startswith("_") and not dimensions:  # The name of an array type, such as _text.
        builder = database.find_type((*name[:-1], name[-1][1:]))
        return TypeUse(builder, 1) if builder else _built_in(name[-1][1:], modifiers, "", 1)
    return _built_in(_ALIASES.get(name[-1], name[-1]), modifiers, "", dimensions)


def _standard_type(cursor: Cursor) -> tuple[str, tuple[str, ...], str] | None:
    """The types that SQL spells with keywords: name, modifiers and an interval's fields."""
    if cursor.peek(1) == ".":
        return None
    if cursor.accept("DOUBLE", "PRECISION"):
        return "float8", (), ""
    cursor.accept("NATIONAL")
    word = cursor.accept_any(*_KEYWORDS)
    if not word:
        return None
    if word == "INTERVAL":
        fields = ""
        while part := cursor.accept_any(*_INTERVAL_FIELDS):
            fields += f" {part.lower()}"
        return "interval", _modifiers(cursor), fields
    varying, modifiers = cursor.accept("VARYING"), _modifiers(cursor)
    if word == "FLOAT":
        return "float4" if (*_numbers(modifiers), 53)[0] <= _FLOAT4_BITS else "float8", (), ""
    if word.startswith("TIME"):
        cursor.accept("WITHOUT", "TIME", "ZONE")
        return word.lower() + "tz" * cursor.accept("WITH", "TIME", "ZONE"), modifiers, ""
    if varying:
        return "varbit" if word == "BIT" else "varchar", modifiers, ""
    return "bit" if word == "BIT" else "bpchar", modifiers or ("1",), ""


def _modifiers(cursor: Cursor) -> tuple[str, ...]:
    if cursor.peek() != "(":
        return ()
    return tuple(["".join(part.texts) for part in cursor.group().split()])


def _numbers(modifiers: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(int(m) for m in modifiers if m.removeprefix("-").isdecimal() and len(m) < 12)


def _dimensions(cursor: Cursor) -> int:
    is_array, brackets = cursor.accept("ARRAY"), 0
    while cursor.peek() == "[":
        cursor.skip()
        brackets += 1
    return brackets or int(is_array)


@lru_cache(maxsize=1024)
def _built_in(name: str, modifiers: tuple[str, ...], fields: str, dimensions: int) -> ColumnType:
    if name == "numeric" and len(modifiers) == 1:
        modifiers += ("0",)
    if name.startswith("time") and _numbers(modifiers) > (_MOST_DIGITS,):
        modifiers = (str(_MOST_DIGITS),)
    brackets = f"({','.join(modifiers)})" if modifiers else ""
    if name in _PRINTED and (modifiers or name != "bpchar"):
        sql = _PRINTED[name].format(brackets)
    else:
        sql = name + fields + brackets
    sql += "[]" * bool(dimensions)
    return ColumnType(sql, name.lower(), _numbers(modifiers), dimensions=dimensions)
