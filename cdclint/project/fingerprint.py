"""A digest of all that a run would read."""

import hashlib
import posixpath
from collections.abc import Callable, Iterable, Iterator

from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT, Files
from cdclint.model.record import replace
from cdclint.model.settings import Settings, Workspace
from cdclint.project import runner_files
from cdclint.project.template_files import template_files


def fingerprint(open_workspace: Callable[[], Workspace]) -> str:
    digest = hashlib.sha256()
    for part in _or_failure(_parts(open_workspace)):
        digest.update(part.encode(errors="backslashreplace") + b"\0")
    return digest.hexdigest()


def _or_failure(parts: Iterable[str]) -> Iterator[str]:
    """What cannot be read is a state like any other."""
    try:
        yield from parts
    except InputError as error:
        yield str(error)


def _parts(open_workspace: Callable[[], Workspace]) -> Iterator[str]:
    workspace = open_workspace()
    settings = workspace.settings
    # A set's order differs from one process to the next.
    yield repr((replace(settings, disabled=frozenset()), sorted(settings.disabled)))
    yield repr([sorted(pipeline.variables.items()) for pipeline in settings.pipelines])
    for path in _inputs(settings):
        yield from _or_failure(_contents(workspace.files, path))
    for each in settings.pipelines:
        for config in each.configs:
            yield from _or_failure(_template_contents(workspace.files, config))
        for folder in (sql.path for sql in (each.migrations, *each.sinks) if sql):
            for path in runner_files.find_upwards(workspace.files, folder, runner_files.ALL):
                yield from _or_failure(_contents(workspace.files, path))
    if workspace.open_base:
        yield workspace.open_base().commit


def _inputs(settings: Settings) -> list[str]:
    paths = [settings.baseline]
    for each in settings.pipelines:
        for sql in each.sql_inputs:  # A changelog includes the files around it.
            is_changelog = sql.path.lower().endswith(runner_files.CHANGELOGS)
            paths.append((posixpath.dirname(sql.path) or ".") if is_changelog else sql.path)
        paths += (*each.configs, *each.env_files, each.dbt)
    return [path for path in dict.fromkeys(paths) if path and path != STANDARD_INPUT]


def _template_contents(files: Files, config: str) -> Iterator[str]:
    for path in template_files(files, config):
        yield from _contents(files, path)


def _contents(files: Files, path: str) -> Iterator[str]:
    yield path
    if not files.is_folder(path):
        yield files.read(path).text
        return
    for name in files.walk(path):
        if not posixpath.basename(name).startswith("."):
            yield from _or_failure(_contents(files, posixpath.join(path, name)))
