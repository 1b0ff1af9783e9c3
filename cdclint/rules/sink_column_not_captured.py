r"""A sink reads a source column that never reaches the message.

## Symptom

A warehouse column is 0, an empty string or NULL on every row, and nothing fails.

## Cause

The column exists in the source table, but a column list, a transform or a type that Debezium
cannot send keeps it out of the message. On SQL Server, so does a capture instance that is older
than the column, and on Oracle a LOB without `lob.enabled`. Sinks fill a missing field with a
default.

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
from cdclint.model.contract import Contract, ResolvedField, blocker
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Dropped, Event
from cdclint.rules.rule import Rule
from cdclint.rules.wording import emptiness, guess, reader

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    broken = analysis.broken_reads
    for contract in analysis.contracts:
        if blocker(contract.stream) is not None:
            continue
        reads: dict[str, list[tuple[ResolvedField, Dropped]]] = defaultdict(list)
        snapshotted = set()
        for resolved in contract.resolved_fields:
            if resolved.dropped is None or resolved.origin is None:
                continue
            if Event.SNAPSHOT in resolved.variants:
                snapshotted.add(resolved.source_column)
            elif (contract.source, contract.sink, resolved.read.path) not in broken:
                reads[resolved.source_column].append((resolved, resolved.dropped))
        for column, found in reads.items():
            if column not in snapshotted:
                yield _finding(contract, column, [resolved for resolved, _ in found], found[0][1])


def _finding(
    contract: Contract, column: str, resolved_fields: list[ResolvedField], dropped: Dropped
) -> Finding:
    first, cause = resolved_fields[0], dropped.cause
    message = (
        f"{reader(first)} reads {contract.source}.{column}, which is not in the message:"
        f" {cause}.\n{emptiness(contract, first)}{guess(contract)}"
    )
    fix = cause.fix or f"stop reading {column} in {first.read.table}"
    if cause.edit is not None:
        fix += f"; deploy the connector, then snapshot {contract.source} again to fill old rows"
    return RULE.about(
        contract,
        first.read.location,
        message,
        fix,
        column=column,
        resolved_fields=resolved_fields,
        edit=cause.edit,
    )
