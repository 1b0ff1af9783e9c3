"""Cuts the body of a routine into blocks, branches and loops. PL/pgSQL and MySQL differ little."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import TypeAlias

from cdclint.model.record import record
from cdclint.sql.cursor import Cursor

Node: TypeAlias = "Cursor | Block | Conditional | Loop"
"""A cursor is one plain statement."""


@record
class Handler:
    conditions: Cursor
    body: list[Node]
    continues: bool = False
    undoes: bool = False


@dataclass(eq=False, repr=False)
class Block:
    """BEGIN to END."""

    label: str
    declarations: list[Cursor] = field(default_factory=list)
    body: list[Node] = field(default_factory=list)
    handlers: list[Handler] = field(default_factory=list)


@record
class Conditional:
    """IF or CASE."""

    subject: Cursor | None
    branches: list[tuple[Cursor, list[Node]]]
    otherwise: list[Node]


@record
class Loop:
    label: str
    header: Cursor
    """Such as `WHILE x` or `FOR r IN ...`; empty for a bare loop."""
    body: list[Node]
    until: Cursor | None
    whole: Cursor


def read_nodes(cursor: Cursor, enders: Container[str] = ()) -> list[Node]:
    nodes = []
    while not cursor.done and cursor.peek() not in enders:
        if not cursor.accept(";"):
            nodes.append(_node(cursor))
    return nodes


def until_outside_case(cursor: Cursor, *keys: str) -> Cursor:
    """Takes all before the first of `keys` that is in no bracket and no CASE expression."""
    start, depth = cursor.position, 0
    while True:
        cursor.until(("CASE", "END", *keys))
        if cursor.done or (depth == 0 and cursor.peek() in keys):
            return cursor.since(start)
        depth += {"CASE": 1, "END": -1}.get(cursor.take().key, 0)


def _node(cursor: Cursor) -> Node:
    label = _label(cursor)
    word = cursor.peek()
    if word in ("DECLARE", "BEGIN"):
        return _block(cursor, label)
    if word in ("IF", "CASE"):
        return _choice(cursor)
    if word in ("LOOP", "WHILE", "FOR", "FOREACH", "REPEAT"):
        return _loop(cursor, label)
    return cursor.until((";",))


def _label(cursor: Cursor) -> str:
    if cursor.accept("<", "<"):
        label = cursor.name().lower()
        cursor.expect(">", ">")
        return label
    if cursor.peek(1) != ":":
        return ""
    label = cursor.name().lower()
    cursor.take()
    return label


def _block(cursor: Cursor, label: str) -> Block:
    block = Block(label)
    while not cursor.accept("BEGIN"):
        if cursor.statement.dialect.plsql and cursor.peek() in ("PROCEDURE", "FUNCTION"):
            start = cursor.position
            if cursor.until(("IS", "AS", ";")) and cursor.accept_any("IS", "AS"):
                _block(cursor, "")
                block.body.append(cursor.since(start))
            cursor.expect(";")
        elif not cursor.accept("DECLARE"):
            block.declarations.append(cursor.until((";",)))
            cursor.expect(";")
    cursor.accept("NOT")
    cursor.accept("ATOMIC")
    while cursor.peek() == "DECLARE" and cursor.statement.dialect.sql_psm:
        _mysql_declaration(cursor, block)
    block.body += read_nodes(cursor, ("END", "EXCEPTION"))
    cursor.accept("EXCEPTION")
    while cursor.accept("WHEN"):
        conditions = cursor.until(("THEN",))
        cursor.expect("THEN")
        body, undoes = read_nodes(cursor, ("WHEN", "END")), not cursor.statement.dialect.plsql
        block.handlers.append(Handler(conditions, body, undoes=undoes))
    _end(cursor)
    return block


def _mysql_declaration(cursor: Cursor, block: Block) -> None:
    cursor.expect("DECLARE")
    if cursor.peek(1) == "HANDLER":
        continues = cursor.take().key == "CONTINUE"
        cursor.expect("HANDLER", "FOR")
        start = cursor.position
        while cursor.position == start or cursor.accept(","):
            cursor.accept_any("SQLSTATE", "NOT")
            cursor.accept("VALUE")
            cursor.take()
        block.handlers.append(Handler(cursor.since(start), [_node(cursor)], continues))
    else:
        block.declarations.append(cursor.until((";",)))
    cursor.expect(";")


def _choice(cursor: Cursor) -> Conditional:
    subject, branches = None, []
    if cursor.take().key == "CASE":
        subject = until_outside_case(cursor, "WHEN")
        cursor.expect("WHEN")
    while True:
        condition = until_outside_case(cursor, "THEN")
        cursor.expect("THEN")
        branches.append((condition, read_nodes(cursor, ("ELSIF", "ELSEIF", "WHEN", "ELSE", "END"))))
        if not cursor.accept_any("ELSIF", "ELSEIF", "WHEN"):
            break
    otherwise = read_nodes(cursor, ("END",)) if cursor.accept("ELSE") else []
    _end(cursor)
    return Conditional(subject, branches, otherwise)


def _loop(cursor: Cursor, label: str) -> Loop:
    start, header = cursor.position, cursor.until(("LOOP", "DO", "REPEAT"))
    cursor.take()
    body = read_nodes(cursor, ("END", "UNTIL"))
    until = until_outside_case(cursor, "END") if cursor.accept("UNTIL") else None
    _end(cursor)
    return Loop(label, header, body, until, cursor.since(start))


def _end(cursor: Cursor) -> None:
    cursor.expect("END")
    cursor.until((";",))
