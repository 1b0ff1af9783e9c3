"""Writes a file so that no reader ever sees half of it."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path

from cdclint.model.errors import InputError
from cdclint.project.text import SavedText
from cdclint.project.tree import failure


def rewrite(root: Path, files: Mapping[str, SavedText]) -> None:
    """If one cannot be saved in its encoding, none is written."""
    saved = {}
    for path, file in files.items():
        try:
            saved[path] = file.text.encode(file.encoding)
        except UnicodeEncodeError as error:
            lacked = f"its encoding, {file.encoding}, has no {file.text[error.start]}"
            raise InputError.at(path, f"{lacked}; save it as UTF-8") from None
    for path, raw in saved.items():
        write_atomically(root, path, raw)


def write_atomically(root: Path, path: str, content: str | bytes) -> None:
    """A link stays a link, and the file keeps its mode."""
    target = Path(os.path.realpath(root / path))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # The text may hold a password, so the draft is private until it has the file's mode.
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise failure(path, error) from None
