"""Plain text as Markdown that fits a check's page, and back."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

_CODE = re.compile(r"(`{3,})(?:text\n| )(.*?)\s\1", re.DOTALL)
# The page does not wrap a code block, and a wider one pushes its buttons out of a 1440 px window.
_WIDEST = 100
_WRAPPER = textwrap.TextWrapper(
    88, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
)


def as_code(texts: Sequence[str]) -> str:
    """Outside code, Markdown eats a pattern's backslashes and anything in angle brackets."""
    body = "\n\n".join("\n".join(_wrapped(text)) for text in texts)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    blocks: list[str] = []
    for too_wide, lines in groupby(body.splitlines(), lambda line: len(line) > _WIDEST):
        if too_wide:  # The browser wraps inline code, which is still copied as one line.
            blocks += (f"{fence} {line.strip()} {fence}" for line in lines)
        else:
            blocks.append("\n".join([f"{fence}text", *lines, fence]))
    return "\n\n".join(blocks)


def code_in(markdown: str) -> str:
    return "\n".join(text for _, text in _CODE.findall(markdown))


def _wrapped(text: str) -> Iterator[str]:
    """A fix's later lines hold commands, which a line break would change."""
    in_fix = False
    for line in text.splitlines():
        in_fix = in_fix and not line.startswith(("  holds back: ", "  affects: "))
        yield line if in_fix else _WRAPPER.fill(line)
        in_fix = in_fix or line.startswith("  fix: ")
