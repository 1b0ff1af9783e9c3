"""SQL Server's database projects, which declare each object once, and DbUp's nested folders."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from urllib.parse import unquote

from cdclint.sources.layouts.plan import (
    Folder,
    MigrationPlan,
    PlannedMigration,
    natural_order,
    numbered_step,
)

_ITEM = re.compile(r'(?s)<!--.*?-->|<(Build|None|P\w+Deploy)\s+(Include|Remove)="([^"]*)"')
_INCLUDE = re.compile(r'^[ \t]*:r[ \t]+"?([^"\n]*?)"?[ \t]*$', re.IGNORECASE | re.MULTILINE)
_TABLES = re.compile(r"(?:^|/)tables/", re.IGNORECASE)
_STAGES = [re.compile(rf"\bCREATE\s+{kind}\b", re.IGNORECASE) for kind in ("TYPE", "TABLE")]


def database_project(folder: Folder, project: str) -> MigrationPlan:
    scripts = [name for name in folder.sql if not name.startswith(("bin/", "obj/"))]
    return _plan(folder, *_items(folder.read(project).text, scripts))


def declared_tables(folder: Folder) -> MigrationPlan | None:
    """A part of a project, such as `dbo`, which its `Tables` shows."""
    scripts = folder.sql
    tables = [name for name in scripts if _TABLES.search(folder.path_of(name))]
    if not tables or any(numbered_step(p).version for name in tables for p in name.split("/")):
        return None
    return _plan(folder, scripts, [name for name in scripts if "postdeploy" in name.lower()])


def _plan(folder: Folder, scripts: list[str], after: list[str]) -> MigrationPlan:
    deployed = [each for name in after for each in _with_includes(folder, name, set())]
    built = sorted(set(scripts) - set(deployed), key=lambda name: (_stage(folder, name), name))
    steps = list(map(PlannedMigration, dict.fromkeys(built + deployed)))
    return MigrationPlan("The database project", steps, (), lambda f: _INCLUDE.sub("", f.text))


def nested_scripts(folder: Folder) -> MigrationPlan | None:
    """DbUp runs every script that is embedded below a folder, in the order of their paths."""
    names = sorted(folder.forward(folder.sql), key=natural_order)
    return MigrationPlan("DbUp", list(map(PlannedMigration, names))) if names else None


def _items(project: str, scripts: list[str]) -> tuple[list[str], list[str]]:
    """The scripts that are built, and those that run after them. The newer style lists none."""
    by_path = {name.lower(): name for name in scripts}
    built = set(scripts if re.search(r"<Sdk\b|\bSdk=", project) else ())
    after: list[str] = []
    for kind, verb, written in filter(any, _ITEM.findall(project)):
        path = unquote(written).replace("\\", "/").replace("**/", "").lower()
        paths = [each for each in by_path if fnmatchcase(each, path)] if "*" in path else [path]
        names = [by_path[each] for each in paths if each in by_path]
        if (kind, verb) == ("Build", "Include"):
            built.update(names)
        elif verb == "Include" or kind == "Build":
            built.difference_update(names)
            after += names if kind == "PostDeploy" else ()
    return sorted(built), after


def _stage(folder: Folder, name: str) -> list[bool]:
    """Types come before the tables that use them, and tables before keys in files of their own."""
    return [not stage.search(folder.read(name).text) for stage in _STAGES]


def _with_includes(folder: Folder, name: str, seen: set[str]) -> Iterator[str]:
    """The scripts that sqlcmd's `:r` brings in, and then this one."""
    seen.add(name)
    for written in _INCLUDE.findall(folder.read(name).text):
        path = posixpath.join(posixpath.dirname(name), written.replace("\\", "/"))
        for each in folder.names:
            if each.lower() == posixpath.normpath(path).lower() and each not in seen:
                yield from _with_includes(folder, each, seen)
    yield name
