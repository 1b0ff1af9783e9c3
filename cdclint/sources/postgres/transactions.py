"""Transactions. The replay cannot undo DDL, so a ROLLBACK marks the changed tables incomplete."""

from cdclint.sources.postgres.state import PostgresState
from cdclint.sql.cursor import Cursor


def begin(database: PostgresState, _: Cursor) -> None:
    database.undo_marks.append(len(database.changed))


def commit(database: PostgresState, _: Cursor) -> None:
    database.end_transaction()


def roll_back(database: PostgresState, cursor: Cursor) -> None:
    marks, partial = database.undo_marks, cursor.has("TO")
    if marks:
        database.roll_back(marks[-1 if partial else 0], cursor.location)
    if not partial:
        database.end_transaction()
