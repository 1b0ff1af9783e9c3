"""Globs, which people write where Debezium wants regular expressions."""

import re

_GLOB = re.compile(r"(?<![.)\]\\])(?<!\\[A-Za-z])\*|%|(?<![.)\]\\(*+?])\?")
_BARE_DOT = re.compile(r"(?<!\\)\.(?![*+?{])")


def from_glob(entry: str) -> str | None:
    """The regular expression that was meant, if `entry` looks like a glob."""
    if not _GLOB.search(entry):
        return None
    return _GLOB.sub(lambda glob: "." if glob[0] == "?" else ".*", _BARE_DOT.sub(r"\\.", entry))
