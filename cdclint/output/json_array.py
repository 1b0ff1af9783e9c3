"""Findings as the JSON array that the Go tool prints."""

from cdclint.model.finding import Finding
from cdclint.model.report import Report
from cdclint.output.printable import as_json

_KEYS = ("rule", "severity", "file", "line", "message", "fix")
_SUBJECT_KEYS = ("table", "column", "sink_table", "count", "keys")
_HTML_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&"}


def render(report: Report) -> str:
    return as_json([_entry(finding) for finding in report.findings]).translate(_HTML_ESCAPES)


def _entry(finding: Finding) -> dict[str, object]:
    return {key: value for key in _KEYS + _SUBJECT_KEYS if (value := getattr(finding, key))}
