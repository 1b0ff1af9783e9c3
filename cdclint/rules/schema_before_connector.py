"""This change adds a column to a captured table and leaves it out of the stream undecided.

## Symptom

None yet. When a sink starts to read the column weeks later, its history is missing.

## Cause

An include list names columns one by one, so a new column stays out until someone adds it. This
rule needs `--base`, and is quiet about a column that an exclude list names.

## Example

The pull request holds this migration and does not touch `column.include.list`:

    ALTER TABLE orders ADD COLUMN coupon_code text;

## Fix

Add the column to the list, or record the decision beside it:

    -- cdclint:ignore schema-before-connector: internal, never exported

## Repair

If the column is wanted later, capture it and send the table again with an incremental snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    for added in analysis.additions:
        table, column = added.coverage.stream.table.qualified_name, added.loss.column
        if column.name in added.coverage.read:
            continue
        message = (
            f"{table}.{column.name} is new since {added.commit[:12]} and is not captured:"
            f" {added.loss.cause}.\nValues written to it from now on reach no sink."
        )
        accept = f"mark the line with -- cdclint:ignore {RULE.name}: <reason>"
        between = "\nor " if "\n" in added.loss.cause.fix else ", or "
        fix = between.join(filter(None, [added.loss.cause.fix, accept]))
        yield RULE.finding(column.location, message, fix, table=table, column=column.name)
