"""Options as the user typed them, and the meaning of each kind of value."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import field, fields
from typing import TypeVar

from cdclint.model.errors import InputError
from cdclint.model.finding import Severity
from cdclint.model.record import record
from cdclint.model.settings import SqlInput, Urls

_Written = TypeVar("_Written")
_Value = TypeVar("_Value")
RuleNames = Callable[[], Collection[str]]
"""Called only if a rule is named, since loading the rules takes time."""

_DIALECT = re.compile(r"([^:/\\]{2,}):(.*)", re.DOTALL)  # One letter is a Windows drive.
_QUANTITY = re.compile(r"([0-9]{1,15}(?:\.[0-9]+)?) *([a-z]*)")
_BYTES = {"": 1, "b": 1} | {
    prefix + suffix: 1024**power
    for power, prefix in enumerate("kmgt", 1)
    for suffix in ("", "b", "ib")
}
_TIME_UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_SECONDS = {"": 1} | {
    name: seconds
    for unit, seconds in _TIME_UNITS.items()
    for name in (unit[0], unit[:3], unit, f"{unit}s")
}


@record
class Options:
    """From the command line or the Python API. What is left out is the settings file's choice."""

    flags: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    """By each flag's name, its values."""
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    finds_bundles: bool = True
    needs_connector: bool = True
    """False where any named input is all that is needed, so that no settings are read."""
    connects: bool = False
    """Whether the command reads running systems, so that the environment's addresses count."""

    @property
    def names_inputs(self) -> bool:
        return any(map(self.flags.get, ("migrations", "connector", "sink", "sink-connector")))

    @property
    def urls(self) -> Urls:
        return Urls(*(self.last(f"{part.name}-url") for part in fields(Urls)))

    def last(self, flag: str) -> str | None:
        return values[-1] if (values := self.flags.get(flag)) else None

    def one(self, flag: str, parse: Callable[[str], _Value], default: _Value) -> _Value:
        """What the flag's last value means. An empty one counts as none."""
        return parse_flag(flag, parse, written) if (written := self.last(flag)) else default

    def every(self, flag: str, parse: Callable[[str], _Value]) -> tuple[_Value, ...]:
        return tuple(parse_flag(flag, parse, each) for each in self.flags.get(flag, ()))


def parse_flag(flag: str, parse: Callable[[_Written], _Value], written: _Written) -> _Value:
    try:
        return parse(written)
    except ValueError as error:
        raise InputError.at(f"--{flag}", str(error)) from None


def parse_choice(flag: str, text: str, choices: Collection[str], what: str) -> str:
    return parse_flag(flag, lambda written: one_of(written, choices, what), text)


def parse_path(text: str) -> str:
    if not text.strip():
        raise ValueError("the path is empty")
    return text.replace(os.sep, "/")


def parse_sql_input(text: str) -> SqlInput:
    match = _DIALECT.fullmatch(text)
    dialect, path = (match[1].strip().lower(), match[2].lstrip()) if match else (None, text)
    if dialect and path.startswith("//"):  # It may hold a password, so it is not quoted.
        raise ValueError("this is a URL; pass a schema dump, or give `cdclint live` the address")
    return SqlInput(posixpath.normpath(parse_path(path)), dialect)


def parse_severity(text: str) -> Severity:
    return Severity(one_of(text.strip().lower(), list(Severity), "a severity"))


def parse_size(text: str) -> int:
    return _quantity(text, _BYTES, "a size, such as 512MB or 1GB")


def parse_duration(text: str) -> int:
    return _quantity(text, _SECONDS, "a time, such as 12h or 3d")


def parse_count(text: str) -> int:
    return _quantity(text, {"": 1, "k": 10**3, "m": 10**6}, "a number, such as 100000")


def _quantity(text: str, units: Mapping[str, int], what: str) -> int:
    match = _QUANTITY.fullmatch(re.sub(r"[,_](?=[0-9]{3})", "", text.strip().lower()))
    if not match or match[2] not in units:
        raise ValueError(f"'{text}' is not {what}")
    return round(float(match[1]) * units[match[2]])


def parse_rule(text: str, rules: RuleNames) -> str:
    return one_of(text.strip().lower(), rules(), "a rule")


def split_rules(text: str) -> list[str]:
    return text.replace(",", " ").split()


def parse_variables(assignments: Iterable[str]) -> dict[str, str]:
    parts = [text.partition("=") for text in assignments]
    if not all(name.strip() and equals for name, equals, _ in parts):
        raise ValueError("a variable is written NAME=VALUE")
    return {name.strip(): value for name, _, value in parts}


def one_of(text: str, choices: Collection[str], what: str) -> str:
    if text not in choices:
        raise ValueError(f"'{text}' is not {what}{suggestion(text, choices)}")
    return text


def suggestion(text: str, choices: Collection[str], prefix: str = "") -> str:
    """A clause to end a message with: the nearest choice, or all of them if they are few."""
    from difflib import get_close_matches

    if near := get_close_matches(text, choices, n=1):
        return f"; did you mean {prefix}{near[0]}?"
    return f"; use one of {', '.join(choices)}" if 0 < len(choices) <= 8 else ""
