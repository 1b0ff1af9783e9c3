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

    def option(self, key: str) -> str:
        config = self.config
        for naming in ("core.target", f"engine.{self.engine}.target"):
            # A target may be a URI with a password, which has no section and so is never used.
            if config.peek(f"target.{config.peek(naming)}.{key}"):
                return config.get(f"target.{config.get(naming)}.{key}")
        return config.get(f"engine.{self.engine}.{key}", f"core.{key}")

    def path(self, key: str, default: str) -> str:
        written = self.option(key)
        return posixpath.normpath(
            posixpath.join(self.config.folder, written) if written else default
        )


def sqitch(folder: Folder) -> MigrationPlan | None:
    for target in _targets(folder):
        top = target.path("top_dir", target.config.folder)
        plan = target.path("plan_file", f"{top}/{SQITCH_PLAN}")
        deploy = target.path("deploy_dir", f"{top}/deploy")
        # The folder may be the project's, its top folder, or that of its deploy scripts.
        places = (target.config.folder, top, posixpath.dirname(plan) or ".", deploy)
        if any(relative(at, folder.path) == "." for at in places) and folder.files.is_file(plan):
            return _deployed(folder, target, plan, deploy, top)
    return None


def _deployed(folder: Folder, target: _Target, plan: str, deploy: str, top: str) -> MigrationPlan:
    entries = _ENTRY.findall(folder.files.read(plan).text)
    folder.side_files.texts[plan] = lambda: "\n".join(entries)
    extension = target.option("extension") or "sql"
    reworked = target.path("reworked_deploy_dir", f"{target.path('reworked_dir', top)}/deploy")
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
            yield _Target(config, engine)
    for path in folder.find_upwards(SQITCH_PLAN):
        yield _Target(RunnerConfig(path), "")
