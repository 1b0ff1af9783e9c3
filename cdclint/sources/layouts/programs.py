"""Finds the migrations of Alembic, Django, Rails and Laravel, and the files that they draw on."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import field
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING

from cdclint.model.files import SourceFile
from cdclint.model.record import record
from cdclint.project.runner_files import COMPOSER
from cdclint.sources.layouts.plan import Folder

if TYPE_CHECKING:
    from cdclint.sources.layouts.changelogs import Element

_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import[ (\n]+([\w, ]+)|import +([\w.]+))", re.M)
_LIBRARIES = {"alembic", "sqlalchemy", "django", *sys.stdlib_module_names}
_SETTINGS_FILE = re.compile(r"(?:^|/)(?:settings\w*|settings/\w+)\.py\Z")
_SETTING = re.compile(
    r"""^(AUTH_USER_MODEL|DEFAULT_AUTO_FIELD|INSTALLED_APPS)\b[^=\n]*= *(?:["']([\w.]+)["'])?""",
    re.M,
)
_APP_LABEL = re.compile(r"""^ +(label) *= *["'](\w+)["']""", re.M)
_LARAVEL_VERSION = re.compile(r'"(laravel/(?:lumen-)?framework)" *: *"[^"\d]*([0-9]{1,3})')
# Rails 8 writes these for Solid Cache, Queue and Cable, even where the application has none.
_SOLID = "(cache|queue|cable)_schema"
# By tool: the ending of its migrations, where they lie, and what each of them holds.
_ORMS = {
    "Alembic": (".py", r"(^|/)versions/.*|^[^/]*/[^/]*", r"(?m)^down_revision\b"),
    "Django": (".py", r"(^[^/]*|/migrations)/[^/_~][^/]*", r"(?m)^class Migration\("),
    "Rails": (".rb", rf"^[^/]*/(db/)?(?!{_SOLID})(\w+_)?schema", r"\bActiveRecord::Schema\b"),
    "Laravel": (
        ".php",
        r"^[^/]*/((database/)?migrations/)?[^/_]*_[^/]*",
        r"\bIlluminate\\Database\\|\bSchema::\w+\(",
    ),
}
_DRIVERS = {None: "pgsql", "postgres": "pgsql", "mysql": "mysql"}
"""The databases that these tools are read for, under Laravel's names."""
# Packages that are installed in a project's folder have migrations of their own.
_FOREIGN = re.compile(r"(^|/)(site-packages|vendor)/")

_Modules = Mapping[tuple[str, ...], SourceFile]


@record
class Program:
    """Migrations that are code."""

    tool: str
    migrations: tuple[SourceFile, ...]
    modules: _Modules = field(default_factory=dict)
    """The folder's own Python modules that the migrations import, or Laravel's dump."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """Django's settings, its apps' labels by folder, and Laravel's version."""
    changesets: tuple["Element", ...] = ()
    """Liquibase's, in running order, with the text of each SQL file as a change."""

    @property
    def files(self) -> tuple[SourceFile, ...]:
        return (*self.migrations, *self.modules.values())


def find_program(folder: Folder) -> Program | None:
    for tool in _ORMS if folder.dialect in _DRIVERS else ():
        if found := tuple(_migrations(folder, *_ORMS[tool])):
            if tool == "Rails":  # The other schema files are those of other databases.
                found = (min(found, key=lambda file: len(file.path)),)
            modules = (_dump if tool == "Laravel" else _modules)(folder, found)
            return Program(tool, found, modules, _settings(folder, tool, found))
    return None


def program_in(file: SourceFile, dialect: str | None) -> Program | None:
    for tool, (ending, _, mark) in _ORMS.items() if dialect in _DRIVERS else ():
        if file.path.lower().endswith(ending) and re.search(mark, file.text):
            return Program(tool, (file,))
    return None


def _migrations(folder: Folder, ending: str, place: str, mark: str) -> Iterator[SourceFile]:
    above = posixpath.basename(folder.path)
    for name in folder.other:
        if name.endswith(ending) and re.search(rf"(?:{place})\{ending}\Z", f"{above}/{name}"):
            # Deeper folders may be an application that lies beside its schema.
            is_apart = folder.own_sql and "/" in name and not name.startswith("versions/")
            if not (is_apart or _FOREIGN.search(name)) and re.search(mark, folder.read(name).text):
                yield folder.read(name)


def module_path(importer: str, written: str) -> tuple[str, ...]:
    """The parts of a module's name. A relative one starts with its importer's folders."""
    name = written.lstrip(".")
    above = importer.split("/")[: len(name) - len(written)] if name != written else []
    return (*above, *filter(None, name.split("."))) or (".",)


def _modules(folder: Folder, migrations: tuple[SourceFile, ...]) -> _Modules:
    by_name: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
    for name in folder.other:
        if name.endswith(".py") and not (_FOREIGN.search(name) or _SETTINGS_FILE.search(name)):
            parts = folder.path_of(name).removesuffix(".py").removesuffix("/__init__").split("/")
            by_name[parts[-1]].append((parts, name))
    wanted = []
    for file in migrations if by_name else ():
        for package, members, whole in _IMPORT.findall(file.text):
            if (package or whole).partition(".")[0] not in _LIBRARIES:
                path = module_path(file.path, package or whole)
                wanted += [path, *((*path, each) for each in re.findall(r"\w+", members))]
    return {
        path: folder.read(name)
        for path in dict.fromkeys(wanted)
        for parts, name in by_name[path[-1]]
        if all(a == b for a, b in zip(parts[::-1], path[::-1], strict=False))
    }


def _dump(folder: Folder, migrations: tuple[SourceFile, ...]) -> _Modules:
    """What `artisan schema:dump` wrote, which a new database loads first."""
    name = f"{_DRIVERS[folder.dialect]}-schema.sql"
    path = posixpath.normpath(posixpath.join(migrations[0].path, "../../schema", name))
    return {("schema",): folder.files.read(path)} if folder.files.is_file(path) else {}


def _settings(folder: Folder, tool: str, migrations: tuple[SourceFile, ...]) -> dict[str, str]:
    if tool == "Laravel":
        path = next(folder.find_upwards(COMPOSER), None)
        found = _options(folder, path, _LARAVEL_VERSION, '"{}": "{}"') if path else []
        return {"version": found[0][1]} if found else {}
    if tool != "Django":
        return {}
    values: dict[str, set[str]] = defaultdict(set)
    for name in filterfalse(_FOREIGN.search, filter(_SETTINGS_FILE.search, folder.other)):
        for key, value in _options(folder, folder.path_of(name), _SETTING, '{}="{}"'):
            values[key].add(value)
    for app in {posixpath.dirname(file.path) for file in migrations}:
        path = posixpath.normpath(posixpath.join(app, "../apps.py"))
        if folder.files.is_file(path):
            values[app].update(label for _, label in _options(folder, path, _APP_LABEL, ' {}="{}"'))
    return {key: each.pop() if len(each) == 1 else "" for key, each in values.items()}


def _options(
    folder: Folder, path: str, option: re.Pattern[str], form: str
) -> list[tuple[str, str]]:
    """A bundle keeps these alone, since the rest of such a file may be passwords."""
    found = option.findall(folder.files.read(path).text)
    folder.side_files.texts[path] = partial("\n".join, [form.format(*each) for each in found])
    return found
