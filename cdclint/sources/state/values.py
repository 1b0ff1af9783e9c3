"""The values that procedural SQL works with.

What the files do not settle is `UNKNOWN`, a character that no SQL holds. It survives being joined
to other text, so `'events_' || today` is a name of which the start is known.
"""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import TypeAlias

from cdclint.sql.quoting import UNKNOWN_TEXT

UNKNOWN = UNKNOWN_TEXT
THIS_DATABASE = f"{UNKNOWN}database{UNKNOWN}"
"""The current database. Its name is unknown, but a test of `table_catalog` is taken to mean it."""
_INTEGER = re.compile(r"-?[0-9]{1,18}")
_ARRAY = re.compile(rf"\{{[^{{}}{UNKNOWN}]*\}}")

Value: TypeAlias = "str | int | bool | list[Value] | Row | None"
Row: TypeAlias = Mapping[str, Value]
"""A column that it lacks is unknown. One that has the key `UNKNOWN` may not exist."""


class Either(str):
    """An unknown value that is one of these texts."""

    options: tuple[str, ...]


def either(first: Value, second: Value) -> Value:
    if first is second or (first == second and first != UNKNOWN):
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


def could_be(partly_known: str, text: str) -> bool:
    pattern = re.sub(r"[*?\[]", r"[\g<0>]", partly_known).replace(UNKNOWN, "*")
    return fnmatchcase(text, pattern)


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


def as_number(value: Value) -> int | None:
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        return int(value)
    return value if isinstance(value, int) else None


def as_list(value: Value) -> list[Value] | None:
    """An array, or the simple literal of one, such as `{a,b}`."""
    if isinstance(value, str) and _ARRAY.fullmatch(value):
        return [item.strip().strip('"') for item in value[1:-1].split(",") if item.strip()]
    return value if isinstance(value, list) else [] if value is None else None


def shown(name: str) -> str:
    return name.replace(UNKNOWN, "*")
