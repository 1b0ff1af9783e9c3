"""Options under which the BigQuery connector does not start, or fails on its first record."""

from collections.abc import Iterator, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import Stream
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options
from cdclint.sinks.bigquery.settings import BigQueryOptions

_DECORATOR = "bigQueryPartitionDecorator"
_NOT_BY_DAY = ("range_bucket", "hour", "month", "year")


def of_options(
    connector: Connector, settings: BigQueryOptions, streams: Sequence[Stream]
) -> Iterator[ConfigFault]:
    if connector.managed:
        return
    name = connector.name
    if connector.text("timestampPartitionFieldName") and _decorates(connector):
        message = f"{name} does not start: timestampPartitionFieldName excludes {_DECORATOR}."
        fix = f"set {_DECORATOR}=false"
        yield options.refused(connector, "timestampPartitionFieldName", message, fix)
    if not (settings.upserts or settings.deletes):
        return
    mode = "upsertEnabled" if settings.upserts else "deleteEnabled"
    if not connector.text("kafkaKeyFieldName"):
        message = f"{name} does not start: {mode} needs kafkaKeyFieldName."
        yield options.refused(connector, mode, message, "set kafkaKeyFieldName to a column's name")
    if settings.storage_api:
        message = f"{name} does not start: {mode} does not work with useStorageWriteApi."
        yield options.refused(connector, mode, message, "set useStorageWriteApi=false")
    yield from options.keyless(connector, mode, streams)


def of_table(
    connector: Connector, settings: BigQueryOptions, table: SinkTable
) -> Iterator[ConfigFault]:
    """The partition decorator's faults. With upserts or the Storage API, the forks differ."""
    other_mode = settings.upserts or settings.deletes or settings.storage_api
    if connector.managed or other_mode or not _decorates(connector):
        return
    if not table.partition_by or table.partition_by[0].transform in _NOT_BY_DAY:
        message = (
            f"{connector.name} fails on its first record for {table.name}: {_DECORATOR} is on"
            " unless it is set to false, and the table is not partitioned by day."
        )
        yield options.refused(connector, _DECORATOR, message, f"set {_DECORATOR}=false")


def _decorates(connector: Connector) -> bool:
    return connector.flag(_DECORATOR, True) and not options.unresolved(connector, [_DECORATOR])
