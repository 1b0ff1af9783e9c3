"""Findings as the JSON array that the Go tool prints."""

from cdclint.model.finding import Finding
from cdclint.model.report import Report
from cdclint.output.printable import as_json

_HTML_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&"}


def render_json(report: Report) -> str:
    return as_json([_entry(finding) for finding in report.findings]).translate(_HTML_ESCAPES)


def _entry(finding: Finding) -> dict[str, object]:
    keys: tuple[str, ...]
    keys = ("rule", "severity", "file", "line", "message", "fix", "table", "column", "sink_table")
    keys += ("count", "keys")
    return {key: value for key in keys if (value := getattr(finding, key))}
