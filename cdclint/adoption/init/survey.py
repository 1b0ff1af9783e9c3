"""The files of a repository, and what was left out of the settings."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from cdclint.capture.kinds import default_database
from cdclint.inputs.files import FileReader
from cdclint.model.catalog import Catalog
from cdclint.model.errors import InputError
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.model.state import PipelineState
from cdclint.project.env_files import with_env_files
from cdclint.project.tree import FILE_COUNT_LIMIT, WorkingTree, is_searched

_GENERATED = frozenset({"vendor", "site-packages", "dbt_packages"})
# A folder of this name beside one of these files holds a build's copies of the sources.
_BUILT = {
    "target": ("pom.xml", "dbt_project.yml", "Cargo.toml"),
    "build": ("build.gradle", "build.gradle.kts", "package.json", "pyproject.toml"),
    "dist": ("package.json",),
}
_FOR_TESTS = re.compile(r"(?:^|[/_.-])(?:tests?|testdata|fixtures?|e2e|mocks?)(?:[/_.-]|$)", re.I)


class Survey:
    def __init__(self, root: Path) -> None:
        self.files = WorkingTree(root)
        self.paths = sorted(_walk(root))
        self.left: dict[str, str] = {}
        """By path, why it is not in the settings."""
        self.env_files: dict[str, tuple[str, ...]] = {}
        """By a connector's path, those that fill its placeholders."""
        self._catalogs: dict[tuple[object, ...], Catalog] = {}

    def pipeline(self, migrations: str, *connectors: str) -> Pipeline:
        found = (path for each in connectors for path in self.env_files[each])
        sql = SqlInput(migrations) if migrations else None
        return Pipeline(sql, connectors, env_files=tuple(dict.fromkeys(found)))

    def reader(self, pipeline: Pipeline) -> FileReader:
        return FileReader(with_env_files(pipeline, self.files), self.files)

    def source_state(self, migrations: str, connector: str) -> PipelineState:
        """Replaying is most of what `init` costs, so connectors of one kind share a catalog."""
        reader = self.reader(self.pipeline(migrations, connector))
        connectors = reader.connectors()
        kinds = ((each.class_name, default_database(each)) for each in connectors.sources)
        key = (migrations, self.env_files[connector], *kinds)
        if key not in self._catalogs:
            self._catalogs[key] = reader.source_state().catalog
        return PipelineState(self._catalogs[key], connectors)

    def matching(self, pattern: str, largest: int) -> Iterator[tuple[str, str]]:
        """The path and text of each readable file whose name matches."""
        for path in self.paths:
            place = self.files.root / path
            if re.search(pattern, posixpath.basename(path), re.I) and place.is_file():
                try:
                    if place.stat().st_size <= largest:
                        yield path, self.files.read(path).text
                except InputError as error:
                    if path.lower().endswith(".sql"):
                        self.refuse(path, error)

    def named(self, name: str) -> list[str]:
        return [path for path in self.paths if posixpath.basename(path) == name]

    def refuse(self, path: str, error: InputError) -> None:
        self.left[path] = re.sub(rf"^{re.escape(path)}(?::\d+)?: ", "", str(error))


def _walk(root: Path) -> Iterator[str]:
    count = 0
    for folder, below, names in os.walk(root):
        below[:] = [name for name in below if _is_own(name, names) and "pyvenv.cfg" not in names]
        count += len(names)
        if count > FILE_COUNT_LIMIT:
            raise InputError(f"this folder has over {FILE_COUNT_LIMIT:,} files; go further down")
        relative = Path(folder).relative_to(root)
        yield from ((relative / name).as_posix() for name in names)


def _is_own(folder: str, beside: list[str]) -> bool:
    built = any(name in beside for name in _BUILT.get(folder, ()))
    return is_searched(folder) and folder not in _GENERATED and not built


def is_for_tests(path: str) -> bool:
    return _FOR_TESTS.search(path) is not None
