"""Merges the findings of several eras of Debezium when no version was stated."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from cdclint.model.capture import Era
from cdclint.model.finding import Finding, Severity


def merge_eras(found: Sequence[tuple[Era, Sequence[Finding]]]) -> Iterator[Finding]:
    """What only some eras show is not proven, and becomes a warning that names them."""
    seen: dict[Hashable, dict[Era, list[Finding]]] = defaultdict(lambda: defaultdict(list))
    for era, findings in found:
        for finding in findings:
            seen[_identity(finding)][era].append(finding)
    likeliest = found[0][0]
    for by_era in seen.values():
        findings = next(iter(by_era.values()))
        if len(by_era) == len(found):
            yield from findings
        elif findings[0].severity is not Severity.INFO:
            labels = " and ".join(era.label for era in sorted(by_era, key=lambda e: e.version))
            note = f"\nThis holds on Debezium {labels} only; pass --debezium-version to be sure."
            for finding in findings:
                yield replace(finding, severity=Severity.WARNING, message=finding.message + note)
        elif likeliest in by_era:
            yield from findings


def _identity(finding: Finding) -> Hashable:
    """The same fault may be worded differently in two eras."""
    subject = (finding.table, finding.column, finding.sink_table)
    return finding.rule, finding.severity, finding.location, subject if any(subject) else None
