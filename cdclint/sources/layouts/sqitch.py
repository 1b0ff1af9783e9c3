"""Sqitch: the changes of its plan, from where `sqitch.conf` says that their scripts are."""

import posixpath
import re
from collections.abc import Iterator

from cdclint.model.record import record
from cdclint.project.runner_files import SQITCH_CONFIG, SQITCH_PLAN
from cdclint.sources.layouts.config import RunnerConfig, read_config
from cdclint.sources.layouts.plan import Folder, MigrationPlan, PlannedMigration, relative, whole

_ENTRY = re.compile(r"^[ \t]*+[+-]?[ \t]*+(@?[^\s%#:@\[-][^\s:@\[#]*)", re.MULTILINE)
_ENGINES = {"postgres": "pg", "mysql": "mysql"}


@record
class _Target:
    config: RunnerConfig
    engine: str
    home: str

    def option(self, key: str) -> str:
        config = self.config
        for naming in ("core.target", f"engine.{self.engine}.target"):
            # A target may be a URI with a password, which has no section and so is never used.
            if config.peek(f"target.{config.peek(naming)}.{key}"):
                return config.get(f"target.{config.get(naming)}.{key}")
        return config.get(f"engine.{self.engine}.{key}", f"core.{key}")

    def path(self, key: str, default: str) -> str:
        written = self.option(key)
        return posixpath.normpath(posixpath.join(self.home, written) if written else default)

    @property
    def top(self) -> str:
        return self.path("top_dir", self.home)

    @property
    def plan(self) -> str:
        return self.path("plan_file", f"{self.top}/{SQITCH_PLAN}")

    @property
    def deploy(self) -> str:
        return self.path("deploy_dir", f"{self.top}/deploy")

    @property
    def reworked(self) -> str:
        return self.path("reworked_deploy_dir", f"{self.path('reworked_dir', self.top)}/deploy")


def sqitch(folder: Folder) -> MigrationPlan | None:
    target = next((each for each in _targets(folder) if _belongs(each, folder)), None)
    if target is None:
        return None
    entries = _ENTRY.findall(folder.files.read(target.plan).text)
    folder.side_files.texts[target.plan] = lambda: "\n".join(entries)
    extension = target.option("extension") or "sql"
    deploy, reworked = target.deploy, target.reworked
    paths: list[str] = []
    tags: list[str] = []
    tags_at: dict[str, int] = {}
    # The earlier script of a reworked change is named after one of the tags before its rework.
    for entry in reversed(entries):
        if entry.startswith("@"):
            tags.append(entry)
            continue
        between = tags[tags_at.get(entry, len(tags)) :]
        earlier = (f"{reworked}/{entry}{tag}.{extension}" for tag in between)
        paths.append(next(filter(folder.files.is_file, earlier), f"{deploy}/{entry}.{extension}"))
        tags_at[entry] = len(tags)
    names = [relative(path, folder.path) for path in reversed(paths)]
    steps = list(map(PlannedMigration, names))
    return MigrationPlan("Sqitch", steps, forward_part=whole, new_sessions=set(names))


def _targets(folder: Folder) -> Iterator[_Target]:
    for path in folder.find_upwards(SQITCH_CONFIG):
        config = read_config(folder, path)
        engines = (_ENGINES.get(folder.dialect or ""), config.get("core.engine"))
        for engine in (*filter(None, engines), *_ENGINES.values()):
            yield _Target(config, engine, config.folder)
    for path in folder.find_upwards(SQITCH_PLAN):
        yield _Target(RunnerConfig(), "", posixpath.dirname(path) or ".")


def _belongs(target: _Target, folder: Folder) -> bool:
    """The folder may be the project's, its top folder, or that of its deploy scripts."""
    places = (target.home, target.top, posixpath.dirname(target.plan) or ".", target.deploy)
    is_here = any(relative(place, folder.path) == "." for place in places)
    return is_here and folder.files.is_file(target.plan)
