"""Option values with which the connector fails to start, whatever the database holds."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from cdclint.capture.modes import Mode
from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import FORMER_NAMES, OPTIONS, RELEASES, Span, since
from cdclint.model.config import Connector

_CHECKS_DATABASE_LISTS = since(3, 7)
"""Also on Postgres, which names no table by its database."""
_TOPIC_PART = re.compile(r"[A-Za-z0-9._-]+")
_RENAMED_VALUES = {
    "never": ("no_data",),
    "schema_only": ("no_data", "never"),
    "no_data": ("schema_only", "never"),
    "schema_only_recovery": ("recovery",),
    "exported": ("initial",),
    "adaptive": ("adaptive_time_microseconds",),
    "wal2json": ("pgoutput",),
}


def refuse_for_release(options: SourceOptions) -> None:
    """Reports the options and values that this release refuses and another accepts."""
    _require_prefix(options)
    for name, mode in options.modes.items():
        value = options.connector.text(name).lower()
        span = mode.values.get(value)
        if span is not None and options.knows(name) and not span.covers(options.release):
            problem = f"{name}={value} {span.lack(options.release)}."
            options.refuse(name, problem, _choose(options, name, mode, value))


def refuse_bad_values(options: SourceOptions, level: str) -> None:
    # A release that came after these tables may know more values.
    proven = options.release <= RELEASES[-1]
    for name, mode in options.modes.items():
        value = options.text(name, mode.default) if options.key(name) == name else None
        if value is not None and value.lower() not in mode.values:
            fix = _choose(options, name, mode, value.lower())
            options.refuse_value(name, value, fix, proven=proven)
    for name in ("topic.prefix", "topic.delimiter"):
        _check_topic_part(options, name)
    levels = ("database", level) if _CHECKS_DATABASE_LISTS.covers(options.release) else (level,)
    for each in dict.fromkeys((*levels, "table", "column")):
        _check_one_list(options, f"{each}.include.list", f"{each}.exclude.list")
    _check_custom_snapshot(options)


def refusal_changes(connector: Connector) -> Iterator[Span]:
    if {"database.include.list", "database.exclude.list"} <= connector.options.keys():
        yield _CHECKS_DATABASE_LISTS


def _require_prefix(options: SourceOptions) -> None:
    option = options.get("topic.prefix")
    if option is not None and option.value.strip():
        return
    key = options.key("topic.prefix")
    other = FORMER_NAMES["topic.prefix"] if key == "topic.prefix" else "topic.prefix"
    if option is None and other in options.connector.options:
        problem = f"{key} is required, and {other} {OPTIONS[other].lack(options.release)}."
        options.refuse(other, problem, f"rename {other} to {key}")
    else:
        embedded, spelt = options.connector.embedded, options.connector.spelt(key)
        unless = ", unless the server's environment sets it" if embedded else ""
        fix = f"set {spelt} to the first part of the topics"
        options.refuse(key, f"{spelt} is required{unless}.", fix, proven=not embedded)


def _choose(options: SourceOptions, name: str, mode: Mode, value: str) -> str:
    accepted = [each for each, span in mode.values.items() if span.covers(options.release)]
    renamed = [each for each in _RENAMED_VALUES.get(value, ()) if each in accepted]
    meant = renamed or get_close_matches(value, accepted, 1, 0.75)
    choice = meant[0] if meant else f"{', '.join(accepted[:-1])} or {accepted[-1]}"
    return f"set {name} to {choice}"


def _check_topic_part(options: SourceOptions, name: str) -> None:
    value = options.stated(name)
    if value is None or (name == "topic.prefix" and not value.strip()):
        return
    if not _TOPIC_PART.fullmatch(value):
        key = options.key(name)
        problem = f'{key} is "{value}", which cannot be part of a topic\'s name.'
        options.refuse(name, problem, f"use only letters, digits, dots, hyphens and _ in {key}")


def _check_custom_snapshot(options: SourceOptions) -> None:
    key = "snapshot.mode.custom.name"
    if options.mode("snapshot.mode") == "custom" and options.knows(key) and not options.get(key):
        problem = f"snapshot.mode is custom, and {key} is not set."
        options.refuse("snapshot.mode", problem, f"set {key} to the snapshotter's name")


def _check_one_list(options: SourceOptions, include: str, exclude: str) -> None:
    if options.get(include) is not None and options.get(exclude) is not None:
        problem = f"{options.key(exclude)} is set beside {options.key(include)}."
        options.refuse(exclude, problem, "remove one of the two, even if it is empty")
