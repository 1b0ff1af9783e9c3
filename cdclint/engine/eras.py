"""Merges the findings of several eras of Debezium when no version was stated."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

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
            labels = _labels([era for era, _ in found], by_era)
            note = f"\nThis holds on Debezium {labels} only; pass --debezium-version to be sure."
            for finding in findings:
                yield replace(finding, severity=Severity.WARNING, message=finding.message + note)
        elif likeliest in by_era:
            yield from findings


def _labels(eras: Sequence[Era], chosen: Container[Era]) -> str:
    """Eras that follow each other are named as one."""
    labels = []
    for wanted, group in groupby(sorted(eras, key=lambda era: era.version), chosen.__contains__):
        first, *later = group
        label = first.label
        if later:
            end = " and later" if later[-1].label.endswith("later") else f" to {later[-1].version}"
            label = label.split()[0] + end
        labels += [label] if wanted else []
    return " and ".join(labels)


def _identity(finding: Finding) -> Hashable:
    """The same fault may be worded differently in two eras."""
    subject = (finding.table, finding.column, finding.sink_table)
    return finding.rule, finding.severity, finding.location, subject if any(subject) else None
