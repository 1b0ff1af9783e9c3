"""The tokens of one statement."""

import re
from bisect import bisect_right
from enum import Enum
from functools import cache
from itertools import accumulate, islice
from operator import add

from cdclint.model.location import Location
from cdclint.sql.dialect import Dialect
from cdclint.sql.statements import Statement

MAX_TOKENS = 500_000
OPENERS = frozenset("([{")

_BRACKETS = OPENERS.union(")]}")
_OPERATORS = ("::", ":=", "..", "||", "&&", "=>", "->>", "->", "<=>", "<=", ">=", "<>", "!=")
_SYMBOLS = frozenset(_OPERATORS).union(c for c in map(chr, range(128)) if not c.isalnum()) - {"_"}
_ESCAPE = re.compile(r"\\(.)|''|\"\"", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "b": "\b", "%": "\\%", "_": "\\_"}


class Unreadable(Exception):
    """The SQL is not what its reader expected. The message is a clause, such as `expected (`."""


class Kind(Enum):
    WORD = 1
    """A keyword or bare name. A `${placeholder}` counts as part of one."""
    QUOTED = 2
    STRING = 3
    NUMBER = 4
    SYMBOL = 5
    END = 6


WORD, QUOTED, STRING = Kind.WORD, Kind.QUOTED, Kind.STRING
"""For the hottest code: Python 3.11 is slow to find an enum's member."""


class Tokenized:
    """A statement's tokens, without comments, as parallel lists that end with an empty token.

    Most tokens are only ever compared, so kinds, offsets and lines are worked out when asked for.
    """

    def __init__(self, statement: Statement) -> None:
        text, dialect = statement.text, statement.dialect
        if "/*" in text:
            text = _without_block_comments(text, dialect)
        parts = _pattern(dialect).split(text, MAX_TOKENS + 1)
        self.statement = statement
        # Each match adds five parts: the pattern's four groups, and the empty text between matches.
        texts: list[str] = parts[2::5]
        if texts[-1]:
            raise Unreadable(f"it has more than {MAX_TOKENS:,} tokens")
        self.texts = texts
        self.size = texts.index("", -2)
        tag = parts[5 * self.size - 1]
        if tag and not texts[self.size - 1].endswith(tag, len(tag)):
            raise Unreadable(f"its {tag} block is never closed")
        self._gaps: list[str] = parts[1::5]
        self._verbatim: list[str | None] = parts[3::5]
        self.keys = [kept or own.upper() for kept, own in zip(self._verbatim, texts, strict=True)]
        self.closers = {} if _BRACKETS.isdisjoint(self.keys) else _closers(self.keys)
        self._ends: list[int] = []
        self._breaks: list[int] = []
        self._located = statement.location

    def kind(self, index: int) -> Kind:
        text, dialect = self.texts[index], self.statement.dialect
        if self._verbatim[index]:
            if text[0] in dialect.name_quotes:
                return QUOTED
            return Kind.NUMBER if text[0] == "." or text[0].isdecimal() else STRING
        if text in _SYMBOLS and text not in dialect.name_letters:
            return Kind.SYMBOL
        return WORD if text else Kind.END

    def start(self, index: int) -> int:
        if not self._ends:
            self._ends = list(accumulate(map(add, map(len, self._gaps), map(len, self.texts))))
        return self._ends[index] - len(self.texts[index])

    def end(self, index: int) -> int:
        return self.start(index) + len(self.texts[index])

    def location(self, index: int) -> Location:
        text, first = self.statement.text, self.statement.location
        if not self._breaks:
            if self.statement.built or (first.line and "\n" not in text):
                return first
            self._breaks = list(accumulate([len(line) + 1 for line in text.split("\n")]))
        offset = self.start(index) if index >= 0 else 0
        line = (first.line or 1) + bisect_right(self._breaks, offset)
        if line != self._located.line:
            self._located = Location(first.file, line)
        return self._located


class Token:
    """`key` is what to compare: a word in upper case, or else the text, quotes included."""

    __slots__ = ("_all", "_index", "key", "text")

    def __init__(self, tokenized: Tokenized, index: int) -> None:
        self._all = tokenized
        self._index = index
        self.key = tokenized.keys[index]
        self.text = tokenized.texts[index]

    @property
    def kind(self) -> Kind:
        return self._all.kind(self._index)

    @property
    def start(self) -> int:
        return self._all.start(self._index)

    @property
    def end(self) -> int:
        return self._all.end(self._index)


def unquote(token: Token, dialect: Dialect) -> str:
    """What a string or quoted name stands for; the text of any other token."""
    text, kind = token.text, token.kind
    if kind is not STRING:
        return unquoted_name(text, dialect) if kind is QUOTED else text
    if text[0] == "$":
        tag = text.index("$", 1) + 1
        return text[tag:-tag]
    if text[0] in "qQ":
        return text[3:-2]
    backslashes = text[0] in "eE" or dialect.backslash_escapes
    text = text.lstrip(dialect.string_prefixes)
    quote = text[-1]
    width = 3 if dialect.triple_quotes and len(text) >= 6 and text.startswith(quote * 3) else 1
    inside = text[width:-width]
    if not backslashes:
        return inside.replace(quote * 2, quote)

    def meaning(escape: re.Match[str]) -> str:
        if escape[1] is None:
            return quote if escape[0][0] == quote else escape[0]
        return _ESCAPED.get(escape[1], escape[1])

    return _ESCAPE.sub(meaning, inside)


def unquoted_name(text: str, dialect: Dialect) -> str:
    inside, quote = text[1:-1], text[-1]
    if dialect.escapes_in_names and (quote in inside or "\\" in inside):
        return re.sub(rf"\\(.)|{quote}({quote})", r"\1\2", inside, flags=re.DOTALL)
    return inside.replace(quote * 2, quote) if quote in inside else inside


@cache
def _pattern(dialect: Dialect) -> re.Pattern[str]:
    """Its groups: the gap before a token, the token, that again if it keeps its case, its $tag$."""
    prefix = f"[{dialect.string_prefixes}]?" if dialect.string_prefixes else ""
    letter = rf"[\w{dialect.name_letters}]++|\$\{{[^{{}}\n]*+\}}|[^\x00-\x7f\s]"
    verbatim = (
        *dialect.quoted_names,
        f"{prefix}(?:{'|'.join(dialect.strings)})",
        r"(?:\d++(?:\.(?!\.)\d*+)?|(?<![\w`\")\].])\.\d++)(?:[eE][-+]?\d++)?(?!\w)",
        rf"({dialect.dollar_quote})(?>[^$]++|(?!\4)\$)*+\4?",
    )
    tokens = (
        # Later branches match these too, but more slowly.
        r"[A-Za-z_][A-Za-z_0-9]*+(?![^ \n,()])|[(),]",
        f"({'|'.join(verbatim)})",
        rf"(?:{letter})(?>{letter}|\$)*+",
        dialect.block_comment,
        *map(re.escape, _OPERATORS),
        r"\S|\Z",
    )
    gap = rf"\s*+(?>(?:(?:{dialect.line_comment})[^\n]*+|{dialect.filler})\s*+)*+"
    return re.compile(f"({gap})({'|'.join(tokens)})", re.DOTALL)


def _without_block_comments(text: str, dialect: Dialect) -> str:
    """Puts spaces for them, since a regular expression cannot close those that nest."""
    pieces: list[str] = []
    position = 0
    while True:
        tokens = islice(_pattern(dialect).finditer(text, position), MAX_TOKENS + 1)
        start = next((token.start(2) for token in tokens if token[2] == "/*"), None)
        if start is None:
            return "".join(pieces) + text[position:]
        end = dialect.comment_end(text, start) or len(text)
        pieces += [text[position:start], " " * (end - start)]
        position = end


def _closers(keys: list[str]) -> dict[int, int]:
    """The index of the token that closes each bracket."""
    closers, opened = {}, []
    for index, key in enumerate(keys):
        if key in _BRACKETS:
            if key in OPENERS:
                opened.append(index)
            elif opened:
                closers[opened.pop()] = index
    return closers
