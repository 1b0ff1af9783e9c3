r"""An entry of a table include list matches no table.

## Symptom

A topic never appears, while the connector runs happily on its other tables.

## Cause

An entry is a regular expression that must match all of `schema.table`. `orders` lacks the
schema, and `public.bg_*` is a glob, which as a regular expression misses `bg_jobs`. Conduit's
Postgres source takes plain names, and does not start once one of its tables is gone.

## Example

    "table.include.list": "orders,public.bg_*"

## Fix

Use the entry that the finding gives; `cdclint --fix` writes it if a sink reads the table.

## Repair

Trigger an incremental snapshot of the table to load the rows that already exist.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    return RULE.relay(analysis, FaultKind.TABLE_ENTRY_UNMATCHED)
