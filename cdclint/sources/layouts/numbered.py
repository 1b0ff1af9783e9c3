"""Numbered files side by side, where their names are all that there is to go by."""

import re
from collections import Counter
from dataclasses import replace

from cdclint.sources.layouts.plan import (
    Folder,
    MigrationPlan,
    PlannedMigration,
    counts,
    is_sql,
    natural_order,
    numbered_step,
)
from cdclint.sources.layouts.reverse import forward_names

_PATCH = re.compile(r"patch-([0-9]+)-([0-9]+)\.sql", re.IGNORECASE)
_DATED = re.compile(r"(?:19|20)[0-9]{6}")


def mysql_patcher(folder: Folder) -> MigrationPlan | None:
    """`patch-FROM-TO.sql`, with the reverse patches beside them."""
    patches = [(int(m[1]), int(m[2]), m[0]) for m in map(_PATCH.fullmatch, folder.names) if m]
    steps = [
        PlannedMigration(name, (new,), True) for old, new, name in sorted(patches) if old < new
    ]
    others = [name for name in folder.own_sql if not _PATCH.fullmatch(name)]
    return MigrationPlan("mysql-patcher", steps, others) if steps else None


def plain_files(folder: Folder) -> MigrationPlan | None:
    names = forward_names(folder.own_sql)
    below = forward_names([name for name in folder.names if "/" in name and is_sql(name)])
    return MigrationPlan("The runner", plain_steps(names), below=below) if names else None


def plain_steps(names: list[str]) -> list[PlannedMigration]:
    # Dates with and without a time of day are in order only as text.
    dated = all(_DATED.match(name) for name in names)
    steps = [numbered_step(name) for name in sorted(names, key=None if dated else natural_order)]
    lengths = Counter(len(step.version) for step in steps if step.version)
    if lengths[1] * 2 > lengths.total():  # In `003_2024_prices.sql`, the year is no version.
        return [_without_description(step) for step in steps]
    return [replace(step, sequential=False) for step in steps]


def _without_description(step: PlannedMigration) -> PlannedMigration:
    if step.version and len(step.version) > 1 and step.version[1] > 99:
        return PlannedMigration(step.name, step.version[:1], counts(step.version[:1]))
    return step
