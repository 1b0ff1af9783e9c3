"""Options as the user typed them, and the meaning of each kind of value."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import field

from cdclint.model.finding import Severity
from cdclint.model.record import record
from cdclint.model.settings import SqlInput, Urls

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
    """From the command line or the Python API. None leaves the choice to the settings file."""

    migrations: str | None = None
    connectors: tuple[str, ...] = ()
    sinks: tuple[str, ...] = ()
    sink_connectors: tuple[str, ...] = ()
    base: str | None = None
    fail_on: str | None = None
    disable: tuple[str, ...] = ()
    debezium_version: str | None = None
    clickhouse_version: str | None = None
    default_schema: str | None = None
    worker: str | None = None
    dbt: str | None = None
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    env_files: tuple[str, ...] = ()
    baseline: str | None = None
    config: str | None = None
    pipeline: str | None = None
    finds_bundles: bool = True
    needs_connector: bool = True
    """False where any named input is all that is needed, so that no settings are read."""
    urls: Urls = field(default_factory=Urls)
    kafka_properties: str | None = None
    max_slot_lag: str | None = None
    max_outage: str | None = None
    max_lag: str | None = None
    settle: str | None = None
    connects: bool = False
    """Whether the command reads running systems, so that the environment's addresses count."""

    @property
    def names_inputs(self) -> bool:
        lists = (self.connectors, self.sinks, self.sink_connectors)
        return self.migrations is not None or any(lists)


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


def parse_rules(lists: Iterable[str], rules: RuleNames) -> frozenset[str]:
    names = (name for text in lists for name in text.replace(",", " ").split())
    return frozenset(parse_rule(name, rules) for name in names)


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
