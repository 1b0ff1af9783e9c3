"""ClickHouse, behind its Kafka table engine, its Kafka Connect sink or Altinity's."""

from cdclint.model.config import Connector
from cdclint.model.version import Version
from cdclint.model.warehouse import Warehouse
from cdclint.sinks.clickhouse.kafka.table import KafkaTable
from cdclint.sinks.clickhouse.types.server import ClickHouseServer
from cdclint.sinks.protocol import Sink, SinkConnector


def open_sink(warehouse: Warehouse) -> Sink:
    server = ClickHouseServer(warehouse)

    def sink_connector(connector: Connector, debezium: Version) -> SinkConnector:
        from cdclint.sinks.clickhouse.altinity.connector import AltinitySink, is_altinitys
        from cdclint.sinks.clickhouse.connector import ClickHouseSink

        return (AltinitySink if is_altinitys(connector) else ClickHouseSink)(connector, server)

    tables = (KafkaTable(each, each.kafka, server) for each in warehouse.tables if each.kafka)
    return Sink(sink_connector, tuple(tables), guesses=False)
