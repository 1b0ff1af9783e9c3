"""A slot is inactive or holds too much WAL, or the binlog or schema history is kept too briefly.

## Symptom

None yet. Then the source's disk fills, or the next outage ends in `log-position-lost`.

## Cause

Postgres keeps all WAL from a slot's position on, and a connector that is away, or whose tables are
quiet, does not move it. MySQL purges its binlog by age, read or not, as SQL Server does its change
tables. A connector that has a schema history topic reads all of it as it starts.

## Example

    SET GLOBAL binlog_expire_logs_seconds = 3600;

## Fix

Run the finding's command. `max-slot-lag` (1 GB) is the WAL that a slot may hold, and `max-outage`
(3 days) the time for which the binlog must be kept.

## Repair

None: no change is lost yet, so no new snapshot is needed.
"""

import math
import shlex
from collections.abc import Iterator

from cdclint.model import advice
from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.model.health import Health, HistoryTopic, MysqlSource, PostgresSource, SqlServerSource
from cdclint.rules.connect_commands import curl, steps
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)

_BYTES = {"GB": 2**30, "MB": 2**20, "kB": 2**10, "bytes": 1}
_SECONDS = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
_FIVE_YEARS_MS = 5 * 365 * 86400 * 1000  # What Debezium itself accepts as for ever.
_NO_SNAPSHOT = "No new snapshot is needed yet."


def check(analysis: Analysis) -> Iterator[Finding]:
    health = analysis.health
    for source in health.sources:
        fault = None
        if isinstance(source, PostgresSource):
            fault = _slot(health, source)
        elif isinstance(source, MysqlSource | SqlServerSource):
            fault = _too_brief(source, health.limits.max_outage)
        if fault:
            yield RULE.about_connector(analysis, source.connector, source.location, *fault)
    for topic in health.history_topics:
        if fault := _history(topic):
            yield RULE.about_connector(analysis, topic.connector, topic.location, *fault)


def _slot(health: Health, source: PostgresSource) -> tuple[str, str] | None:
    slot, name, limit = source.slot, source.connector.name, health.limits.max_slot_lag
    if slot is None or slot.lost or slot.database != source.database:
        return None
    doomed = slot.wal_status == "unreserved"
    if slot.active and slot.held_bytes <= limit and not doomed:
        return None
    message = f"The slot {source.slot_name} of {name} {'' if slot.active else 'is inactive, and '}"
    message += f"holds {_amount(slot.held_bytes, _BYTES)} of WAL"
    message += f"; max-slot-lag is {_amount(limit, _BYTES)}." if slot.held_bytes > limit else "."
    if doomed:
        message += "\nThat is past max_slot_wal_keep_size, so the next checkpoint loses the slot."
    message += f"\nPostgres keeps that WAL until the connector confirms it. {_NO_SNAPSHOT}"
    if slot.active:
        return message, (
            "end any long transaction and, where the captured tables are quiet, set"
            f" {advice.HEARTBEAT} that writes to a published table"
        )
    return message, steps(
        "a slot is inactive during the first snapshot; otherwise start the connector",
        curl(health, "PUT", name, "resume"),
        curl(health, "POST", name, "restart?includeTasks=true"),
    )


def _too_brief(source: MysqlSource | SqlServerSource, wanted: int) -> tuple[str, str] | None:
    if source.retention is None or source.retention >= wanted:
        return None
    if isinstance(source, SqlServerSource):
        call = f"EXEC sys.sp_cdc_change_job N'cleanup', @retention = {math.ceil(wanted / 60)};"
        log, fix = "A captured change", steps("keep it longer", call)
    elif source.progress.streams and source.variables.get("log_bin") == "ON":
        log, fix = "The binlog", _longer_binlog(source, wanted)
    else:
        return None
    message = (
        f"{log} is kept for {_amount(source.retention, _SECONDS)}, and max-outage is"
        f" {_amount(wanted, _SECONDS)}.\nIf {source.connector.name} is away for longer, it"
        f" loses its position. {_NO_SNAPSHOT}"
    )
    return message, fix


def _longer_binlog(source: MysqlSource, seconds: int) -> str:
    if source.rds:
        call = f"rds_set_configuration('binlog retention hours', {math.ceil(seconds / 3600)})"
        return steps("keep it longer", f"CALL mysql.{call};")
    variable, value = "binlog_expire_logs_seconds", seconds
    if variable not in source.variables:
        variable, value = "expire_logs_days", math.ceil(seconds / 86400)
    return steps("keep it longer, here and in my.cnf", f"SET GLOBAL {variable} = {value};")


def _history(topic: HistoryTopic) -> tuple[str, str] | None:
    wrong = [f"{key}={value}" for key, value in topic.settings.items() if _expires(key, value)]
    if not wrong and not topic.truncated:
        return None
    subject = f"The schema history topic {topic.name} of {topic.connector.name}"
    command = (
        f"kafka-configs.sh --bootstrap-server {shlex.quote(topic.location.file)} --alter"
        f" --entity-type topics --entity-name {shlex.quote(topic.name)}"
        " --add-config retention.ms=-1,retention.bytes=-1,cleanup.policy=delete"
    )
    state = "has lost its first records" if topic.truncated else f"can expire: {', '.join(wrong)}"
    message = f"{subject} {state}.\nThe connector needs all of it to start again. {_NO_SNAPSHOT}"
    if topic.truncated:
        return message, (
            "name a new history topic, and start once with snapshot.mode=recovery while no"
            " captured table is altered; Debezium creates the topic so that it never expires"
        )
    return message, steps("keep it for ever", command)


def _expires(setting: str, value: str) -> bool:
    if setting == "retention.ms":
        return 0 <= int(value) < _FIVE_YEARS_MS
    if setting == "retention.bytes":
        return int(value) >= 0
    return setting == "cleanup.policy" and value != "delete"


def _amount(value: float, units: dict[str, int]) -> str:
    """`units` go from the largest to the smallest."""
    unit = next((name for name, size in units.items() if value >= size), list(units)[-1])
    number = f"{round(value / units[unit], 1):g}"
    return f"{number} {unit.removesuffix('s') if number == '1' else unit}"
