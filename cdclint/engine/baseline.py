"""Sets aside the findings that a baseline accepts, so that only new ones fail."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from cdclint.model.baseline import BaselineEntry
from cdclint.model.config import Connectors
from cdclint.model.finding import Finding, Severity
from cdclint.model.location import Location
from cdclint.model.record import replace

# Lines move, paths follow the current folder, and each change has another base commit.
_UNSTABLE = re.compile(r"\([^()]*:[0-9]+\)|(?<!\S)\S*/|:[0-9]+\b|\b[0-9a-f]{12}\b")
_REWORDED = "reworded"


def with_subjects(findings: Iterable[Finding], connectors: Connectors) -> Iterator[Finding]:
    """Name the option that each finding points at, where its line holds just one."""
    keys: dict[Location, set[str]] = defaultdict(set)
    for connector in (*connectors.sources, *connectors.sinks):
        for option in (*connector.options.values(), *connector.misplaced_options.values()):
            keys[option.location].add(option.written_key)
    for finding in findings:
        named = keys.get(finding.location, ())
        yield (
            replace(finding, subject=finding.subject or min(named)) if len(named) == 1 else finding
        )


def not_in_baseline(
    findings: Sequence[Finding], baseline: Sequence[BaselineEntry]
) -> tuple[Finding, ...]:
    """Each entry accepts one finding, and none that has since grown more severe."""
    if not baseline:
        return tuple(findings)
    unused = Counter(baseline)
    new = [each for level in Severity for each in findings if each.severity is level]
    new = [each for each in new if not _take(unused, BaselineEntry.of(each))]
    new = [each for each in new if not _take(unused, _version_1(each, _digest(each)))]
    # A digest that no message has any more may be of one that has been reworded.
    unused = Counter(each._replace(digest=_REWORDED) for each in unused.elements() if each.digest)
    left = {each for each in new if not _take(unused, _version_1(each, _REWORDED))}
    return tuple(each for each in findings if each in left)


def _take(unused: Counter[BaselineEntry], wanted: BaselineEntry) -> bool:
    for severity in reversed(Severity):
        entry = wanted._replace(severity=severity)
        if severity.reaches(wanted.severity) and unused[entry]:
            unused[entry] -= 1
            return True
    return False


def _version_1(finding: Finding, digest: str) -> BaselineEntry:
    return BaselineEntry.of(finding)._replace(subject="", digest=digest)


def _digest(finding: Finding) -> str:
    wording = _UNSTABLE.sub("", finding.message).encode(errors="backslashreplace")
    return hashlib.sha256(wording).hexdigest()[:12]
