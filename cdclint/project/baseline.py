"""The baseline's format: one JSON file with an entry for each accepted finding."""

from collections.abc import Iterable
from pathlib import Path

from cdclint.model.baseline import BaselineEntry
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.finding import Finding, Severity
from cdclint.model.settings import Workspace
from cdclint.project.generated import GeneratedFormat
from cdclint.project.tree import WorkingTree
from cdclint.project.writing import write_atomically

BASELINE = GeneratedFormat("baseline", version=2, command="cdclint --write-baseline FILE")


def write_baseline(findings: Iterable[Finding], root: Path, path: str) -> None:
    tree = WorkingTree(root)
    if tree.is_file(path) and (text := tree.read(path).text).strip() and not BASELINE.marks(text):
        raise InputError.at(path, "this file is not a baseline, so it is not overwritten")
    entries = [
        {name: part for name, part in entry._asdict().items() if part}
        for entry in sorted(map(BaselineEntry.of, findings))
    ]
    write_atomically(root, path, BASELINE.render({"findings": entries}))


def baseline_of(workspace: Workspace) -> tuple[BaselineEntry, ...]:
    path = workspace.settings.baseline
    return read_baseline(workspace.files.read(path)) if path else ()


def read_baseline(file: SourceFile) -> tuple[BaselineEntry, ...]:
    entries = BASELINE.parse(file).get("findings")
    if not isinstance(entries, list):
        raise BASELINE.damaged(file)
    try:
        return tuple(_entry(**entry) for entry in entries)
    except (TypeError, ValueError):
        raise BASELINE.damaged(file) from None


def _entry(severity: str, **parts: str) -> BaselineEntry:
    if not all(isinstance(part, str) for part in parts.values()):
        raise TypeError
    return BaselineEntry(**parts, severity=Severity(severity))
