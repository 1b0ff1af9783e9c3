"""A mask or an exclusion does not keep the value out of the stream.

## Symptom

A value that was meant to be hidden is readable in Kafka and in the warehouse.

## Cause

Debezium masks text columns only. An excluded key column stays in the record's key. `MaskField`
and `ReplaceField` see only top-level fields, so they miss a column inside the envelope.

## Example

`ssn` is a `bigint`, so it passes unmasked:

    "column.mask.with.12.chars": "public.customers.ssn"

## Fix

Exclude the column, or move the transform after the unwrap, as the finding says.

## Repair

The values are already in the topic and in the sinks. Purge them from both.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    return RULE.relay(analysis, FaultKind.MASK_INEFFECTIVE)
