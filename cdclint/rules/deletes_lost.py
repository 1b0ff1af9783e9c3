"""A delete cannot remove or flag its row in a sink that keeps current state.

## Symptom

Rows that were deleted at the source live on in the warehouse, and counts drift upward.

## Cause

The delete is skipped by the connector, dropped or turned into a tombstone by the unwrap, filtered
out by a view, or arrives with nothing to tell it from an update. Or it arrives flagged and misses
its row: the key is read from `after`, which a delete lacks, or its version is empty and so the
lowest. Or the flag is the same for every row, or the wrong way round. Where deletes have a view of
their own, the view for live rows may take them too. A `MERGE` or an incremental dbt model that
filters deletes out keeps the row that an earlier run wrote. A table that keeps every change is
reported only if its flag is wrong, or if a delete lands there as a row of zeros.

The JDBC source connector polls with `SELECT`, so it never sends a delete. That is only information
where the sink stores a source column such as `deleted_at`, by which the application marks them.

It is a warning, since some tables never see a delete. It is an error where the sink stops, as a
ClickHouse Kafka table does at the message `null`, or where the engine hides every live row.

## Example

`ExtractNewRecordState` runs with its defaults, and the target is a `ReplacingMergeTree`.

## Fix

Set `delete.tombstone.handling.mode=rewrite` on the unwrap, and store `__deleted = 'true'` in a
column such as `is_deleted`. On an upserting connector, turn on its deletes.

## Repair

A snapshot does not remove rows. Compare the keys with the source and delete the extra ones, or
rebuild the table.
"""

import re
from collections.abc import Iterator

from cdclint.model import advice
from cdclint.model.analysis import Analysis
from cdclint.model.contract import ColumnLineage, Contract, LostDelete, Obstacle, UpsertTable
from cdclint.model.finding import Finding, Impact, Severity
from cdclint.model.message import Event
from cdclint.model.warehouse import FALSE, TRUE, Deduplication
from cdclint.rules.rule import Rule
from cdclint.rules.wording import guess, severity_cap

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)

_STORE_A_FLAG = (
    f"store whether {advice.OP_IS_DELETE}{advice.OR_DELETED_FLAG} in a column such as is_deleted"
)
_SOFT_DELETE = re.compile(
    r"(deleted|removed|discarded)(_?(at|on|date|time|ts|flag|ind|yn)\w*)?$"
    r"|(^|_)(delet(e|ion)|del)_?(date|time|ts|flag|ind|yn)|^is_?del(ete)?$",
    re.IGNORECASE,
)
"""Names that mark a row as deleted, which `deleted_by` and `can_delete` do not."""


def check(analysis: Analysis) -> Iterator[Finding]:
    handled = {
        (contract.source, target.table)
        for contract in analysis.contracts
        for target in contract.upsert_tables
        if target.lost_delete is None
    }
    for contract in analysis.contracts:
        stream = contract.stream
        if not contract.followable or Event.INSERT not in stream.records:
            continue
        cause = stream.lost.get(Event.DELETE)
        if cause is not None and cause.rejects_writes:
            continue
        if contract.behaviour.stops_on_delete:
            yield _stop(contract)
            continue
        if (lost := contract.misread_delete) and lost.lineage:
            yield _in_a_changelog(contract, lost, lost.lineage)
        for target in contract.upsert_tables:
            if target.lost_delete and (contract.source, target.table) not in handled:
                handled.add((contract.source, target.table))
                yield _in_current_state(contract, target.lost_delete, target)


def _stop(contract: Contract) -> Finding:
    problem, fix = _not_sent(contract)
    message = (
        f"{contract.sink} reads the changes of {contract.source}, but {problem}.\nIt refuses the"
        " message `null`, so it stops consuming at the first delete."
    )
    # On releases that drop the delete instead, the same finding is a warning at this key.
    target = next((each for each in contract.upsert_tables if each.lost_delete), None)
    where = target.key.location if target else contract.mapping.table.location
    return RULE.finding(
        where,
        message,
        fix,
        table=contract.source,
        sink_table=target.table if target else contract.sink,
        impacts=(Impact(table=contract.sink),),
    )


def _in_current_state(contract: Contract, lost: LostDelete, target: UpsertTable) -> Finding:
    problem, fix = _explain(lost, contract, target.key)
    severity, outcome = Severity.WARNING, f"Rows deleted at the source stay in {target.table}."
    where = target.key.location
    if lost.lineage and lost.obstacle is Obstacle.ALSO_LIVE:
        where = lost.lineage.destination.location
        outcome = "That row is one of zeros or NULLs, or may win over the one that is flagged."
    elif lost.lineage and (harm := _harm_to_live_rows(lost.lineage, target.key)):
        severity, why = severity_cap(contract)
        outcome = harm + why
    if contract.stream.polled and (mark := _soft_delete(contract, target)):
        severity, fix = Severity.INFO, ""
        outcome = f"That is harmless if rows are only ever marked in {mark}."
    message = (
        f"{target.table} keeps the current rows of {contract.source}, but {problem}.\n{outcome}"
    )
    return RULE.about_table(contract, target.table, where, message, fix, severity)


def _soft_delete(contract: Contract, target: UpsertTable) -> str | None:
    if Event.UPDATE not in contract.stream.records:  # Then no mark arrives either.
        return None
    stored = (each for each in contract.lineages if each.destination.table == target.table)
    return next(filter(_SOFT_DELETE.search, (each.resolved.source_column for each in stored)), None)


def _harm_to_live_rows(lineage: ColumnLineage, key: Deduplication) -> str:
    """What an engine does where its own flag is wrong for an insert, or out of range."""
    live, deleted = (TRUE, {"-1"}) if key.collapses else (FALSE, TRUE)
    insert, delete = lineage.on_insert, lineage.on_delete
    if lineage.destination.column != key.flag or not insert or not delete:
        return ""
    if insert <= deleted:
        return "Every live row is taken for a deleted one, so a query with FINAL leaves it out."
    if insert.isdisjoint(live | deleted) or delete.isdisjoint(live | deleted):
        return "ClickHouse refuses such a row, and the sink stops."
    return ""


def _in_a_changelog(contract: Contract, lost: LostDelete, lineage: ColumnLineage) -> Finding:
    to = lineage.destination
    problem, fix = _explain(lost, contract, None)
    outcome = f"Readers of {to.table} cannot tell which rows were deleted."
    message = f"{to.table} gets the changes of {contract.source}, but {problem}.\n{outcome}"
    return RULE.about_table(contract, to.table, to.location, message + guess(contract), fix)


def _explain(lost: LostDelete, contract: Contract, key: Deduplication | None) -> tuple[str, str]:
    field = ".".join(lost.lineage.resolved.path) if lost.lineage else ""
    match lost.obstacle:
        case Obstacle.FLAG_STUCK | Obstacle.FLAG_WRONG if lost.lineage:
            return _misread_flag(lost.obstacle, lost.lineage, key)
        case Obstacle.FILTERED_BEFORE_RANKING:
            problem = "it filters deletes out before it picks each key's latest row"
            return problem, "pick the latest row first, and then leave it out if it is a delete"
        case Obstacle.FILTERED:
            fix = f"let deletes through the view, and {_STORE_A_FLAG}"
            return "its view filters deletes out", fix
        case Obstacle.ALSO_LIVE if lost.lineage:
            view = lost.lineage.destination.query
            fix = f"filter deletes out of {view}, since another view writes them"
            return f"{view} also writes a live row for each delete", fix
        case Obstacle.NEVER_REMOVED if key:
            return _never_removed(contract, key)
        case Obstacle.KEY_EMPTY:
            fix = "on a delete, take the key from before, and flag the row as deleted"
            return f"its key comes from {field}, which a delete does not have", fix
        case Obstacle.EMPTY_ROW:
            problem = f"a delete has no {field}, and lands as a row of zeros or NULLs"
            if lost.lineage and Event.DELETE in lost.lineage.resolved.variants:
                return problem, _STORE_A_FLAG
            return problem, "read before on a delete and store op, or leave deletes out by op"
        case Obstacle.UNFLAGGED:
            fix = contract.mapping.delete_fix or _STORE_A_FLAG
            return "nothing in it tells a delete from an update", fix
        case Obstacle.FLAG_UNSET if key:
            fix = f"set {key.flag} to {-1 if key.collapses else 1} where the record is a delete"
            return f"nothing sets {key.flag}, by which its engine hides a deleted row", fix
        case Obstacle.VERSION_EMPTY if key:
            return _empty_version(contract, key, field)
    return _not_sent(contract)


def _empty_version(contract: Contract, key: Deduplication, field: str) -> tuple[str, str]:
    version = f"its version {key.version}" if key.version else "the order of its rows"
    problem = f"{version} comes from {field}, which is empty in a delete, so the old row wins"
    if contract.stream.table.replica_identity is None:
        return problem, "take the version from the change's time, source.ts_ms"
    return problem, "take the version from the change's log position, such as source.lsn"


def _misread_flag(
    obstacle: Obstacle, lineage: ColumnLineage, key: Deduplication | None
) -> tuple[str, str]:
    resolved, to = lineage.resolved, lineage.destination
    field, delete = ".".join(resolved.path), resolved.variants.get(Event.DELETE)
    sent = delete.constant if delete else None
    as_text = " as text" if sent == "true" and resolved.read.extracted else ""
    fix = f"compare {field}{as_text} with {sent!r}, which is what a delete sends"
    if sent is None:
        fix = f"test whether {advice.OP_IS_DELETE}"
    if obstacle is Obstacle.FLAG_STUCK:
        return f"its test of {field} comes out the same for a delete as for an insert", fix
    if to.deletes:
        return f"its DELETE clause holds for an insert's {field}, and not for a delete's", fix
    insert, removed = (" or ".join(sorted(v or ())) for v in (lineage.on_insert, lineage.on_delete))
    if key is not None and key.collapses:
        fix = f"write if({field} = {sent!r}, -1, 1) AS {to.column}"
    return f"{to.column} is {insert} for an insert and {removed} for a delete", fix


def _never_removed(contract: Contract, key: Deduplication) -> tuple[str, str]:
    problem = "each run only adds and updates rows, and none writes a delete"
    if contract.mapping.applies_deletes:
        return problem, f"rebuild it on each run, or delete the keys that {contract.sink} has lost"
    if key.clause == "ON":
        return problem, "let deletes into the MERGE, and give them a WHEN MATCHED ... THEN DELETE"
    return problem, f"materialize it as a table; or let deletes through, and {_STORE_A_FLAG}"


def _not_sent(contract: Contract) -> tuple[str, str]:
    mapping = contract.mapping
    remainder = mapping.delete_fix or _STORE_A_FLAG
    cause = mapping.stream.lost.get(Event.DELETE)
    if cause is None:
        return "a delete arrives with no value", remainder
    ready = (mapping.applies_deletes or mapping.stream.polled) or any(
        resolved.read.path[-1].lower().lstrip("_") in ("deleted", "op")
        for resolved in contract.resolved_fields
    )
    fix = cause.fix if ready and cause.fix else ", and ".join(filter(None, [cause.fix, remainder]))
    return f"no delete reaches it: {cause}", fix
