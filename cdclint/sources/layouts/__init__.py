"""Finds the forward migrations in a folder, in the order that their runner applies them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import field, replace
from itertools import islice

from cdclint.model.catalog import Migration
from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT, Files, SourceFile
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.project.runner_files import CHANGELOGS
from cdclint.sources.layouts import (
    database_projects,
    drizzle,
    flyway,
    folders,
    liquibase,
    numbered,
    runners,
    sqitch,
)
from cdclint.sources.layouts.changesets import Changesets, is_formatted
from cdclint.sources.layouts.foreign import OTHER_TOOL, refuse_foreign_file, refuse_foreign_folder
from cdclint.sources.layouts.plan import (
    Folder,
    Layout,
    MigrationPlan,
    SideFiles,
    is_sql,
    unscrubbed,
)
from cdclint.sources.layouts.programs import Program, find_program, program_in
from cdclint.sources.layouts.sections import forward_part

_SHAPES_TABLE = re.compile(r"\b(?:CREATE|ALTER)\s+TABLE\b", re.IGNORECASE)
# The first that recognises a folder orders it.
_LAYOUTS: tuple[Layout, ...] = (
    database_projects.database_project,
    drizzle.drizzle,
    sqitch.sqitch,
    liquibase.changelog,
    folders.prisma,
    folders.diesel,
    flyway.flyway,
    numbered.mysql_patcher,
    runners.known_runner,
    database_projects.declared_tables,
    numbered.plain_files,
    folders.numbered_folders,
    database_projects.nested_scripts,
)


@record
class History:
    files: tuple[SourceFile, ...]
    migrations: tuple[Migration, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
    """Migrations that are programs, and files that are not read."""
    may_have_other_tables: bool = False
    default_schema: str | None = None
    """As the runner's configuration has it."""
    new_sessions: frozenset[str] = frozenset()
    """The files before which the runner undoes any `SET search_path` or `USE`."""
    conditions: Mapping[str, str] = field(default_factory=dict)
    """By path, each `shouldExecute` that placeholders decide."""
    program: Program | None = None
    """Migrations that are not SQL. If there are any, they say when each of `files` runs."""

    @property
    def sources(self) -> tuple[SourceFile, ...]:
        return (*self.files, *(self.program.files if self.program else ()))


HistoryReader = Callable[[str, str | None], History]
"""`read_history` of a path and a dialect, from wherever the scripts are kept."""


def read_history(files: Files, path: str, dialect: str | None = None) -> History:
    """With a dialect, the parts that are marked for other databases are left out too."""
    return _read(Folder(files, path, (), dialect))


def side_files_of(
    files: Files, dialects: Mapping[str, str], scrub_sql: Callable[[str, str], str] = unscrubbed
) -> dict[str, str]:
    """By path, the runners' configuration for these inputs, cut down to the parts that they use."""
    side_files = SideFiles(scrub_sql=scrub_sql)
    for path, dialect in dialects.items():
        with suppress(InputError):
            _read(Folder(files, path, (), dialect, side_files))
    return {posixpath.normpath(path): text() for path, text in side_files.texts.items()}


def _read(given: Folder) -> History:
    files, path = given.files, given.path
    if path != STANDARD_INPUT and files.is_folder(path):
        return _read_folder(_listed(given))
    file, folder = files.read(path), replace(given, path=posixpath.dirname(path) or ".")
    if program := program_in(file, given.dialect):
        return History((), program=program)
    if path.lower().endswith(CHANGELOGS) and "databaseChangeLog" in file.text:
        folder = _listed(folder)
        return _planned(folder, liquibase.changelog(folder, posixpath.basename(path)))
    refuse_foreign_file(file)
    return History((SourceFile(file.path, _by_its_comments(folder)(file)),))


def _listed(folder: Folder) -> Folder:
    return replace(folder, names=tuple(filter(_visible, folder.files.walk(folder.path))))


def _read_folder(folder: Folder) -> History:
    if program := find_program(folder):
        return History((), program=program)
    refuse_foreign_folder(folder)
    return _planned(folder, next(filter(None, (layout(folder) for layout in _LAYOUTS)), None))


def _planned(folder: Folder, plan: MigrationPlan | None) -> History:
    if plan is None:
        raise InputError.at(folder.path, _why_empty(folder))
    forward = plan.forward_part or _by_its_comments(folder)
    steps = {folder.path_of(step.name): step for step in plan.steps}
    scripts = (folder.read(step.name) for step in plan.steps if not step.program)
    return History(
        tuple(SourceFile(file.path, forward(file)) for file in scripts),
        tuple(Migration(at, step.version, step.sequential) for at, step in steps.items()),
        _unknowns(folder, plan),
        any(step.program for step in plan.steps),
        plan.default_schema,
        frozenset(at for at, step in steps.items() if step.new_session),
        {at: step.condition for at, step in steps.items() if step.condition},
        plan.program,
    )


def _by_its_comments(folder: Folder) -> Callable[[SourceFile], str]:
    changesets = Changesets(folder)
    return lambda file: changesets.forward_part(file) if is_formatted(file) else forward_part(file)


def _visible(name: str) -> bool:
    return not name.startswith(".") and "/." not in name


def _why_empty(folder: Folder) -> str:
    below = sorted({posixpath.dirname(name) for name in folder.names if is_sql(name)} - {""})
    if below:
        return (
            f"this folder has no .sql files of its own; name one below it: {', '.join(below[:5])}"
        )
    if any(map(is_sql, folder.names)):
        return "this folder has only reverse migrations"
    return "this folder has no .sql files" + f"; {OTHER_TOOL}" * bool(folder.names)


def _unknowns(folder: Folder, plan: MigrationPlan) -> tuple[Unknown, ...]:
    programs = (
        Unknown(
            Location(folder.path_of(step.name)),
            "This migration is a program, so any change that it makes to a table is not checked.",
            "if it changes tables, pass a schema dump as --migrations",
        )
        for step in plan.steps
        if step.program
    )
    reason = f"{plan.runner} does not run this file, so what it does to tables is not checked."
    fix = "make it a migration, or move it out of the folder"
    passed_over = _unread(folder, plan.passed_over, reason, fix)
    reason = f"Only files directly in {folder.path} are read, so this one is not checked."
    fix = "if the migrations are in this folder, name it as --migrations"
    below = _unread(folder, plan.below, reason, fix)
    return (*dict.fromkeys(folder.unknowns), *programs, *passed_over, *islice(below, 1))


def _unread(folder: Folder, names: list[str], reason: str, fix: str) -> Iterator[Unknown]:
    shaping = (name for name in names if _SHAPES_TABLE.search(folder.read(name).text))
    return (Unknown(Location(folder.path_of(name)), reason, fix) for name in shaping)
