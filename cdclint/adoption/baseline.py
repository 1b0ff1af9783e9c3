"""Accepts the findings that a repository has today, so that only new ones fail."""

import hashlib
import posixpath
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cdclint.engine.lint import lint
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.finding import Finding, Severity
from cdclint.model.report import Report
from cdclint.model.settings import Workspace
from cdclint.project.generated import GeneratedFormat
from cdclint.project.tree import WorkingTree
from cdclint.project.writing import write_atomically

BASELINE = GeneratedFormat("baseline", version=1, command="cdclint --write-baseline FILE")

# Lines move, paths follow the current folder, and each change has another base commit.
_UNSTABLE = re.compile(r"\([^()]*:[0-9]+\)|(?<!\S)\S*/|:[0-9]+\b|\b[0-9a-f]{12}\b")


class _Key(NamedTuple):
    rule: str
    table: str = ""
    column: str = ""
    sink_table: str = ""
    file: str = ""
    digest: str = ""


def lint_past_baseline(workspace: Workspace) -> Report:
    path = workspace.settings.baseline
    if path is None:
        return lint(workspace)
    accepted = _read(workspace.files.read(path))
    report = lint(workspace)
    new = {each for each in _most_severe_first(report) if not _take(accepted, each)}
    findings = tuple(each for each in report.findings if each in new)
    return replace(report, findings=findings, baselined=len(report.findings) - len(findings))


def write_baseline(report: Report, root: Path, path: str) -> None:
    tree = WorkingTree(root)
    if tree.is_file(path) and (text := tree.read(path).text).strip() and not BASELINE.marks(text):
        raise InputError.at(path, "this file is not a baseline, so it is not overwritten")
    entries = [
        {name: part for name, part in key._asdict().items() if part} | {"severity": severity}
        for key, severity in sorted((_key(each), each.severity) for each in report.findings)
    ]
    write_atomically(root, path, BASELINE.render({"findings": entries}))


def _key(finding: Finding) -> _Key:
    key = _Key(finding.rule, finding.table, finding.column, finding.sink_table)
    if finding.table or finding.sink_table:
        return key
    wording = _UNSTABLE.sub("", finding.message).encode(errors="backslashreplace")
    digest = hashlib.sha256(wording).hexdigest()[:12]
    return key._replace(file=posixpath.basename(finding.file), digest=digest)


def _most_severe_first(report: Report) -> list[Finding]:
    return [each for level in Severity for each in report.findings if each.severity is level]


def _take(accepted: Counter[tuple[_Key, Severity]], finding: Finding) -> bool:
    """Each entry accepts one finding, and none that has since grown more severe."""
    key = _key(finding)
    for severity in reversed(Severity):
        if severity.reaches(finding.severity) and accepted[key, severity]:
            accepted[key, severity] -= 1
            return True
    return False


def _read(file: SourceFile) -> Counter[tuple[_Key, Severity]]:
    entries = BASELINE.parse(file).get("findings")
    if not isinstance(entries, list):
        raise BASELINE.damaged(file)
    try:
        return Counter(_entry(**entry) for entry in entries)
    except (TypeError, ValueError):
        raise BASELINE.damaged(file) from None


def _entry(severity: str, **parts: str) -> tuple[_Key, Severity]:
    return _Key(**parts), Severity(severity)
