"""Gives a script's placeholders the values that its runner's files set, unless `--var` does."""

import re
from collections.abc import Callable

from cdclint.sources.layouts.config import RunnerConfig

_SECRET_NAME = re.compile(r"pass|pw|secret|token|key$|cred|auth(?!or)", re.IGNORECASE)
_NAME_OR_TYPE = re.compile(r'[\w ."`(),\[\]-]*')


def is_harmless(name: str, value: str) -> bool:
    """Only names and types shape a table, and nothing else may reach an output or a bundle."""
    return not _SECRET_NAME.search(name) and bool(_NAME_OR_TYPE.fullmatch(value))


def placeholder_value(config: RunnerConfig, section: str, name: str) -> str | None:
    value = config.peek(f"{section}.{name}")
    harmless = value is not None and is_harmless(name, value)
    return config.written(f"{section}.{name}") if harmless else None


def with_defaults(
    text: str, value_of: Callable[[str], str | None], prefix: str = "${", suffix: str = "}"
) -> str:
    """Rewrites each placeholder as `${name:-value}`, or as `${name}` if it has no value."""

    def rewritten(match: re.Match[str]) -> str:
        value = value_of(match[1])
        if value is None:
            return f"${{{match[1]}}}"
        return f"${{{match[1].replace('-', '_')}:-{value}}}"

    name = r"([A-Za-z_][\w.:-]{0,200}?)"
    return re.sub(re.escape(prefix) + name + re.escape(suffix), rewritten, text)
