"""What `--diff` prints."""

import os
import re
from difflib import unified_diff
from pathlib import Path

from cdclint.connect.secrets import redact
from cdclint.project.text import source_file

_CONTEXT = 3
_SECRET_WORD = re.compile(r"pass|pwd|secret|token|key|cred|jaas|auth|login|user|://", re.IGNORECASE)


def render_patch(path: str, before: str, after: str) -> str:
    """A diff that `git apply` takes, with as much context as shows no secret."""
    saved = [_lines(text) for text in (before, after)]
    safe = [_lines(_without_secrets(path, text)) for text in (before, after)]
    for context in range(_CONTEXT, -1, -1):
        patch = _diff(path, saved, context)
        if patch.replace("\r", "").replace("\ufeff", "") == _diff(path, safe, context):
            return patch
    return _diff(path, safe, 0)


def _without_secrets(path: str, text: str) -> str:
    """Redaction leaves `#` for each comment. Those that speak of no secret are put back."""
    file = source_file(path, text)
    lines = []
    for line, safe in zip(file.text.split("\n"), redact(file).text.split("\n"), strict=True):
        is_comment = safe.endswith("#") and line.startswith(safe)
        lines.append(line if is_comment and not _SECRET_WORD.search(line, len(safe)) else safe)
    return "\n".join(lines)


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    unended = [f"{last}\n\\ No newline at end of file\n"] if last else []
    return [f"{line}\n" for line in whole] + unended


def _diff(path: str, sides: list[list[str]], context: int) -> str:
    name = Path(os.path.relpath(path)).as_posix()
    return "".join(unified_diff(sides[0], sides[1], f"a/{name}", f"b/{name}", n=context))
