"""Findings as GitHub Actions' workflow commands, which annotate a pull request's lines."""

from collections.abc import Callable

from cdclint.model.finding import Finding, Severity
from cdclint.model.report import Report
from cdclint.output.printable import printable
from cdclint.output.summary import closing_lines
from cdclint.output.text import body

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render_github(report: Report, rebase: Callable[[str], str]) -> str:
    """`rebase` gives a file's path from the root of the repository."""
    annotations = (_annotation(finding, rebase) for finding in report.findings)
    # The runner obeys its older form of command anywhere in a line.
    closing = (line.replace("##[", "## [") for line in closing_lines(report))
    return "\n".join((*annotations, *closing)) + "\n"


def _annotation(finding: Finding, rebase: Callable[[str], str]) -> str:
    file = finding.file if finding.location.running else rebase(finding.file).removeprefix("./")
    properties = {"file": file, "line": finding.line, "title": finding.rule}
    written = ",".join(
        f"{name}={printable(str(value)).translate(_IN_PROPERTY)}"
        for name, value in properties.items()
        if value
    )
    return f"::{_COMMANDS[finding.severity]} {written}::{body(finding).translate(_IN_MESSAGE)}"
