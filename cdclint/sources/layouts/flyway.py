"""Flyway: callbacks, then versions in numeric order, then repeatables."""

import posixpath
import re
from collections.abc import Iterator

from cdclint.sources.layouts.plan import Folder, MigrationPlan, PlannedMigration, counts, is_sql

_VERSIONED = re.compile(r"([VBU])([0-9]+(?:[._][0-9]+)*)(?:__.*)?\.(?i:sql|java|kt|py|sh)")
_CALLBACK = re.compile(r"((?:before|after)[A-Z][A-Za-z]*|createSchema)(?:__.*)?\.(?i:sql)")
_BEFORE = ("createSchema", "beforeMigrate", "beforeEachMigrate")
_AFTER = ("afterEachMigrate", "afterMigrateApplied", "afterMigrate")


def flyway(folder: Folder) -> MigrationPlan | None:
    names = sorted(folder.names, key=posixpath.basename)
    versioned = _versioned(names, "V")
    baselines = _versioned(names, "B")
    repeatables = [
        PlannedMigration(n) for n in names if posixpath.basename(n)[:3] == "R__" and is_sql(n)
    ]
    others = [name for name in names if is_sql(name) and not _is_flyways(name)]
    own = [step for step in (*versioned, *baselines, *repeatables) if "__" in step.name]
    if not own or sum("/" not in name for name in others) >= len(own):
        return None
    if baselines:  # A new database starts from the latest, and skips the versions it covers.
        start = baselines[-1]
        versioned = [start, *(step for step in versioned if _version(step) > _version(start))]
    steps = [
        *_callbacks(names, _BEFORE),
        *versioned,
        *_callbacks(names, ("afterVersioned", "beforeRepeatables")),
        *repeatables,
        *_callbacks(names, _AFTER),
    ]
    return MigrationPlan("Flyway", steps, others)


def _version(step: PlannedMigration) -> tuple[int, ...]:
    return step.version or ()


def _versioned(names: list[str], prefix: str) -> list[PlannedMigration]:
    steps = []
    for name in names:
        match = _VERSIONED.fullmatch(posixpath.basename(name))
        if match and match[1] == prefix:
            written = version = tuple(map(int, re.split("[._]", match[2])))
            while len(version) > 1 and version[-1] == 0:  # To Flyway, 1.0 is 1.
                version = version[:-1]
            steps.append((PlannedMigration(name, version), counts(written)))
    sequential = all(counted for _, counted in steps)
    return sorted((PlannedMigration(s.name, s.version, sequential) for s, _ in steps), key=_version)


def _callbacks(names: list[str], events: tuple[str, ...]) -> Iterator[PlannedMigration]:
    found = [(_CALLBACK.fullmatch(posixpath.basename(name)), name) for name in names]
    for event in events:
        yield from (PlannedMigration(name) for match, name in found if match and match[1] == event)


def _is_flyways(name: str) -> bool:
    base = posixpath.basename(name)
    return bool(_VERSIONED.fullmatch(base) or _CALLBACK.fullmatch(base) or base[:3] == "R__")
