"""A warehouse table or view that a topic reaches is not what its DDL says.

## Symptom

The files pass, and the warehouse drops or misreads a column. Only `cdclint live` raises this.

## Cause

A table or view was changed by hand or by a connector that evolves its schema, or the DDL has not
run.

## Example

The DDL says `quantity Int32`, and someone ran:

    ALTER TABLE orders DROP COLUMN quantity;

## Fix

Run the DDL that is missing, or write down the change.

## Repair

The other rules judge the running tables. Follow the repair of any that they raise.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.drift import DriftSide
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    fix = "run the sink DDL, or add a statement that records the change"
    return RULE.relay_drifts(analysis, DriftSide.SINK, fix)
