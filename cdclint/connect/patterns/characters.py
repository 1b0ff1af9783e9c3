"""Java's escapes and character classes, as sets in the syntax of the `regex` module."""

import re
import string

from cdclint.connect.patterns.cursor import PatternCursor
from cdclint.connect.patterns.errors import PatternRefused, PatternUntranslatable

MAX_DEPTH = 40
LOWERED = "lowered"
"""A flag of our own: the text comes in lower case. A set for each letter is slow to compile."""

_SPACE = r" \t\n\x0b\f\r"
_SHORTHANDS = {
    "d": "0-9",
    "w": "0-9A-Za-z_",
    "s": _SPACE,
    "h": r" \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000",
    "v": r"\n\x0b\f\r\x85\u2028\u2029",
}
_POSIX = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "ASCII": r"\x00-\x7f",
    "Alpha": "A-Za-z",
    "Digit": "0-9",
    "Alnum": "0-9A-Za-z",
    "Punct": r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e",
    "Graph": r"\x21-\x7e",
    "Print": r"\x20-\x7e",
    "Blank": r" \t",
    "Cntrl": r"\x00-\x1f\x7f",
    "XDigit": "0-9A-Fa-f",
    "Space": _SPACE,
}
_CATEGORY = re.compile(
    r"(?:Is|gc=)?(L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cfo])"
)
_PROPERTY = re.compile(r"\{([^}]+)\}|([^{])")
_CONTROLS = {"a": "\a", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_CODES = {
    "0": (re.compile(r"([0-3][0-7]{2}|[0-7]{1,2})"), 8),
    "x": (re.compile(r"([0-9a-fA-F]{2})|\{([0-9a-fA-F]+)\}"), 16),
    "u": (re.compile(r"([0-9a-fA-F]{4})"), 16),
}
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def fold(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER)


def literal(character: str, flags: frozenset[str]) -> str:
    """One character, in either case where the flags say so."""
    if LOWERED in flags and character in string.ascii_letters:
        return character.lower()
    members = _span(character, character, flags)
    return members if members == _plain(character) else f"[{members}]"


def escaped_set(cursor: PatternCursor) -> str | None:
    """After a backslash: `\\d`, `\\p{Alpha}` and their like, or None for any other escape."""
    letter = cursor.peek()
    if not letter.isascii() or letter.lower() not in {"p", *_SHORTHANDS}:
        return None
    cursor.next()
    members = _property(cursor) if letter in "pP" else _SHORTHANDS[letter.lower()]
    return f"[^{members}]" if letter.isupper() else f"[{members}]"


def escaped_character(cursor: PatternCursor) -> str:
    """After a backslash: the one character that the escape stands for."""
    letter = cursor.next()
    if not letter:
        raise PatternRefused("it ends in a backslash")
    if letter in _CONTROLS:
        return _CONTROLS[letter]
    if letter in _CODES:
        return _coded(cursor, letter)
    if letter in "cN":
        raise PatternUntranslatable(f"it uses \\{letter}")
    if letter.isascii() and letter.isalnum():
        raise PatternRefused(f"\\{letter} is not an escape that Java allows there")
    return letter


def character_class(cursor: PatternCursor, depth: int = 0) -> str:
    """After `[`: the class, up to and including its `]`."""
    if depth > MAX_DEPTH:
        raise PatternUntranslatable(f"it nests more than {MAX_DEPTH} deep")
    negation = "^" if cursor.take("^") else ""
    operands: list[list[str]] = [[]]
    while not (any(operands) and cursor.take("]")):
        if not cursor.peek():
            raise PatternRefused("a character class is not closed")
        if cursor.take("&&"):
            if not operands[-1] or cursor.peek() in ("&", "]", "^"):
                raise PatternUntranslatable("an && in it lacks an operand")
            operands.append([])
        elif len(operands) > 1 and cursor.peek() == "&" and cursor.peek(1):
            raise PatternUntranslatable("Java's releases differ on an & after &&")
        elif cursor.take("["):
            operands[-1].append(character_class(cursor, depth + 1))
        else:
            operands[-1].append(_member(cursor))
    return "[" + negation + "&&".join(f"[{''.join(members)}]" for members in operands) + "]"


def _member(cursor: PatternCursor) -> str:
    first = cursor.next()
    if first == "\\":
        if cursor.peek() == "v" and cursor.peek(1) == "-":
            raise PatternUntranslatable("\\v begins a range")
        if members := escaped_set(cursor):
            return members
        first = escaped_character(cursor)
    if cursor.peek() != "-" or cursor.peek(1) in ("[", "]"):
        return _span(first, first, cursor.flags)
    cursor.next()
    if cursor.take("\\v"):
        raise PatternUntranslatable("\\v ends a range")
    last = escaped_character(cursor) if cursor.take("\\") else cursor.next()
    if last < first:
        raise PatternRefused("a character range runs backwards")
    return _span(first, last, cursor.flags)


def _span(first: str, last: str, flags: frozenset[str]) -> str:
    """Cases are spelt out, because Java ignores only those of ASCII unless it is told to."""
    members = _plain(first) if first == last else f"{_plain(first)}-{_plain(last)}"
    if "i" not in flags:
        return members
    if "u" in flags and not last.isascii():
        if first != last or len(first.swapcase()) != 1:
            raise PatternUntranslatable("it ignores the case of a range outside ASCII")
        return members + _plain(first.swapcase())
    if first == last:
        return members + first.swapcase() if first in string.ascii_letters else members
    return members + "".join(c.swapcase() for c in string.ascii_letters if first <= c <= last)


def _plain(character: str) -> str:
    if character.isalnum() or character == "_" or not character.isascii():
        return character
    return f"\\x{ord(character):02x}"


def _property(cursor: PatternCursor) -> str:
    match = cursor.match(_PROPERTY)
    if not match:
        raise PatternRefused("\\p is not followed by a name")
    name = match[1] or match[2]
    any_case = "i" in cursor.flags
    if name in _POSIX:
        return _POSIX["Alpha" if any_case and name in ("Lower", "Upper") else name]
    category = _CATEGORY.fullmatch(name)
    if not category or (any_case and category[1] in ("Lu", "Ll", "Lt")):
        raise PatternUntranslatable(f"it uses \\p{{{name}}}")
    return f"\\p{{{category[1]}}}"


def _coded(cursor: PatternCursor, letter: str) -> str:
    form, base = _CODES[letter]
    match = cursor.match(form)
    if not match or (code := int(match[match.lastindex or 0], base)) > 0x10FFFF:
        raise PatternRefused(f"\\{letter} is not followed by a character's number")
    if 0xD800 <= code <= 0xDFFF:
        raise PatternUntranslatable("it spells out a surrogate pair")
    return chr(code)
