"""Placeholders in config values and DDL: `${NAME}`, `${NAME:-x}` and config providers."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

# One placeholder may lie inside another's fallback, as in ${A:-${B}}.
_PLACEHOLDER = re.compile(r"\$?\$\{((?>[^${}]|\$(?!\{)|\$\{[^{}]*+\})++)\}")
_WITH_FALLBACK = re.compile(r"(?:env:)?([\w.-]+?)(?::-|:=)(.*)|(\w+)-(.*)", re.DOTALL)
_REQUIRED = re.compile(r"(\w+):?\?.*", re.DOTALL)
_QUARKUS_FALLBACK = re.compile(r"([\w.-]+):(.*)", re.DOTALL)
_QUARKUS_DOLLAR = re.compile(r"[\\$]\$")
# Each form starts with its own character, so that a search skips plain text quickly.
_MARKER = re.compile(
    r"\$(?<![\\$].)([A-Z_][A-Z0-9_]+)\b"
    r"|<(?<!\(\?.)(?<!\(\?P.)(?<!\\k.)([A-Za-z][\w .-]*+)>"
    r"|\{\{ *+([A-Za-z_][\w.]*+)[^{}]*+\}\}"
    r"|%([A-Z_][A-Z0-9_]+)%"
    r"|__(?<![\s\S]__)([A-Z][A-Z0-9_]+)__\Z"
)


class Expanded(NamedTuple):
    text: str
    """Placeholders that nothing fills stay as they were written."""
    missing: tuple[str, ...]
    """The names that `--var` would have to give."""


def expand(
    text: str,
    variables: Mapping[str, str],
    *,
    keep: Collection[str] = (),
    quarkus: bool = False,
) -> Expanded:
    """Fill the placeholders in `text`. The environment is never read.

    `${env:NAME}` takes the variable NAME, and any other provider's `${file:/path:key}` takes
    `file:/path:key` or `key`. Names in `keep` belong to the option's own syntax. With `quarkus`,
    as in Debezium Server, `${NAME:x}` falls back to `x`.
    """
    missing: list[str] = []

    def fill(match: re.Match[str]) -> str:
        if match[1] in keep:  # Compose and Quarkus escape it with a second $.
            return f"${{{match[1]}}}"
        name, fallback = _parse(match[1], quarkus)
        value = variables.get(match[1], variables.get(name))
        if value or (value is not None and fallback is None):
            return value
        if fallback is None:
            missing.append(name)
            return match[0]
        inner = expand(fallback, variables, keep=keep, quarkus=quarkus)
        missing.extend(inner.missing)
        return inner.text

    filled = _PLACEHOLDER.sub(fill, text) if "${" in text else text
    if quarkus:
        filled = _QUARKUS_DOLLAR.sub("$", filled)
    return Expanded(filled, tuple(dict.fromkeys(missing)))


def fill_in_markers(text: str, variables: Mapping[str, str]) -> Expanded:
    """Fill what scripts and people replace: `$NAME`, `<name>`, `{{ name }}`, `%NAME%`."""
    missing: list[str] = []

    def fill(match: re.Match[str]) -> str:
        name = match[match.lastindex or 0].replace(" ", "_")
        if name not in variables:
            missing.append(name)
        return variables.get(name, match[0])

    return Expanded(_MARKER.sub(fill, text), tuple(dict.fromkeys(missing)))


def wildcarded(text: str, wildcard: str = "*") -> str:
    """`text` with a wildcard for each placeholder or marker left in it."""
    return _MARKER.sub(wildcard, _PLACEHOLDER.sub(wildcard, text))


def names_in(text: str) -> set[str]:
    """Every name by which a variable could fill something in `text`."""
    names = set(fill_in_markers(text, {}).missing)
    for match in _PLACEHOLDER.finditer(text):
        for quarkus in (False, True):
            name, fallback = _parse(match[1], quarkus)
            names |= {match[1], name, *names_in(fallback or "")}
    return names


def _parse(body: str, quarkus: bool) -> tuple[str, str | None]:
    """A placeholder's name and fallback."""
    if match := _WITH_FALLBACK.fullmatch(body):
        if match[1]:
            return match[1], match[2]
        if match[3].isupper():  # ${my-name} is one name, and ${NAME-x} is the shell's fallback.
            return match[3], match[4]
    if match := _REQUIRED.fullmatch(body):
        return match[1], None
    if quarkus and (match := _QUARKUS_FALLBACK.fullmatch(body)):
        return match[1], match[2]
    return body.rpartition(":")[2].strip(), None
