"""A NULL is sent as the column's default.

## Symptom

A column that is NULL at the source holds its `DEFAULT` value in the warehouse.

## Cause

Debezium copies a constant default into the Connect schema, and the converter writes that in place
of null. It depends on the data, so this is only information.

## Example

An explicit NULL in this column arrives as `"standard"`:

    tier text DEFAULT 'standard'

## Fix

Make the column `NOT NULL`, or set the option that the finding names. That is
`replace.null.with.default=false` on JsonConverter (Kafka 3.5 and later), on the unwrap (Debezium
3.0.5) and on Kafka's transforms (3.9), and `ignore.default.for.nullables=true` on Confluent's
converters.

## Repair

Send the rows that are NULL at the source again with an incremental snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Field
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.INFO)


def check(analysis: Analysis) -> Iterator[Finding]:
    for coverage in analysis.coverages:
        encoding = coverage.stream.value_encoding
        fixes = [step.fix for step in (encoding.defaulted_by, encoding.defaults_nulls) if step]
        table = coverage.stream.table
        columns = [
            name
            for name, fields in coverage.in_use()
            if any(map(_may_be_defaulted, fields.values()))
        ]
        if columns and fixes:
            yield RULE.finding(
                table.location,
                f"A NULL in {listing(columns)} of {table.qualified_name} is sent as the column's"
                " default.",
                ", and ".join(fixes),
                table=table.qualified_name,
            )


def _may_be_defaulted(field: Field) -> bool:
    """`Flatten` makes every field optional, so the column has to be asked."""
    return (
        field.has_default and field.optional and (not field.origin or field.origin.column.nullable)
    )
