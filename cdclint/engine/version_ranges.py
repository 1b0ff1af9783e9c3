"""Merges the findings of several eras of Debezium when no version was stated."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from cdclint.model.capture import VersionRange
from cdclint.model.finding import Finding, Severity


def merge_version_ranges(
    found: Sequence[tuple[VersionRange, Sequence[Finding]]],
) -> Iterator[Finding]:
    """What only some eras show is not proven, and becomes a warning that names them."""
    seen: dict[Hashable, dict[VersionRange, list[Finding]]] = defaultdict(lambda: defaultdict(list))
    for version_range, findings in found:
        for finding in findings:
            seen[_identity(finding)][version_range].append(finding)
    likeliest = found[0][0]
    for by_range in seen.values():
        findings = next(iter(by_range.values()))
        if len(by_range) == len(found):
            yield from findings
        elif findings[0].severity is not Severity.INFO:
            labels = _labels([version_range for version_range, _ in found], by_range)
            note = f"\nThis holds on Debezium {labels} only; pass --debezium-version to be sure."
            for finding in findings:
                yield replace(finding, severity=Severity.WARNING, message=finding.message + note)
        elif likeliest in by_range:
            yield from findings


def _labels(version_ranges: Sequence[VersionRange], chosen: Container[VersionRange]) -> str:
    """Eras that follow each other are named as one."""
    labels = []
    for wanted, group in groupby(
        sorted(version_ranges, key=lambda version_range: version_range.version), chosen.__contains__
    ):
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
