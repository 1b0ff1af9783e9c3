"""The source has rows that the warehouse lacks.

## Symptom

A count or a sum is lower in the warehouse than in production. Only `cdclint reconcile` sees it.

## Cause

The connector resumed past some changes, the sink skipped or merged records, or a redelivered delete
outranked the insert that followed it. A finding of the lint that would lose rows is named.

## Example

`public.orders` has 46,200 rows, and `orders FINAL` shows 46,188 of their keys.

## Fix

Mend the cause, or the rows will go missing again. If the pipeline is merely behind, raise
`--settle` above its lag.

## Repair

Send the signal that the finding prints, for an incremental snapshot of those keys or of the table.
"""

from cdclint.model.finding import Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)
CAUSES = (
    "connector-invalid",
    "sink-table-not-captured",
    "topic-table-mapping",
    "sink-envelope-mismatch",
    "sink-field-rejected",
    "sink-key-mismatch",
    "snapshot-only",
    "sink-column-flattened",
    "sink-column-not-captured",
    "sink-column-unknown",
    "sink-column-type",
    "mv-column-match",
)
"""The rules whose findings explain it, if they are about the key or about whole rows."""
