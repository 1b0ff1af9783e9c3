"""Postgres and MySQL as sinks, behind Debezium's JDBC connector, Confluent's or Conduit."""

from cdclint.capture.jdbc_sink import is_debeziums
from cdclint.model.config import Connector
from cdclint.model.version import Version
from cdclint.model.warehouse import Warehouse
from cdclint.sinks.jdbc.confluent import ConfluentJdbcSink
from cdclint.sinks.jdbc.debezium import DebeziumJdbcSink
from cdclint.sinks.protocol import Sink, SinkConnector


def open_sink(warehouse: Warehouse) -> Sink:
    def sink_connector(connector: Connector, debezium: Version) -> SinkConnector:
        if connector.class_name == "ConduitPostgresSink":
            from cdclint.sinks.jdbc.conduit import ConduitPostgresSink

            return ConduitPostgresSink(connector, warehouse)
        if is_debeziums(connector) or not connector.options:
            return DebeziumJdbcSink(connector, warehouse, debezium)
        return ConfluentJdbcSink(connector, warehouse)

    return Sink(sink_connector)
