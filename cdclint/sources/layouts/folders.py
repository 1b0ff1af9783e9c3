"""Layouts that give each migration a folder of its own."""

import posixpath

from cdclint.sources.layouts.plan import (
    Folder,
    MigrationPlan,
    PlannedMigration,
    is_sql,
    natural_order,
    numbered_step,
    whole,
)
from cdclint.sources.layouts.reverse import forward_names
from cdclint.sources.layouts.sections import at_breakpoints


def prisma(folder: Folder) -> MigrationPlan | None:
    """Drizzle 1 lays its migrations out in the same way."""
    names = sorted(_in_subfolders(folder, "migration.sql"), key=posixpath.dirname)
    # Prisma knows a migration by its whole name, so two may share a timestamp.
    steps = [
        step if step.sequential else PlannedMigration(step.name)
        for step in map(numbered_step, names)
    ]
    return (
        MigrationPlan("Prisma", steps, folder.own_sql, forward_part=at_breakpoints)
        if names
        else None
    )


def diesel(folder: Folder) -> MigrationPlan | None:
    names = _in_subfolders(folder, "up.sql")
    steps = [numbered_step(name) for name in sorted(names, key=_diesel_version)]
    if all(step.sequential for step in steps):
        steps.sort(key=lambda step: natural_order(step.name))
    return MigrationPlan("Diesel", steps, folder.own_sql, forward_part=whole) if names else None


def numbered_folders(folder: Folder) -> MigrationPlan | None:
    """Such as `001_orders/tables.sql`, or a folder for each release or year."""
    names = forward_names([n for n in folder.names if is_sql(n) and numbered_step(n).version])
    steps = [PlannedMigration(name) for name in sorted(names, key=natural_order)]
    return MigrationPlan("The runner", steps) if steps else None


def _in_subfolders(folder: Folder, base: str) -> list[str]:
    return [name for name in folder.names if name.partition("/")[2].lower() == base]


def _diesel_version(name: str) -> str:
    return posixpath.dirname(name).partition("_")[0].replace("-", "")
