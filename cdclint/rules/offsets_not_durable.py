"""Debezium Server keeps its offsets or schema history where a restart loses them.

## Symptom

After a restart every row is sent again, rows that were deleted meanwhile stay in the sink, or the
server fails for want of its schema history.

## Cause

The store is in memory, or is a file that the Compose or Kubernetes file given as `--worker` puts
on no lasting volume.

## Example

    debezium.source.offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore

## Fix

Put the file on a persistent volume, or use the Redis, JDBC or Kafka store.

## Repair

Take a new snapshot, and remove from the sink the rows that it does not send.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    return RULE.relay(analysis, FaultKind.STORE_VOLATILE)
