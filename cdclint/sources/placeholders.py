"""Fills the `${NAME}` that a runner would replace before the database sees the SQL."""

import re
from collections.abc import Mapping

from cdclint.model.files import SourceFile
from cdclint.sources.state.values import UNKNOWN

# Postgres writes the array literal {a} as $${a}$$.
_PLACEHOLDER = re.compile(r"\$(?<!\$\$)\{([A-Za-z_][\w.]*+(?::\w++)?)(?::?-([^{}\n]*+))?\}(?!\$\w)")


def filled(file: SourceFile, values: Mapping[str, str]) -> SourceFile:
    def value(match: re.Match[str]) -> str:
        fallback = UNKNOWN if match[2] is None else match[2]
        return values.get(match[1], fallback).replace("\n", " ")

    return SourceFile(file.path, _PLACEHOLDER.sub(value, file.text)) if "${" in file.text else file
