"""Snowflake, behind version 3 or 4 of its connector, or Confluent Cloud's."""

from cdclint.sinks.protocol import Ddl, Sink
from cdclint.sinks.snowflake.connector import SnowflakeSink
from cdclint.warehouses.ddl.replay import read_warehouse


def open_sink(ddl: Ddl) -> Sink:
    return Sink(read_warehouse(ddl.dialect, ddl.scripts(), ddl.pipeline.variables), SnowflakeSink)
