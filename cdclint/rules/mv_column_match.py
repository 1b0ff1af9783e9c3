"""A view's output does not reach the column that it is meant for.

## Symptom

A target column holds its default or another column's values, or the `CREATE` is refused.

## Cause

In ClickHouse a materialized view writes to its target by name, so an expression with no alias, or a
name that the target lacks, goes nowhere. Refreshable views on 24.8 write by position instead.

No output arrives at all if the view's source or target is misspelt or was dropped, or if ClickHouse
refuses the target: its engine or key names a column that it lacks, or one of the wrong type. In
other warehouses only a misspelt `FROM` is reported, as a warning.

## Example

    CREATE MATERIALIZED VIEW orders_mv TO orders AS
    SELECT id, lower(status) FROM kafka_orders;

## Fix

Alias each output to its target column, and keep the target's order in a refreshable view.

## Repair

Read the topic again, or backfill the target from the source. A refreshable view without `APPEND`
mends its target on the next refresh.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    for warehouse in analysis.warehouses:
        for fault in warehouse.view_faults:
            yield RULE.finding(
                fault.location,
                fault.message,
                fault.fix,
                at_most=Severity.ERROR if fault.proven else Severity.WARNING,
                column=fault.column,
                sink_table=fault.target,
            )
