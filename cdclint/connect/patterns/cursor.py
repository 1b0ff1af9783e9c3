"""A position in a Java pattern, with the flags in force there."""

import re

_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.DOTALL)


class PatternCursor:
    def __init__(self, source: str, flags: frozenset[str]) -> None:
        self.text = _QUOTED.sub(_unquote, source) if "\\Q" in source else source
        self.index = 0
        self.flags = flags

    def peek(self, ahead: int = 0) -> str:
        """The next character, or nothing at the end."""
        return self.text[self.index + ahead : self.index + ahead + 1]

    def next(self) -> str:
        character = self.peek()
        self.index += len(character)
        return character

    def take(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.index)
        if found:
            self.index += len(expected)
        return found

    def match(self, form: re.Pattern[str]) -> re.Match[str] | None:
        found = form.match(self.text, self.index)
        if found:
            self.index = found.end()
        return found


def _unquote(match: re.Match[str]) -> str:
    """Java rewrites `\\Q..\\E` before it parses, so a quantifier binds to the last character."""
    if match[1] is None:
        return match[0]
    quoted = "".join(c if c.isalnum() or not c.isascii() else "\\" + c for c in match[1])
    return "\\x3" + quoted if "0" <= quoted[:1] <= "9" else quoted
