"""The values of a migration's program: plain data, and symbols for all that only running tells."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from cdclint.model.location import Location
from cdclint.sources.state.values import UNKNOWN

_LONGEST_TEXT = 1_000_000


class Written(str):
    """A string whose lines are those of its file, from `start` on."""

    start: Location

    def at(self, start: Location) -> "Written":
        self.start = start
        return self


@dataclass(slots=True, eq=False)
class Symbol:
    """A module, class or object, or the result of a call, such as `sa.String(20)`."""

    path: tuple[str, ...]
    """The names that lead to it, such as `alembic`, `op`, `get_bind`, `execute`."""
    location: Location
    owner: "Symbol | None" = None
    called: bool = False
    arguments: list[Any] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    members: dict[str, Any] = field(default_factory=dict)
    """What the files define of it, inherited members included."""
    base: "Symbol | None" = None
    """For a class that the files define, the library's class that it descends from."""

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def first(self) -> Any:
        """The first positional argument, or None."""
        return next(iter(self.arguments), None)

    @property
    def values(self) -> list[Any]:
        """Every argument, the positional ones first."""
        return [*self.arguments, *self.options.values()]

    def argument(self, position: int, name: str) -> Any:
        """The one that is given at this position or by this name, or None."""
        return self.options.get(name, next(iter(self.arguments[position:]), None))

    def given(self, parameters: str) -> dict[str, Any]:
        """The arguments by name, for a function with these positional parameters."""
        return dict(zip(parameters.split(), self.arguments, strict=False)) | self.options


def text(value: object) -> str:
    if isinstance(value, str):
        return value
    return str(value) if isinstance(value, int | float) else UNKNOWN


def joined(parts: Iterable[object], separator: str = "") -> str:
    texts = list(map(text, parts))
    size = sum(map(len, texts)) + len(separator) * len(texts)
    return separator.join(texts) if size < _LONGEST_TEXT else UNKNOWN


def items(value: object) -> list[Any]:
    """What a loop would go through. UNKNOWN stands for any number of further items."""
    return list(value) if isinstance(value, list | dict) else [UNKNOWN]


def names(value: object) -> list[str]:
    """Of an argument that takes one name, or several."""
    return list(map(text, value if isinstance(value, list) else [value] if value else []))


def qualified(value: object) -> tuple[str, ...]:
    """Of an argument that takes `name` or `schema.name`."""
    return tuple(text(value).split(".", 1))


def mapping(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def key_of(value: object) -> object:
    return UNKNOWN if isinstance(value, list | dict) else value


def sized(type_name: str, *sizes: object) -> str:
    """Such as `numeric(10, 2)`, from those of the sizes that are known numbers."""
    known = [str(size) for size in sizes if text(size).isdecimal()]
    return f"{type_name}({', '.join(known)})" if known else type_name


def is_settled(value: object, depth: int = 2) -> bool:
    if isinstance(value, list | dict):
        inside = [*value, *value.values()] if isinstance(value, dict) else value
        return depth > 0 and all(is_settled(each, depth - 1) for each in inside)
    return value is None or UNKNOWN not in text(value)


def decided(value: object) -> bool | None:
    """Whether a condition holds, or None if only running would tell."""
    if isinstance(value, list | dict):
        return None if UNKNOWN in value else bool(value)
    return bool(value) if is_settled(value) else None


def either(first: object, second: object) -> object:
    """What is known of a value that is one of these."""
    if first is second or (isinstance(first, str | int) and first == second):
        return first
    if isinstance(first, list) and isinstance(second, list):
        both = {id(each): each for each in (*first, *second)}
        return [*both.values(), UNKNOWN]
    if isinstance(first, Symbol) and isinstance(second, Symbol):  # A query, with more clauses.
        return (
            first if first.path[: len(second.path)] == second.path[: len(first.path)] else UNKNOWN
        )
    return UNKNOWN
