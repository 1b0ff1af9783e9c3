"""Writes a file so that no reader ever sees half of it."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from cdclint.model.errors import InputError
from cdclint.project.text import as_saved
from cdclint.project.tree import WorkingTree, failure


def rewrite(root: Path, texts: Mapping[str, str]) -> None:
    """Each file keeps its encoding. If one cannot, none is written."""
    saved = {}
    for path, text in texts.items():
        encoding = as_saved(WorkingTree(root).read_bytes(path)).encoding
        try:
            saved[path] = text.encode(encoding)
        except UnicodeEncodeError as error:
            lacked = f"its encoding, {encoding}, has no {text[error.start]}"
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
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise failure(path, error) from None
