"""Writes a file so that no reader ever sees half of it."""

import os
import shutil
from pathlib import Path

from cdclint.project.tree import failure


def write_atomically(root: Path, path: str, text: str) -> None:
    """A link stays a link, and the file keeps its mode."""
    target = Path(os.path.realpath(root / path))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # The text may hold a password, so the draft is private until it has the file's mode.
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        try:
            draft.write_bytes(text.encode())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise failure(path, error) from None
