"""JSON with positions, which the standard library does not give, and with bare placeholders."""

import json
import re

from cdclint.connect.config.nodes import (
    Malformed,
    Member,
    Members,
    Node,
    Scalar,
    Syntax,
    Tree,
    check_limits,
)
from cdclint.model.config import Quoting

_SPACE = re.compile(r"[ \t\r\n]*")
_BARE = re.compile(
    r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
    r"|\$\{[^{}\n]+\}|\$[A-Z_][A-Z0-9_]*|<[\w -]+>|\{\{[^{}\n]+\}\}"
)
_DECODER = json.JSONDecoder()


def parse_json(text: str) -> Tree:
    parser = _JsonParser(text)
    root = parser.value(1)
    if parser.peek():
        raise parser.mistake("nothing more")
    return Tree(Syntax.JSON, [root], parser.scalars, [])


def parse_json_at(text: str, start: int, line: int) -> tuple[Tree | None, int]:
    """The value that begins at `start`, if it is valid, and the offset where reading stopped."""
    parser = _JsonParser(text, start, line)
    try:
        return Tree(Syntax.JSON, [parser.value(1)], parser.scalars, []), parser.index
    except Malformed:
        return None, parser.index


class _JsonParser:
    def __init__(self, text: str, start: int = 0, line: int = 1) -> None:
        self.scalars: list[Scalar] = []
        self._text = text
        self.index = start
        self._line = line
        self._values = 0

    def peek(self) -> str:
        if space := _SPACE.match(self._text, self.index):
            self._line += space[0].count("\n")
            self.index = space.end()
        return self._text[self.index : self.index + 1]

    def value(self, depth: int) -> Node:
        first = self.peek()
        self._values += 1
        check_limits(self._line, depth, self._values)
        start = self.index
        if bare := _BARE.match(self._text, start):
            self.index = bare.end()
            scalar = Scalar(
                None if bare[0] == "null" else bare[0], start, bare.end(), Quoting.PLAIN
            )
        elif first == '"':
            scalar = Scalar(self._string(), start, self.index, Quoting.DOUBLE_QUOTED)
        elif self._take("{"):
            return self._object(depth)
        elif self._take("["):
            return self._array(depth)
        else:
            raise self.mistake("a value")
        self.scalars.append(scalar)
        return scalar

    def mistake(self, expected: str) -> Malformed:
        cause = f"expected {expected}"
        if not self.peek():
            cause = f"the file ends where {expected} should follow"
        elif self._text.startswith(("//", "/*", "#"), self.index):
            cause = "JSON has no comments"
        return Malformed(self._line, f"not valid JSON: {cause}")

    def _object(self, depth: int) -> Members:
        found = Members(self._line, [])
        while self._continues("}", bool(found.members)):
            if self.peek() != '"':
                raise self.mistake("a key in double quotes")
            line, start, key = self._line, self.index, self._string()
            if not self._take(":"):
                raise self.mistake("a colon")
            found.members.append(Member(key, line, self.value(depth + 1), start))
        return found

    def _array(self, depth: int) -> list[Node]:
        found: list[Node] = []
        while self._continues("]", bool(found)):
            found.append(self.value(depth + 1))
        return found

    def _continues(self, closing: str, needs_comma: bool) -> bool:
        if self._take(closing):
            return False
        if needs_comma and not self._take(","):
            raise self.mistake(f"a comma or {closing}")
        line = self._line
        if self.peek() == closing:
            raise Malformed(line, f"not valid JSON: remove the comma before {closing}")
        return True

    def _take(self, character: str) -> bool:
        found = self.peek() == character
        self.index += found
        return found

    def _string(self) -> str:
        try:
            text, self.index = _DECODER.raw_decode(self._text, self.index)
        except json.JSONDecodeError as error:
            cause = "a string is not closed on its line, or holds a tab"
            if "escape" in error.msg:
                cause = r"a backslash must be doubled, as in public\\.orders"
            raise Malformed(self._line, f"not valid JSON: {cause}") from None
        return str(text)
