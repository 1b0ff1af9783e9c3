r"""An entry of a column include list matches no column.

## Symptom

The column that the entry was meant for is missing from every message.

## Cause

An entry is a regular expression that must match all of `schema.table.column`. Debezium ignores
one that matches nothing, be it a typo, a missing schema or a column that was renamed.

## Example

    "column.include.list": "public\\.orders\\.(id|totl)"

## Fix

Correct or remove the entry. `cdclint --fix` corrects one that lacks its schema or is a glob.

## Repair

Send the table again with an incremental snapshot to fill the column in old rows.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    return RULE.relay(analysis, FaultKind.COLUMN_ENTRY_UNMATCHED)
