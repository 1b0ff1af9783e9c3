"""Iceberg tables in Spark's or Trino's DDL, behind Apache's connector or Tabular's."""

from cdclint.sinks.iceberg.connector import IcebergSink
from cdclint.sinks.protocol import Ddl, Sink
from cdclint.warehouses.ddl.replay import read_warehouse


def open_sink(ddl: Ddl) -> Sink:
    return Sink(read_warehouse(ddl.dialect, ddl.scripts(), ddl.pipeline.variables), IcebergSink)
