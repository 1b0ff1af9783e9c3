"""The tokens of one statement."""

import re
from enum import Enum
from functools import cache

from cdclint.sql.dialect import Dialect

MAX_TOKENS = 500_000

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


class Token:
    """`key` is what to compare: a word in upper case, or else the text, quotes included."""

    __slots__ = ("end", "key", "kind", "start", "text")

    def __init__(self, kind: Kind, text: str, key: str, start: int, end: int) -> None:
        self.kind = kind
        self.text = text
        self.key = key
        self.start = start
        self.end = end

    def __repr__(self) -> str:
        return f"Token({self.kind.name}, {self.text!r})"


def unquote(token: Token, dialect: Dialect) -> str:
    """What a string or quoted name stands for; the text of any other token."""
    text = token.text
    if token.kind is not STRING and token.kind is not QUOTED:
        return text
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
    if token.kind is QUOTED and dialect.escapes_in_names:
        return re.sub(rf"\\(.)|{quote}({quote})", r"\1\2", inside, flags=re.DOTALL)
    if token.kind is QUOTED or not backslashes:
        return inside.replace(quote * 2, quote)

    def meaning(escape: re.Match[str]) -> str:
        if escape[1] is None:
            return quote if escape[0][0] == quote else escape[0]
        return _ESCAPED.get(escape[1], escape[1])

    return _ESCAPE.sub(meaning, inside)


_COMMENT_GROUP = 5
_KINDS = (None, WORD, Kind.SYMBOL, STRING, Kind.NUMBER, None, None, WORD, QUOTED, Kind.SYMBOL)
"""By the pattern's group. The first two repeat later ones, to find the commonest tokens soonest."""


@cache
def _pattern(dialect: Dialect) -> re.Pattern[str]:
    prefix = f"[{dialect.string_prefixes}]?" if dialect.string_prefixes else ""
    letter = rf"(?:[\w{dialect.name_letters}]++|\$\{{[^{{}}\n]*+\}}|[^\x00-\x7f\s])"
    return re.compile(
        r"\s*+(?:([A-Za-z_]\w*+(?=[\s,()]))|([(),])"
        rf"|({prefix}(?:{'|'.join(dialect.strings)}))"
        r"|((?:\d++(?:\.(?!\.)\d*+)?|(?<![\w`\")\].])\.\d++)(?:[eE][-+]?\d++)?(?!\w))"
        rf"|(?:{dialect.line_comment})[^\n]*+|{dialect.filler}"
        rf"|({dialect.block_comment})|({dialect.dollar_quote})"
        rf"|({letter}(?:{letter}|\$)*)"
        rf"|({'|'.join(dialect.quoted_names)})"
        r"|(::|:=|\.\.|\|\||&&|=>|->>?|<=>?|>=|<>|!=|\S)|\Z)",
        re.DOTALL,
    )


def tokenize(text: str, dialect: Dialect) -> list[Token]:
    """The tokens of `text`, without comments. Offsets count from its start."""
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        position = _scan(text, position, dialect, tokens)
    return tokens


def _scan(text: str, position: int, dialect: Dialect, tokens: list[Token]) -> int:
    """Reads up to and including the first thing that a regular expression cannot close."""
    for match in _pattern(dialect).finditer(text, position):
        group = match.lastindex
        if group is None:
            continue
        if len(tokens) >= MAX_TOKENS:
            raise Unreadable(f"it has more than {MAX_TOKENS:,} tokens")
        kind, found, end = _KINDS[group], match[group], match.end()
        start = end - len(found)
        if kind is not None:
            tokens.append(Token(kind, found, found.upper() if kind is WORD else found, start, end))
        elif group == _COMMENT_GROUP:
            end = dialect.comment_end(text, start)
            return len(text) if end < 0 else end
        else:
            close = text.find(found, end)
            if close < 0:
                raise Unreadable(f"its {found} block is never closed")
            found = text[start : close + len(found)]
            tokens.append(Token(STRING, found, found, start, start + len(found)))
            return start + len(found)
    return len(text)
