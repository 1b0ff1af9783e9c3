"""Finds the name that a misspelling most likely means."""

from bisect import bisect
from collections.abc import Iterable
from difflib import get_close_matches

_FEW = 40
_NEIGHBOURS = 4


class Spellings:
    """A typo spares the start of a name or its end, so of many names only neighbours are tried."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_start = sorted(names)
        self._by_end = sorted(self._by_start, key=_backwards)

    def closest(self, name: str, cutoff: float) -> str | None:
        near = self._by_start
        if len(near) > _FEW:
            by_end = bisect(self._by_end, _backwards(name), key=_backwards)
            near = _around(near, bisect(near, name)) + _around(self._by_end, by_end)
        return next(iter(get_close_matches(name, near, 1, cutoff)), None)


def _around(names: list[str], place: int) -> list[str]:
    return names[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]


def _backwards(name: str) -> str:
    return name[::-1]
