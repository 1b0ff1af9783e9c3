"""A marker or a waiver has no reason, names no rule, or covers nothing.

## Symptom

A finding that someone meant to accept is still reported, or a stale exception waits to hide a
new fault.

## Cause

A marker needs rule names, a colon and a reason. After code it covers its own line; on a line of
its own it covers exactly the next.

## Example

    -- cdclint:ignore sink-column-unknown

## Fix

Complete the marker, move it to the line of the finding, or remove it:

    -- cdclint:ignore sink-column-unknown: filled by the nightly job

## Repair

No written row is wrong.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.model.settings import Waiver
from cdclint.model.state import Marker
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    for marker in analysis.markers:
        if not marker.valid:
            yield RULE.finding(
                marker.location,
                f"This cdclint:ignore marker {_defect(marker)}, so it has no effect.",
                "write it as cdclint:ignore <rule>: <reason>",
            )


def _defect(marker: Marker) -> str:
    if not marker.rules:
        return "names no rule"
    if marker.unknown_rules:
        return f"names {listing(marker.unknown_rules)}, which is no rule that it can accept"
    return "gives no reason"


def stale_marker(marker: Marker) -> Finding:
    return RULE.finding(
        marker.location,
        f"This cdclint:ignore marker covers nothing: line {marker.covers.line} has no"
        f" {' or '.join(marker.rules)} finding.",
        "remove it, or move it to the line of the finding",
    )


def stale_waiver(waiver: Waiver) -> Finding:
    parts = {"rule": waiver.rule, "table": waiver.table, "column": waiver.column}
    scope = listing(f"{part} {name}" for part, name in parts.items() if name)
    return RULE.finding(waiver.location, f"The waiver for {scope} covers nothing.", "remove it")
