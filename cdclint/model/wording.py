"""Wording that findings from every stage share."""

from collections.abc import Iterable

_MOST_NAMES = 6


def listing(names: Iterable[str], conjunction: str = "and") -> str:
    """`a`, `a and b`, or `a, b, c and 4 more`."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) > _MOST_NAMES:
        distinct[_MOST_NAMES - 1 :] = [f"{len(distinct) - _MOST_NAMES + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(distinct[:-1]), *distinct[-1:]]))
