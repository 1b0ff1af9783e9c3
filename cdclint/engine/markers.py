"""Reads `cdclint:ignore` markers from SQL files."""

import re
from collections.abc import Collection, Iterator

from cdclint.model.analysis import Marker
from cdclint.model.files import Files, SourceFile
from cdclint.model.location import Location
from cdclint.model.settings import Pipeline
from cdclint.sources.layouts import forward_files

_MARKER = re.compile(r"(?:--|#)[ \t]*cdclint:ignore(?![\w-])([^:\n]*)(?::(.*))?", re.IGNORECASE)


def read_markers(pipeline: Pipeline, files: Files, rules: Collection[str]) -> tuple[Marker, ...]:
    paths = dict.fromkeys(sql.path for sql in (pipeline.migrations, *pipeline.sinks))
    return tuple(
        marker
        for path in paths
        for file in forward_files(files, path)
        for marker in _markers(file, rules)
    )


def _markers(file: SourceFile, known: Collection[str]) -> Iterator[Marker]:
    text, line, counted = file.text, 1, 0
    for match in _MARKER.finditer(text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        code = text[text.rfind("\n", 0, counted) + 1 : counted].strip(" \t-#")
        rules = tuple(match[1].lower().replace(",", " ").split())
        yield Marker(
            location=Location(file.path, line),
            covers=Location(file.path, line if code else line + 1),
            rules=rules,
            reason=(match[2] or "").strip(),
            unknown_rules=tuple(rule for rule in rules if rule not in known),
        )
