"""Cuts a SELECT into its clauses, leaving expressions unread."""

from dataclasses import dataclass, field

from cdclint.model.record import record
from cdclint.sql.cursor import Cursor
from cdclint.sql.tokens import Kind

_SET_OPERATORS = frozenset({"UNION", "EXCEPT", "INTERSECT"})
_TAILS = frozenset({"GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "OFFSET", "FETCH", "FOR"})
_CLAUSES = _TAILS | _SET_OPERATORS | {"INTO", "FROM", "WHERE", "WITH"}
_JOIN_WORDS = ("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "OUTER", "CROSS", "NATURAL", ",")
_AFTER_SOURCE = frozenset({*_JOIN_WORDS, "STRAIGHT_JOIN", "ON", "USING"})
QUERY_STARTS = ("SELECT", "WITH", "VALUES", "TABLE")


@dataclass(eq=False, repr=False)
class FromItem:
    """A table, a function with its arguments, or a subquery."""

    name: tuple[str, ...] = ()
    arguments: Cursor | None = None
    query: "Select | None" = None
    alias: str = ""
    column_names: tuple[str, ...] = ()
    join: frozenset[str] = frozenset()
    on: Cursor | None = None
    using: tuple[str, ...] = ()


@record
class Item:
    expression: Cursor
    alias: str | None = None


@dataclass(eq=False, repr=False)
class Select:
    """One query, with those that it reads."""

    items: list[Item] = field(default_factory=list)
    """The SELECT list, which is empty for `TABLE t`."""
    values: list[list[Cursor]] = field(default_factory=list)
    sources: list[FromItem] = field(default_factory=list)
    distinct: bool = False
    clauses: dict[str, Cursor] = field(default_factory=dict)
    """INTO, WHERE, ORDER and the like, by their first word."""
    common: dict[str, FromItem] = field(default_factory=dict)
    following: Cursor | None = None
    """A set operator and the query after it. Only the first query names the columns."""


def is_query(cursor: Cursor) -> bool:
    ahead = 0
    while cursor.peek(ahead) == "(":
        ahead += 1
    return cursor.peek(ahead) in QUERY_STARTS


def read_select(cursor: Cursor) -> Select:
    common = _common_tables(cursor) if cursor.accept("WITH") else {}
    if cursor.peek() == "(":
        select = read_select(cursor.group())
    elif cursor.accept("VALUES"):
        select = Select(values=[_row(row) for row in cursor.until(_CLAUSES).split()])
    elif cursor.accept("TABLE"):
        select = Select(sources=[_source(cursor)])
    else:
        cursor.expect("SELECT")
        select = _select_list(cursor)
    while (word := cursor.peek()) in _CLAUSES and word not in _SET_OPERATORS:
        cursor.take()
        select.clauses[word] = _clause(cursor)
    if "FROM" in select.clauses and not select.sources:
        select.sources = _sources(select.clauses["FROM"].copy())
    if word in _SET_OPERATORS:
        select.following = cursor.rest()
    select.common = common | select.common
    return select


def _row(cursor: Cursor) -> list[Cursor]:
    cursor.accept("ROW")
    return cursor.group().split()


def _clause(cursor: Cursor) -> Cursor:
    start = cursor.position
    while True:
        keys = cursor.until(_CLAUSES).keys[-1:]
        word, after = cursor.peek(), cursor.peek(1)
        inside_expression = (
            keys in (["."], ["AS"], ["@"])
            or (word, keys) in (("FROM", ["DISTINCT"]), ("GROUP", ["WITHIN"]))
            or (word == "WITH" and after in ("TIME", "ORDINALITY", "("))
        )
        if cursor.done or not inside_expression:
            return cursor.since(start)
        cursor.take()


def _common_tables(cursor: Cursor) -> dict[str, FromItem]:
    cursor.accept("RECURSIVE")
    common = {}
    while True:
        name = cursor.name()
        columns = cursor.names() if cursor.peek() == "(" else ()
        cursor.until(("(",))
        body = cursor.group()
        query = read_select(body) if is_query(body) else None
        common[name] = FromItem(query=query, column_names=columns)
        if not cursor.accept(","):
            return common


def _select_list(cursor: Cursor) -> Select:
    distinct = cursor.accept_any("DISTINCT", "ALL") == "DISTINCT"
    if distinct and cursor.accept("ON"):
        cursor.skip()
    clauses = {"INTO": _targets(cursor)} if cursor.accept("INTO") else {}
    if cursor.peek() == "TOP" and (cursor.peek(1) == "(" or cursor.peek(1).isdecimal()):
        start = cursor.position = cursor.position + 1
        cursor.skip()
        clauses["LIMIT"] = cursor.since(start)
    items = [_item(part) for part in _clause(cursor).split()]
    return Select(items, distinct=distinct, clauses=clauses)


def _targets(cursor: Cursor) -> Cursor:
    """PL/pgSQL also allows `SELECT INTO a, b x, y FROM t`."""
    cursor.accept("STRICT")
    start = cursor.position
    while cursor.position == start or cursor.accept(","):
        cursor.qualified_name()
    return cursor.since(start)


# Words that end an expression, and words that need an operand after them.
_ENDINGS = frozenset({"END", "NULL", "TRUE", "FALSE", "ZONE", "PRECISION", "VARYING", "DAY"})
_OPERATORS = frozenset(
    {"AND", "OR", "NOT", "IS", "LIKE", "ILIKE", "FROM", "COLLATE", "ZONE", "BINARY", "OVER", "DIV"}
)


def _item(cursor: Cursor) -> Item:
    tokens, start = cursor.tokens, cursor.position
    if len(tokens) < 2:
        return Item(cursor)
    before, last = tokens[-2:]
    explicit = before.key == "AS"
    operand = before.key in (")", "]") or before.kind is not Kind.SYMBOL
    named = last.kind in (Kind.WORD, Kind.QUOTED) and last.key not in _ENDINGS
    if not explicit and not (named and operand and before.key not in _OPERATORS):
        return Item(cursor)
    cursor.position = start + len(tokens) - 1 - explicit
    expression = cursor.since(start)
    cursor.accept("AS")
    return Item(expression, cursor.string() if last.kind is Kind.STRING else cursor.name())


def _sources(cursor: Cursor) -> list[FromItem]:
    sources: list[FromItem] = []
    while not cursor.done:
        join = set()
        while word := cursor.accept_any(*_JOIN_WORDS, "STRAIGHT_JOIN", "LATERAL", "ONLY"):
            join.add(word)
        if cursor.peek() == "(" and not is_query(cursor):
            found = _sources(cursor.group()) or [FromItem()]
        else:
            found = [_source(cursor)]
        cursor.until(_AFTER_SOURCE)
        found[0].join = frozenset(join)
        if cursor.accept("ON"):
            found[-1].on = _join_condition(cursor)
        elif cursor.accept("USING"):
            found[-1].using = cursor.names()
        sources += found
    return sources


def _join_condition(cursor: Cursor) -> Cursor:
    start = cursor.position
    cursor.until(_JOIN_WORDS)
    while cursor.peek() in ("LEFT", "RIGHT") and cursor.peek(1) == "(":
        cursor.take()
        cursor.until(_JOIN_WORDS)
    return cursor.since(start)


def _source(cursor: Cursor) -> FromItem:
    if cursor.peek() == "(":
        source = FromItem(query=read_select(cursor.group()))
    else:
        source = FromItem(cursor.qualified_name())
        source.alias = source.name[-1]
        source.arguments = cursor.group() if cursor.peek() == "(" else None
    if cursor.accept("AS") or (cursor.at_name and cursor.peek() not in _AFTER_SOURCE | _CLAUSES):
        source.alias = cursor.name()
        source.column_names = cursor.names() if cursor.peek() == "(" else ()
    return source
