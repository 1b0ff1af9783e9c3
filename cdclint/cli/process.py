"""Runs one command line, and turns what goes wrong into exit code 2."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from cdclint._version import __version__
from cdclint.cli.arguments import parse_arguments
from cdclint.cli.console import remark, show
from cdclint.model.errors import InputError

_NOT_RUN = 2


def run(argv: Sequence[str] | None) -> int:
    try:
        return _run_process() if argv is None else _run(argv)
    except InputError as error:
        remark(str(error))
        return _NOT_RUN


def _run(argv: Sequence[str]) -> int:
    arguments = parse_arguments(argv)
    if arguments.last("help"):
        from cdclint.cli.usage import usage

        show(usage(arguments.command))
        return 0
    if arguments.last("version"):
        show(f"cdclint {__version__}\n")
        return 0
    if arguments.ignored:
        remark(f"ignored, since a flag takes one value: {' '.join(arguments.ignored)}")
    status: int = import_module(f"cdclint.cli.commands.{arguments.command.name}").run(arguments)
    return status


def _run_process() -> int:
    # Nearly all that a run allocates lives to its end, so frequent collection only costs time.
    gc.set_threshold(2_000_000, 50, 100)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _run(sys.argv[1:])
    except InputError:
        raise
    except Exception as error:  # Python's own exit code, 1, would read as a finding.
        if os.environ.get("CDCLINT_TRACEBACK") or isinstance(error.__cause__, KeyboardInterrupt):
            raise
        raise InputError(_describe(error)) from None
    finally:
        gc.freeze()


def _describe(error: Exception) -> str:
    """An exception's own text is left out, since it may quote a password."""
    from traceback import extract_tb

    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError):
        return f"{error.filename or 'input or output'}: {error.strerror}"
    frame = extract_tb(error.__traceback__)[-1]
    return (
        f"internal error: {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno};"
        " please report it, with what CDCLINT_TRACEBACK=1 prints"
    )
