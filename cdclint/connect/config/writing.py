"""Writes text into a config file, escaped as its place there needs."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from cdclint.model.config import Quoting

_QUOTES = {Quoting.DOUBLE_QUOTED: '"', Quoting.SINGLE_QUOTED: "'", Quoting.HCL: '"'}


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def escaped(text: str, style: Quoting) -> str:
    if style is Quoting.DOUBLE_QUOTED:
        return json.dumps(text, ensure_ascii=False)[1:-1]
    if style is Quoting.HCL:
        return escaped(text, Quoting.DOUBLE_QUOTED).replace("${", "$${").replace("%{", "%%{")
    if style is Quoting.PROPERTY:  # Java reads these files as Latin-1, so only ASCII is safe.
        return json.dumps(text)[1:-1].replace('\\"', '"')
    return text.replace("'", "''") if style is Quoting.SINGLE_QUOTED else text


def quoted(text: str, style: Quoting) -> str:
    quote = _QUOTES.get(style, "")
    return quote + escaped(text, style) + quote


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """`text` with the splices applied. They must not overlap."""
    parts: list[str] = []
    position = 0
    for start, end, new in sorted(splices):
        parts += text[position:start], new
        position = end
    return "".join(parts) + text[position:]
