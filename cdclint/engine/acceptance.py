"""Sets aside the findings that a marker or a waiver accepts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from cdclint.model.finding import Finding
from cdclint.model.location import Location
from cdclint.model.report import Acknowledged
from cdclint.model.settings import Waiver
from cdclint.model.state import Marker
from cdclint.rules import ignore_marker


def accept(
    findings: Iterable[Finding],
    markers: Collection[Marker],
    waivers: Sequence[Waiver],
    may_be_idle: Collection[str],
) -> tuple[list[Finding], list[Acknowledged]]:
    """The findings that stand, stale markers and waivers among them, and those accepted.

    An exception for a rule in `may_be_idle` is never stale: that rule did not have its full say.
    """
    covering: dict[Location, list[Marker]] = defaultdict(list)
    following: dict[tuple[str, ...], list[Marker]] = defaultdict(list)
    for marker in markers:
        if marker.valid:
            covering[marker.covers].append(marker)
            for identity in marker.follows:
                following[identity].append(marker)
    standing, accepted = [], []
    used: set[Marker | Waiver] = set()
    for finding in findings:
        exceptions: list[Marker | Waiver] = [
            *(each for each in covering.get(finding.location, ()) if finding.rule in each.rules),
            *(following.get(finding.identity, ()) if finding.location.running else ()),
            *(waiver for waiver in waivers if _waives(waiver, finding)),
        ]
        if exceptions and finding.rule != ignore_marker.RULE.name:
            used.update(exceptions)
            by = "waiver" if isinstance(exceptions[0], Waiver) else "cdclint:ignore"
            accepted.append(Acknowledged(finding=finding, reason=exceptions[0].reason, by=by))
        else:
            standing.append(finding)
    standing += (
        ignore_marker.stale_marker(marker)
        for marker in markers
        if marker.valid
        and not (marker in used or marker.follows or set(marker.rules) & set(may_be_idle))
    )
    standing += (
        ignore_marker.stale_waiver(waiver)
        for waiver in waivers
        if waiver not in used and waiver.rule not in may_be_idle
    )
    return standing, accepted


def _waives(waiver: Waiver, finding: Finding) -> bool:
    return (
        waiver.rule in ("", finding.rule)
        and (_names(waiver.table, finding.table) or _names(waiver.table, finding.sink_table))
        and any(_names(waiver.column, column) for column in _columns(finding))
    )


def _columns(finding: Finding) -> Iterator[str]:
    """Its column as the source names it, and as the sink table does."""
    yield f"{finding.table}.{finding.column}"
    yield f"{finding.sink_table}.{finding.column}"
    for impact in finding.impacts if finding.column else ():
        if impact.table == finding.sink_table:
            yield from (f"{impact.table}.{column}" for column in impact.columns or ())


def _names(written: str, name: str) -> bool:
    """Whether `written` is empty, or is `name` with or without its qualifiers."""
    return not written or f".{name.lower()}".endswith(f".{written.lower()}")
