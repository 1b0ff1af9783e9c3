"""ClickHouse, behind its Kafka table engine, its Kafka Connect sink or Altinity's."""

from dataclasses import replace

from cdclint.model.config import Connector
from cdclint.model.version import Version
from cdclint.model.warehouse import TableKind, Warehouse
from cdclint.sinks.clickhouse.altinity.connector import AltinitySink, is_altinitys
from cdclint.sinks.clickhouse.connector import ClickHouseSink
from cdclint.sinks.clickhouse.kafka.table import KafkaTable
from cdclint.sinks.clickhouse.kafka.topics import subscription
from cdclint.sinks.clickhouse.types.nulls import nullable_outputs
from cdclint.sinks.protocol import Sink, SinkConnector, Subscriber
from cdclint.warehouses.clickhouse.releases import candidates


def open_sink(warehouse: Warehouse) -> Sink:
    releases = candidates(warehouse.version)
    models = {table.name for table in warehouse.tables if table.kind is TableKind.MODEL}
    views = tuple(query for query in warehouse.queries if query.target not in models)
    nullable = nullable_outputs(replace(warehouse, queries=views))
    subscribers = (
        Subscriber(
            table,
            subscription(table, table.kafka),
            KafkaTable(table, table.kafka, releases, nullable).mapping,
        )
        for table in warehouse.tables
        if table.kafka
    )

    def sink_connector(connector: Connector, debezium: Version) -> SinkConnector:
        if is_altinitys(connector):
            return AltinitySink(connector, warehouse)
        return ClickHouseSink(connector, releases)

    return Sink(sink_connector, tuple(subscribers), guesses=False)
