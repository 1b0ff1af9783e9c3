"""Hands each statement to what reads it, and reports those that nothing can."""

from cdclint.model.files import SourceFile
from cdclint.sources.commands import command_of, might_shape_tables
from cdclint.sources.state import doubts
from cdclint.sources.state.database import Database
from cdclint.sql.cursor import Cursor
from cdclint.sql.statements import Statement, split
from cdclint.sql.tokens import Unreadable


class Replay:
    def __init__(self, database: Database) -> None:
        self._database = database

    def run_file(self, file: SourceFile) -> None:
        for statement in split(file, self._database.dialect):
            self.run(statement)
        self._database.end_file()

    def run(self, statement: Statement) -> None:
        command = command_of(statement.text)
        try:
            if reader := self._database.reader(command):
                reader(Cursor.of(statement))
            elif might_shape_tables(command, statement.text):
                raise Unreadable("it is not a statement that cdclint knows")
        except Unreadable as cause:
            self._database.note(doubts.unread_statement(statement, cause), hides_tables=True)
