"""The runs of ClickHouse releases that behave alike, as far as cdclint's verdicts go."""

from collections.abc import Sequence
from enum import IntEnum

from cdclint.model.version import Version


class Release(IntEnum):
    """Named by the first or only release of the run that was observed."""

    V24_8 = 0
    V25_5 = 1
    """Refreshable views write by name."""
    V25_8 = 2
    """JSON numbers parse as Date, and JSONExtract reads a number as a DateTime64's ticks."""
    V26_5 = 3
    """Times parse by best effort, and a column finds its field whatever the letter case."""
    V26_8 = 4
    """A JSON number is seconds, and no longer a DateTime64's ticks."""


_FIRST = dict(zip(Release, ((0, 0), (25, 5), (25, 8), (26, 5), (26, 8)), strict=True))
_LAST = dict(zip(Release, ((24, 8), (25, 5), (26, 4), (26, 7), (9999, 9999)), strict=True))


def candidates(version: Version | None) -> tuple[Release, ...]:
    """Oldest first. A version that lies between two observed runs may behave like either."""
    if version is None:
        return tuple(Release)
    below = max(release for release in Release if _FIRST[release] <= version)
    return (below,) if version <= _LAST[below] else (below, Release(below + 1))


def span(releases: Sequence[Release]) -> str:
    """Such as `ClickHouse before 26.5`. The releases are oldest first."""
    runs: list[list[Release]] = []
    for release in releases:
        if runs and runs[-1][-1] + 1 == release:
            runs[-1].append(release)
        else:
            runs.append([release])
    return "ClickHouse " + " and ".join(_run(run[0], run[-1]) for run in runs)


def _run(first: Release, last: Release) -> str:
    if last is Release.V26_8:
        return f"{Version(*_FIRST[first])} or later"
    if first is Release.V24_8:
        return f"before {Version(*_FIRST[Release(last + 1)])}"
    return f"{Version(*_FIRST[first])} to {Version(*_LAST[last])}"
