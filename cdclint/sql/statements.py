"""Cuts a file into statements, as the database's own client would."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.sql.dialect import NEVER, Dialect

INVISIBLE = "\u180e\u200b-\u200f\u2060\ufeff"
"""A character class's worth of zero-width marks, which come along when SQL is pasted."""
_END_OF_BATCH = "\x1e"
_DELIMITER = r"DELIMITER[ \t]+(\S+)[^\n]*"
_END_OF_DATA = r"\n\\\.[ \t]*(?=\n|\Z)"
# `begin` is a legal column name, so it opens a block only before a label or a statement.
_BEGINS = (
    r"(?<![\w$@.])BEGIN\b(?=(?>\s|(?:--|#)[^\n]*+|/\*(?!!).*?\*/|/\*!\d*+)*+(?:\(|[\w`]++\s*+:|(?:"
    r"ALTER|ANALYZE|ATOMIC|BEGIN|CALL|CASE|CLOSE|COMMIT|CREATE|DEALLOCATE|DECLARE|DELETE|DO|DROP"
    r"|EXECUTE|FETCH|FLUSH|FOR|GET|GRANT|IF|INSERT|ITERATE|KILL|LEAVE|LOOP|NOT\s+ATOMIC|OPEN"
    r"|OPTIMIZE|PREPARE|RENAME|REPEAT|REPLACE|RESIGNAL|RETURN|REVOKE|ROLLBACK|SAVEPOINT|SELECT|SET"
    r"|SHOW|SIGNAL|START|TRUNCATE|UPDATE|WHILE|WITH)\b))"
)
_ENDS = r"END(?!\w|\s+(?:IF|LOOP|WHILE|REPEAT|CASE|FOR)\b)"
_PLSQL = (
    r"BEGIN\b|DECLARE\b|<<|CREATE\s+(?:OR\s+REPLACE\s+)?(?:\w*EDITIONABLE\s+)?"
    r"(?:PROCEDURE|FUNCTION|TRIGGER|PACKAGE|TYPE\s+BODY|AND|JAVA)\b"
)
# By now a separator is a second semicolon. Where a runner needs none, DDL shows the unit's end.
_AFTER_PLSQL = r"[;/]|(?:CREATE|ALTER|DROP|RENAME|GRANT)\s|\Z"
_BLANKS = r"(?>\s++|--[^\n]*+|/\*.*?\*/)*+"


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
    skip_rows = skip_rows and ("INSERT" in text or "insert" in text)
    return _Splitter(text, Location(file.path, 1), dialect).statements(skip_rows)


def split_built(text: str, location: Location, dialect: Dialect) -> Iterator[Statement]:
    """Cuts SQL that the statement at `location` put together and ran."""
    return _Splitter(text, location, dialect, built=True).statements()


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiles at first use a pattern that few scripts need."""
    return re.compile(pattern, re.DOTALL | re.IGNORECASE)


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    """Where what matches at `position` ends."""
    match = pattern.match(text, position)
    return match.end() if match else position


class _Patterns:
    """A group that repeats is atomic: Python before 3.11.5 misreads the plain possessive form."""

    def __init__(self, dialect: Dialect, delimiter: str) -> None:
        self.delimiter = delimiter
        quoted = "|".join((*dialect.quoted_names, *dialect.strings))
        comment = rf"(?:{dialect.line_comment})[^\n]*+"
        end = f";|{re.escape(delimiter)}"
        bracket = r"\[" if dialect.quotes_names_with("[") else ""
        plain = rf"[^;'\"`{bracket}$#/\\\-{re.escape(delimiter[0])}]++"
        stops = f"{end}|{dialect.send_command}|{dialect.block_comment}|{dialect.dollar_quote}"
        other = rf"(?!{stops})[^'\"]"
        unclosed = "(?!`)" if "`" in quoted else ""
        self.gap = re.compile(rf"(?>[\s{INVISIBLE}]++|{end}|{comment}|{dialect.filler})*+")
        self.run = re.compile(
            rf"(?>{plain}|{quoted}|(?!{end}){comment}|{unclosed}{other})*+", re.DOTALL
        )
        self.client_command = _compiled(dialect.client_command)
        self.unusual = _compiled(f"{dialect.routine}|{dialect.inline_data}")
        self.begins = rf"{quoted}|{comment}|/\*(?!!).*?\*/|({_BEGINS})"
        self._row = rf"(?:INSERT|insert)\s(?>{plain}|{quoted}|-(?!-))*+;\s*+"

    @cached_property
    def rows(self) -> re.Pattern[str]:
        """Plain INSERT statements, alone or as the whole of a transaction."""
        return re.compile(rf"(?>{self._row}|BEGIN;\s*+(?>{self._row})++COMMIT;\s*+)*+", re.DOTALL)


_patterns = lru_cache(maxsize=64)(_Patterns)


class _Splitter:
    def __init__(
        self, text: str, location: Location, dialect: Dialect, built: bool = False
    ) -> None:
        self._text = text
        self._location = location
        self._dialect = dialect
        self._built = built
        self._patterns = _patterns(dialect, _END_OF_BATCH if dialect.whole_batches else ";")
        self._line, self._counted = location.line or 1, 0

    def statements(self, skip_rows: bool = False) -> Iterator[Statement]:
        text, dialect, position = self._text, self._dialect, 0
        while (start := self._skip_gap(position)) < len(text):
            if skip_rows and (position := _past(self._patterns.rows, text, start)) > start:
                continue
            if dialect.delimiter_command and (change := _compiled(_DELIMITER).match(text, start)):
                self._patterns, position = _patterns(dialect, change[1]), change.end()
                continue
            end, position = self._statement_end(start)
            yield Statement(text[start:end].rstrip(), self._at(start), dialect, self._built)

    def _at(self, position: int) -> Location:
        if self._built:
            return self._location
        self._line += self._text.count("\n", self._counted, position)
        self._counted = position
        return Location(self._location.file, self._line)

    def _unclosed(self, position: int, what: str) -> InputError:
        return InputError.at(self._at(position), f"the {what} that opens here is never closed")

    def _skip_gap(self, position: int) -> int:
        while True:
            position = _past(self._patterns.gap, self._text, position)
            if not self._text.startswith("/*", position):
                return position
            position = self._comment_end(position)

    def _comment_end(self, start: int) -> int:
        end = self._dialect.comment_end(self._text, start)
        if end is None:
            raise self._unclosed(start, "comment")
        return end

    def _statement_end(self, start: int) -> tuple[int, int]:
        """Where the statement ends, and where any rows that follow it do."""
        text, dialect = self._text, self._dialect
        if command := self._patterns.client_command.match(text, start):
            end = command.end()
        else:
            end = self._next_end(start)
            while dialect.whole_batches and text.startswith(";", end):
                end = self._next_end(end + 1)
            if dialect.plsql and _compiled(_PLSQL).match(text, start):
                end = self._plsql_end(end)
        if not self._patterns.unusual.match(text, start, end):
            return end, end
        if _compiled(dialect.inline_data).match(text, start, end):
            rows = _compiled(_END_OF_DATA).search(text, end)
            return end, rows.end() if rows else len(text)
        end = self._routine_end(start, end)
        return end, end

    def _plsql_end(self, end: int) -> int:
        while end < len(self._text):
            start = _past(_compiled(_BLANKS), self._text, end + 1)
            if _compiled(_AFTER_PLSQL).match(self._text, start):
                break
            end = self._next_end(start)
        return end

    def _at_custom_delimiter(self, position: int) -> bool:
        delimiter = self._patterns.delimiter
        return delimiter != ";" and self._text.startswith(delimiter, position)

    def _next_end(self, position: int) -> int:
        text, dialect = self._text, self._dialect
        while True:
            position = _past(self._patterns.run, text, position)
            if text[position : position + 1] in ("", ";") or self._at_custom_delimiter(position):
                return position
            if text.startswith("/*", position):
                position = self._comment_end(position)
            elif tag := _compiled(dialect.dollar_quote).match(text, position):
                close = text.find(tag[0], tag.end())
                if close < 0:
                    raise self._unclosed(position, f"{tag[0]} block")
                position = close + len(tag[0])
            elif _compiled(dialect.send_command).match(text, position):
                return position
            else:
                raise self._unclosed(position, f"{text[position]} quote")

    def _routine_end(self, start: int, end: int) -> int:
        """A block's END always follows a semicolon, which tells it from the END of a CASE."""
        text, begins = self._text, _compiled(self._patterns.begins)
        piece, depth, enclosed = start, 0, self._patterns.delimiter == ";"
        while not self._at_custom_delimiter(end):
            depth += sum(1 for found in begins.finditer(text, piece, end) if found[1])
            enclosed = enclosed or depth > 0
            depth -= bool(_compiled(_ENDS).match(text, piece, end))
            if depth <= 0 and (enclosed or end == len(text)):
                break
            if end == len(text):
                raise self._unclosed(start, "routine")
            if self._at_custom_delimiter(_past(_compiled(r"\s*"), text, end + 1)):
                break
            piece = self._skip_gap(end)
            end = self._next_end(piece)
        return end
