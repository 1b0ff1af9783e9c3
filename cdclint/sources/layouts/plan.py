"""What a layout is given, and what it makes of it."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING

from cdclint.model.files import Files, SourceFile
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.project import runner_files

if TYPE_CHECKING:
    from cdclint.sources.layouts.programs import Program

_NUMBER = re.compile(r"([0-9]+)")
_PREFIX = re.compile(r"[vV]?([0-9]+)((?:[._-][0-9]+(?![^\W_]))*)")
# No project has written this many migrations, so a greater number is a date or a time.
_LARGEST_COUNT = 99_999
_ENDINGS = (".sql", ".ddl", ".pgsql", ".psql", ".mysql")
SQL = f"(?i:{'|'.join(map(re.escape, _ENDINGS))})"
"""The endings of SQL files, as a pattern."""
_UNDO = r"(?:down|undo|rollbacks?|revert)"
_REVERSE = rf"(?:^|[./]){_UNDO}(?:\.[0-9]+)?{SQL}$|^[0-9]+\.undo\.|(?:^|/){_UNDO}/"
_REVERSE += r"|^[0-9]+_.*\.down\.\w+$"


@record
class SideFiles:
    """What was used of the runner's own files, by path. The rest may be passwords."""

    scrub_sql: Callable[[str, str], str] | None = None
    """Takes the passwords out of the SQL in such a file."""
    texts: dict[str, Callable[[], str]] = field(default_factory=dict)
    options: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass
class Folder:
    files: Files
    path: str
    dialect: str | None
    side_files: SideFiles
    names: Collection[str] = ()
    """Every file below it, in order, relative to it."""
    unknowns: list[Unknown] = field(default_factory=list)
    _read: dict[str, SourceFile] = field(default_factory=dict)

    @cached_property
    def sql(self) -> list[str]:
        return list(filter(is_sql, self.names))

    @cached_property
    def own_sql(self) -> list[str]:
        return [name for name in self.sql if "/" not in name]

    @cached_property
    def other(self) -> list[str]:
        """The files that are not SQL."""
        return list(filterfalse(set(self.sql).__contains__, self.names))

    def forward(self, names: Collection[str]) -> list[str]:
        """Without the reverse migrations, whichever runner's they are."""
        return [name for name in names if name not in self._reverse]

    @cached_property
    def _reverse(self) -> set[str]:
        present = set(map(str.lower, self.names))
        suspects = filter(re.compile(_UNDO).search, present)
        found = {name for name in suspects if _is_reverse(name, present)}
        return {name for name in self.names if name.lower() in found}

    def path_of(self, name: str) -> str:
        path = name if self.path in ("", ".") else f"{self.path.removesuffix('/')}/{name}"
        return posixpath.normpath(path) if name.startswith("../") else path

    def find_upwards(self, *names: str) -> Iterator[str]:
        return runner_files.find_upwards(self.files, self.path, names)

    def read(self, name: str) -> SourceFile:
        if name not in self._read:
            self._read[name] = self.files.read(self.path_of(name))
        return self._read[name]


@record
class PlannedMigration:
    name: str
    version: tuple[int, ...] | None = None
    sequential: bool = False


@record
class MigrationPlan:
    runner: str
    steps: list[PlannedMigration]
    passed_over: Sequence[str] = ()
    """SQL files that are neither run nor reverse migrations."""
    forward_part: Callable[[SourceFile], str] | None = None
    """What the runner makes of a script. With none, the script's own comments say."""
    below: Sequence[str] = ()
    """SQL files in deeper folders, where no runner says whether they count."""
    not_sql: Collection[str] = ()
    """The steps that are programs, so that what they do is unknown."""
    default_schema: str | None = None
    new_sessions: Collection[str] = ()
    conditions: Mapping[str, str] = field(default_factory=dict)
    program: "Program | None" = None


def is_sql(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def _is_reverse(name: str, present: set[str]) -> bool:
    # `add_drop_down.sql` undoes nothing unless it has a twin.
    for word in re.finditer(rf"(?<![a-z0-9]){_UNDO}(?![a-z0-9])", name):
        head, tail = name[: word.start()], name[word.end() :]
        without = head.rstrip("._-") + tail if head else tail.lstrip("._-")
        if not present.isdisjoint((f"{head}up{tail}", f"{head}do{tail}", without)):
            return True
    return bool(re.search(_REVERSE, name))


def matching(pattern: str, names: Collection[str]) -> list[str]:
    return list(filter(re.compile(pattern).fullmatch, names))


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
    parts: list[str | int] = _NUMBER.split(name)
    parts[1::2] = map(int, parts[1::2])
    return parts, name


def counts(version: tuple[int, ...]) -> bool:
    return len(version) == 1 and version[0] <= _LARGEST_COUNT


def numbered_step(name: str) -> PlannedMigration:
    """Takes the version from the numbers that start `name`, such as `007` or `2024-01-31-1200`."""
    prefix = _PREFIX.match(name)
    if prefix is None:
        return PlannedMigration(name)
    version = tuple(map(int, _NUMBER.findall(prefix[0]))) if prefix[2] else (int(prefix[1]),)
    return PlannedMigration(name, version, counts(version))
