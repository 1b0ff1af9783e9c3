"""BigQuery, behind the WePay connector's forks or Confluent Cloud's two."""

from cdclint.sinks.bigquery.connector import BigQuerySink
from cdclint.sinks.protocol import Ddl, Sink
from cdclint.warehouses.ddl.replay import read_warehouse


def open_sink(ddl: Ddl) -> Sink:
    return Sink(read_warehouse(ddl.dialect, ddl.scripts(), ddl.pipeline.variables), BigQuerySink)
