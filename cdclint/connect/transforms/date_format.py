"""Java's `SimpleDateFormat` patterns, and what they make of Debezium's ISO 8601 text."""

import re

from cdclint.model.record import record

_TOKEN = re.compile(r"(?P<letter>[A-Za-z])(?P=letter)*|''|'(?P<quoted>(?:[^']|'')*)'|[^']")
_LETTERS = "GyYMLwWDdFEuaHkKhmsSzZX"
_NUMBER = re.compile(r"-?\d+")
_PARTS = {
    "year": ("yyyy", "y"),
    "month": ("MM", "ML"),
    "day": ("dd", "d"),
    "hour": ("HH", "HkK"),
    "minute": ("mm", "m"),
    "second": ("ss", "s"),
    "fraction": ("SSS", "S"),
}
"""For each number in an ISO 8601 timestamp: how to write it, and the letters that read it."""
_MEANINGS = {
    "Y": "the year of the week",
    "D": "the day of the year",
    "h": "the hour from 1 to 12",
    "m": "the minute",
    "M": "the month",
    "S": "a count of milliseconds",
    "u": "the day of the week",
}


@record
class _Letters:
    """One pattern letter, repeated."""

    letter: str
    count: int

    @property
    def is_number(self) -> bool:
        return self.letter not in "GEazZX" and (self.letter not in "ML" or self.count < 3)

    def __str__(self) -> str:
        return self.letter * self.count


class _UnparsableError(Exception):
    """Java would throw a `ParseException`."""


class DateFormat:
    def __init__(self, pattern: str) -> None:
        """Raises ValueError where Java refuses the pattern."""
        self._tokens: list[_Letters | str] = []
        position = 0
        while token := _TOKEN.match(pattern, position):
            position, letter = token.end(), token["letter"]
            if letter and (letter not in _LETTERS or (letter == "X" and len(token[0]) > 3)):
                raise ValueError(f"{token[0]} is no pattern letter, and text needs single quotes")
            text = (token["quoted"] or token[0]).replace("''", "'")
            self._tokens.append(_Letters(letter, len(token[0])) if letter else text)
        if position < len(pattern):
            raise ValueError("a quote is never closed")
        self._runs = [each for each in self._tokens if isinstance(each, _Letters)]

    def has(self, letters: str) -> bool:
        return any(run.letter in letters for run in self._runs)

    def parses(self, text: str) -> bool:
        try:
            self.misreading(text)
        except _UnparsableError:
            return False
        return True

    def misreading(self, text: str) -> str | None:
        """Why the pattern gets a wrong time from a text that it parses. The rest is ignored."""
        names = list(_PARTS)[0 if "-" in text else 3 :]
        parts = dict(zip((each.span() for each in re.finditer(r"\d+", text)), names, strict=False))
        position, wrong = 0, None
        for token, following in zip(self._tokens, (*self._tokens[1:], ""), strict=True):
            if isinstance(token, str) or token.letter == "X":
                literal = token if isinstance(token, str) else "Z"
                if not text.startswith(literal, position):
                    raise _UnparsableError
                position += len(literal)
                continue
            # Only a number that abuts the next is cut to its count of letters.
            abuts = isinstance(following, _Letters) and following.is_number
            number = _NUMBER.match(text, position, position + token.count if abuts else len(text))
            if number is None or not token.is_number:
                raise _UnparsableError
            position = number.end()
            wrong = wrong or _misread(token, parts.get(number.span()), number[0])
        return wrong

    def miswriting(self) -> str | None:
        """Why the text that the pattern writes is not the time that it looks like."""
        letters = "".join(run.letter for run in self._runs)
        for run in self._runs:
            if run.letter == "S" and run.count != 3:
                return f"{run} writes a count of milliseconds, so .045 becomes .{45:0{run.count}}"
            is_misplaced = (
                (run.letter in "YD" and self.has("ML"))
                or (run.letter == "h" and not self.has("a"))
                or (run.letter == "m" and re.search("ymd|dmy|mdy", letters))
                or (run.letter == "M" and "HMs" in letters)
            )
            if is_misplaced:
                return f"{run} writes {_MEANINGS[run.letter]}"
        return None


def _misread(run: _Letters, part: str | None, digits: str) -> str | None:
    if part is None:
        return f"{run} reads {digits} from it"
    spelling, letters = _PARTS[part]
    if run.letter not in letters:
        meaning = f"is {_MEANINGS[run.letter]}" if run.letter in _MEANINGS else f"reads {digits}"
        return f"{run} {meaning}, where the {part} needs {spelling}"
    if part == "fraction" and len(digits) != 3:
        return f"{run} reads .{digits} as {int(digits)} milliseconds"
    return None
