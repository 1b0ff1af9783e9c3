"""What a layout is given, and what it makes of it."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from cdclint.model.files import Files, SourceFile

_NUMBER = re.compile(r"([0-9]+)")
_PREFIX = re.compile(r"[vV]?([0-9]+(?:[._-][0-9]+(?![^\W_]))*)")
# No project has written this many migrations, so a greater number is a date or a time.
_LARGEST_COUNT = 99_999


@dataclass(frozen=True, slots=True)
class Folder:
    files: Files
    path: str
    names: tuple[str, ...]
    """Every file below it, relative to it."""
    _read: dict[str, SourceFile] = field(default_factory=dict)

    def path_of(self, name: str) -> str:
        return name if self.path == "." else posixpath.join(self.path, name)

    def read(self, name: str) -> SourceFile:
        if name not in self._read:
            self._read[name] = self.files.read(self.path_of(name))
        return self._read[name]

    @property
    def own_sql(self) -> list[str]:
        return [name for name in self.names if "/" not in name and is_sql(name)]


@dataclass(frozen=True, slots=True)
class PlannedMigration:
    name: str
    version: tuple[int, ...] | None = None
    sequential: bool = False


@dataclass(frozen=True, slots=True)
class MigrationPlan:
    runner: str
    steps: list[PlannedMigration]
    passed_over: list[str] = field(default_factory=list)
    """SQL files that are neither run nor reverse migrations."""
    below: list[str] = field(default_factory=list)
    """SQL files in deeper folders, where no runner says whether they count."""


Layout = Callable[[Folder], MigrationPlan | None]


def is_sql(name: str) -> bool:
    return name.lower().endswith((".sql", ".ddl", ".pgsql", ".psql"))


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key by which `2` comes before `10`."""
    parts = _NUMBER.split(name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def counts(version: tuple[int, ...]) -> bool:
    return len(version) == 1 and version[0] <= _LARGEST_COUNT


def numbered_step(name: str) -> PlannedMigration:
    """Takes the version from the numbers that start `name`, such as `007` or `2024-01-31-1200`."""
    prefix = _PREFIX.match(name)
    if prefix is None:
        return PlannedMigration(name)
    version = tuple(map(int, _NUMBER.findall(prefix[1])))
    return PlannedMigration(name, version, counts(version))
