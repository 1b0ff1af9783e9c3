"""yoyo: by name, except that a migration waits for those that it depends on."""

import heapq
import posixpath
import re
from graphlib import CycleError, TopologicalSorter

from cdclint.model.errors import InputError
from cdclint.sources.layouts.plan import Folder, PlannedMigration, is_sql

_HEADER = re.compile(r"(?>\s*+--.*+)*+")
_DEPENDS = re.compile(r"^[ \t]*--[ \t]*depends[ \t]*:(.*)", re.MULTILINE)
_PYTHON_DEPENDS = re.compile(r"^__depends__\s*=\s*[\[{(]([^\]})]*)", re.MULTILINE)
_HOOK = "post-apply"


def is_yoyo(folder: Folder) -> bool:
    names = folder.forward(folder.own_sql)
    needed = {each for name in names for each in _depends(folder, name)}
    has_needed = bool(needed) and not needed.isdisjoint(map(_id_of, folder.names))
    return has_needed or any(name.startswith(_HOOK) for name in names)


def _id_of(name: str) -> str:
    return posixpath.splitext(name)[0]


def by_dependencies(folder: Folder, names: list[str]) -> list[PlannedMigration]:
    by_id = {_id_of(name): name for name in names}
    sorter = TopologicalSorter(
        {name: [by_id[d] for d in _depends(folder, name) if d in by_id] for name in names}
    )
    try:
        sorter.prepare()
    except CycleError as error:
        circle = error.args[1]
        cause = f"these migrations depend on each other: {', '.join(circle[1:])}"
        raise InputError.at(folder.path_of(circle[0]), cause) from None
    ready: list[tuple[bool, str]] = []
    steps = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, (name.startswith(_HOOK), name))
        _, name = heapq.heappop(ready)
        steps.append(PlannedMigration(name))
        sorter.done(name)
    return steps


def _depends(folder: Folder, name: str) -> list[str]:
    text = folder.read(name).text
    if is_sql(name):
        header = "depends" in text and _HEADER.match(text)
        return " ".join(_DEPENDS.findall(header[0])).split() if header else []
    found = re.findall(r"[^\s'\",]+", " ".join(_PYTHON_DEPENDS.findall(text)))
    folder.side_files.texts[folder.path_of(name)] = lambda: f"__depends__ = {found}\n"
    return found
