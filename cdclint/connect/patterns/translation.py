"""Parses a Java pattern as Java does, and writes it in the syntax of the `regex` module."""

import re
from collections.abc import Mapping

from cdclint.connect.patterns import characters
from cdclint.connect.patterns.cursor import PatternCursor
from cdclint.connect.patterns.errors import PatternRefused, PatternUntranslatable
from cdclint.model.record import record

ANY = "\0"
"""Stands in a run for `.`, since no table, column or topic name holds a NUL."""

MAX_EXPANSION = 10_000
"""The `regex` module copies what a counted repetition repeats, so counts are bounded."""

_LINE_END = r"\n\r\x85\u2028\u2029"
_END = rf"(?=(?:\r\n|[{_LINE_END}])?\Z)"
_ANCHORS = {"A": r"\A", "G": r"\A", "z": r"\Z", "Z": _END, "b": r"\b", "B": r"\B"}
_QUANTIFIER = re.compile(r"([?*+]|\{([0-9]+)(,([0-9]*))?\})([?+]?)")
_FLAGS = re.compile(r"([idmsuxUc]*)(?:-([idmsuxUc]*))?([:)])")
_FLAG_OFF = re.compile(r"\(\?\w*-")
_GROUP_NAME = re.compile(r"<([A-Za-z][A-Za-z0-9]*)>")
_GROUP_KIND = re.compile(r"[=!>]|<[=!]")


@record
class Translation:
    text: str
    groups: int
    names: Mapping[str, int]
    runs: tuple[str, ...]
    """Stretches of characters that every match contains, perhaps in another case."""
    lowered: bool
    """`text` is for names whose ASCII letters are in lower case."""


@record
class _Piece:
    text: str
    character: str = ""
    """Set where the piece is exactly one known character, or `ANY`."""
    size: int = 1
    can_be_empty: bool = False


def translate(source: str, ignore_case: bool) -> Translation:
    flags = {"i"} if ignore_case else set()
    if ignore_case and not _FLAG_OFF.search(source):
        flags.add(characters.LOWERED)
    parser = _PatternParser(PatternCursor(source, frozenset(flags)))
    branches = parser.alternatives(0)
    if parser.cursor.peek():
        raise PatternRefused("a ) closes no group")
    if parser.unknown:
        raise PatternUntranslatable(parser.unknown)
    runs: list[str] = []
    if len(branches) == 1:
        runs = "".join(piece.character or "\n" for piece in branches[0]).split("\n")
    text = _joined(branches).text
    lowered = characters.LOWERED in flags
    return Translation(text, parser.groups, parser.names, tuple(filter(None, runs)), lowered)


def _joined(branches: list[list[_Piece]]) -> _Piece:
    return _Piece(
        "|".join("".join(piece.text for piece in branch) for branch in branches),
        size=sum(piece.size for branch in branches for piece in branch),
        can_be_empty=any(all(piece.can_be_empty for piece in branch) for branch in branches),
    )


def _zero_width(text: str) -> _Piece:
    return _Piece(text, can_be_empty=True)


class _PatternParser:
    def __init__(self, cursor: PatternCursor) -> None:
        self.cursor = cursor
        self.groups = 0
        self.names: dict[str, int] = {}
        self.unknown = ""
        """Kept until the end, since a later mistake still makes Java refuse the pattern."""
        self._closed: set[int] = set()
        self._looking_behind = 0

    def alternatives(self, depth: int) -> list[list[_Piece]]:
        if depth > characters.MAX_DEPTH:
            raise PatternUntranslatable(f"it nests more than {characters.MAX_DEPTH} deep")
        branches: list[list[_Piece]] = [[]]
        while self.cursor.peek() not in ("", ")"):
            if self.cursor.take("|"):
                branches.append([])
                continue
            groups_before = self.groups
            if atom := self._atom(depth):
                branches[-1].append(self._repeated(atom, self.groups > groups_before))
        return branches

    def _atom(self, depth: int) -> _Piece | None:
        cursor = self.cursor
        if cursor.peek() == "{":  # Java lets a count repeat nothing.
            return _zero_width("")
        character = cursor.next()
        match character:
            case "(":
                return self._group(depth)
            case "[":
                return _Piece(characters.character_class(cursor))
            case "\\":
                return self._escape()
            case "^":
                return _zero_width(r"\A")
            case "$":
                return _zero_width(_END)
            case ".":
                return _Piece("(?s:.)" if "s" in cursor.flags else f"[^{_LINE_END}]", ANY)
            case "*" | "+" | "?":
                raise PatternRefused(f"a {character} has nothing to repeat")
        return self._literal(character)

    def _literal(self, character: str) -> _Piece:
        known = character.isascii() or "u" not in self.cursor.flags
        return _Piece(characters.literal(character, self.cursor.flags), character if known else "")

    def _repeated(self, atom: _Piece, captures: bool) -> _Piece:
        match = self.cursor.match(_QUANTIFIER)
        if not match:
            if self.cursor.peek() == "{":
                raise PatternRefused("a { does not begin a whole count such as {2}")
            return atom
        least, most = _bounds(match)
        size = atom.size * max(least, 1)
        if size > max(MAX_EXPANSION, atom.size):
            self.unknown = f"it repeats something more than {MAX_EXPANSION} times"
        if self._looking_behind and (most is None or not atom.character):
            self.unknown = "it repeats something in a look-behind"
        if atom.can_be_empty and (captures or least > 1) and most != 1:
            self.unknown = "it repeats a group that can be empty"
        return _Piece(f"(?:{atom.text}){match[0]}", "", size, atom.can_be_empty or not least)

    def _group(self, depth: int) -> _Piece | None:
        outer_flags, number = self.cursor.flags, 0
        if not self.cursor.take("?"):
            opening, number = "(", self._open(None)
        elif name := self.cursor.match(_GROUP_NAME):
            opening, number = "(", self._open(name[1])
        elif kind := self.cursor.match(_GROUP_KIND):
            opening = "(?" + kind[0]
        elif self._set_flags() == ")":
            return None
        else:
            opening = "(?:"
        behind = opening.startswith("(?<")
        self._looking_behind += behind
        body = _joined(self.alternatives(depth + 1))
        self._looking_behind -= behind
        if not self.cursor.take(")"):
            raise PatternRefused("a group is not closed")
        self.cursor.flags = outer_flags
        self._closed.add(number)
        empty = body.can_be_empty or opening[-1] in "=!"
        return _Piece(f"{opening}{body.text})", "", body.size, empty)

    def _open(self, name: str | None) -> int:
        if name in self.names:
            raise PatternRefused(f"two groups are named {name}")
        self.groups += 1
        if name:
            self.names[name] = self.groups
        return self.groups

    def _set_flags(self) -> str:
        """Returns `:` if the flags open a group, or `)` if they hold to the end of this one."""
        match = self.cursor.match(_FLAGS)
        if not match:
            raise PatternRefused("a (? begins no kind of group that Java knows")
        if unsupported := sorted(set(match[1]) & set("dxUc")):
            raise PatternUntranslatable(f"it sets the flag {unsupported[0]}")
        self.cursor.flags = (self.cursor.flags | set(match[1])) - set(match[2] or "")
        return match[3]

    def _escape(self) -> _Piece:
        cursor = self.cursor
        letter = cursor.peek()
        if members := characters.escaped_set(cursor):
            return _Piece(members)
        if cursor.take("X") or cursor.take("R") or cursor.take("b{g}"):
            self.unknown = f"it uses \\{letter}"
            return _Piece("")
        if letter in _ANCHORS:
            return _zero_width(_ANCHORS[cursor.next()])
        if letter == "k" or "1" <= letter <= "9":
            return self._back_reference()
        return self._literal(characters.escaped_character(cursor))

    def _back_reference(self) -> _Piece:
        cursor = self.cursor
        if cursor.take("k"):
            name = cursor.match(_GROUP_NAME)
            if not name or name[1] not in self.names:
                raise PatternRefused("\\k names no earlier group")
            number = self.names[name[1]]
        else:
            number = int(cursor.next())
            while "0" <= cursor.peek() <= "9" and number * 10 + int(cursor.peek()) <= self.groups:
                number = number * 10 + int(cursor.next())
        if number not in self._closed or self._looking_behind or "i" in cursor.flags:
            self.unknown = "it has a back reference that looks ahead or ignores case"
        return _zero_width(f"\\g<{number}>")


def _bounds(quantifier: re.Match[str]) -> tuple[int, int | None]:
    if not quantifier[2]:
        return {"?": (0, 1), "*": (0, None), "+": (1, None)}[quantifier[1]]
    least = _count(quantifier[2])
    most = _count(quantifier[4]) if quantifier[4] else None if quantifier[3] else least
    if most is not None and most < least:
        raise PatternRefused("a count's range runs backwards")
    return least, most


def _count(digits: str) -> int:
    if len(digits) > 100 or int(digits) >= 2**31:
        raise PatternRefused("a count is too large")
    return int(digits)
