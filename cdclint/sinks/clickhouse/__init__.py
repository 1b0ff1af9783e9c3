"""ClickHouse: its DDL, its Kafka engine and its Kafka Connect sink."""

from dataclasses import replace
from functools import partial

from cdclint.sinks.clickhouse.connector import ClickHouseLoader
from cdclint.sinks.clickhouse.kafka.feeds import KafkaTable
from cdclint.sinks.clickhouse.kafka.topics import subscription
from cdclint.sinks.clickhouse.verdicts.nulls import nullable_outputs
from cdclint.sinks.protocol import Ddl, Sink, Subscriber
from cdclint.warehouses.clickhouse.drafts import MaterializedView, Table
from cdclint.warehouses.clickhouse.keys import deduplication
from cdclint.warehouses.clickhouse.releases import candidates
from cdclint.warehouses.clickhouse.replay import replay
from cdclint.warehouses.clickhouse.views import view_faults


def open_sink(ddl: Ddl) -> Sink:
    version = ddl.pipeline.clickhouse_version
    releases = candidates(version)
    store = replay(ddl.scripts(), ddl.pipeline.variables)
    warehouse = store.warehouse()
    drafts = {each.full_name: each for each in store.tables.values() if isinstance(each, Table)}
    views = [each for each in store.queries.values() if isinstance(each, MaterializedView)]
    nullable = nullable_outputs(warehouse)
    tables, subscribers = [], []
    for table in warehouse.tables:
        draft = drafts.get(table.name)
        if draft and (key := deduplication(table, draft.storage)):
            table = replace(table, deduplication=key)
        if draft and draft.storage.is_kafka:
            feed = KafkaTable(table, draft.storage, releases, nullable).feed
            subscribers.append(Subscriber(table, subscription(draft), feed))
        tables.append(table)
    faults = tuple(view_faults(warehouse, views, version))
    return Sink(
        replace(warehouse, tables=tuple(tables), view_faults=faults),
        partial(ClickHouseLoader, releases=releases),
        tuple(subscribers),
        guesses=False,
    )
