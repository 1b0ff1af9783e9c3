"""Flyway: callbacks, then versions in numeric order, then repeatables.

Evolve, pgmigrate and refinery name their files as it does.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cdclint.sources.layouts.conditions import should_execute
from cdclint.sources.layouts.config import RunnerConfig, read_config
from cdclint.sources.layouts.flyway_config import (
    default_schema,
    find_config,
    located,
    with_placeholders,
)
from cdclint.sources.layouts.plan import Folder, MigrationPlan, PlannedMigration, counts, is_sql

_VERSION = r"[0-9]+(?:[._][0-9]+)*"
_PROGRAMS = (".java", ".kt", ".py", ".sh", ".rs")
_PREFIXES = {
    "versioned": ("sqlMigrationPrefix", "V"),
    "baseline": ("baselineMigrationPrefix", "B"),
    "undo": ("undoSqlMigrationPrefix", "U"),
    "repeatable": ("repeatableSqlMigrationPrefix", "R"),
}
_BEFORE = ("afterConnect", "createSchema", "beforeCreateSchema", "beforeMigrate")
_BETWEEN = ("afterVersioned", "beforeRepeatables")
_AFTER = ("afterMigrateApplied", "afterMigrate")

_Kinds = defaultdict[str, list[PlannedMigration]]
"""The files of each kind of migration, and of each callback's event, in their order."""


def flyway(folder: Folder) -> MigrationPlan | None:
    config = find_config(folder)
    separator = config.get("sqlMigrationSeparator", default="__")
    names = located(folder, config)
    kinds = _kinds(names, config, separator)
    known = {step.name for steps in kinds.values() for step in steps}
    others = [name for name in names if is_sql(name) and name not in known]
    own = [
        step
        for kind in ("versioned", "baseline", "repeatable")
        for step in kinds[kind]
        if separator in step.name
    ]
    if not own or sum("/" not in name for name in others) >= len(own):
        return None
    if _is_refinery(kinds, config):
        steps = sorted((*kinds["versioned"], *kinds["undo"]), key=_version)
        return MigrationPlan("refinery", steps, others)
    versioned = list(_executed(folder, config, _versions_to_run(kinds, config)))
    repeatables = list(_executed(folder, config, kinds["repeatable"]))

    def callbacks(*events: str) -> list[PlannedMigration]:
        skipped = config.get("skipDefaultCallbacks").lower() == "true"
        steps = [] if skipped else [step for event in events for step in kinds[event]]
        return [replace(step, new_session=True) for step in _executed(folder, config, steps)]

    before, after = callbacks("beforeEachMigrate"), callbacks("afterEachMigrate")

    def each(steps: list[PlannedMigration]) -> Iterator[PlannedMigration]:
        for step in steps:
            yield from (*before, replace(step, new_session=not before), *after)

    steps = [
        *callbacks(*_BEFORE),
        *each(versioned),
        *callbacks(*_BETWEEN[: 2 if repeatables else 1]),
        *each(repeatables),
        *callbacks(*_AFTER),
    ]
    fill = partial(with_placeholders, config)
    return MigrationPlan(
        "Flyway",
        steps,
        others,
        forward_part=lambda file: fill(file.text),
        default_schema=default_schema(config),
    )


def _kinds(names: list[str], config: RunnerConfig, separator: str) -> _Kinds:
    suffixes = tuple(each.lower() for each in config.listed("sqlMigrationSuffixes")) or (".sql",)
    patterns = {
        kind: re.compile(
            re.escape(config.get(option, default=prefix))
            + ("" if kind == "repeatable" else f"(?P<version>{_VERSION})")
        )
        for kind, (option, prefix) in _PREFIXES.items()
    }
    found = []
    for name in names:
        base = posixpath.basename(name)
        suffix = next((s for s in (*suffixes, *_PROGRAMS) if base.lower().endswith(s)), None)
        if suffix is None:
            continue
        head, _, description = base[: -len(suffix)].partition(separator or "__")
        step = PlannedMigration(name, program=suffix not in suffixes)
        kind = head if re.fullmatch(r"(?:before|after)[A-Z]\w*|createSchema", head) else None
        for candidate, pattern in patterns.items():
            if not kind and (match := pattern.fullmatch(head)):
                kind = candidate
                if written := match.groupdict().get("version"):
                    sequential = counts(tuple(map(int, re.split("[._]", written))))
                    step = replace(step, version=_parsed(written), sequential=sequential)
        if kind and (step.version or kind == "repeatable" or not step.program):
            found.append((_version(step), description.replace("_", " "), kind, step))
    counted = all(step.sequential for _, _, kind, step in found if kind == "versioned")
    kinds: _Kinds = defaultdict(list)
    for _, _, kind, step in sorted(found, key=lambda each: each[:2]):
        kinds[kind].append(replace(step, sequential=step.sequential and counted))
    return kinds


def _parsed(written: str) -> tuple[int, ...]:
    version = tuple(map(int, re.split("[._]", written)))
    while len(version) > 1 and version[-1] == 0:  # To Flyway, 1.0 is 1.
        version = version[:-1]
    return version


def _version(step: PlannedMigration) -> tuple[int, ...]:
    return step.version or ()


def _is_refinery(kinds: _Kinds, config: RunnerConfig) -> bool:
    """To refinery, `U` means unversioned and runs forward. Flyway's undo has a `V` twin."""
    flyways = any(steps for kind, steps in kinds.items() if kind not in ("versioned", "undo"))
    undone = set(map(_version, kinds["undo"]))
    twins = undone.intersection(map(_version, kinds["versioned"]))
    return bool(undone) and not (twins or flyways or config.path)


def _versions_to_run(kinds: _Kinds, config: RunnerConfig) -> list[PlannedMigration]:
    versioned, baselines = kinds["versioned"], kinds["baseline"]
    if target := re.match(_VERSION, config.get("target")):
        last = _parsed(target[0])
        versioned = [step for step in versioned if _version(step) <= last]
        baselines = [step for step in baselines if _version(step) <= last]
    if not baselines:
        return versioned
    start = baselines[-1]  # A new database starts from the latest, and skips what it covers.
    return [start, *(step for step in versioned if _version(step) > _version(start))]


def _executed(
    folder: Folder, config: RunnerConfig, steps: list[PlannedMigration]
) -> Iterator[PlannedMigration]:
    """Without those that their script configuration file turns off."""
    present = set(folder.names)
    for step in steps:
        path = folder.path_of(f"{step.name}.conf")
        condition = "true"
        if f"{step.name}.conf" in present and folder.files.is_file(path):
            condition = read_config(folder, path).written("shouldExecute") or condition
        condition = with_placeholders(config, condition)
        runs = None if "${" in condition else should_execute(condition)
        if runs is not False:
            yield step if runs else replace(step, condition=condition)
