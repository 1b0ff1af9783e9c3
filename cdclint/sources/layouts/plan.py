"""What a layout is given, and what it makes of it."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import field
from typing import TYPE_CHECKING

from cdclint.model.files import Files, SourceFile
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.project import runner_files

if TYPE_CHECKING:
    from cdclint.sources.layouts.programs import Program

_NUMBER = re.compile(r"([0-9]+)")
_PREFIX = re.compile(r"[vV]?([0-9]+(?:[._-][0-9]+(?![^\W_]))*)")
# No project has written this many migrations, so a greater number is a date or a time.
_LARGEST_COUNT = 99_999
SQL = r"\.(?i:sql|ddl|pgsql|psql|mysql)"
"""The endings of SQL files, as a pattern."""
_SQL_FILE = re.compile(rf"{SQL}\Z")


def unscrubbed(sql: str, _dialect: str) -> str:
    return sql


@record
class SideFiles:
    """What was used of the runner's own files, by path. The rest may be passwords."""

    texts: dict[str, Callable[[], str]] = field(default_factory=dict)
    options: dict[str, dict[str, str]] = field(default_factory=dict)
    scrub_sql: Callable[[str, str], str] = unscrubbed
    """Takes the passwords out of the SQL in such a file."""


@record
class Folder:
    files: Files
    path: str
    names: tuple[str, ...]
    """Every file below it, relative to it."""
    dialect: str | None = None
    side_files: SideFiles = field(default_factory=SideFiles)
    unknowns: list[Unknown] = field(default_factory=list)
    _read: dict[str, SourceFile] = field(default_factory=dict)

    def path_of(self, name: str) -> str:
        path = name if self.path == "." else posixpath.join(self.path, name)
        return posixpath.normpath(path) if name.startswith("../") else path

    def name_of(self, path: str) -> str:
        return relative(path, self.path)

    def find_upwards(self, *names: str) -> Iterator[str]:
        return runner_files.find_upwards(self.files, self.path, names)

    def read(self, name: str) -> SourceFile:
        if name not in self._read:
            self._read[name] = self.files.read(self.path_of(name))
        return self._read[name]

    @property
    def own_sql(self) -> list[str]:
        return [name for name in self.names if "/" not in name and is_sql(name)]


@record
class PlannedMigration:
    name: str
    version: tuple[int, ...] | None = None
    sequential: bool = False
    program: bool = False
    """Not SQL, so what it does is unknown."""
    new_session: bool = False
    """The runner first undoes any `SET search_path` or `USE`."""
    condition: str | None = None
    """Flyway's `shouldExecute`, where placeholders decide it."""


@record
class MigrationPlan:
    runner: str
    steps: list[PlannedMigration]
    passed_over: list[str] = field(default_factory=list)
    """SQL files that are neither run nor reverse migrations."""
    below: list[str] = field(default_factory=list)
    """SQL files in deeper folders, where no runner says whether they count."""
    forward_part: Callable[[SourceFile], str] | None = None
    """What the runner makes of a script. With none, the script's own comments say."""
    default_schema: str | None = None
    program: "Program | None" = None


Layout = Callable[[Folder], MigrationPlan | None]


def is_sql(name: str) -> bool:
    return bool(_SQL_FILE.search(name[-8:]))


def whole(file: SourceFile) -> str:
    """The forward part, for a runner to which every comment is only a comment."""
    return file.text


def blank(text: str) -> str:
    return "\n" * text.count("\n")


def relative(path: str, folder: str) -> str:
    """Without asking for the working folder, which need not be where the paths start."""
    root = "/_" * (path.count("..") + folder.count(".."))
    return posixpath.relpath(posixpath.join(root or "/", path), posixpath.join(root or "/", folder))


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
