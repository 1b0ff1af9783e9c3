"""The replication slot is lost or gone, or the binlog that the connector's offset names is purged.

## Symptom

The task fails as it starts, or it goes on from a later position and leaves a gap with no error.

## Cause

The connector was away for longer than the source keeps its log: `max_slot_wal_keep_size` on
Postgres, `binlog_expire_logs_seconds` on MySQL. A failover or an upgrade drops a slot, and one that
is created again begins past the connector's offset.

## Example

    SELECT slot_name, wal_status FROM pg_replication_slots;    debezium | lost

## Fix

Run the finding's commands, which drop the slot and the offset. Keep more log, and set
`heartbeat.interval.ms` so that the offset of a quiet source still moves.

## Repair

A new snapshot is needed, and follows from the fix. It does not send the deletes of the gap, so
empty the sink tables first, or remove the rows that the source no longer has.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.model.health import PostgresSource
from cdclint.rules.connect_commands import new_snapshot
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)

_GAP = "The changes since its last offset cannot be read again, and a snapshot sends no deletes."


def check(analysis: Analysis) -> Iterator[Finding]:
    health = analysis.health
    for source in health.postgres:
        if found := _slot_fault(source):
            name = source.slot_name.replace("'", "''")
            drop = f"SELECT pg_drop_replication_slot('{name}');" if source.slot else ""
            fix, connector = new_snapshot(health, source.progress, drop), source.progress.connector
            yield RULE.about_connector(
                analysis, connector, source.location, f"{found}\n{_GAP}", fix
            )
    for each in health.mysql:
        if each.purged:
            connector, severity = each.progress.connector, Severity.ERROR
            message = f"{connector.name} needs {each.purged}, which the server has purged.\n{_GAP}"
            if each.variables.get("read_only") == "ON":
                severity = Severity.WARNING
                message += "\nThis holds only if it reads this read-only server, and not another."
            fix = new_snapshot(health, each.progress)
            yield RULE.about_connector(analysis, connector, each.location, message, fix, severity)


def _slot_fault(source: PostgresSource) -> str | None:
    progress, slot = source.progress, source.slot
    subject, offset = f"The slot {source.slot_name} of {progress.connector.name}", progress.offset
    if not source.slot_name or (slot is None and source.standby):
        return None
    if slot is None:
        # A task creates its slot before it counts as running.
        had_slot = progress.running if offset is None else bool(offset)
        return f"{subject} is gone, though the connector has started on it." if had_slot else None
    if slot.lost:
        cause = slot.invalidation or "Postgres has removed WAL that it needs"
        return f"{subject} is lost: {cause}."
    # While it is read, the driver may move a slot over WAL that holds no captured change.
    strategy = progress.connector.text("offset.mismatch.strategy").lower()
    if (
        slot.active
        or strategy in ("trust_slot", "trust_greater_lsn")
        or not (offset and offset.lsn)
    ):
        return None
    if slot.restart_lsn > offset.lsn:
        places = f"begins at {_lsn(slot.restart_lsn)}, past its offset {_lsn(offset.lsn)}"
        return f"{subject} {places}: it was moved, or created again."
    return None


def _lsn(position: int) -> str:
    return f"{position >> 32:X}/{position & 0xFFFFFFFF:X}"
