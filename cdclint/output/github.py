"""Findings as GitHub Actions' workflow commands, which annotate a pull request's lines."""

import os
from pathlib import Path

from cdclint.model.finding import Finding, Severity
from cdclint.model.report import Report
from cdclint.output.printable import printable
from cdclint.output.summary import closing_lines
from cdclint.output.text import body

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    annotations = map(_annotation, report.findings)
    # The runner obeys its older form of command anywhere in a line.
    closing = (line.replace("##[", "## [") for line in closing_lines(report))
    return "\n".join((*annotations, *closing)) + "\n"


def from_checkout(path: str) -> str:
    """GitHub finds a file from the root of its checkout, wherever the step ran."""
    checkout = os.environ.get("GITHUB_WORKSPACE")
    place = Path(path).resolve()
    if checkout and place.is_relative_to(root := Path(checkout).resolve()):
        return place.relative_to(root).as_posix()
    return path.removeprefix("./")


def _annotation(finding: Finding) -> str:
    file = finding.file if finding.location.running else from_checkout(finding.file)
    properties = {"file": file, "line": finding.line, "title": finding.rule}
    written = ",".join(
        f"{name}={printable(str(value)).translate(_IN_PROPERTY)}"
        for name, value in properties.items()
        if value
    )
    return f"::{_COMMANDS[finding.severity]} {written}::{body(finding).translate(_IN_MESSAGE)}"
