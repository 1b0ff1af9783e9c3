"""Cuts a batch into statements, which T-SQL need not end with a semicolon, and into blocks."""

from cdclint.sources.procedural.blocks import (
    Block,
    Conditional,
    Loop,
    Node,
    until_outside_case,
)
from cdclint.sql.cursor import Cursor

STARTS = frozenset(
    """; ALTER BACKUP BEGIN BREAK BULK CHECKPOINT CLOSE COMMIT CONTINUE CREATE DBCC DEALLOCATE
    DECLARE DELETE DENY DROP ELSE END EXEC EXECUTE FETCH GOTO GRANT IF INSERT KILL MERGE OPEN PRINT
    RAISERROR RECONFIGURE RESTORE RETURN REVOKE ROLLBACK SAVE SELECT SET THROW TRUNCATE UPDATE USE
    WAITFOR WHILE""".split()  # noqa: SIM905
)
# The words after which each of those carries a statement on.
_CARRIES_ON_AFTER = {
    "SELECT": ("UNION", "EXCEPT", "INTERSECT", "FOR"),
    "UPDATE": ("FOR",),
    "INSERT": ("BULK",),
    "FETCH": ("ROW", "ROWS"),
    "END": ("ROW", "TRANSACTION_ID", "SEQUENCE_NUMBER"),
    "ROLLBACK": ("WITH",),
}
_COLUMN_PROPERTIES = ("MASKED", "ROWGUIDCOL", "SPARSE", "PERSISTED", "NOT", "HIDDEN")
# A statement that leads with one of these is not whole without one of the others.
_AWAITS = {
    "INSERT": ("SELECT", "EXEC", "EXECUTE"),
    "UPDATE": ("SET",),
    "WITH": ("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE"),
}
_NOT_BLOCKS = ("TRAN", "TRANSACTION", "DISTRIBUTED", "DIALOG", "CONVERSATION")


def read_batch(cursor: Cursor, in_block: bool = False) -> list[Node]:
    nodes = []
    while not cursor.done and not (in_block and cursor.peek() == "END"):
        if cursor.peek(1) == ":":  # A label.
            cursor.position += 2
        elif not cursor.accept(";"):
            nodes.append(_node(cursor))
    return nodes


def _node(cursor: Cursor) -> Node:
    start = cursor.position
    if cursor.peek() == "BEGIN" and cursor.peek(1) not in _NOT_BLOCKS:
        cursor.take()
        kind = cursor.accept_any("TRY", "CATCH")
        body = read_batch(cursor, in_block=True)
        cursor.expect("END")
        cursor.accept(kind or ";")
        # The migration went through, so what it does on an error does not count.
        return Block("", body=[] if kind == "CATCH" else body)
    if cursor.peek() not in ("IF", "WHILE"):
        return _statement(cursor)
    loops = cursor.take().key == "WHILE"
    condition = until_outside_case(cursor, *STARTS, "ENABLE", "DISABLE", "WITH")
    header, body = cursor.since(start), _branch(cursor)
    if loops:
        return Loop("", header, body, None, cursor.since(start))
    return Conditional(None, [(condition, body)], _branch(cursor) if cursor.accept("ELSE") else [])


def _branch(cursor: Cursor) -> list[Node]:
    while cursor.accept(";"):
        pass
    nodes = [_node(cursor)]
    if cursor.at("BEGIN", "CATCH"):
        _node(cursor)
    while cursor.accept(";"):
        pass
    return nodes


def _statement(cursor: Cursor) -> Cursor:
    start, verb = cursor.position, cursor.take().key
    if verb in ("GRANT", "DENY", "REVOKE"):
        cursor.until(("TO", "FROM", ";"))
    elif verb == "ALTER" and cursor.accept_any("TABLE", "DATABASE", "ROLE"):
        cursor.qualified_name()
        if cursor.accept("WITH"):
            cursor.take()
        cursor.accept_any("ALTER", "DROP", "SET")
    awaited = () if cursor.peek() == "STATISTICS" else _AWAITS.get(verb, ())
    while True:
        passed = until_outside_case(cursor, *((";",) if verb == "MERGE" else STARTS))
        if cursor.peek() in awaited and not passed.has("VALUES"):
            verb = cursor.peek()
            awaited = _AWAITS.get(verb, ())
        elif cursor.done or not _carries_on(cursor, verb):
            return cursor.since(start)
        cursor.take()


def _carries_on(cursor: Cursor, verb: str) -> bool:
    word, before, after = cursor.peek(), cursor.peek(-1), cursor.peek(1)
    if word in ("DELETE", "UPDATE") and before == "ON":
        return verb in ("CREATE", "ALTER") and after in ("CASCADE", "SET", "NO")
    return (
        before in _CARRIES_ON_AFTER.get(word, ())
        or (word == "SELECT" and before == "ALL" and cursor.peek(-2) == "UNION")
        or (word == "SET" and after in ("(", "NULL", "DEFAULT"))
        or (word == "DROP" and after in _COLUMN_PROPERTIES)
        or (cursor.at("IF", "EXISTS") and cursor.peek(2) != "(")
        or (word, after) == ("MERGE", "JOIN")
    )
