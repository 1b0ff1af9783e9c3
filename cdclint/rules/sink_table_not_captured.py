r"""A sink reads a table that the connector leaves out.

## Symptom

A warehouse table stays empty, and the connector reports no problem.

## Cause

A database, schema or table list does not let the source table through, or a `Filter` transform
discards its records.

## Example

A Kafka table subscribes to `shop.public.refunds`, while the connector says:

    "table.include.list": "public\\.orders,public\\.customers"

## Fix

Change the list that the finding names; `cdclint --fix` extends an include list.

## Repair

A running connector does not snapshot a table that is added to its list. Trigger an incremental
snapshot of it to load the rows that already exist.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.contract import blocker
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule
from cdclint.rules.wording import guess

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    # Another connector, or another table routed to the same topic, may be the one that feeds it.
    fed = {c.sink for c in analysis.contracts if blocker(c.stream) is None}
    supplied = {
        (contract.sink, name)
        for contract in analysis.contracts
        if blocker(contract.stream) is None
        for name in (contract.source, contract.stream.topic)
    }
    renamed = {(change.contract.sink, change.now) for change in analysis.breaks}
    for contract in analysis.contracts:
        stream, sink = contract.stream, contract.sink
        cause = blocker(stream)
        if cause is None or (sink, contract.source) in renamed:
            continue
        if supplied & {(sink, contract.source), (sink, stream.topic)}:
            continue
        supplied.add((sink, contract.source))
        outcome = "gets none of its rows" if sink in fed else "stays empty"
        message = (
            f"{sink} reads {contract.source}, which is not captured: {cause}.\n"
            f"Nothing is sent to {stream.topic}, so {sink} {outcome}, with no error."
            f"{guess(contract)}"
        )
        fix = cause.fix or f"stop reading {stream.topic}"
        if cause.edit is not None:
            fix += f"; deploy the connector, then snapshot {contract.source} to load existing rows"
        yield RULE.about(contract, contract.mapping.table.location, message, fix, edit=cause.edit)
