"""Names, lists and options, as BigQuery, Snowflake, Spark and Trino write them."""

from collections.abc import Container
from contextlib import suppress

from cdclint.model.warehouse import PartitionField
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Kind, Unreadable, unquote
from cdclint.warehouses.ddl.builders import SinkTableBuilder
from cdclint.warehouses.queries.names import Name

_NESTED_TYPES = frozenset({"ARRAY", "STRUCT", "MAP", "RANGE", "ROW"})
_UNITS = ("hour", "day", "month", "year")
_OPTION_LISTS = ("OPTIONS", "TBLPROPERTIES", "WITH", "PROPERTIES")


def column_path(cursor: Cursor) -> Name:
    parts = [cursor.name()]
    while cursor.accept("."):
        parts.append(cursor.name())
    return tuple(parts)


def table_name(cursor: Cursor) -> Name:
    dialect = cursor.statement.dialect
    if cursor.accept("IDENTIFIER", "("):
        parts = cursor.string().split(".")
        cursor.expect(")")
        return tuple(dialect.fold(part.strip('"'), '"' in part) for part in parts)
    if dialect.dashed_table_names:
        return _dashed_name(cursor)
    parts = [cursor.name()]
    while mark := cursor.accept_any(".", ".."):
        parts += ["PUBLIC"] * (mark == "..") + [cursor.name()]
    return tuple(parts)


def _dashed_name(cursor: Cursor) -> Name:
    """In BigQuery, backticks may enclose several parts, and a project may have bare dashes."""
    text, end = "", cursor.token.start
    while cursor.token.start == end and (
        cursor.peek() in (".", "-") or cursor.kind in (Kind.WORD, Kind.QUOTED, Kind.NUMBER)
    ):
        token = cursor.take()
        text, end = text + unquote(token, cursor.statement.dialect), token.end
    if not text:
        raise cursor.unexpected("a name")
    return tuple(text.split("."))


def mentioned_tables(query: Statement) -> tuple[Name, ...]:
    """The names after FROM, JOIN and USING, in a query that cannot be parsed.

    Where it has none, that word may be misspelt, and any name may be a table's.
    """
    names, words = [], []
    with suppress(Unreadable):
        cursor = Cursor.of(query)
        while not cursor.done:
            if cursor.at_name:
                words.append((cursor.copy().name(),))
            leads = cursor.take().key in ("FROM", "JOIN", "USING")
            if leads and cursor.at_name:
                names.append(table_name(cursor))
    return tuple(dict.fromkeys(names or words))


def until(cursor: Cursor, keys: Container[str]) -> Cursor:
    """As `Cursor.until`, but the angle brackets of a type count as brackets too."""
    start, angles = cursor.position, 0
    while not cursor.done and (angles or cursor.peek() not in keys):
        if cursor.peek() in _NESTED_TYPES and cursor.peek(1) == "<":
            angles += 1
        elif angles and cursor.peek() == ">":
            angles -= 1
        cursor.skip()
    return cursor.since(start)


def items(cursor: Cursor) -> list[Cursor]:
    """All that is left, cut at its commas."""
    if "<" not in cursor.text:
        return cursor.split()
    parts = []
    while not cursor.done:
        parts.append(until(cursor, (",",)))
        cursor.accept(",")
    return [part for part in parts if not part.done]


def column_names(cursor: Cursor) -> tuple[str, ...]:
    return tuple(".".join(column_path(item)) for item in cursor.split())


def read_options(cursor: Cursor, table: SinkTableBuilder) -> None:
    """Every `name = value` that is left, listed or bare, and how the table is partitioned."""
    while not cursor.done:
        if cursor.accept("PARTITION", "BY") or cursor.accept("PARTITIONED", "BY"):
            key = cursor.group() if cursor.at("(") else cursor.until(("CLUSTER", "OPTIONS"))
            table.partition_by = tuple(map(partition_field, key.split()))
        elif cursor.peek() in _OPTION_LISTS and cursor.peek(1) == "(":
            cursor.take()
            for item in cursor.group().split():
                option = _constant(item.until(("=",))).lower()
                _set_option(table, option, item if item.accept("=") else None)
        elif cursor.peek(1) == "=" and cursor.peek(2):
            option = unquote(cursor.take(), cursor.statement.dialect).lower()
            start = cursor.position = cursor.position + 1
            if cursor.peek(1) == "[":
                cursor.accept("ARRAY")
            cursor.skip()
            _set_option(table, option, cursor.since(start))
        else:
            cursor.skip()


def _set_option(table: SinkTableBuilder, option: str, value: Cursor | None) -> None:
    table.properties[option] = _constant(value) if value else ""
    if option == "partitioning" and value and value.at("ARRAY"):
        strings = (token for token in value.tokens if token.kind is Kind.STRING)
        fields = (unquote(token, value.statement.dialect) for token in strings)
        table.partition_by = tuple(map(PartitionField.parse, fields))


def partition_field(cursor: Cursor) -> PartitionField:
    """Such as `day`, `bucket(16, id)` or `DATE_TRUNC(placed_on, MONTH)`."""
    if cursor.peek(1) != "(":
        return PartitionField(".".join(column_path(cursor)))
    transform, arguments = cursor.name(), cursor.group().split()
    named = (each for each in arguments if each.at_name)
    if arguments[1:] and _constant(arguments[-1]).lower() in _UNITS:
        transform = _constant(arguments[-1])
    return PartitionField(".".join(next(map(column_path, named), ())), transform.lower())


def _constant(cursor: Cursor) -> str:
    return unquote(cursor.token, cursor.statement.dialect) if cursor.size == 1 else cursor.text
