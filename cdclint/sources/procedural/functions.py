"""The built-in functions with which migrations put SQL together, and guards count rows."""

import re
from collections.abc import Callable
from functools import partial, reduce

from cdclint.sources.procedural.operators import all_of, any_of, arithmetic
from cdclint.sources.state.values import (
    UNKNOWN,
    Either,
    Value,
    as_number,
    as_text,
    either,
    is_known,
)
from cdclint.sql.quoting import literal, quoted

LONGEST_TEXT = 1_000_000
_SPECIFIER = re.compile(r"%(?:([0-9]{1,3})\$)?-?[0-9]*([sIL%])")


def _literal(value: Value) -> str:
    return "NULL" if value is None else literal(as_text(value))


def _format(template: Value, *values: Value) -> Value:
    position, size = 0, 0

    def filled(specifier: re.Match[str]) -> str:
        nonlocal position, size
        if specifier[2] == "%":
            return "%"
        position = int(specifier[1] or position + 1)
        value = values[position - 1] if size < LONGEST_TEXT else UNKNOWN
        text = _literal(value) if specifier[2] == "L" else as_text(value)
        size += len(text)
        return quoted(text) if specifier[2] == "I" else text

    return None if template is None else _SPECIFIER.sub(filled, as_text(template))


def joined(separator: Value, *values: Value) -> Value:
    texts = [as_text(value) for value in values if value is not None]
    size = sum(map(len, texts)) + len(texts) * len(as_text(separator))
    return as_text(separator).join(texts) if size < LONGEST_TEXT else UNKNOWN


def _concatenation(*values: Value) -> Value:
    """The `||` of Postgres and the CONCAT of MySQL."""
    if any(isinstance(value, list) for value in values):
        items = [item for v in values for item in (v if isinstance(v, list) else [v])]
        return items if len(items) < LONGEST_TEXT and all(map(is_known, values)) else UNKNOWN
    return None if None in values else joined("", *values)


def _coalesce(*values: Value) -> Value:
    first = next((value for value in values if value is not None), None)
    return UNKNOWN if isinstance(first, Either) else first


def _whole(value: Value) -> int:
    number = as_number(value)
    if number is None or abs(number) > LONGEST_TEXT:
        raise ValueError(value)
    return number


def _items(value: Value) -> list[Value]:
    if not isinstance(value, list):
        raise ValueError(value)
    return value


def _padded(text: str, size: str, fill: str = " ") -> str:
    return (fill[:1] * (_whole(size) - len(text)) + text)[: _whole(size)]


def _substring(text: str, start: str, size: str = str(LONGEST_TEXT)) -> str:
    first = _whole(start)
    return text[first - 1 if first > 0 else first :][: _whole(size)]


def _substring_index(text: str, separator: str, count: str) -> str:
    parts, number = text.split(separator), _whole(count)
    return separator.join(parts[:number] if number >= 0 else parts[number:])


_OF_VALUES: dict[str, Callable[..., Value]] = {
    "||": _concatenation,
    "concat": partial(joined, ""),
    "concat_ws": joined,
    "format": _format,
    "coalesce": _coalesce,
    "ifnull": _coalesce,
    "quote": _literal,
    "quote_literal": _literal,
    "quote_nullable": _literal,
    "quote_ident": lambda value: None if value is None else quoted(as_text(value)),
    "array_to_string": lambda items, separator: joined(separator, *_items(items)),
    "array_append": lambda items, item: _concatenation(_items(items or []), [item]),
    "array_length": lambda items, _: len(_items(items)) or None,
    "array_upper": lambda items, _: len(_items(items)) or None,
    "array_lower": lambda items, _: 1 if _items(items) else None,
    "cardinality": lambda items: len(_items(items)),
}
# These give NULL for NULL.
_OF_TEXT: dict[str, Callable[..., Value]] = {
    "lower": str.lower,
    "upper": str.upper,
    "trim": str.strip,
    "btrim": str.strip,
    "ltrim": str.lstrip,
    "rtrim": str.rstrip,
    "length": len,
    "char_length": len,
    "replace": lambda text, old, new: joined(new, *text.split(old)),
    "nullif": lambda first, second: None if first == second else first,
    "left": lambda text, size: text[: _whole(size)],
    "right": lambda text, size: text[-_whole(size) :] if _whole(size) else "",
    "lpad": _padded,
    "substr": _substring,
    "substring": _substring,
    "substring_index": _substring_index,
    "split_part": lambda text, mark, n: [*text.split(mark)[_whole(n) - 1 :], ""][0],
    "string_to_array": lambda text, mark: text.split(mark),
    "starts_with": str.startswith,
}
_KEEP_UNKNOWN_PARTS = ("lower", "upper", "trim", "btrim", "replace")
NAMES = frozenset({*_OF_VALUES, *_OF_TEXT})
AGGREGATES = frozenset(
    {"COUNT", "MAX", "MIN", "SUM", "STRING_AGG", "GROUP_CONCAT", "ARRAY_AGG", "BOOL_OR", "BOOL_AND"}
)


def apply(name: str, arguments: list[Value]) -> Value:
    choices = [index for index, value in enumerate(arguments) if isinstance(value, Either)]
    if len(choices) == 1 and name in _OF_VALUES and _OF_VALUES[name] is not _coalesce:
        before, (choice, *after) = arguments[: choices[0]], arguments[choices[0] :]
        assert isinstance(choice, Either)
        results = [apply(name, [*before, option, *after]) for option in choice.options]
        return reduce(either, results, None)
    try:
        if name in _OF_VALUES:
            return _OF_VALUES[name](*arguments)
        if None in arguments and name != "nullif":
            return None
        texts = [as_text(value) for value in arguments]
        known = all(map(is_known, texts[name in _KEEP_UNKNOWN_PARTS :]))
        return _OF_TEXT[name](*texts) if known else UNKNOWN
    except (TypeError, ValueError, IndexError):  # The call has other arguments than these take.
        return UNKNOWN


def added(left: Value, right: Value) -> Value:
    """T-SQL's `+`, which joins texts."""
    texts = [each for each in (left, right) if isinstance(each, str)]
    joins = len(texts) == 2 or any(each != UNKNOWN and as_number(each) is None for each in texts)
    return apply("||", [left, right]) if joins else arithmetic("+", left, right)


def aggregate(name: str, values: list[Value], separator: Value) -> Value:
    """`values` hold no NULL."""
    if name == "COUNT":
        return len(values)
    if not values:
        return None
    if name == "ARRAY_AGG":
        return values
    if name in ("STRING_AGG", "GROUP_CONCAT"):
        return joined(separator, *values)
    if name in ("BOOL_OR", "BOOL_AND"):
        return any_of(values) if name == "BOOL_OR" else all_of(values)
    numbers = [value for value in values if isinstance(value, int)]
    if len(numbers) == len(values):
        return sum(numbers) if name == "SUM" else max(numbers) if name == "MAX" else min(numbers)
    return values[0] if len(values) == 1 and is_known(values[0]) else UNKNOWN
