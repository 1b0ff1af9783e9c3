"""Files as they lie on disk."""

import errno
import os
import posixpath
import stat
import sys
from copy import copy
from io import BufferedReader, FileIO
from pathlib import Path

from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT, SourceFile
from cdclint.model.record import replace
from cdclint.project.text import SIZE_LIMIT, SavedText, as_saved, check_size, source_file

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
        self._saved: dict[str, SavedText] = {}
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
        return source_file(path, self.saved(path).text)

    def saved(self, path: str) -> SavedText:
        if path not in self._saved:
            self._saved[path] = as_saved(self.read_bytes(path))
        return self._saved[path]

    def with_text(self, path: str, text: str) -> "WorkingTree":
        """The tree as it would be if that file were saved anew."""
        tree = copy(self)
        tree._saved = self._saved | {path: replace(self.saved(path), text=text)}
        return tree

    def read_bytes(self, path: str) -> bytes:
        try:
            if path == STANDARD_INPUT:
                raw = sys.stdin.buffer.read(SIZE_LIMIT + 1) if sys.stdin else b""
            else:
                # A `Path` costs more than reading a small migration.
                with FileIO(os.path.join(self.root, path)) as stream:  # noqa: PTH118
                    size = os.fstat(stream.fileno()).st_size  # A pipe has none.
                    check_size(path, size)
                    if size:
                        raw = stream.readall()
                    else:
                        with BufferedReader(stream) as pipe:
                            raw = pipe.read(SIZE_LIMIT + 1)
        except (OSError, ValueError) as error:
            raise failure(path, error) from None
        check_size(path, len(raw))
        return raw

    def _mode(self, path: str) -> int | None:
        try:
            return (self.root / path).stat().st_mode
        except (OSError, ValueError):
            return None

    def _below(self, folder: str) -> list[str]:
        """A broken link counts as a file, so that whoever needs it is told."""
        files: list[str] = []
        # Each folder to list, with its real path and those of the folders that led to it.
        top = os.path.realpath(self.root / folder)
        pending: list[tuple[str, str, tuple[str, ...]]] = [("", top, ())]
        folders = 0
        while pending:
            prefix, real, ancestors = pending.pop()
            try:
                if real in ancestors:
                    raise OSError(errno.ELOOP, LINK_LOOP)
                entries = list(os.scandir(real))
            except (OSError, ValueError) as error:
                raise failure(posixpath.normpath(posixpath.join(folder, prefix)), error) from None
            for entry in entries:
                is_link = entry.is_symlink()
                if not (Path(entry).is_dir() if is_link else entry.is_dir()):
                    if is_link or entry.is_file():
                        files.append(prefix + entry.name)
                elif is_searched(entry.name):
                    below = os.path.realpath(entry) if is_link else entry.path
                    pending.append((f"{prefix}{entry.name}/", below, (real, *ancestors)))
                    folders += 1
            if folders + len(files) > FILE_COUNT_LIMIT:
                raise InputError.at(folder, f"this folder has over {FILE_COUNT_LIMIT:,} files")
        return files
