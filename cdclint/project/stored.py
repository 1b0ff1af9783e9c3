"""Files held in memory, and the way to collect them from a run."""

import posixpath
from contextlib import suppress
from dataclasses import field

from cdclint.model.errors import InputError
from cdclint.model.files import Files, SourceFile
from cdclint.model.record import record
from cdclint.project.tree import MISSING


@record
class StoredFiles:
    """Under the paths by which they were first read, wherever those led."""

    texts: dict[str, str] = field(default_factory=dict)
    folders: dict[str, list[str]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def is_file(self, path: str) -> bool:
        path = posixpath.normpath(path)
        return path in self.texts or path in self.failures

    def is_folder(self, path: str) -> bool:
        return posixpath.normpath(path) in self.folders

    def walk(self, folder: str) -> list[str]:
        if not self.is_folder(folder):
            raise self._failure(folder)
        return list(self.folders[posixpath.normpath(folder)])

    def read(self, path: str) -> SourceFile:
        text = self.texts.get(posixpath.normpath(path))
        if text is None:
            raise self._failure(path)
        return SourceFile(path, text)

    def _failure(self, path: str) -> InputError:
        return InputError(self.failures.get(posixpath.normpath(path), f"{path}: {MISSING}"))


class Recorder:
    """Passes each call on, and keeps in `seen` what is needed to give the same answers."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.seen = StoredFiles()

    def is_file(self, path: str) -> bool:
        if found := self._files.is_file(path):
            with suppress(InputError):
                self.read(path)
        return found

    def is_folder(self, path: str) -> bool:
        if found := self._files.is_folder(path):
            with suppress(InputError):
                self.walk(path)
        return found

    def walk(self, folder: str) -> list[str]:
        try:
            names = self._files.walk(folder)
        except InputError as error:
            self.seen.failures[posixpath.normpath(folder)] = str(error)
            raise
        self.seen.folders[posixpath.normpath(folder)] = list(names)
        return names

    def read(self, path: str) -> SourceFile:
        try:
            file = self._files.read(path)
        except InputError as error:
            self.seen.failures[posixpath.normpath(path)] = str(error)
            raise
        self.seen.texts[posixpath.normpath(path)] = file.text
        return file
