"""A table or a column is in the snapshot and is never streamed.

## Symptom

The warehouse is right on the first day. From then on the table never changes, or one column is
empty in every row that has been written since.

## Cause

The Postgres snapshot is a `SELECT`, while changes come through a publication. That leaves out
tables and columns it does not list, unlogged tables and generated columns, and sends a partitioned
table's changes under its partitions' names. It is a warning while nothing reads them, and
where only updates are kept from a sink that holds current state.

SQL Server streams only the tables that have a capture instance, and a computed column as NULL.
Where the migrations enable CDC on other tables alone, it is a warning, as a DBA may do the rest.

`skipped.operations`, a publication's `publish` and a view's test of `op` can each keep inserts or
updates away in the same manner. Skipped inserts are an error for a table that holds current state.
Skipped updates or deletes are information for one that keeps every change with its `op`.
The JDBC source connector's `mode=incrementing` finds new rows, and no update.

## Example

The connector captures `orders` and `refunds`, and a migration says:

    CREATE PUBLICATION dbz_publication FOR TABLE orders;

## Fix

Change the publication or the table, as the finding says.

## Repair

The missed changes were never sent. Take an incremental snapshot once the fix is deployed, and
reconcile deletes against the source.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from cdclint.model.analysis import Analysis
from cdclint.model.contract import ColumnLineage, Contract, Coverage, Loss
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Event, Step
from cdclint.model.wording import listing
from cdclint.rules.rule import Rule
from cdclint.rules.wording import guess, reader

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)

_ROWS = (Event.SNAPSHOT, Event.INSERT, Event.UPDATE)
_KIND = re.compile(r"(^|[._])(op|deleted)$")
_OF_DELETES = re.compile("delet|remov|tombstone", re.IGNORECASE)


def check(analysis: Analysis) -> Iterator[Finding]:
    yield from _filtered(analysis)
    streaming = [c for c in analysis.coverages if Event.INSERT in c.stream.records]
    live_topics = {coverage.stream.topic for coverage in streaming}
    live_readers = {contract.sink for coverage in streaming for contract in coverage.contracts}
    for coverage in analysis.coverages:
        stream, table = coverage.stream, coverage.stream.table
        if Event.INSERT in stream.records or Event.UPDATE in stream.records:
            for loss in coverage.losses:
                if loss.in_snapshot:
                    yield from _column(coverage, loss)
            yield from _inserts(coverage)
            yield from _updates(coverage)
            yield from _partial_logs(coverage)
            continue
        cause = stream.lost.get(Event.INSERT)
        if cause is None or ((cause.chosen or cause.routine) and not coverage.contracts):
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
        severity = Severity.ERROR if cause.proven else Severity.WARNING
        severity = Severity.INFO if cause.chosen else severity
        where = contract.mapping.table.location
        yield RULE.about(contract, where, message, cause.fix, at_most=severity)


def _inserts(coverage: Coverage) -> Iterator[Finding]:
    """A table that keeps every change may be meant to log only the others."""
    stream = coverage.stream
    if (cause := stream.lost.get(Event.INSERT)) is None:
        return
    problem = f"Inserts into {stream.table.qualified_name} are never streamed: {cause}."
    if not coverage.contracts:
        table = stream.table.qualified_name
        message = f"{problem}\n{stream.topic} has a new row only once that is updated."
        yield RULE.finding(
            cause.location, message, cause.fix, at_most=Severity.WARNING, table=table
        )
    for contract in coverage.contracts:
        message = (
            f"{problem}\n{contract.sink} gets a new row only once that is updated, with no"
            f" error.{guess(contract)}"
        )
        severity = Severity.ERROR if contract.upsert_tables else Severity.WARNING
        yield RULE.about(contract, cause.location, message, cause.fix, at_most=severity)


def _filtered(analysis: Analysis) -> Iterator[Finding]:
    """The kinds of record that a view's filter lets into a table from no topic."""
    taken: dict[str, set[Event]] = defaultdict(set)
    for contract in analysis.contracts:
        for lineage in contract.lineages:
            if not lineage.destination.key_part:
                taken[lineage.destination.table] |= lineage.events
    for contract in filter(attrgetter("followable"), analysis.contracts):
        keyed = {target.table for target in contract.upsert_tables}
        for lineage in contract.lineages:
            to = lineage.destination
            if to.column is not None or not to.when or not _differs_by_event(lineage):
                continue
            events = taken[to.table]
            missed = [each for each in _ROWS if each in contract.stream.records]
            missed = [each for each in missed if each not in events]
            # Beside the table of current rows, another may well keep only some changes.
            if missed and (
                not events or (keyed == {to.table} and not _OF_DELETES.search(to.table))
            ):
                yield _filtered_out(contract, lineage, missed)
                break


def _differs_by_event(lineage: ColumnLineage) -> bool:
    return len({field.constant for field in lineage.resolved.variants.values()}) > 1


def _filtered_out(contract: Contract, lineage: ColumnLineage, missed: list[Event]) -> Finding:
    to, resolved = lineage.destination, lineage.resolved
    sent = (repr(resolved.variants[each].constant) for each in missed if each in resolved.variants)
    field = ".".join(resolved.path)
    message = (
        f"The test of {field} lets no {listing(missed, 'or')} of"
        f" {contract.source} into {to.table}.\nThose rows are left out, with no error."
    )
    fix = f"let {field} through where it is {listing(sent, 'or')}"
    return RULE.about_table(contract, to.table, to.location, message, fix)


def _updates(coverage: Coverage) -> Iterator[Finding]:
    """Where deletes are lost too, `deletes-lost` names the cause, unless that is polling."""
    stream = coverage.stream
    cause = stream.lost.get(Event.UPDATE)
    if not cause or cause.rejects_writes or not (Event.DELETE in stream.records or stream.polled):
        return
    for contract in coverage.contracts:
        for target in contract.upsert_tables:
            message = (
                f"Updates of {contract.source} are never streamed: {cause}.\n{target.table} keeps"
                " each row as it first arrived, with no error."
            )
            where = target.key.location
            yield RULE.about(contract, where, message, cause.fix, at_most=Severity.WARNING)


def _partial_logs(coverage: Coverage) -> Iterator[Finding]:
    """A log that tells one kind of change from another, and is not sent them all."""
    lost = coverage.stream.lost
    causes = {event: lost[event] for event in (Event.UPDATE, Event.DELETE) if event in lost}
    causes = {e: step for e, step in causes.items() if not (step.transform or step.rejects_writes)}
    for contract in coverage.contracts if causes else ():
        if contract.flows and not contract.upsert_tables and _keeps_kind(contract):
            cause = next(iter(causes.values()))
            message = (
                f"No {' or '.join(causes)} of {contract.source} is streamed: {cause}.\n"
                f"The source's current rows cannot be worked out from {contract.sink}."
            )
            yield RULE.about(contract, cause.location, message, cause.fix, at_most=Severity.INFO)


def _keeps_kind(contract: Contract) -> bool:
    stored = (each.resolved for each in contract.lineages if each.destination.column)
    return any(not each.origin and _KIND.search(".".join(each.path)) for each in stored)


def _column(coverage: Coverage, loss: Loss) -> Iterator[Finding]:
    table, name = coverage.stream.table.qualified_name, loss.column.name
    problem = f"{table}.{name} is in the snapshot and in no streamed record: {loss.cause}."
    if name not in coverage.read:
        yield RULE.finding(
            loss.column.location,
            f"{problem}\nA consumer would lose it from each row's next write on.",
            loss.cause.fix,
            at_most=Severity.INFO if loss.cause.routine else Severity.WARNING,
            table=table,
            column=name,
        )
    for contract in coverage.contracts:
        if fields := contract.reads_of(name):
            message = (
                f"{problem}\n{reader(fields[0])} is right on the first day, and empty from each"
                f" row's next write on.{guess(contract)}"
            )
            where, fix = fields[0].read.location, loss.cause.fix
            yield RULE.about(contract, where, message, fix, column=name, resolved_fields=fields)
