"""Findings as SARIF 2.1.0, for code scanning."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from cdclint._version import __version__
from cdclint.model.finding import Finding, Severity
from cdclint.model.report import Report
from cdclint.output.github import from_checkout
from cdclint.output.printable import as_json
from cdclint.output.text import body
from cdclint.rules import RULES

_IN_URL = ":/,[]%+"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}


def render(report: Report) -> str:
    rules = [
        {
            "id": rule.name,
            "shortDescription": _message(rule.summary),
            "fullDescription": _message(rule.summary),
            "help": _message(rule.explanation, ("text", "markdown")),
            "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        }
        for rule in RULES
    ]
    names = [rule.name for rule in RULES]
    run = {
        "tool": {"driver": {"name": "cdclint", "version": __version__, "rules": rules}},
        "results": [_result(finding, names) for finding in report.findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return as_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _result(finding: Finding, rules: Sequence[str]) -> object:
    place = {"artifactLocation": {"uri": _uri(finding)}, "region": {"startLine": finding.line or 1}}
    return {
        "ruleId": finding.rule,
        "ruleIndex": rules.index(finding.rule),
        "level": _LEVELS[finding.severity],
        # In a SARIF message, `[text](target)` is a link.
        "message": _message(body(finding).replace("](", "\\](")),
        "locations": [{"physicalLocation": place}],
    }


def _message(text: str, forms: Sequence[str] = ("text",)) -> dict[str, str]:
    """A single brace would open a placeholder."""
    return dict.fromkeys(forms, text.replace("{", "{{").replace("}", "}}"))


def _uri(finding: Finding) -> str:
    if finding.location.running:
        return quote(finding.file, safe=_IN_URL)
    path = from_checkout(finding.file)
    return (
        Path(path).as_uri() if Path(path).is_absolute() else quote(path, errors="surrogateescape")
    )
