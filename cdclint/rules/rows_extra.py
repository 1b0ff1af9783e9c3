"""The warehouse still shows rows that the source lacks.

## Symptom

Deleted customers turn up in reports, or a key appears twice. Only `cdclint reconcile` sees it.

## Cause

A delete or a TRUNCATE never arrived, or did not find its row. Or the sink's key holds a column that
an update changed, so the old row stays beside the new. A finding of the lint that would leave rows
behind is named.

## Example

`orders FINAL` shows 48,000 rows that are not flagged as deleted, and `public.orders` has 46,200.

## Fix

Mend the cause, or more rows will be left behind. If the pipeline is merely behind, raise `--settle`
above its lag.

## Repair

Run the `DELETE` that the finding prints. No snapshot removes a row.
"""

from cdclint.model.finding import Severity
from cdclint.rules import rows_missing
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)
CAUSES = ("deletes-lost", "replica-identity", *rows_missing.CAUSES)
"""The rules whose findings explain it, if they are about the key or about whole rows."""
