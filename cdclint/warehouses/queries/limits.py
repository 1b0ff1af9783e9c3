"""How deep a query may go. Compiled sqlglot kills the process if it runs out of stack."""

from collections.abc import Sequence

from sqlglot.tokenizer_core import Token, TokenType

from cdclint.sql.tokens import Unreadable

MAX_NESTING = 100
MAX_JOINS = 500
MAX_OPEN_TOKENS = 2000
"""Of the expressions that enclose any one place. The parser may recurse once for each."""

TOO_DEEP = "it is nested too deeply"

_OPENERS = frozenset({TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE})
_CLOSERS = frozenset({TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END})
_SEPARATORS = frozenset(
    {TokenType.COMMA, TokenType.AND, TokenType.OR, TokenType.WHEN, TokenType.UNION, TokenType.JOIN}
)
_NESTED_TYPES = frozenset({"ARRAY", "STRUCT", "MAP", "RANGE", "TUPLE", "LIST", "OBJECT"})


def check_depth(tokens: Sequence[Token]) -> None:
    if len(tokens) <= MAX_NESTING:
        return
    opened = [0]
    """For each open bracket, how many tokens were open at it."""
    open_tokens = angles = joins = subscripts = 0
    for index, token in enumerate(tokens):
        kind = token.token_type
        open_tokens += 1
        if kind in _SEPARATORS:
            open_tokens = opened[-1]
            joins += kind is TokenType.JOIN
        elif kind in _OPENERS:
            opened.append(open_tokens)
            chained = tokens[index - 1].token_type is TokenType.R_BRACKET
            subscripts = subscripts + 1 if chained else 0
        elif kind in _CLOSERS and len(opened) > 1:
            open_tokens = opened.pop()
        elif kind is TokenType.LT:
            angles += tokens[index - 1].text.upper() in _NESTED_TYPES
        elif kind is TokenType.GT and angles:
            angles -= 1
        if len(opened) + angles + subscripts > MAX_NESTING or open_tokens > MAX_OPEN_TOKENS:
            raise Unreadable(TOO_DEEP)
    if joins > MAX_JOINS:
        raise Unreadable(f"it has more than {MAX_JOINS} joins")


class Depth:
    """Entered once for each level of a tree that is being walked."""

    def __init__(self) -> None:
        self._levels = 0

    def __enter__(self) -> None:
        if self._levels >= MAX_NESTING:
            raise Unreadable(TOO_DEEP)
        self._levels += 1

    def __exit__(self, *_: object) -> None:
        self._levels -= 1
