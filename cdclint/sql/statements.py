"""Cuts a file into statements, as the database's own client would."""

import re
from collections.abc import Iterator
from functools import cache

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.sql.dialect import NEVER, Dialect

INVISIBLE = "\u180e\u200b-\u200f\u2060\ufeff"
"""A character class's worth of zero-width marks, which come along when SQL is pasted."""
_FLAGS = re.DOTALL | re.IGNORECASE
_END_OF_BATCH = "\x1e"
_DELIMITER = re.compile(r"DELIMITER[ \t]+(\S+)[^\n]*", re.IGNORECASE)
_END_OF_DATA = re.compile(r"\n\\\.[ \t]*(?=\n|\Z)")
# `begin` is a legal column name, so it opens a block only before a label or a statement.
_BEGINS = (
    r"(?<![\w$@.])BEGIN\b(?=(?:\s|(?:--|#)[^\n]*+|/\*(?!!).*?\*/|/\*!\d*+)*+(?:\(|[\w`]++\s*+:|(?:"
    r"ALTER|ANALYZE|ATOMIC|BEGIN|CALL|CASE|CLOSE|COMMIT|CREATE|DEALLOCATE|DECLARE|DELETE|DO|DROP"
    r"|EXECUTE|FETCH|FLUSH|FOR|GET|GRANT|IF|INSERT|ITERATE|KILL|LEAVE|LOOP|NOT\s+ATOMIC|OPEN"
    r"|OPTIMIZE|PREPARE|RENAME|REPEAT|REPLACE|RESIGNAL|RETURN|REVOKE|ROLLBACK|SAVEPOINT|SELECT|SET"
    r"|SHOW|SIGNAL|START|TRUNCATE|UPDATE|WHILE|WITH)\b))"
)
_ENDS = re.compile(r"END(?!\w|\s+(?:IF|LOOP|WHILE|REPEAT|CASE|FOR)\b)", re.IGNORECASE)
_PLSQL = re.compile(
    r"BEGIN\b|DECLARE\b|<<|CREATE\s+(?:OR\s+REPLACE\s+)?(?:\w*EDITIONABLE\s+)?"
    r"(?:PROCEDURE|FUNCTION|TRIGGER|PACKAGE|TYPE\s+BODY|AND|JAVA)\b",
    _FLAGS,
)
# By now a separator is a second semicolon. Where a runner needs none, DDL shows the unit's end.
_AFTER_PLSQL = re.compile(r"[;/]|(?:CREATE|ALTER|DROP|RENAME|GRANT)\s", _FLAGS)
_BLANKS = re.compile(r"(?:\s++|--[^\n]*+|/\*.*?\*/)*+", _FLAGS)


@record
class Statement:
    text: str
    """The SQL from its first token up to its semicolon, with the comments inside it."""
    location: Location
    dialect: Dialect
    built: bool = False
    """The statement is dynamic SQL, so all of it is located at the line that ran it."""


def split(file: SourceFile, dialect: Dialect, skip_rows: bool = False) -> Iterator[Statement]:
    """The file's statements. Raises `InputError` at an unclosed quote, comment or routine.

    With `skip_rows`, plain INSERT statements are passed over at the speed of white space.
    """
    text = file.text
    if dialect.batch_separator != NEVER:
        end = _END_OF_BATCH if dialect.whole_batches else ";"
        text = re.sub(rf"(?im)^[ \t]*(?:{dialect.batch_separator})[ \t]*$", end, text)
    script = Statement(text, Location(file.path, 1), dialect)
    return _Splitter(script, skip_rows).statements()


def split_built(text: str, location: Location, dialect: Dialect) -> Iterator[Statement]:
    """Cuts SQL that the statement at `location` put together and ran."""
    return _Splitter(Statement(text, location, dialect, built=True)).statements()


class _Patterns:
    def __init__(self, dialect: Dialect, delimiter: str, skip_rows: bool) -> None:
        quoted = "|".join((*dialect.strings, *dialect.quoted_names))
        comment = rf"(?:{dialect.line_comment})[^\n]*+"
        end = f";|{re.escape(delimiter)}"
        bracket = r"\[" if dialect.quotes_names_with("[") else ""
        plain = rf"[^;'\"`{bracket}$#/\\\-{re.escape(delimiter[0])}]++"
        stops = f"{end}|{dialect.send_command}|{dialect.block_comment}|{dialect.dollar_quote}"
        other = rf"(?!{stops})[^'\"]"
        unclosed = "(?!`)" if "`" in quoted else ""
        # Bounded repeats keep the matcher's stack small on a statement of any length.
        row = rf"(?:INSERT|insert)\s(?:{plain}|{quoted}|-(?!-)){{0,500}}+;\s*+"
        rows = rf"{row}|BEGIN;\s*+(?:{row}){{1,500}}+COMMIT;" if skip_rows else NEVER
        self.gap = re.compile(
            rf"(?:[\s{INVISIBLE}]++|{end}|{comment}|{dialect.filler}|{rows}){{0,500}}", re.DOTALL
        )
        self.run = re.compile(
            rf"(?:{plain}|{quoted}|(?!{end}){comment}|{unclosed}{other}){{0,500}}", re.DOTALL
        )
        self.block_comment = re.compile(dialect.block_comment)
        self.dollar_quote = re.compile(dialect.dollar_quote)
        self.client_command = re.compile(dialect.client_command, _FLAGS)
        self.send_command = re.compile(dialect.send_command)
        self.inline_data = re.compile(dialect.inline_data, _FLAGS)
        self.routine = re.compile(dialect.routine, _FLAGS)
        self.begins = rf"{quoted}|{comment}|/\*(?!!).*?\*/|({_BEGINS})"


_patterns = cache(_Patterns)


class _Splitter:
    def __init__(self, script: Statement, skip_rows: bool = False) -> None:
        self._script = script
        self._text = script.text
        self._dialect = script.dialect
        self._delimiter = _END_OF_BATCH if script.dialect.whole_batches else ";"
        self._skip_rows = skip_rows
        self._patterns = _patterns(script.dialect, self._delimiter, skip_rows)
        self._line, self._counted = script.location.line or 1, 0

    def statements(self) -> Iterator[Statement]:
        text, position = self._text, 0
        while (start := self._skip_gap(position)) < len(text):
            if self._dialect.delimiter_command and (change := _DELIMITER.match(text, start)):
                self._delimiter, position = change[1], change.end()
                self._patterns = _patterns(self._dialect, self._delimiter, self._skip_rows)
                continue
            position = self._statement_end(start)
            own = text[start:position].rstrip()
            yield Statement(own, self._at(start), self._dialect, self._script.built)
            if self._patterns.inline_data.match(text, start, position):
                data = _END_OF_DATA.search(text, position)
                position = data.end() if data else len(text)

    def _at(self, position: int) -> Location:
        if self._script.built:
            return self._script.location
        self._line += self._text.count("\n", self._counted, position)
        self._counted = position
        return Location(self._script.location.file, self._line)

    def _unclosed(self, position: int, what: str) -> InputError:
        return InputError.at(self._at(position), f"the {what} that opens here is never closed")

    def _skip_gap(self, position: int) -> int:
        while True:
            gap = self._patterns.gap.match(self._text, position)
            if gap and gap.end() > position:
                position = gap.end()
            elif self._patterns.block_comment.match(self._text, position):
                position = self._comment_end(position)
            else:
                return position

    def _comment_end(self, start: int) -> int:
        end = self._dialect.comment_end(self._text, start)
        if end < 0:
            raise self._unclosed(start, "comment")
        return end

    def _statement_end(self, start: int) -> int:
        if command := self._patterns.client_command.match(self._text, start):
            return command.end()
        end = self._next_end(start)
        while self._dialect.whole_batches and self._text.startswith(";", end):
            end = self._next_end(end + 1)
        if self._dialect.plsql and _PLSQL.match(self._text, start):
            return self._plsql_end(end)
        if self._patterns.routine.match(self._text, start, end):
            return self._routine_end(start, end)
        return end

    def _plsql_end(self, end: int) -> int:
        while end < len(self._text) and (gap := _BLANKS.match(self._text, end + 1)):
            if gap.end() == len(self._text) or _AFTER_PLSQL.match(self._text, gap.end()):
                break
            end = self._next_end(gap.end())
        return end

    def _at_custom_delimiter(self, position: int) -> bool:
        return self._delimiter != ";" and self._text.startswith(self._delimiter, position)

    def _next_end(self, position: int) -> int:
        text, patterns = self._text, self._patterns
        while position < len(text) and text[position] != ";":
            run = patterns.run.match(text, position)
            if run and run.end() > position:
                position = run.end()
            elif self._at_custom_delimiter(position) or patterns.send_command.match(text, position):
                break
            elif patterns.block_comment.match(text, position):
                position = self._comment_end(position)
            elif tag := patterns.dollar_quote.match(text, position):
                close = text.find(tag[0], tag.end())
                if close < 0:
                    raise self._unclosed(position, f"{tag[0]} block")
                position = close + len(tag[0])
            else:
                raise self._unclosed(position, f"{text[position]} quote")
        return position

    def _routine_end(self, start: int, end: int) -> int:
        """A block's END always follows a semicolon, which tells it from the END of a CASE."""
        text, begins = self._text, re.compile(self._patterns.begins, _FLAGS)
        piece, depth, enclosed = start, 0, self._delimiter == ";"
        while not self._at_custom_delimiter(end):
            depth += sum(1 for found in begins.finditer(text, piece, end) if found[1])
            enclosed = enclosed or depth > 0
            depth -= bool(_ENDS.match(text, piece, end))
            if depth <= 0 and (enclosed or end == len(text)):
                break
            if end == len(text):
                raise self._unclosed(start, "routine")
            if self._at_custom_delimiter(_after_space(text, end + 1)):
                break
            piece = self._skip_gap(end)
            end = self._next_end(piece)
        return end


def _after_space(text: str, position: int) -> int:
    while position < len(text) and text[position].isspace():
        position += 1
    return position
