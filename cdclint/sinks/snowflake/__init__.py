"""Snowflake, behind version 3 or 4 of its connector, or Confluent Cloud's."""

from cdclint.model.warehouse import Warehouse
from cdclint.sinks.protocol import Sink
from cdclint.sinks.snowflake.connector import SnowflakeSink


def open_sink(warehouse: Warehouse) -> Sink:
    return Sink(lambda connector, _: SnowflakeSink(connector))
