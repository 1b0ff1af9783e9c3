"""Postgres and MySQL as sinks, behind Debezium's JDBC connector or Confluent's."""

from cdclint.model.config import Connector
from cdclint.model.warehouse import Warehouse
from cdclint.sinks.jdbc.confluent import ConfluentJdbcSink
from cdclint.sinks.jdbc.debezium import DebeziumJdbcSink
from cdclint.sinks.protocol import Sink, SinkConnector


def open_sink(warehouse: Warehouse) -> Sink:
    def sink_connector(connector: Connector) -> SinkConnector:
        maker = connector.class_name.partition(".connect")[0]
        looks_like_debezium = "primary.key.mode" in connector.options or not connector.options
        by_debezium = maker == "io.debezium" or (maker != "io.confluent" and looks_like_debezium)
        return (DebeziumJdbcSink if by_debezium else ConfluentJdbcSink)(connector, warehouse)

    return Sink(sink_connector)
