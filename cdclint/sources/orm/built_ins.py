"""What Python, PHP and Ruby do with strings, lists and dictionaries, as far as migrations use it.

A function here may raise TypeError, ValueError or LookupError, which makes its result unknown.
"""

import ast
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cdclint.sources.orm.values import decided, is_settled, items, joined, key_of, text
from cdclint.sources.state.values import UNKNOWN

_Operation = Callable[..., Any]
_MOST_ITEMS = 10_000


def or_unknown(operation: _Operation | None, /, *arguments: Any, **options: Any) -> Any:
    with suppress(TypeError, ValueError, LookupError, AttributeError, OverflowError):
        return operation(*arguments, **options) if operation else UNKNOWN
    return UNKNOWN


def _filled(pattern: str, template: str, /, *values: Any, **named: Any) -> str:
    parts, given = re.split(pattern, template), dict(enumerate(values)) | named
    for position, index in enumerate(range(1, len(parts), 2)):
        field = parts[index] or position
        parts[index] = given.get(int(field) if str(field).isdecimal() else field, UNKNOWN)
    return joined(parts)


def _percent(template: str, /, *values: Any, **named: Any) -> str:
    return _filled(r"%(?:\((\w+)\))?[sd]", template, *values, **named)


def _modulo(template: str, values: Any) -> str:
    if isinstance(values, dict):
        return _percent(template, **values)
    return _percent(template, *(values if isinstance(values, list) else [values]))


def _add(left: Any, right: Any) -> Any:
    if isinstance(left, list) or isinstance(right, list):
        return items(left) + items(right) if len(items(left)) < _MOST_ITEMS else UNKNOWN
    if isinstance(left, int) and isinstance(right, int):
        return left + right if abs(left + right) < 2**64 else UNKNOWN
    return joined((left, right))


def _of_settled(function: _Operation) -> _Operation:
    return lambda *values: function(*values) if all(map(is_settled, values)) else UNKNOWN


def _negated(value: Any) -> Any:
    return UNKNOWN if decided(value) is None else not value


def _any(values: Any) -> Any:
    truths = set(map(decided, items(values)))
    return True in truths or (UNKNOWN if None in truths else False)


def _equal(left: Any, right: Any) -> Any:
    if left is None or right is None:  # A list is not None, whatever it holds.
        left, right = (True if isinstance(each, list | dict) else each for each in (left, right))
    return _of_settled(operator.eq)(left, right)


def _is_in(item: object, container: object) -> bool | str:
    if not is_settled(item):
        return UNKNOWN
    if isinstance(container, str) and isinstance(item, str):
        return item in container or (UNKNOWN if UNKNOWN in container else False)
    return item in items(container) or (False if is_settled(items(container)) else UNKNOWN)


def _pairs(value: Any) -> list[Any]:
    pairs = value.items() if isinstance(value, dict) else enumerate(list.copy(value))
    return [UNKNOWN if key == UNKNOWN else [key, each] for key, each in pairs]


def _values(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else items(value)


def _item(container: Any, key: Any, *default: Any) -> Any:
    if not is_settled(key) or not isinstance(container, list | dict):
        return UNKNOWN
    return container.get(key, *default) if default and UNKNOWN not in container else container[key]  # type: ignore[union-attr]


OPERATORS: dict[type[ast.AST], _Operation] = {
    ast.Add: _add,
    ast.Mod: _modulo,
    ast.Not: _negated,
    ast.USub: _of_settled(operator.neg),
    **dict.fromkeys((ast.Eq, ast.Is), _equal),
    **dict.fromkeys((ast.NotEq, ast.IsNot), lambda left, right: _negated(_equal(left, right))),
    ast.In: _is_in,
    ast.NotIn: lambda item, container: _negated(_is_in(item, container)),
    ast.Lt: _of_settled(operator.lt),
    ast.Gt: _of_settled(operator.gt),
    ast.Subscript: _item,
}
FUNCTIONS: dict[str, _Operation] = {
    **dict.fromkeys(("list", "tuple", "set", "frozenset"), lambda of=None: items(of or [])),
    **dict.fromkeys(("str", "dedent", "trim"), text),
    **dict.fromkeys(("len", "count"), lambda of: len(of) if decided(of) is not None else UNKNOWN),
    "dict": lambda pairs=(), /, **named: dict(pairs, **named),
    "bool": lambda value: _negated(_negated(value)),
    "sorted": _of_settled(sorted),
    "range": lambda *ends: list(range(*ends)) if len(range(*ends)) < _MOST_ITEMS else UNKNOWN,
    "zip": _of_settled(lambda *lists: list(map(list, zip(*lists, strict=False)))),
    "enumerate": _pairs,
    "any": _any,
    "all": lambda values: _negated(_any(list(map(_negated, items(values))))),
    "sprintf": _percent,
    "implode": lambda separator, parts: joined(items(parts), text(separator)),
    "in_array": lambda item, values, _strict=False: _is_in(item, _values(values)),
    "array_values": _values,
    "array_keys": items,
    "collect": lambda values: values,
    "empty": _negated,
    "strtolower": lambda value: text(value).lower(),
}
METHODS: dict[str, _Operation] = {
    **{name: getattr(str, name) for name in ("lower", "upper", "strip", "lstrip", "rstrip")},
    "split": _of_settled(str.split),
    "startswith": _of_settled(str.startswith),
    "endswith": _of_settled(str.endswith),
    "format": lambda template, /, *values, **named: _filled(
        r"(?<!\{)\{(\w*)\}", template, *values, **named
    ),
    "join": lambda separator, parts: joined(items(parts), text(separator)),
    "replace": lambda whole, old, new: joined(str.split(whole, old), text(new)),
    "squish": text,
    "items": _pairs,
    "keys": items,
    "values": _values,
    "get": lambda container, key, default=None: _item(container, key, default),
    "copy": lambda container: (list if isinstance(container, list) else dict)(container),
    "append": list.append,
    "extend": lambda whole, more: list.extend(whole, items(more)[: _MOST_ITEMS - len(whole)]),
    "update": dict.update,
    "setdefault": lambda whole, key, value: dict.setdefault(whole, key_of(key), value),
    "pop": dict.pop,
}
