"""Files side by side: golang-migrate, goose, sql-migrate, dbmate, sqlx, Supabase or no runner."""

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
from cdclint.sources.layouts.sections import section_runner

_PATCH = re.compile(r"patch-([0-9]+)-([0-9]+)\.sql", re.IGNORECASE)
_ALWAYS_REVERSE = re.compile(r"(?:\.|^|/)(?:down|undo|rollback)\.sql$|^[0-9]+\.undo\.", re.I)
_PERHAPS_REVERSE = re.compile(r"(.*)([_-])(?:down|undo|rollback)\.sql", re.IGNORECASE)
_LEADING_NUMBER = re.compile(r"[0-9]+")
_GO_MIGRATION = re.compile(r"[0-9]+_[^/]*(?<!_test)\.go")
_DATED = re.compile(r"(?:19|20)[0-9]{6}")


def mysql_patcher(folder: Folder) -> MigrationPlan | None:
    """`patch-FROM-TO.sql`, with the reverse patches beside them."""
    patches = [(int(m[1]), int(m[2]), m[0]) for m in map(_PATCH.fullmatch, folder.names) if m]
    steps = [
        PlannedMigration(name, (new,), True) for old, new, name in sorted(patches) if old < new
    ]
    others = [name for name in folder.own_sql if not _PATCH.fullmatch(name)]
    return MigrationPlan("mysql-patcher", steps, others) if steps else None


def numbered_files(folder: Folder) -> MigrationPlan | None:
    names = forward_names(folder.own_sql)
    if not names:
        return None
    numbered = [name for name in names if _LEADING_NUMBER.match(name)]
    runner = _runner(folder, numbered)
    if runner is None:
        below = forward_names([name for name in folder.names if "/" in name and is_sql(name)])
        return MigrationPlan("The runner", _plain_steps(names), below=below)
    others = [name for name in names if not _LEADING_NUMBER.match(name)]
    if runner == "goose":
        numbered += filter(_GO_MIGRATION.fullmatch, folder.names)
    steps = [_integer_step(name) for name in sorted(numbered)]
    if runner not in ("dbmate", "Supabase"):
        steps.sort(key=lambda step: step.version or ())
    return MigrationPlan(runner, steps, others)


def forward_names(names: list[str]) -> list[str]:
    present = {name.lower() for name in names}

    def is_reverse(name: str) -> bool:
        # `add_drop_down.sql` undoes nothing unless it has a twin.
        match = _PERHAPS_REVERSE.fullmatch(name.lower())
        twins = (f"{match[1]}{match[2]}up.sql", f"{match[1]}.sql") if match else ()
        return bool(_ALWAYS_REVERSE.search(name)) or not present.isdisjoint(twins)

    return [name for name in names if not is_reverse(name)]


def _runner(folder: Folder, numbered: list[str]) -> str | None:
    """The runner, if it is one that runs only files that start with a number."""
    if not numbered:
        return None
    if any(name.lower().endswith(".up.sql") for name in numbered):
        return "golang-migrate"
    if folder.path.rstrip("/").endswith("supabase/migrations"):
        return "Supabase"
    runner = section_runner(folder.read(numbered[0]).text)
    return None if runner == "sql-migrate" else runner


def _integer_step(name: str) -> PlannedMigration:
    version = (int(_LEADING_NUMBER.findall(name)[0]),)
    return PlannedMigration(name, version, counts(version))


def _plain_steps(names: list[str]) -> list[PlannedMigration]:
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
