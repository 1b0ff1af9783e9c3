"""A sink's consumer group is more than `max-lag` records behind, or its consumer keeps failing.

## Symptom

The warehouse is late or stands still, while Kafka has the changes.

## Cause

The sink is stopped, is slower than the source, or fails on one message again and again. ClickHouse
reports that only in `system.kafka_consumers`.

## Example

    kafka-consumer-groups.sh --describe --group connect-warehouse    LAG 2400000

## Fix

Remove the failure that the finding quotes, or give the sink more tasks or consumers. Raise
`max-lag` (100,000) where such a backlog is usual.

## Repair

None, unless Kafka deletes records before the sink reads them. The finding then says so, and a new
snapshot is needed.
"""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Impact, Severity
from cdclint.model.health import GroupLag
from cdclint.model.wording import listing
from cdclint.rules.connect_commands import steps
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    groups: dict[str, list[GroupLag]] = defaultdict(list)
    for lag in analysis.health.lags:
        groups[lag.group].append(lag)
    for lags in groups.values():
        yield from _behind(analysis, lags)
    for each in analysis.health.failing_consumers:
        message = (
            f"The consumer of {each.table} keeps failing, and has committed nothing since."
            f"\n{each.cause}\nIt reads the same records again, so no new snapshot is needed."
        )
        fix = steps(
            "correct the table, its view or the message. For the whole error",
            "SELECT database, table, exceptions.text[-1] FROM system.kafka_consumers;",
        )
        yield RULE.finding(each.location, message, fix, sink_table=each.table)


def _behind(analysis: Analysis, lags: Sequence[GroupLag]) -> Iterator[Finding]:
    """`lags` are those of the sinks that share one group."""
    group, limit = lags[0], analysis.health.limits.max_lag
    behind = {topic: count for lag in lags for topic, count in lag.records.items() if count}
    if (total := sum(behind.values())) <= limit:
        return
    worst = sorted(behind, key=behind.__getitem__, reverse=True)
    lines = [
        f"The group {group.group} is {total:,} records behind, and max-lag is {limit:,}.",
        f"They are in {listing(f'{topic} ({behind[topic]:,})' for topic in worst)}.",
    ]
    if not any(lag.committed for lag in lags):
        lines.append("It has committed no offset there, so it may never have started.")
    if expired := sum(lag.expired for lag in lags):
        lines.append(f"Kafka has deleted {expired:,} of them unread, so a new snapshot is needed.")
    else:
        lines.append("Kafka still has them, so no new snapshot is needed.")
    fix = steps(
        "start the sink if the group has no members, or else give it more tasks or consumers",
        f"kafka-consumer-groups.sh --bootstrap-server {shlex.quote(group.location.file)}"
        f" --describe --group {shlex.quote(group.group)}",
    )
    late = [table for lag in lags for table, topic in analysis.sinks_in(lag) if topic in behind]
    impacts = tuple(Impact(table=table) for table in dict.fromkeys(late))
    message = "\n".join(lines)
    yield RULE.finding(group.location, message, fix, impacts=impacts, subject=group.group)
