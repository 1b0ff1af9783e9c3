"""The findings as a person reads them: notes that repeat grouped, and errors last."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cdclint.model.finding import Finding, Severity
from cdclint.model.record import replace
from cdclint.model.report import Report
from cdclint.model.wording import listing
from cdclint.rules import not_checked

_FEWEST_GROUPED = 3


def for_reading(report: Report) -> list[Finding]:
    """What could fail the run is never grouped, since each such line must be found and changed."""
    infos, warnings, errors = (
        [each for each in report.findings if each.severity is level] for level in reversed(Severity)
    )
    return [*(infos if report.fail_on is Severity.INFO else _grouped(infos)), *warnings, *errors]


def _grouped(infos: Sequence[Finding]) -> Iterator[Finding]:
    alike: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    wordings = [(each.rule, _wording(each)) for each in infos]
    for wording, finding in zip(wordings, infos, strict=True):
        alike[wording].append(finding)
    for wording, finding in zip(wordings, infos, strict=True):
        group = alike[wording]
        if len(group) < _FEWEST_GROUPED:
            yield finding
        elif finding is group[0]:
            others = listing(map(_subject, group[1:]))
            more = f"\nLikewise {others}; --format json lists all {len(group)}."
            yield replace(finding, message=finding.message + more)


def _wording(finding: Finding) -> str:
    """The fix, or else the message, without the names of what it is about."""
    is_note = finding.rule == not_checked.RULE.name
    text = finding.message if is_note else finding.fix or finding.message
    names = {*f"{finding.table}.{finding.column}.{finding.sink_table}".split(".")}
    return re.sub(r"[\w.]+", lambda word: _masked(word[0], names), text)


def _masked(word: str, names: set[str]) -> str:
    return "" if word.rstrip(".").rpartition(".")[2] in names else word


def _subject(finding: Finding) -> str:
    named = ".".join(filter(None, (finding.table, finding.column))) or finding.sink_table
    return named or str(finding.location)
