"""A removed, misspelt or misplaced option silently changes what is streamed.

## Symptom

After an upgrade or a small edit, the connector streams tables it should not, or stops marking
deletes, and logs nothing.

## Cause

Kafka Connect ignores options that it does not know, and transforms that `transforms` does not
list. Debezium 2.0 dropped the whitelist names, and 3.2 dropped two options of the unwrap.

## Example

On Debezium 3.2 and later this has no effect, so no `__deleted` field is sent:

    "transforms.unwrap.delete.handling.mode": "rewrite"

## Fix

Use the spelling that the finding gives.

## Repair

Check what was streamed meanwhile: delete topics that should not exist, and reconcile tables that
missed deletes against the source.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    return RULE.relay(analysis, FaultKind.OPTION_IGNORED)
