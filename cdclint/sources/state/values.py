"""The values that procedural SQL works with.

What the files do not settle is `UNKNOWN`, a character that no SQL holds. It survives being joined
to other text, so `'events_' || today` is a name of which the start is known.
"""

from collections.abc import Mapping
from typing import TypeAlias

UNKNOWN = "\ufdd0"

Value: TypeAlias = "str | int | bool | list[Value] | Row | None"
Row: TypeAlias = Mapping[str, Value]


class Either(str):
    """Unknown, but one of these texts."""

    options: tuple[str, ...]


def either(first: Value, second: Value) -> Value:
    if first == second and is_known(first):
        return first
    options: list[str] = []
    for value in (first, second):
        if isinstance(value, Either):
            options += value.options
        elif isinstance(value, str):
            options.append(value)
    choice = Either(UNKNOWN)
    choice.options = tuple(dict.fromkeys(options))
    return choice if 0 < len(choice.options) <= 16 else UNKNOWN


def is_known(value: Value) -> bool:
    return not (isinstance(value, str) and UNKNOWN in value)


def truth(value: Value) -> bool | None:
    """Whether a condition holds, or None if the files do not say. NULL does not hold."""
    if not is_known(value):
        return None
    if isinstance(value, str):
        return value.lower() in ("t", "true", "1", "yes", "on")
    return bool(value)


def as_text(value: Value) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, str | int) else "" if value is None else UNKNOWN


def shown(name: str) -> str:
    return name.replace(UNKNOWN, "*")
