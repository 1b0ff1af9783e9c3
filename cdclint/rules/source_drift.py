"""A captured table or its publication is not what the migrations leave.

## Symptom

The files pass, and the running pipeline loses a column, a key or its deletes. Only `cdclint live`
raises this.

## Cause

A table was altered by hand, or a migration has not run.

## Example

The migration says `total numeric(12,2)`, and someone ran:

    ALTER TABLE orders ALTER total TYPE numeric(14,4);

## Fix

Run the migration that is missing, or write one that records the change.

## Repair

The other rules judge the running table. Follow the repair of any that they raise.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.drift import DriftSide
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    fix = "run the migrations, or add one that records the change"
    return RULE.relay_drifts(analysis, DriftSide.SOURCE, fix)
