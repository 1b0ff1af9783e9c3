"""Merges the findings of several ranges of Debezium releases, when no version was stated."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from cdclint.model.capture import VersionRange
from cdclint.model.finding import Finding, Severity
from cdclint.model.record import replace


def merge_version_ranges(found: Mapping[VersionRange, Sequence[Finding]]) -> Iterator[Finding]:
    """What only some ranges show is not proven, and becomes a warning that names them."""
    seen: dict[Hashable, dict[VersionRange, list[Finding]]] = defaultdict(lambda: defaultdict(list))
    for releases, findings in found.items():
        for finding in findings:
            seen[_identity(finding)][releases].append(finding)
    likeliest = next(iter(found))
    for by_range in seen.values():
        findings = next(iter(by_range.values()))
        if len(by_range) == len(found):
            yield from _mildest(by_range)
        elif findings[0].severity is not Severity.INFO:
            ranges = " and ".join(map(str, _joined(found, by_range)))
            note = f"\nThis holds on Debezium {ranges} only; pass --debezium-version to be sure."
            for finding in findings:
                yield replace(finding, severity=Severity.WARNING, message=finding.message + note)
        elif likeliest in by_range:
            yield from findings


def _mildest(by_range: Mapping[VersionRange, list[Finding]]) -> Sequence[Finding]:
    """A fault that stops the sink only on some releases is not proven to."""
    first, *others = by_range.values()
    worse = [each for each in by_range if by_range[each][0].severity is Severity.ERROR]
    if not worse or len(worse) > len(others):
        return first
    ranges = " and ".join(map(str, _joined(by_range, worse)))
    note = f"\nOn Debezium {ranges} this is an error; pass --debezium-version to be sure."
    return [replace(each, severity=Severity.WARNING, message=each.message + note) for each in first]


def _joined(
    ranges: Iterable[VersionRange], chosen: Container[VersionRange]
) -> Iterator[VersionRange]:
    """The chosen ranges, with those that follow each other made into one."""
    for wanted, group in groupby(sorted(ranges, key=lambda each: each.last), chosen.__contains__):
        if wanted and (run := list(group)):
            yield replace(run[-1], first=run[0].first)


def _identity(finding: Finding) -> Hashable:
    """The same fault may be worded differently for two releases."""
    subject = (finding.table, finding.column, finding.sink_table)
    is_note = finding.severity is Severity.INFO
    return finding.rule, is_note, finding.location, subject if any(subject) else None
