"""What `--diff` prints."""

from difflib import unified_diff

from cdclint.connect.secrets import redact
from cdclint.project.text import decode

_CONTEXT = 3


def render_patch(path: str, before: str, after: str) -> str:
    """A diff that `git apply` takes, with as much context as shows no secret."""
    saved = [_lines(text) for text in (before, after)]
    safe = [_lines(redact(decode(path, text.encode())).text) for text in (before, after)]
    for context in range(_CONTEXT, -1, -1):
        patch = _diff(path, saved, context)
        if patch.replace("\r", "").replace("\ufeff", "") == _diff(path, safe, context):
            return patch
    return _diff(path, safe, 0)


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    unended = [f"{last}\n\\ No newline at end of file\n"] if last else []
    return [f"{line}\n" for line in whole] + unended


def _diff(path: str, sides: list[list[str]], context: int) -> str:
    name = path.removeprefix("./")
    return "".join(unified_diff(sides[0], sides[1], f"a/{name}", f"b/{name}", n=context))
