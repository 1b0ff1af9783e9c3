"""Something could not be known from the files, so what depends on it was not checked.

## Symptom

None. The note marks a blind spot, where a fault would go unreported.

## Cause

A transform that cdclint does not model, a placeholder with no value, a table created elsewhere,
SQL built at run time, or a sink table that is tied to no topic.

## Example

    "table.include.list": "${TABLES}"

## Fix

Supply what is missing: `--var`, `--sink-connector`, or a schema dump in place of partial
migrations. `--fail-on info` makes blind spots fail the run.

## Repair

No written row is known to be wrong.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Impact, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.INFO)


def check(analysis: Analysis) -> Iterator[Finding]:
    for unknown in (*analysis.unknowns, *analysis.health.unknowns):
        yield RULE.finding(
            unknown.location,
            unknown.reason,
            unknown.fix,
            table=unknown.table,
            sink_table=unknown.sink_table,
            impacts=(Impact(table=unknown.sink_table),) if unknown.sink_table else (),
        )
