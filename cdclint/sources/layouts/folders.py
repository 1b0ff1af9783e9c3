"""Folders that their shape alone puts in order: one for each migration, a journal, or numbers."""

import json
import re

from cdclint.model.errors import InputError
from cdclint.sources.layouts.plan import (
    Folder,
    MigrationPlan,
    PlannedMigration,
    counts,
    natural_order,
    numbered_step,
    whole,
)
from cdclint.sources.layouts.sections import at_breakpoints

JOURNAL = "meta/_journal.json"
_PATCH = re.compile(r"patch-([0-9]+)-([0-9]+)\.sql", re.IGNORECASE)
_DATED = re.compile(r"(?:19|20)[0-9]{6}")


def drizzle(folder: Folder) -> MigrationPlan:
    """The journal alone sets the order, so the numbers in the names mean nothing."""
    journal = folder.read(JOURNAL)
    try:
        names = [f"{entry['tag']}.sql" for entry in json.loads(journal.text)["entries"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        cause = "this is not a Drizzle journal: JSON whose entries each have a tag"
        raise InputError.at(journal.path, cause) from None
    steps, others = list(map(PlannedMigration, names)), sorted({*folder.own_sql} - {*names})
    return MigrationPlan("Drizzle", steps, others, at_breakpoints)


def prisma(folder: Folder) -> MigrationPlan | None:
    """Drizzle 1 lays its migrations out in the same way."""
    names = sorted(_in_subfolders(folder, "migration.sql"), key=lambda name: name.split("/"))
    steps = counted_only(list(map(numbered_step, names)))
    return MigrationPlan("Prisma", steps, folder.own_sql, at_breakpoints) if steps else None


def diesel(folder: Folder) -> MigrationPlan | None:
    steps = list(map(numbered_step, _in_subfolders(folder, "up.sql")))
    if all(step.sequential for step in steps):
        steps.sort(key=lambda step: natural_order(step.name))
    else:  # The version is what stands before the description, without its dashes.
        steps.sort(key=lambda step: re.split("[_/]", step.name)[0].replace("-", ""))
    return MigrationPlan("Diesel", steps, folder.own_sql, whole) if steps else None


def _in_subfolders(folder: Folder, base: str) -> list[str]:
    return [name for name in folder.sql if name.partition("/")[2].lower() == base]


def mysql_patcher(folder: Folder) -> MigrationPlan | None:
    """`patch-FROM-TO.sql`, with the reverse patches beside them."""
    patches = sorted((int(m[1]), int(m[2]), m[0]) for m in map(_PATCH.fullmatch, folder.sql) if m)
    steps = [PlannedMigration(name, (new,), True) for old, new, name in patches if old < new]
    others = (name for name in folder.own_sql if not _PATCH.fullmatch(name))
    return MigrationPlan("mysql-patcher", steps, list(others)) if steps else None


def plain_files(folder: Folder) -> MigrationPlan | None:
    """Files side by side, or else such as `001_orders/tables.sql`, or a folder for each release."""
    below = folder.forward([name for name in folder.sql if "/" in name])
    if names := folder.forward(folder.own_sql):
        return MigrationPlan("The runner", plain_steps(names), below=below)
    names = sorted((name for name in below if numbered_step(name).version), key=natural_order)
    return MigrationPlan("The runner", list(map(PlannedMigration, names))) if names else None


def plain_steps(names: list[str]) -> list[PlannedMigration]:
    # Dates with and without a time of day are in order only as text.
    order = None if all(map(_DATED.match, names)) else natural_order
    steps = list(map(numbered_step, sorted(names, key=order)))
    lengths = [len(step.version) for step in steps if step.version]
    if lengths.count(1) * 2 > len(lengths):  # In `003_2024_prices.sql`, the year is no version.
        return list(map(_without_description, steps))
    return [PlannedMigration(step.name, step.version) for step in steps]


def _without_description(step: PlannedMigration) -> PlannedMigration:
    if step.version and len(step.version) > 1 and step.version[1] > 99:
        return PlannedMigration(step.name, step.version[:1], counts(step.version[:1]))
    return step


def counted_only(steps: list[PlannedMigration]) -> list[PlannedMigration]:
    """Where a runner knows a migration by its whole name, two may share a timestamp."""
    return [step if step.sequential else PlannedMigration(step.name) for step in steps]
