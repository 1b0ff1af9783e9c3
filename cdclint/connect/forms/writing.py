"""Writes text into a config file, escaped as its place there needs."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from cdclint.connect.forms.nodes import Style

_QUOTES = {Style.DOUBLE_QUOTED: '"', Style.SINGLE_QUOTED: "'"}


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def escaped(text: str, style: Style) -> str:
    if style is Style.DOUBLE_QUOTED:
        return json.dumps(text, ensure_ascii=False)[1:-1]
    if style is Style.PROPERTY:  # Java reads these files as Latin-1, so only ASCII is safe.
        return json.dumps(text)[1:-1].replace('\\"', '"')
    return text.replace("'", "''") if style is Style.SINGLE_QUOTED else text


def quoted(text: str, style: Style) -> str:
    quote = _QUOTES.get(style, "")
    return quote + escaped(text, style) + quote


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The splices must not overlap."""
    parts: list[str] = []
    position = 0
    for start, end, new in sorted(splices):
        parts += text[position:start], new
        position = end
    return "".join(parts) + text[position:]
