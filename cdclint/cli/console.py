"""Standard output and standard error."""

import os
import re
import sys
from collections.abc import Iterable
from typing import TextIO

from cdclint.model.unknown import Unknown
from cdclint.output.colour import Style
from cdclint.output.printable import one_line, printable

_LOGIN = re.compile(r"(\w://?)(?:[^\s/]\S{0,999}@)?([^\s?]*)(?:\?\S*[^\s':])?")


def show(text: str) -> None:
    _write(sys.stdout, text)


def show_lines(lines: Iterable[str]) -> None:
    show("".join(f"{one_line(line)}\n" for line in lines))


def remark(message: str) -> None:
    """A message may repeat an argument, and that may be an address typed in the wrong place."""
    message = _LOGIN.sub(r"\1\2", message)
    _write(sys.stderr, f"cdclint: {printable(message)}\n")


def status(doing: str) -> None:
    """Rewrites one line of a terminal, and writes nothing to a log. The empty text clears it."""
    if sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        from shutil import get_terminal_size

        _write(sys.stderr, f"\r\x1b[K{one_line(doing)[: get_terminal_size().columns - 1]}")


def remark_unknowns(unknowns: Iterable[Unknown | None]) -> None:
    for unknown in dict.fromkeys(filter(None, unknowns)):
        remark(f"not checked: {unknown.location}: {unknown.reason}")


def on_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def paint(text: str, style: Style) -> str:
    plain = not on_terminal() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain else f"\x1b[{style}m{text}\x1b[0m"


def _write(stream: TextIO | None, text: str) -> None:
    """A reader that has left, such as `head`, changes neither the run nor its exit code."""
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
