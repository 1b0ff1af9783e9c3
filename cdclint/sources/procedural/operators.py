"""SQL's operators, over values that may be NULL or unknown."""

import operator
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from cdclint.sources.state.values import (
    THIS_DATABASE,
    UNKNOWN,
    Value,
    as_list,
    as_number,
    as_text,
    could_be,
    is_known,
    truth,
)

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}
_GLOB = {"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"}
_SIMPLE_PATTERN = re.compile(r"(\^?)((?>\w|\.\*)++)(\$?)")
_LARGEST = 2**63


def negation(value: Value) -> Value:
    return None if value is None else UNKNOWN if truth(value) is None else not truth(value)


def any_of(values: Iterable[Value]) -> Value:
    result: Value = False
    for value in values:
        if truth(value):
            return True
        if not is_known(value) or (value is None and result is False):
            result = None if value is None else UNKNOWN
    return result


def all_of(values: Iterable[Value]) -> Value:
    return negation(any_of(map(negation, values)))


def compare(symbol: str, left: Value, right: Value, ignore_case: bool) -> Value:
    if left is None or right is None:
        return None
    if symbol == "=" and THIS_DATABASE in (left, right):
        return True
    if ignore_case and isinstance(left, str) and isinstance(right, str):
        left, right = left.lower(), right.lower()
    if not (is_known(left) and is_known(right)):
        known, other = (left, right) if is_known(left) else (right, left)
        differs = is_known(as_text(known)) and not could_be(as_text(other), as_text(known))
        return symbol != "=" if differs and symbol in ("=", "<>", "!=") else UNKNOWN
    if isinstance(left, list) and isinstance(right, list) and symbol == "=":
        pairs = zip(left, right, strict=False)
        return len(left) == len(right) and all_of(compare("=", *p, ignore_case) for p in pairs)
    if isinstance(left, str) and isinstance(right, str):
        return COMPARISONS[symbol]((left > right) - (left < right), 0)
    if isinstance(left, bool) or isinstance(right, bool):
        return COMPARISONS[symbol](bool(truth(left)), bool(truth(right)))
    first, second = as_number(left), as_number(right)
    return UNKNOWN if first is None or second is None else COMPARISONS[symbol](first, second)


def like(text: Value, pattern: Value, ignore_case: bool) -> Value:
    if text is None or pattern is None:
        return None
    subject, wanted = as_text(text), as_text(pattern)
    if not (is_known(subject) and is_known(wanted)):
        return UNKNOWN
    glob, letters = [], iter(wanted.lower() if ignore_case else wanted)
    for letter in letters:
        glob.append(next(letters, "") if letter == "\\" else _GLOB.get(letter, letter))
    return fnmatchcase(subject.lower() if ignore_case else subject, "".join(glob))


def matches(text: Value, pattern: Value) -> Value:
    """Matches a regular expression, but only one that LIKE could say, so that none is slow."""
    simple = _SIMPLE_PATTERN.fullmatch(as_text(pattern))
    if simple is None:
        return UNKNOWN
    middle = simple[2].replace("_", r"\_").replace(".*", "%")
    return like(text, "%" * (not simple[1]) + middle + "%" * (not simple[3]), ignore_case=False)


def element(array: Value, index: Value) -> Value:
    items = as_list(array)
    if items is None or not isinstance(index, int):
        return UNKNOWN
    return items[index - 1] if 0 < index <= len(items) else None


def arithmetic(symbol: str, left: Value, right: Value) -> Value:
    if left is None or right is None:
        return None
    first, second = as_number(left), as_number(right)
    if first is None or second is None or (symbol in "/%" and (first < 0 or second <= 0)):
        return UNKNOWN
    result = _ARITHMETIC[symbol](first, second)
    return result if abs(result) < _LARGEST else UNKNOWN
