"""Reads `cdclint:ignore` markers from SQL files and other migrations."""

import re
from collections.abc import Iterator

from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.state import Marker

_MARKER = re.compile(
    r"(?:--|#|//)[ \t]*cdclint:ignore(?![\w-])([^:\n]*?)(?::(.*?))?(?:-->.*)?$",
    re.IGNORECASE | re.MULTILINE,
)


def read_markers(file: SourceFile) -> Iterator[Marker]:
    text, line, counted = file.text, 1, 0
    for match in _MARKER.finditer(text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        code = text[text.rfind("\n", 0, counted) + 1 : counted].strip(" \t-#/<!")
        yield Marker(
            location=Location(file.path, line),
            covers=Location(file.path, line if code else line + 1),
            rules=tuple(match[1].lower().replace(",", " ").split()),
            reason=(match[2] or "").strip(),
        )
