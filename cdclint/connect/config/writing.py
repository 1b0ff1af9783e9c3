"""Writes text into a config file, escaped as its place there needs."""

from collections.abc import Iterable
from typing import NamedTuple

from cdclint.model.config import Quoting

_QUOTES = {Quoting.DOUBLE_QUOTED: '"', Quoting.SINGLE_QUOTED: "'", Quoting.HCL: '"'}


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def quoted(text: str, style: Quoting) -> str:
    quote = _QUOTES.get(style, "")
    return quote + style.escaped(text) + quote


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """`text` with the splices applied. They must not overlap."""
    parts: list[str] = []
    position = 0
    for start, end, new in sorted(splices, key=lambda each: each[:2]):
        parts += text[position:start], new
        position = end
    return "".join(parts) + text[position:]
