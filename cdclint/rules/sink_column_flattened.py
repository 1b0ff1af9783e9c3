"""`Flatten` sends `after.x`, and the sink names `x`.

## Symptom

Rows arrive, one for each change, with a default in every column.

## Cause

`Flatten` on the envelope does not unwrap it. It joins each column's name to `before` or `after`.

## Example

The only transform is `org.apache.kafka.connect.transforms.Flatten$Value`, and the sink has:

    id Int64, total String

## Fix

Name the columns as they are sent, or put `ExtractNewRecordState` before `Flatten`.

## Repair

Delete the rows of defaults, then read the topic again or take a new snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule
from cdclint.rules.wording import emptiness, guess

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    for contract in analysis.contracts:
        fields = [resolved for resolved in contract.resolved_fields if resolved.flattened]
        if not fields:
            continue
        sent = listing(each.path[-1] for each in fields)
        message = (
            f"{contract.sink} reads {listing(each.read.path[-1] for each in fields)}, but Flatten"
            f" sends the columns of {contract.source} as {sent}.\n"
            f"{emptiness(contract, fields[0])}{guess(contract)}"
        )
        fix = (
            f"read {sent} instead, or unwrap the envelope with"
            " io.debezium.transforms.ExtractNewRecordState before Flatten"
        )
        yield RULE.about(
            contract, contract.mapping.table.location, message, fix, resolved_fields=fields
        )
