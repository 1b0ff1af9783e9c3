"""The `cdclint` command."""

from collections.abc import Sequence

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit code. With no `argv`, the process is cdclint's own."""
    try:
        from cdclint.cli.process import run  # Here, so that Ctrl-C during the imports is quiet too.

        return run(argv)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except RuntimeError as error:  # Python 3.11 wraps what is raised while it makes a class.
        if isinstance(error.__cause__, KeyboardInterrupt):
            return _INTERRUPTED
        raise
