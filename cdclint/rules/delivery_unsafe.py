"""A RabbitMQ queue can drop a change, or reorder the changes to one row.

## Symptom

A consumer's copy misses a change that it kept failing on, or ends on an older state of a row.

## Cause

A queue drops a message that passes its delivery limit, TTL or length, unless a dead-letter
exchange takes it to another queue. From RabbitMQ 4.0 every quorum queue has a delivery limit, 20
by default. Two consumers of one queue can apply a row's changes out of order; the definitions do
not say how many there are, so that is only information.

## Example

    {"name": "orders", "arguments": {"x-queue-type": "quorum", "x-delivery-limit": 5}}

## Fix

Give the queue a dead-letter exchange that is bound to a queue, and `x-single-active-consumer`.
A policy can add the first; the second needs the queue to be declared again.

## Repair

The broker no longer has what it dropped. Send the rows again with an incremental snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Impact, Severity
from cdclint.model.record import replace
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    for finding in RULE.relay(analysis, FaultKind.DELIVERY_UNSAFE):
        queue = finding.sink_table
        consumers = (
            each.sink
            for each in analysis.contracts
            if any((hop.stage, hop.name) == ("queue", queue) for hop in each.mapping.via)
        )
        tables = dict.fromkeys((queue, *consumers))
        yield replace(finding, impacts=tuple(Impact(table=table) for table in tables))
