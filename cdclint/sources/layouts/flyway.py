"""Flyway: callbacks, then versions in numeric order, then repeatables.

Evolve, pgmigrate and refinery name their files as it does.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from fnmatch import fnmatchcase

from cdclint.project.runner_files import FLYWAY
from cdclint.sources.layouts.conditions import should_execute
from cdclint.sources.layouts.config import RunnerConfig, configs_near, read_config
from cdclint.sources.layouts.plan import (
    Folder,
    MigrationPlan,
    PlannedMigration,
    counts,
    is_sql,
    relative,
)
from cdclint.sources.placeholders import with_defaults

_VERSION = r"[0-9]+(?:[._][0-9]+)*"
_PROGRAMS = (".java", ".kt", ".py", ".sh", ".rs")
_PREFIXES = {
    "versioned": ("sqlMigrationPrefix", "V"),
    "baseline": ("baselineMigrationPrefix", "B"),
    "undo": ("undoSqlMigrationPrefix", "U"),
    "repeatable": ("repeatableSqlMigrationPrefix", "R"),
}
_DEFAULT_LOCATIONS = ("sql", "migrations", "db/migration")

_Kinds = defaultdict[str, list[PlannedMigration]]
"""The files of each kind of migration, and of each callback's event, in their order."""


def flyway(folder: Folder) -> MigrationPlan | None:
    config, names = _configured(folder)
    separator = config.get("sqlMigrationSeparator", default="__")
    suffixes = tuple(map(str.lower, config.listed("sqlMigrationSuffixes"))) or (".sql",)
    kinds = _kinds(names, config, separator or "__", suffixes)
    known = {step.name for steps in kinds.values() for step in steps}
    others = [name for name in names if name not in known and is_sql(name)]
    forward = (*kinds["versioned"], *kinds["baseline"], *kinds["repeatable"])
    if sum(separator in step.name for step in forward) <= sum("/" not in name for name in others):
        return None
    not_sql = {name for name in known if not name.lower().endswith(suffixes)}
    if _is_refinery(kinds, config):
        steps = sorted((*kinds["versioned"], *kinds["undo"]), key=_version)
        return MigrationPlan("refinery", steps, others, not_sql=not_sql)
    run = _Migrate(folder, config, kinds)
    return MigrationPlan(
        "Flyway",
        run.steps(),
        others,
        lambda file: run.filled(file.text),
        not_sql=not_sql,
        default_schema=_default_schema(config),
        new_sessions=run.new_sessions,
        conditions=run.conditions,
    )


class _Migrate:
    """Chooses the scripts as `flyway migrate` does."""

    def __init__(self, folder: Folder, config: RunnerConfig, kinds: _Kinds) -> None:
        self._folder, self._config, self._kinds = folder, config, kinds
        self.filled = _placeholder_filler(config)
        self.new_sessions: set[str] = set()
        self.conditions: dict[str, str] = {}

    def steps(self) -> list[PlannedMigration]:
        versioned = list(filter(self._executes, self._versions()))
        repeatables = list(filter(self._executes, self._kinds["repeatable"]))
        before, after = self._callbacks("beforeEachMigrate"), self._callbacks("afterEachMigrate")
        if not before:  # A migration shares the session of such a callback.
            self.new_sessions.update(step.name for step in (*versioned, *repeatables))
        return [
            *self._callbacks("afterConnect", "createSchema", "beforeCreateSchema", "beforeMigrate"),
            *(each for step in versioned for each in (*before, step, *after)),
            *self._callbacks("afterVersioned"),
            *(self._callbacks("beforeRepeatables") if repeatables else ()),
            *(each for step in repeatables for each in (*before, step, *after)),
            *self._callbacks("afterMigrateApplied", "afterMigrate"),
        ]

    def _versions(self) -> list[PlannedMigration]:
        versioned, baselines = self._kinds["versioned"], self._kinds["baseline"]
        if target := re.match(_VERSION, self._config.get("target")):
            last = _parsed(target[0])
            versioned = [step for step in versioned if _version(step) <= last]
            baselines = [step for step in baselines if _version(step) <= last]
        if not baselines:
            return versioned
        start = baselines[-1]  # A new database starts from the latest, and skips what it covers.
        return [start, *(step for step in versioned if _version(step) > _version(start))]

    def _callbacks(self, *events: str) -> list[PlannedMigration]:
        if self._config.get("skipDefaultCallbacks").lower() == "true":
            return []
        steps = [step for event in events for step in self._kinds[event] if self._executes(step)]
        self.new_sessions.update(step.name for step in steps)
        return steps

    def _executes(self, step: PlannedMigration) -> bool:
        """Unless its script configuration file turns it off."""
        folder, name = self._folder, f"{step.name}.conf"
        if name not in folder.names or not folder.files.is_file(path := folder.path_of(name)):
            return True
        condition = self.filled(read_config(folder, path).written("shouldExecute") or "true")
        runs = None if "${" in condition else should_execute(condition)
        if runs is None:
            self.conditions[step.name] = condition
        return runs is not False


def _kinds(
    names: list[str], config: RunnerConfig, separator: str, suffixes: tuple[str, ...]
) -> _Kinds:
    prefixes = {kind: config.get(key, default=usual) for kind, (key, usual) in _PREFIXES.items()}
    heads = (
        f"(?P<{kind}>{re.escape(prefix)}{'' if kind == 'repeatable' else _VERSION})"
        for kind, prefix in prefixes.items()
    )
    kind_of = re.compile("|".join((r"(?:before|after)[A-Z]\w*|createSchema", *heads))).fullmatch
    found, counted = [], True
    for name in names:
        base = name.rpartition("/")[2]
        suffix = next(filter(base.lower().endswith, (*suffixes, *_PROGRAMS)), "")
        head, _, description = base[: -len(suffix)].partition(separator)
        if suffix and (match := kind_of(head)) and (match.lastgroup or suffix in suffixes):
            kind = match.lastgroup or head
            written = head.removeprefix(prefixes.get(kind, head))
            version = _parsed(written) if written else ()
            sequential = written.isdecimal() and counts(version)
            counted &= sequential or kind != "versioned"
            found.append((version, description.replace("_", " "), name, kind, sequential))
    kinds: _Kinds = defaultdict(list)
    for version, _, name, kind, sequential in sorted(found):
        kinds[kind].append(PlannedMigration(name, version or None, sequential and counted))
    return kinds


def _parsed(written: str) -> tuple[int, ...]:
    version = tuple(map(int, written.replace("_", ".").split(".")))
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


def _configured(folder: Folder) -> tuple[RunnerConfig, list[str]]:
    """The folder's configuration, and its files without those that lie outside every location.

    One above the folder counts only if it leads there, since it may be another database's.
    """
    for config in configs_near(folder, "flyway", *FLYWAY):
        parent, name = posixpath.split(config.folder)
        below = relative(folder.path, (parent or ".") if name == "conf" else config.folder)
        locations = config.listed("locations")
        if below == "." or any(_leads_to(each, below) for each in locations or _DEFAULT_LOCATIONS):
            places = set(map(posixpath.dirname, folder.names))
            inside = {at for at in places for each in locations if _leads_to(each, f"{below}/{at}")}
            located = [name for name in folder.names if posixpath.dirname(name) in inside]
            return config, located or list(folder.names)
    return RunnerConfig(), list(folder.names)


def _leads_to(location: str, below: str) -> bool:
    """A class path starts anywhere, and an absolute path is a container's, known by its end."""
    kind, _, path = location.replace("\\", "/").rpartition(":")
    path = posixpath.normpath(path).replace("{vendor}", "*")
    below = f"/{posixpath.normpath(below)}/"
    if kind == "filesystem" and not path.startswith("/"):
        return path == "." or fnmatchcase(below, f"/{path}/*")
    tail = posixpath.basename(path) if kind.startswith("filesystem") else path.lstrip("/")
    return fnmatchcase(below, f"*/{tail}/*")


def _default_schema(config: RunnerConfig) -> str | None:
    environment = f"environments.{config.get('environment', default='default')}"
    names = config.listed(
        f"{environment}.flyway.defaultSchema", "defaultSchema", f"{environment}.schemas", "schemas"
    )
    return names[0] if names else None


def _placeholder_filler(config: RunnerConfig) -> Callable[[str], str]:
    if not config.path or config.get("placeholderReplacement").lower() == "false":
        return lambda text: text
    ends = config.get("placeholderPrefix") or "${", config.get("placeholderSuffix") or "}"
    return with_defaults(lambda name: config.placeholder("placeholders", name), *ends)
