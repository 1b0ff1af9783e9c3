"""Files as they lie on disk."""

import errno
import os
import posixpath
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT, SourceFile
from cdclint.project.text import SIZE_LIMIT, check_size, decode

FILE_COUNT_LIMIT = 200_000
LINK_LOOP = "this is a loop of symbolic links"
MISSING = "no such file or folder"
NOT_A_FILE = "this is a folder, where a file is needed"


def is_searched(folder_name: str) -> bool:
    """Whether a folder below an input may hold the user's own files."""
    return not folder_name.startswith(".") and folder_name not in ("node_modules", "__pycache__")


def failure(path: str, error: OSError | ValueError) -> InputError:
    if not isinstance(error, OSError):
        return InputError.at(path, "this is not a valid path")
    known = {errno.ENOENT: MISSING, errno.ELOOP: LINK_LOOP, errno.EISDIR: NOT_A_FILE}
    return InputError.at(path, known.get(error.errno or 0) or str(error.strerror).lower())


class WorkingTree:
    """Reads each file once, so that a run sees one state, and a pipe can be read twice."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._texts: dict[str, SourceFile] = {}
        self._listings: dict[str, list[str]] = {}

    def is_file(self, path: str) -> bool:
        mode = self._mode(path)
        return mode is not None and not stat.S_ISDIR(mode)

    def is_folder(self, path: str) -> bool:
        return stat.S_ISDIR(self._mode(path) or 0)

    def walk(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = sorted(self._below(folder))
        return list(self._listings[folder])

    def read(self, path: str) -> SourceFile:
        if path not in self._texts:
            self._texts[path] = decode(path, self.read_bytes(path))
        return self._texts[path]

    def read_bytes(self, path: str) -> bytes:
        try:
            if path == STANDARD_INPUT:
                raw = sys.stdin.buffer.read(SIZE_LIMIT + 1) if sys.stdin else b""
            else:
                # A `Path` costs more than reading a small migration.
                with open(os.path.join(self.root, path), "rb") as stream:  # noqa: PTH118, PTH123
                    size = os.fstat(stream.fileno()).st_size
                    check_size(path, size)
                    raw = stream.read() if size else stream.read(SIZE_LIMIT + 1)  # A pipe has none.
        except (OSError, ValueError) as error:
            raise failure(path, error) from None
        check_size(path, len(raw))
        return raw

    def _mode(self, path: str) -> int | None:
        try:
            return (self.root / path).stat().st_mode
        except (OSError, ValueError):
            return None

    def _below(self, folder: str) -> Iterator[str]:
        pending: list[tuple[str, tuple[str, ...]]] = [("", (os.path.realpath(self.root / folder),))]
        count = 0
        while pending:
            prefix, (real, *ancestors) = pending.pop()
            path = posixpath.normpath(posixpath.join(folder, prefix))
            if real in ancestors:
                raise InputError.at(path, LINK_LOOP)
            folders, files = _entries(path, real)
            count += len(folders) + len(files)
            if count > FILE_COUNT_LIMIT:
                raise InputError.at(folder, f"this folder has over {FILE_COUNT_LIMIT:,} files")
            yield from (prefix + name for name in files)
            pending += (
                (f"{prefix}{name}/", (at, real, *ancestors)) for name, at in folders.items()
            )


def _entries(path: str, real: str) -> tuple[dict[str, str], list[str]]:
    """The folders, each with its real path, and the files.

    A broken link counts as a file, so that whoever needs it is told.
    """
    try:
        with os.scandir(real) as scan:
            entries = list(scan)
    except (OSError, ValueError) as error:
        raise failure(path, error) from None
    folders, files = {}, []
    for entry in entries:
        is_link = entry.is_symlink()
        if not (Path(entry).is_dir() if is_link else entry.is_dir()):
            files += [entry.name] if is_link or entry.is_file() else []
        elif is_searched(entry.name):
            folders[entry.name] = os.path.realpath(entry) if is_link else entry.path
    return folders, files
