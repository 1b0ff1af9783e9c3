"""A connector would be refused, or would fail on its first record.

## Symptom

Kafka Connect rejects the config or marks the task as failed, and every table behind it goes stale.

## Cause

A pattern that Java cannot compile, an include list beside its exclude list, a bad mode, or a
transform that cannot take the message it is given.

## Example

Debezium splits lists at every comma, so this entry becomes two broken patterns:

    "table.include.list": "public.shard_[0-9]{1,2}"

## Fix

Change the option that the finding names.

## Repair

Nothing is lost while the replication slot or the binlog still holds the changes. If they have
expired, take a new snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    return RULE.relay(analysis, FaultKind.REFUSED)
