"""Cuts a script into statements, and makes SQL of the variables and macros left in them."""

import re
from collections.abc import Iterator

from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.statements import INVISIBLE, Statement, split

_HOLE = r"\$\{[^{}`\n]*+\}|\{\{[^{}`\n]*+\}\}|\{ *+[A-Za-z_][\w.]*+(?: *+:[^{}`\n]*+)?\}"
_HOLE += r"|\$[A-Z_][A-Z0-9_]++(?!\$)"
_COMMENT = rf"(?:{CLICKHOUSE.line_comment})[^\n]*+|/\*.*?\*/"
_QUOTED_OR_COMMENT = "|".join((*CLICKHOUSE.strings, *CLICKHOUSE.quoted_names, _COMMENT))
_BARE = re.compile(
    rf"{_QUOTED_OR_COMMENT}|\b(\w++(?>(?:{_HOLE})\w*+)++)|((?>(?:{_HOLE})\w*+)++)", re.S
)
_QUOTED = re.compile(rf"`(?:{_HOLE})`")
_NEXT_STATEMENT = re.compile(
    rf"{_QUOTED_OR_COMMENT}|\n[ \t]*+((?:CREATE|DROP|ALTER)\s++(?:OR\s++REPLACE\s++)?"
    r"(?:TABLE|VIEW|MATERIALIZED\s++VIEW|DATABASE)\s++(?!ON\b|,))",
    re.IGNORECASE | re.DOTALL,
)
_ZERO_WIDTH = re.compile(rf"{_QUOTED_OR_COMMENT}|([{INVISIBLE}])", re.DOTALL)
_MAY_BE_JOINED = re.compile(r"\n[ \t]*+(?:CREATE|DROP|ALTER)\b", re.IGNORECASE)
_INSERT = re.compile(r"INSERT\b", re.IGNORECASE)


def statements_of(script: SourceFile) -> Iterator[Statement]:
    for statement in split(script, CLICKHOUSE):
        text, at = statement.text, statement.location
        if _INSERT.match(text) and not _MAY_BE_JOINED.search(text):
            continue  # A seed may hold a million of these.
        if not text.isascii():
            # ClickHouse takes a zero-width character for a space.
            text = _ZERO_WIDTH.sub(lambda found: " " if found[1] else found[0], text)
        if "{" in text or "$" in text:
            # `${DB}.orders` and `ON CLUSTER {cluster}` become names in backticks.
            text = _BARE.sub(lambda found: f"`{found[0]}`" if found.lastindex else found[0], text)
        # A script that is run piece by piece in an editor often lacks its semicolons.
        start = 0
        for found in _NEXT_STATEMENT.finditer(text) if _MAY_BE_JOINED.search(text) else ():
            if found[1]:
                part, start = text[start : found.start(1)], found.start(1)
                yield Statement(part, at, CLICKHOUSE)
                at = Location(at.file, (at.line or 1) + part.count("\n"))
        yield Statement(text[start:], at, CLICKHOUSE)


def is_placeholder(cursor: Cursor) -> bool:
    return _QUOTED.fullmatch(cursor.token.text) is not None
