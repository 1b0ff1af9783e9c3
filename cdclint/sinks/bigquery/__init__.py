"""BigQuery, behind the WePay connector's forks or Confluent Cloud's two."""

from cdclint.model.warehouse import Warehouse
from cdclint.sinks.bigquery.connector import BigQuerySink
from cdclint.sinks.protocol import Sink


def open_sink(warehouse: Warehouse) -> Sink:
    return Sink(lambda connector, _: BigQuerySink(connector))
