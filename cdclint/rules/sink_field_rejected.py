"""A field has no column, and this sink fails on that.

## Symptom

The sink connector stops right after a migration adds a source column. With `errors.tolerance=all`
it keeps running and drops every row of the table.

## Cause

BigQuery, the JDBC sinks and some Snowflake modes refuse a record that holds a field their table
lacks, unless they are allowed to add columns. A JDBC sink also fails on a column that it spells in
another case, that is a reserved word and not quoted, or that is `GENERATED ALWAYS`.

## Example

A migration adds `orders.coupon_code`, the connector captures every column, and the BigQuery table
is unchanged.

## Fix

Add the column to the sink table before the migration runs, keep it out of the stream, or let the
sink evolve its schema.

## Repair

Restart the failed task, which resumes where it stopped. Rows that were skipped need a new
snapshot, or a replay of the dead-letter topic.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import FaultKind
from cdclint.model.contract import Contract, Path
from cdclint.model.finding import Finding, Severity
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule
from cdclint.rules.wording import failure, severity_cap

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    yield from RULE.relay(analysis, FaultKind.FIELD_REJECTED)
    renamed = {(change.contract.sink, (change.now,)) for change in analysis.breaks}
    for contract in analysis.contracts:
        cause = contract.behaviour.rejects_extra_fields
        unread = [path for path in _unread(contract) if (contract.sink, path) not in renamed]
        if cause is None or not unread or not contract.flows:
            continue
        fields = listing(".".join(path) for path in unread)
        severity, why = severity_cap(contract)
        message = (
            f"{contract.sink} has no column for {fields}, which messages from {contract.source}"
            f" carry, and {cause}.\nOn each such record {failure(contract)}.{why}"
        )
        fix = ", or ".join(filter(None, [f"add {fields} to {contract.sink} first", cause.fix]))
        column = ".".join(unread[0]) if len(unread) == 1 else ""
        where = contract.mapping.table.location
        yield RULE.about(contract, where, message, fix, at_most=severity, column=column)


def _unread(contract: Contract) -> tuple[Path, ...]:
    """Under a wrong shape, only the source columns that mending it would still leave over."""
    if not contract.misshapen:
        return contract.unread
    moved = [resolved for resolved in contract.resolved_fields if resolved.misplaced]
    if contract.mapping.shape_fault or any(
        resolved.read.extracted or not resolved.origin for resolved in moved
    ):
        return ()
    rows = {resolved.path[:-1] for resolved in moved}
    columns = {column.name for column in contract.stream.table.columns}
    return tuple(path[-1:] for path in contract.unread if path[:-1] in rows and path[-1] in columns)
