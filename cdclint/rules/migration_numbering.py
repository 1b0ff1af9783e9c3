"""Two migrations share a number, or a number is skipped.

## Symptom

A migration runs in one environment and not in another, or the runner refuses to start.

## Cause

Two branches each took the next number. A gap, which is only information, may be a migration that
was lost in a merge. Timestamps and dotted versions have no gaps.

## Example

    0007_add_coupon.sql
    0007_add_refunds.sql

## Fix

Renumber the one that has not been applied anywhere yet.

## Repair

Compare each environment's schema with `cdclint schema`, and apply what it lacks.
"""

from collections.abc import Iterator
from itertools import pairwise

from cdclint.model.analysis import Analysis
from cdclint.model.catalog import Migration
from cdclint.model.finding import Finding, Severity
from cdclint.model.location import Location
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    first: dict[tuple[int, ...], Migration] = {}
    for migration in analysis.catalog.migrations:
        if migration.version is None:
            continue
        earlier = first.setdefault(migration.version, migration)
        if earlier is not migration:
            yield RULE.finding(
                Location(migration.path, 1),
                f"This migration has the same number as {earlier.path}.\n"
                "A runner may refuse both, skip one, or order them otherwise than cdclint did.",
                "renumber the one that has not been applied yet",
            )
    counted = sorted((version[0], m.path) for version, m in first.items() if m.sequential)
    for (previous, _), (number, path) in pairwise(counted):
        if number - previous > 1:
            yield RULE.finding(
                Location(path, 1),
                f"The numbering jumps from {previous} to {number}; a migration may be missing.",
                at_most=Severity.INFO,
            )
