"""Finds the forward migrations in a folder, in the order that their runner applies them."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from cdclint.model.catalog import Migration
from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT, Files, SourceFile
from cdclint.model.location import Location
from cdclint.model.unknown import Unknown
from cdclint.sources.layouts import flyway, folders, indexed, liquibase, numbered
from cdclint.sources.layouts.foreign import refuse_foreign_file, refuse_foreign_folder
from cdclint.sources.layouts.plan import Folder, Layout, MigrationPlan, is_sql
from cdclint.sources.layouts.sections import forward_part

_SHAPES_TABLE = re.compile(r"\b(?:CREATE|ALTER)\s+TABLE\b", re.IGNORECASE)
# The first that recognises a folder orders it.
_LAYOUTS: tuple[Layout, ...] = (
    indexed.drizzle,
    indexed.sqitch,
    liquibase.changelog,
    folders.prisma,
    folders.diesel,
    flyway.flyway,
    numbered.mysql_patcher,
    numbered.numbered_files,
    folders.numbered_folders,
)


@dataclass(frozen=True, slots=True)
class History:
    files: tuple[SourceFile, ...]
    migrations: tuple[Migration, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
    """Migrations that are programs, and files that are not read."""
    may_have_other_tables: bool = False


HistoryReader = Callable[[str, str | None], History]
"""`read_history` of a path and a dialect, from wherever the scripts are kept."""


def read_history(files: Files, path: str, dialect: str | None = None) -> History:
    """With a dialect, the parts that are marked for other databases are left out too."""
    if path == STANDARD_INPUT or not files.is_folder(path):
        file = files.read(path)
        refuse_foreign_file(file)
        return History((forward_part(file, dialect),))
    folder = Folder(files, path, tuple(name for name in files.walk(path) if _visible(name)))
    refuse_foreign_folder(folder)
    plan = next(filter(None, (layout(folder) for layout in _LAYOUTS)), None)
    if plan is None:
        raise InputError.at(path, _why_empty(folder))
    scripts = (step for step in plan.steps if is_sql(step.name))
    return History(
        tuple(forward_part(folder.read(step.name), dialect) for step in scripts),
        tuple(Migration(folder.path_of(s.name), s.version, s.sequential) for s in plan.steps),
        _unknowns(folder, plan),
        not all(is_sql(step.name) for step in plan.steps),
    )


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
    return "this folder has no .sql files"


def _unknowns(folder: Folder, plan: MigrationPlan) -> tuple[Unknown, ...]:
    programs = (
        Unknown(
            Location(folder.path_of(step.name)),
            "This migration is a program, so any change that it makes to a table is not checked.",
            "if it changes tables, pass a schema dump as --migrations",
        )
        for step in plan.steps
        if not is_sql(step.name)
    )
    passed_over = (
        Unknown(
            Location(folder.path_of(name)),
            f"{plan.runner} does not run this file, so what it does to tables is not checked.",
            "make it a migration, or move it out of the folder",
        )
        for name in plan.passed_over
        if _SHAPES_TABLE.search(folder.read(name).text)
    )
    below = (
        Unknown(
            Location(folder.path_of(name)),
            f"Only files directly in {folder.path} are read, so this one is not checked.",
            "if the migrations are in this folder, name it as --migrations",
        )
        for name in plan.below
        if _SHAPES_TABLE.search(folder.read(name).text)
    )
    return (*programs, *passed_over, *islice(below, 1))
