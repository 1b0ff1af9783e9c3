"""Fills the `${NAME}` that a runner would replace before the database sees the SQL."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from cdclint.model.files import SourceFile
from cdclint.sources.state.values import UNKNOWN

# Postgres writes the array literal {a} as $${a}$$.
_PLACEHOLDER = re.compile(r"\$(?<!\$\$)\{([A-Za-z_][\w.]*+(?::\w++)?)(?::?-([^{}\n]*+))?\}(?!\$\w)")


def with_defaults(
    value_of: Callable[[str], str | None], prefix: str = "${", suffix: str = "}"
) -> Callable[[str], str]:
    """What rewrites a runner's placeholders as `${name:-value}`, so that `--var` comes first."""

    def rewritten(match: re.Match[str]) -> str:
        value = value_of(match[1])
        if value is None:
            return f"${{{match[1]}}}"
        return f"${{{match[1].replace('-', '_')}:-{value}}}"

    name = r"([A-Za-z_][\w.:-]{0,200}?)"
    return partial(re.compile(re.escape(prefix) + name + re.escape(suffix)).sub, rewritten)


def filled(file: SourceFile, values: Mapping[str, str]) -> SourceFile:
    def value(match: re.Match[str]) -> str:
        fallback = UNKNOWN if match[2] is None else match[2]
        return values.get(match[1], fallback).replace("\n", " ")

    return SourceFile(file.path, _PLACEHOLDER.sub(value, file.text)) if "${" in file.text else file
