"""A column holds other values in the warehouse than in the source.

## Symptom

A column is empty, stale or out of scale in some rows. Only `cdclint reconcile` sees it.

## Cause

The column is not captured or is misread, an update was lost, or an older version outranked it. A
finding of the lint about that column is named.

## Example

`orders.discount` was added to the include list a week after its migration, so it is NULL in the
1,310 rows that were written in between.

## Fix

Mend the cause first, since a snapshot goes the same way as the stream. `--show-values` prints both
values for each sample key.

## Repair

Send the signal that the finding prints, for an incremental snapshot of those keys or of the table.
"""

from cdclint.model.finding import Severity
from cdclint.rules import rows_missing
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)
CAUSES_BY_MESSAGE = ("null-becomes-default", "toast-placeholder")
"""The rules that list several columns in one finding's message."""
CAUSES = (*rows_missing.CAUSES, *CAUSES_BY_MESSAGE)
"""The rules whose findings explain it, if they are about that column or about whole rows."""
