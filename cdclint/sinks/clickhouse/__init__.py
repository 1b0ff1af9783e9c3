"""ClickHouse: its DDL, its Kafka engine and its Kafka Connect sink."""

from dataclasses import replace
from functools import partial

from cdclint.sinks.clickhouse.connector import ClickHouseSink
from cdclint.sinks.clickhouse.kafka.table import KafkaTable
from cdclint.sinks.clickhouse.kafka.topics import subscription
from cdclint.sinks.clickhouse.types.nulls import nullable_outputs
from cdclint.sinks.protocol import Ddl, Sink, Subscriber
from cdclint.warehouses.clickhouse.builders import ClickHouseTableBuilder, MaterializedView
from cdclint.warehouses.clickhouse.keys import deduplication
from cdclint.warehouses.clickhouse.releases import candidates
from cdclint.warehouses.clickhouse.replay import replay
from cdclint.warehouses.clickhouse.views import view_faults


def open_sink(ddl: Ddl) -> Sink:
    version = ddl.pipeline.clickhouse_version
    releases = candidates(version)
    builder = replay(ddl.scripts(), ddl.pipeline.variables)
    warehouse = builder.warehouse()
    definitions = {
        each.full_name: each
        for each in builder.tables.values()
        if isinstance(each, ClickHouseTableBuilder)
    }
    views = [each for each in builder.queries.values() if isinstance(each, MaterializedView)]
    nullable = nullable_outputs(warehouse)
    tables, subscribers = [], []
    for table in warehouse.tables:
        definition = definitions.get(table.name)
        if definition and (key := deduplication(table, definition.storage)):
            table = replace(table, deduplication=key)
        if definition and definition.storage.is_kafka:
            mapping = KafkaTable(table, definition.storage, releases, nullable).mapping
            subscribers.append(Subscriber(table, subscription(definition), mapping))
        tables.append(table)
    faults = tuple(view_faults(warehouse, views, version))
    return Sink(
        replace(warehouse, tables=tuple(tables), view_faults=faults),
        partial(ClickHouseSink, releases=releases),
        tuple(subscribers),
        guesses=False,
    )
