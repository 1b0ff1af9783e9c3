"""Iceberg tables in Spark's or Trino's DDL, behind Apache's connector or Tabular's."""

from cdclint.model.warehouse import Warehouse
from cdclint.sinks.iceberg.connector import IcebergSink
from cdclint.sinks.protocol import Sink


def open_sink(warehouse: Warehouse) -> Sink:
    return Sink(lambda connector, _: IcebergSink(connector))
