r"""A source column is neither captured nor read.

## Symptom

None yet. The column is in no message, so a sink that starts to read it will get defaults.

## Cause

A column list, a transform or an unsupported type leaves it out. That is often meant, which is why
this is only information.

## Example

`customers` has a `password_hash` column, and the connector says:

    "column.exclude.list": "public\\.customers\\.password_hash"

## Fix

Nothing, if it is meant. Otherwise undo the step that the finding names.

## Repair

No written row is wrong.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.INFO)


def check(analysis: Analysis) -> Iterator[Finding]:
    reported = {
        (added.coverage.stream.table.qualified_name, added.loss.column.name)
        for added in analysis.additions
    }
    unread = ", and no sink reads it" if analysis.contracts else ""
    for coverage in analysis.coverages:
        table = coverage.stream.table.qualified_name
        for loss in coverage.losses:
            name = loss.column.name
            if not (loss.in_snapshot or name in coverage.read or (table, name) in reported):
                message = f"{table}.{name} is not captured{unread}: {loss.cause}."
                if name in coverage.stream.table.primary_key:
                    message += " The record's key still carries it."
                yield RULE.finding(loss.column.location, message, table=table, column=name)
