"""How each dialect writes quotes and comments, as regular expressions."""

import re
from dataclasses import dataclass


def _doubled(quote: str) -> str:
    return f"{quote}[^{quote}]*+(?:{quote}{quote}[^{quote}]*+)*+{quote}"


def _escaped(quote: str) -> str:
    plain = rf"[^{quote}\\]*+"
    return rf"{quote}{plain}(?:(?:\\.|{quote}{quote}){plain})*+{quote}"


def _tripled(quote: str) -> str:
    return rf"{quote * 3}.*?(?<!\\){quote * 3}"


_AFTER_E = r"(?<=[eE])(?<![\w$][eE])"
_NOT_AFTER_E = r"(?:(?<![eE])|(?<=[\w$][eE]))"
_TAGGED = r"(?<![\w$])\$(?:[^\W\d]\w*+)?\$"
_COMMENT_EDGE = re.compile(r"/\*|\*/")


@dataclass(frozen=True, slots=True)
class Lexicon:
    strings: tuple[str, ...]
    quoted_names: tuple[str, ...]
    line_comment: str = "--"
    """What opens one."""
    block_comment: str = r"/\*"
    nested_comments: bool = False
    dollar_quote: str = "(?!)"
    """What opens one; the same text closes it."""
    filler: str = "(?!)"
    """Text that counts as white space."""
    backslash_escapes: bool = True
    client_command: str = "(?!)"
    """A line between statements that the command-line client keeps to itself."""
    send_command: str = "(?!)"
    """A client command that ends the statement before it."""
    inline_data: str = "(?!)"
    r"""A statement that is followed by rows, up to a line holding `\.`."""
    routine: str = "(?!)"
    """A statement in which `BEGIN` and `END` enclose semicolons."""
    delimiter_command: bool = False

    def comment_end(self, text: str, start: int) -> int:
        """Where the block comment that opens at `start` ends, or -1."""
        if not self.nested_comments:
            close = text.find("*/", start + 2)
            return close + 2 if close >= 0 else -1
        depth = 0
        for edge in _COMMENT_EDGE.finditer(text, start):
            depth += 1 if edge[0] == "/*" else -1
            if depth == 0:
                return edge.end()
        return -1


# MySQL runs what lies in /*!50100 ... */. Version 999999 is MariaDB's note to its own client.
_VERSIONED = r"!(?!999999)"

LEXICONS = {
    "postgres": Lexicon(
        strings=(_NOT_AFTER_E + _doubled("'"), _AFTER_E + _escaped("'")),
        quoted_names=(_doubled('"'),),
        nested_comments=True,
        dollar_quote=_TAGGED,
        backslash_escapes=False,
        client_command=r"\\[^\n]*",
        send_command=r"\\g",
        inline_data=r"\\?COPY\b.*\bFROM\s++STDIN\b",
        routine=r"CREATE\s+(?:OR\s+REPLACE\s+)?(?:FUNCTION|PROCEDURE)\b[^$]*\bBEGIN\s+ATOMIC\b",
    ),
    "mysql": Lexicon(
        strings=(_escaped("'"), _escaped('"')),
        quoted_names=(_doubled("`"),),
        # The server wants a space after the dashes, but runners strip such lines themselves.
        line_comment=r"#|--(?![\d(])|(?<![^\n])--",
        block_comment=rf"/\*(?!{_VERSIONED})",
        filler=rf"/\*{_VERSIONED}\d*|\*/(?!\*)",
        client_command=r"(?:\\|source[ \t])[^\n]*",
        routine=r"BEGIN\s+NOT\s+ATOMIC\b|CREATE\b(?:\s|\*/|/\*!\d*|OR\s+REPLACE\b"
        r"|DEFINER\s*=\s*[^\s@]+(?:\s*@\s*\S+)?)*+(?:PROCEDURE|FUNCTION|TRIGGER|EVENT)\b",
        delimiter_command=True,
    ),
    "clickhouse": Lexicon(
        strings=(_escaped("'"),),
        quoted_names=(_escaped('"'), _escaped("`")),
        line_comment=r"--|//|#[ !]",
        nested_comments=True,
        dollar_quote=_TAGGED,
    ),
    "bigquery": Lexicon(
        strings=(_tripled("'"), _tripled('"'), _escaped("'"), _escaped('"')),
        quoted_names=(_escaped("`"),),
        line_comment=r"--|#",
    ),
    "snowflake": Lexicon(
        strings=(_escaped("'"),),
        quoted_names=(_doubled('"'),),
        line_comment=r"--|//",
        dollar_quote=r"\$\$",
        client_command=r"![^\n]*",
    ),
    "spark": Lexicon(
        strings=(_escaped("'"), _escaped('"')),
        quoted_names=(_doubled("`"),),
        nested_comments=True,
    ),
    "trino": Lexicon(
        strings=(_doubled("'"),), quoted_names=(_doubled('"'),), backslash_escapes=False
    ),
}
