"""Findings as SARIF 2.1.0, for code scanning."""

from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from cdclint._version import __version__
from cdclint.model.finding import Finding, Severity
from cdclint.model.report import Report
from cdclint.output.printable import as_json
from cdclint.output.text import body
from cdclint.rules import RULES

_IN_URL = ":/,[]%+"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}


def render_sarif(report: Report, rebase: Callable[[str], str]) -> str:
    """`rebase` gives a file's path from the root of the repository."""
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
        "results": [_result(finding, names, rebase) for finding in report.findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return as_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _result(finding: Finding, rules: Sequence[str], rebase: Callable[[str], str]) -> object:
    uri = (
        quote(finding.file, safe=_IN_URL)
        if finding.location.running
        else _uri(rebase(finding.file))
    )
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line or 1}}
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


def _uri(path: str) -> str:
    if Path(path).is_absolute():
        return Path(path).as_uri()
    return quote(path.removeprefix("./"), errors="surrogateescape")
