r"""A sink reads a source column that never reaches the message.

## Symptom

A warehouse column is 0, an empty string or NULL on every row, and nothing fails.

## Cause

The column exists in the source table, but a column list, a transform or a type that Debezium
cannot send keeps it out of the message. Sinks fill a missing field with a default.

## Example

A migration adds `orders.coupon_code` and the warehouse gains the column, while the connector
still says:

    "column.include.list": "public\\.orders\\.(id|total)"

## Fix

Undo the step that the finding names; `cdclint --fix` extends an include list. Deploy the
migration first, then the connector, then the sink.

## Repair

Rows written in the meantime lack the value. Send the table again with an incremental snapshot,
or backfill the column from the source.
"""

from collections import defaultdict
from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.contract import Contract, Link, blocker
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Dropped, Event
from cdclint.rules.rule import Rule
from cdclint.rules.wording import emptiness, guess, reader

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    broken = analysis.broken_reads
    for contract in analysis.contracts:
        if blocker(contract.feed.stream) is not None:
            continue
        reads: dict[str, list[tuple[Link, Dropped]]] = defaultdict(list)
        for link in contract.links:
            if link.dropped is None or link.origin is None or Event.SNAPSHOT in link.variants:
                continue
            if (contract.source, contract.sink, link.read.path) not in broken:
                reads[link.origin.column.name].append((link, link.dropped))
        snapshotted = {link.origin.column.name for link in _in_snapshot(contract) if link.origin}
        for column, found in reads.items():
            if column not in snapshotted:
                yield _finding(contract, column, [link for link, _ in found], found[0][1])


def _in_snapshot(contract: Contract) -> Iterator[Link]:
    return (link for link in contract.links if link.dropped and Event.SNAPSHOT in link.variants)


def _finding(contract: Contract, column: str, links: list[Link], dropped: Dropped) -> Finding:
    first, cause = links[0], dropped.cause
    message = (
        f"{reader(first)} reads {contract.source}.{column}, which is not in the message:"
        f" {cause}.\n{emptiness(contract, first)}{guess(contract)}"
    )
    fix = cause.fix or f"stop reading {column} in {first.read.table}"
    if cause.edit is not None:
        fix += f"; deploy the connector, then snapshot {contract.source} again to fill old rows"
    return RULE.about(
        contract, first.read.location, message, fix, column=column, links=links, edit=cause.edit
    )
