"""Liquibase formatted SQL, put in order by a changelog that only includes files."""

import posixpath
import re
from collections.abc import Iterator

from cdclint.model.errors import InputError
from cdclint.sources.layouts.plan import Folder, MigrationPlan, PlannedMigration, is_sql

_CHANGELOGS = (".xml", ".yaml", ".yml", ".json")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|^[ \t]*#[^\n]*", re.DOTALL | re.MULTILINE)
_INCLUDE = re.compile(
    r"\binclude(All)?\b[^<>]{0,400}?\b(?:file|path)[\"']?\s*[=:]\s*[\"']?([^\s\"'<>,}]+)"
)


def changelog(folder: Folder) -> MigrationPlan | None:
    includes = {
        name: list(_included(folder, name))
        for name in folder.names
        if name.endswith(_CHANGELOGS)
        and re.search("change|master|root", name, re.IGNORECASE)
        and "databaseChangeLog" in folder.read(name).text
    }
    below = {name for names in includes.values() for name in names}
    pending = [name for name in reversed(includes) if name not in below]
    seen: dict[str, None] = {}
    while pending:
        name = pending.pop()
        if name not in seen:
            seen[name] = None
            if not is_sql(name):
                pending += reversed(includes.get(name) or list(_included(folder, name)))
    steps = [PlannedMigration(name) for name in seen if is_sql(name)]
    others = [name for name in folder.names if is_sql(name) and name not in seen]
    return MigrationPlan("Liquibase", steps, others) if steps else None


def _included(folder: Folder, name: str) -> Iterator[str]:
    for whole_folder, written in _INCLUDE.findall(_COMMENT.sub("", folder.read(name).text)):
        for target in _candidates(name, written):
            prefix = "" if target == "." else f"{target}/"
            found = [
                n for n in folder.names if (n.startswith(prefix) if whole_folder else n == target)
            ]
            if found:
                yield from (
                    n for n in found if n != name and (is_sql(n) or n.endswith(_CHANGELOGS))
                )
                break
        else:
            cause = f"this changelog includes {written}, which is not in {folder.path}"
            raise InputError.at(folder.path_of(name), cause)


def _candidates(changelog_name: str, written: str) -> list[str]:
    """A path is relative to its changelog, or to a class path that starts above the folder."""
    path = posixpath.normpath(written.removeprefix("classpath:").lstrip("/"))
    parts = path.split("/")
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(changelog_name), path))
    return [beside, *("/".join(parts[start:]) for start in range(len(parts)))]
