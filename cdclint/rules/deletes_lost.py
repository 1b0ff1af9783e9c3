"""A delete cannot remove or flag its row in a sink that keeps current state.

## Symptom

Rows that were deleted at the source live on in the warehouse, and counts drift upward.

## Cause

The delete is skipped by the connector, dropped or turned into a tombstone by the unwrap, filtered
out by a view, or arrives with nothing to tell it from an update. Or it arrives flagged and misses
its row: the key is read from `after`, which a delete lacks, or its version is empty and so the
lowest. A table that keeps every change raises nothing.

## Example

`ExtractNewRecordState` runs with its defaults, and the target is a `ReplacingMergeTree`.

## Fix

Set `delete.tombstone.handling.mode=rewrite` on the unwrap, and store `__deleted = 'true'` in a
column such as `is_deleted`. On an upserting connector, turn on its deletes.

## Repair

A snapshot does not remove rows. Compare the keys with the source and delete the extra ones, or
rebuild the table.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.contract import Contract, LostDelete, Obstacle, UpsertTable
from cdclint.model.finding import Finding, Severity
from cdclint.model.message import Event
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)

_STOPS = "\n{} refuses the message `null`, so it stops consuming at the first delete."
_STORE_A_FLAG = "store whether op is 'd', or the unwrap's __deleted, in a column such as is_deleted"


def check(analysis: Analysis) -> Iterator[Finding]:
    handled = {
        (contract.source, target.table)
        for contract in analysis.contracts
        for target in contract.upsert_tables
        if target.lost_delete is None
    }
    for contract in analysis.contracts:
        stream = contract.mapping.stream
        if not contract.followable or Event.INSERT not in stream.records:
            continue
        cause = stream.lost.get(Event.DELETE)
        if cause is not None and cause.rejects_writes:
            continue
        stop = _STOPS.format(contract.sink) if contract.mapping.behaviour.stops_on_delete else ""
        if stop and cause and not contract.upsert_tables:
            message = f"No delete of {contract.source} reaches {contract.sink}: {cause}.{stop}"
            fix = f"{cause.fix}, unless rows are never deleted"
            where = contract.mapping.table.location
            yield RULE.about(contract, where, message, fix, at_most=Severity.INFO)
        for target in contract.upsert_tables:
            if target.lost_delete is None or (contract.source, target.table) in handled:
                continue
            handled.add((contract.source, target.table))
            problem, fix = _explain(target.lost_delete, contract, target)
            message = (
                f"{target.table} keeps the current rows of {contract.source}, but {problem}.\n"
                f"Rows deleted at the source stay in {target.table}.{stop}"
            )
            yield RULE.about_upsert_table(contract, target, message, fix)


def _explain(lost: LostDelete, contract: Contract, target: UpsertTable) -> tuple[str, str]:
    field = ".".join(lost.resolved.path) if lost.resolved else ""
    match lost.obstacle:
        case Obstacle.NOT_SENT:
            return _not_sent(contract)
        case Obstacle.FILTERED_BEFORE_RANKING:
            problem = "it filters deletes out before it picks each key's latest row"
            return problem, "pick the latest row first, and then leave it out if it is a delete"
        case Obstacle.FILTERED:
            fix = f"let deletes through the view, and {_STORE_A_FLAG}"
            return "its view filters deletes out", fix
        case Obstacle.KEY_EMPTY:
            fix = "on a delete, take the key from before, and flag the row as deleted"
            return f"its key comes from {field}, which a delete does not have", fix
        case Obstacle.UNFLAGGED:
            fix = contract.mapping.delete_fix or _STORE_A_FLAG
            return "nothing in it tells a delete from an update", fix
        case Obstacle.FLAG_STUCK:
            sent = lost.resolved.variants[Event.DELETE].constant if lost.resolved else None
            problem = f"its test of {field} comes out the same for a delete as for an insert"
            return problem, f"compare {field} with {sent!r}, which is what a delete sends"
        case Obstacle.VERSION_EMPTY:
            problem = (
                f"its version {target.key.version} comes from {field}, which is empty in a delete,"
                " so the old row wins"
            )
            return problem, "take the version from the change's log position, such as source.lsn"


def _not_sent(contract: Contract) -> tuple[str, str]:
    mapping = contract.mapping
    remainder = mapping.delete_fix or _STORE_A_FLAG
    cause = mapping.stream.lost.get(Event.DELETE)
    if cause is None:
        return "a delete arrives with no value", remainder
    ready = mapping.applies_deletes or any(
        resolved.read.path[-1].lower().lstrip("_") in ("deleted", "op")
        for resolved in contract.resolved_fields
    )
    fix = cause.fix if ready and cause.fix else ", and ".join(filter(None, [cause.fix, remainder]))
    return f"no delete reaches it: {cause}", fix
