"""A table or a column is in the snapshot and is never streamed.

## Symptom

The warehouse is right on the first day. From then on the table never changes, or one column is
empty in every row that has been written since.

## Cause

The Postgres snapshot is a `SELECT`, while changes come through a publication. That leaves out
tables and columns it does not list, unlogged tables and generated columns, and sends a partitioned
table's changes under its partitions' names. It is a warning while nothing reads them, and
where only updates are kept from a sink that holds current state.

## Example

The connector captures `orders` and `refunds`, and a migration says:

    CREATE PUBLICATION dbz_publication FOR TABLE orders;

## Fix

Change the publication or the table, as the finding says.

## Repair

The missed changes were never sent. Take an incremental snapshot once the fix is deployed, and
reconcile deletes against the source.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.contract import Contract, Coverage, Loss
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Event, Step
from cdclint.rules.rule import Rule
from cdclint.rules.wording import guess, reader

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    streaming = [c for c in analysis.coverages if Event.INSERT in c.stream.records]
    live_topics = {coverage.stream.topic for coverage in streaming}
    live_readers = {contract.sink for coverage in streaming for contract in coverage.contracts}
    for coverage in analysis.coverages:
        stream, table = coverage.stream, coverage.stream.table
        if Event.INSERT in stream.records or Event.UPDATE in stream.records:
            for loss in coverage.losses:
                if loss.in_snapshot:
                    yield from _column(coverage, loss)
            yield from _updates(coverage)
            continue
        cause = stream.lost.get(Event.INSERT)
        if cause is None or (cause.chosen and not coverage.contracts):
            continue
        readers = coverage.contracts
        if table.partitioned or table.partition_of:
            # Its changes may come under a relative's name, to the same topic or the same table.
            readers = tuple(contract for contract in readers if contract.sink not in live_readers)
            if stream.topic in live_topics or (coverage.contracts and not readers):
                continue
        yield from _table(coverage, readers, cause)


def _table(coverage: Coverage, readers: tuple[Contract, ...], cause: Step) -> Iterator[Finding]:
    table = coverage.stream.table.qualified_name
    problem = f"Changes to {table} are never streamed: {cause}."
    if not readers:
        message = f"{problem}\n{coverage.stream.topic} gets at most a snapshot."
        yield RULE.finding(
            cause.location, message, cause.fix, at_most=Severity.WARNING, table=table
        )
    for contract in readers:
        message = (
            f"{problem}\n{contract.sink} gets at most a snapshot and then goes stale, with no"
            f" error.{guess(contract)}"
        )
        severity = Severity.INFO if cause.chosen else Severity.ERROR
        where = contract.mapping.table.location
        yield RULE.about(contract, where, message, cause.fix, at_most=severity)


def _updates(coverage: Coverage) -> Iterator[Finding]:
    """Where deletes are lost too, `deletes-lost` names the cause."""
    cause = coverage.stream.lost.get(Event.UPDATE)
    if cause is None or cause.rejects_writes or Event.DELETE not in coverage.stream.records:
        return
    for contract in coverage.contracts:
        for target in contract.upsert_tables:
            message = (
                f"Updates of {contract.source} are never streamed: {cause}.\n{target.table} keeps"
                " each row as it first arrived, with no error."
            )
            where = target.key.location
            yield RULE.about(contract, where, message, cause.fix, at_most=Severity.WARNING)


def _column(coverage: Coverage, loss: Loss) -> Iterator[Finding]:
    table, name = coverage.stream.table.qualified_name, loss.column.name
    problem = f"{table}.{name} is in the snapshot and in no streamed record: {loss.cause}."
    if name not in coverage.read:
        yield RULE.finding(
            loss.column.location,
            f"{problem}\nA consumer would lose it from each row's next write on.",
            loss.cause.fix,
            at_most=Severity.WARNING,
            table=table,
            column=name,
        )
    for contract in coverage.contracts:
        if fields := contract.reads_of(name):
            message = (
                f"{problem}\n{reader(fields[0])} is right on the first day, and empty from each"
                f" row's next write on.{guess(contract)}"
            )
            where = fields[0].read.location
            yield RULE.about(
                contract,
                where,
                message,
                loss.cause.fix,
                column=name,
                resolved_fields=fields,
            )
