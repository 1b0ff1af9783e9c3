"""Postgres and MySQL as sinks, behind Debezium's JDBC connector or Confluent's."""

from cdclint.model.config import Connector
from cdclint.sinks.jdbc.confluent import ConfluentLoader
from cdclint.sinks.jdbc.debezium import DebeziumLoader
from cdclint.sinks.protocol import Ddl, Loader, Sink
from cdclint.warehouses.relational import read_database


def open_sink(ddl: Ddl) -> Sink:
    database = read_database(ddl)

    def loader(connector: Connector) -> Loader:
        maker = connector.class_name.partition(".connect")[0]
        looks_like_debezium = "primary.key.mode" in connector.options or not connector.options
        by_debezium = maker == "io.debezium" or (maker != "io.confluent" and looks_like_debezium)
        return (DebeziumLoader if by_debezium else ConfluentLoader)(connector, database)

    return Sink(database.warehouse, loader)
