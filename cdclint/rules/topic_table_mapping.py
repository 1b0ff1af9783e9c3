"""A sink reads a topic that nothing produces, or its connector misses the declared table.

## Symptom

A warehouse table stays empty. On BigQuery and Snowflake, a table with an odd name appears beside
it and gets the rows.

## Cause

The topic is misspelt or a router renamed it, or the sink connector derives another table name
than the DDL uses. No sink takes just the last part of a topic's name. On RabbitMQ, the exchange is
missing or no binding matches the routing key.

## Example

The DDL creates `orders`, and a ClickHouse sink connector with no `topic2TableMap` writes to a
table called `shop.public.orders`.

## Fix

Use the topic or the map entry that the finding gives.

## Repair

The records are still in the topic until its retention ends. Reset the sink's consumer group to
read them, or take a new snapshot. RabbitMQ keeps no change that reached no queue.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.ERROR)


def check(analysis: Analysis) -> Iterator[Finding]:
    gone = [change.contract for change in analysis.breaks if not change.column]
    explained = {name for old in gone for name in (old.sink, old.stream.topic)}
    for misroute in analysis.misroutes:
        table = misroute.sink_table
        if not explained & {table, misroute.topic}:
            yield RULE.finding(
                misroute.location,
                misroute.message,
                misroute.fix,
                at_most=Severity.ERROR if misroute.proven else Severity.WARNING,
                sink_table=table,
                connector=None if table else misroute.connector,
                subject=misroute.topic,
            )
