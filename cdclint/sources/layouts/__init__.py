"""Finds the forward migrations in a folder, in the order that their runner applies them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from itertools import islice

from cdclint.model.catalog import Migration
from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT, Files, SourceFile
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.project.runner_files import APPLICATION, CHANGELOGS, FLYWAY, SQITCH_CONFIG, SQITCH_PLAN
from cdclint.sources.layouts import folders, sections
from cdclint.sources.layouts.foreign import OTHER_TOOL, refuse_foreign_file, refuse_foreign_folder
from cdclint.sources.layouts.plan import Folder, MigrationPlan, SideFiles, matching
from cdclint.sources.layouts.programs import Program, find_program, program_in
from cdclint.sources.layouts.runners import known_runner
from cdclint.sql.dialects import dialect_named

_SHAPES_TABLE = re.compile(r"\b(?:CREATE|ALTER)\s+TABLE\b", re.IGNORECASE)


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


def read_history(
    files: Files, path: str, dialect: str | None = None, side_files: SideFiles | None = None
) -> History:
    """With a dialect, the parts that are marked for other databases are left out too."""
    side_files = side_files or SideFiles()
    if path != STANDARD_INPUT and files.is_folder(path):
        folder = Folder(files, path, dialect, side_files, _visible(files, path))
        if program := find_program(folder):
            return History((), program=program)
        refuse_foreign_folder(folder)
        return _planned(folder, next(filter(None, _plans(folder)), None))
    file, above = files.read(path), posixpath.dirname(path) or "."
    if program := program_in(file, dialect):
        return History((), program=program)
    if path.lower().endswith(CHANGELOGS) and "databaseChangeLog" in file.text:
        from cdclint.sources.layouts.liquibase import changelog

        folder = Folder(files, above, dialect, side_files, _visible(files, above))
        return _planned(folder, changelog(folder, posixpath.basename(path)))
    refuse_foreign_file(file)
    return History(_forward_parts(Folder(files, above, dialect, side_files), [file]))


def side_files_of(
    files: Files, dialects: Mapping[str, str], scrub_sql: Callable[[str, str], str] | None = None
) -> dict[str, str]:
    """By path, the runners' configuration for these inputs, cut down to the parts that they use."""
    side_files = SideFiles(scrub_sql)
    for path, dialect in dialects.items():
        with suppress(InputError):
            read_history(files, path, dialect, side_files)
    return {posixpath.normpath(path): text() for path, text in side_files.texts.items()}


def _visible(files: Files, path: str) -> dict[str, None]:
    return dict.fromkeys(name for name in files.walk(path) if "/." not in f"/{name}")


def _plans(folder: Folder) -> Iterator[MigrationPlan | None]:
    """The first that is made orders the folder. The larger layouts are imported at their sign."""
    is_tsql = dialect_named(folder.dialect or "").whole_batches
    projects = matching(r"[^/]*\.sqlproj", folder.other)
    if projects or is_tsql:
        from cdclint.sources.layouts import database_projects
    if projects:
        yield database_projects.database_project(folder, projects[0])
    if folders.JOURNAL in folder.names:
        yield folders.drizzle(folder)
    if any(folder.find_upwards(SQITCH_CONFIG, SQITCH_PLAN)):
        from cdclint.sources.layouts.sqitch import sqitch

        yield sqitch(folder)
    if any(name.lower().endswith(CHANGELOGS) for name in folder.other):
        from cdclint.sources.layouts.liquibase import changelog

        yield changelog(folder)
    yield folders.prisma(folder) or folders.diesel(folder)
    if "__" in "/".join(folder.names) or any(folder.find_upwards(*FLYWAY, *APPLICATION)):
        from cdclint.sources.layouts.flyway import flyway

        yield flyway(folder)
    yield folders.mysql_patcher(folder) or known_runner(folder)
    if is_tsql:
        yield database_projects.declared_tables(folder)
    yield folders.plain_files(folder)
    if is_tsql:
        yield database_projects.nested_scripts(folder)


def _planned(folder: Folder, plan: MigrationPlan | None) -> History:
    if plan is None:
        raise InputError.at(folder.path, _why_empty(folder))
    steps = {folder.path_of(step.name): step for step in plan.steps}
    scripts = [folder.read(step.name) for step in plan.steps if step.name not in plan.not_sql]
    return History(
        _forward_parts(folder, scripts, plan.forward_part),
        tuple(Migration(at, step.version, step.sequential) for at, step in steps.items()),
        _unknowns(folder, plan),
        len(scripts) < len(plan.steps),
        plan.default_schema,
        frozenset(at for at, step in steps.items() if step.name in plan.new_sessions),
        {folder.path_of(name): condition for name, condition in plan.conditions.items()},
        plan.program,
    )


def _forward_parts(
    folder: Folder, scripts: list[SourceFile], part: Callable[[SourceFile], str] | None = None
) -> tuple[SourceFile, ...]:
    """With no `part`, each script's own comments say."""
    if part is None and any(map(sections.is_formatted, scripts)):
        from cdclint.sources.layouts.changesets import Changesets

        part = Changesets(folder).by_its_comments
    parts = zip(scripts, map(part or sections.forward_part, scripts), strict=True)
    return tuple(file if text is file.text else SourceFile(file.path, text) for file, text in parts)


def _why_empty(folder: Folder) -> str:
    if below := sorted(set(map(posixpath.dirname, folder.sql)) - {""})[:5]:
        return f"this folder has no .sql files of its own; name one below it: {', '.join(below)}"
    if folder.sql:
        return "this folder has only reverse migrations"
    return "this folder has no .sql files" + f"; {OTHER_TOOL}" * bool(folder.names)


def _unknowns(folder: Folder, plan: MigrationPlan) -> tuple[Unknown, ...]:
    reason = "This migration is a program, so any change that it makes to a table is not checked."
    fix = "if it changes tables, pass a schema dump as --migrations"
    paths = [folder.path_of(step.name) for step in plan.steps if step.name in plan.not_sql]
    programs = [Unknown(Location(path), reason, fix) for path in paths]
    reason = f"{plan.runner} does not run this file, so what it does to tables is not checked."
    fix = "make it a migration, or move it out of the folder"
    passed_over = _unread(folder, plan.passed_over, reason, fix)
    reason = f"Only files directly in {folder.path} are read, so this one is not checked."
    fix = "if the migrations are in this folder, name it as --migrations"
    below = _unread(folder, plan.below, reason, fix)
    return (*dict.fromkeys(folder.unknowns), *programs, *passed_over, *islice(below, 1))


def _unread(folder: Folder, names: Sequence[str], reason: str, fix: str) -> Iterator[Unknown]:
    shaping = (name for name in names if _SHAPES_TABLE.search(folder.read(name).text))
    return (Unknown(Location(folder.path_of(name)), reason, fix) for name in shaping)
