"""The replication slot is lost or gone, or the binlog that the connector's offset names is purged.

## Symptom

The task fails as it starts, or it goes on from a later position and leaves a gap with no error.

## Cause

The connector was away for longer than the source keeps its log: `max_slot_wal_keep_size` on
Postgres, `binlog_expire_logs_seconds` on MySQL, the cleanup job's retention on SQL Server. A
failover or an upgrade drops a slot, and one that is created again begins past the offset.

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
from cdclint.model.health import Health, MysqlSource, PostgresSource, SqlServerSource
from cdclint.rules.connect_commands import new_snapshot
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)

_GAP = "The changes since its last offset cannot be read again, and a snapshot sends no deletes."
_DRIVER_LEAVES_THE_SLOT = (3, 4)
_TRUSTS_THE_SLOT = ("trust_slot", "trust_greater_lsn")

_Loss = tuple[str, Severity]


def check(analysis: Analysis) -> Iterator[Finding]:
    health = analysis.health
    for source in health.sources:
        loss, drop = None, ""
        if isinstance(source, PostgresSource):
            loss = _slot_loss(source) or _slot_ahead(health, source)
            name = source.slot_name.replace("'", "''")
            drop = f"SELECT pg_drop_replication_slot('{name}');" if source.slot else ""
        elif isinstance(source, MysqlSource) and source.purged:
            loss = _purge(source)
        elif isinstance(source, SqlServerSource):
            loss = _cleanup(source)
        if loss:
            (cause, severity), at = loss, source.location
            message, fix = f"{cause}\n{_GAP}", new_snapshot(health, source.progress, drop)
            yield RULE.about_connector(analysis, source.connector, at, message, fix, severity)


def _slot_loss(source: PostgresSource) -> _Loss | None:
    progress, slot = source.progress, source.slot
    subject = f"The slot {source.slot_name} of {progress.connector.name}"
    if slot is not None and slot.lost:
        cause = slot.invalidation or "Postgres has removed WAL that it needs"
        return f"{subject} is lost: {cause}.", Severity.ERROR
    # A task creates its slot before it counts as running.
    had_slot = progress.running if progress.offset is None else bool(progress.offset)
    if slot is None and had_slot and source.slot_name and not source.standby:
        return f"{subject} is gone, though the connector has started on it.", Severity.ERROR
    return None


def _slot_ahead(health: Health, source: PostgresSource) -> _Loss | None:
    """While a slot is read, it may move over WAL that holds no captured change."""
    slot, offset, connector = source.slot, source.progress.offset, source.connector
    trusted = connector.text("offset.mismatch.strategy").lower() in _TRUSTS_THE_SLOT
    if slot is None or slot.active or trusted or not (offset and offset.lsn):
        return None
    message = (
        f"The slot {source.slot_name} is at {_lsn(slot.confirmed_flush_lsn)}, past the offset"
        f" {_lsn(offset.lsn)} of {connector.name}: it was moved, or created again."
    )
    if slot.restart_lsn > offset.lsn:
        return message, Severity.ERROR
    recent = (health.debezium_version or (0, 0)) >= _DRIVER_LEAVES_THE_SLOT
    own = connector.text("lsn.flush.mode", "connector").lower() == "connector"
    if slot.confirmed_flush_lsn > offset.lsn and recent and own:
        message += "\nOr the worker died between two commits, and lost nothing."
        return message, Severity.WARNING
    return None


def _purge(source: MysqlSource) -> _Loss:
    message = f"{source.connector.name} needs {source.purged}, which the server has purged."
    if source.variables.get("read_only") == "ON":
        return f"{message}\nThis holds only if it reads this read-only server.", Severity.WARNING
    if source.progress.running:
        message += "\nIf its task is still connected, a captured change moves the offset in time."
    return message, Severity.ERROR


def _cleanup(source: SqlServerSource) -> _Loss | None:
    progress = source.progress
    if not progress.offset or progress.offset.lsn >= source.oldest_lsn:
        return None
    cause = f"The offset of {progress.connector.name} is older than every capture instance."
    if progress.running:  # On a quiet database the offset stands still, and nothing is lost.
        cause += "\nIt may have read every change, but its next start fails."
    return cause, Severity.WARNING if progress.running else Severity.ERROR


def _lsn(position: int) -> str:
    return f"{position >> 32:X}/{position & 0xFFFFFFFF:X}"
