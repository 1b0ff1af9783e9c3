"""Options under which the BigQuery connector does not start, or fails on its first record."""

from collections.abc import Iterator, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import ConnectType, Format, Stream
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.bigquery.settings import KEY_FIELD, RELAXATION, STORAGE_API, BigQueryOptions

_DECORATOR = "bigQueryPartitionDecorator"
_NO_DECORATOR = f"set {_DECORATOR}=false"
_PARTITION_FIELD = "timestampPartitionFieldName"
_PARTITION_UNIT = "timePartitioningType"
_CLUSTERING = "clusteringPartitionFieldNames"
_BATCH_MODE = "enableBatchMode"
_BATCH_TOPICS = "enableBatchLoad"
_INTERVAL, _THRESHOLD = "mergeIntervalMs", "mergeRecordsThreshold"
_MOST_CLUSTERING_FIELDS = 4
_NOT_BY_DAY = ("range_bucket", "hour", "month", "year")
_REMOVED_IN_2 = {"topicsToTables": "topic2TableMap", "autoUpdateSchemas": "allowNewBigQueryFields"}


def of_options(
    connector: Connector, settings: BigQueryOptions, streams: Sequence[Stream]
) -> Iterator[ConfigFault]:
    if connector.managed or settings.is_version_1:
        return
    for key, cause, fix in _conflicts(connector, settings):
        yield options.does_not_start(connector, key, cause, fix)
    for old, new in _REMOVED_IN_2.items():
        if connector.text(old).lower() not in ("", "false") and new not in connector.options:
            message = f"{old} was removed in version 2 of the BigQuery sink, and is ignored."
            yield options.ignored(connector, old, message, f"use {new}")
    merge = _merge_option(settings)
    if merge and any(each.value_encoding.format is Format.JSON for each in streams):
        cause = f"{merge} makes its staging table from the records' schema, and they have none"
        fix = options.schemas_fix("key", "value")
        yield options.cannot_write(connector, merge, cause, fix)
    if merge or connector.text(KEY_FIELD):
        yield from options.keyless(connector, merge or KEY_FIELD, streams)
        for stream in list(filter(reshape.has_primitive_key, streams))[:1]:
            cause = f"{KEY_FIELD} needs a struct, and the key on {stream.topic} is one plain value"
            yield options.cannot_write(connector, KEY_FIELD, cause, options.KEEP_A_STRUCT)


def _conflicts(connector: Connector, settings: BigQueryOptions) -> Iterator[tuple[str, str, str]]:
    """The option, cause and fix of each thing that the connector's own validation refuses."""
    unit = options.text(connector, _PARTITION_UNIT, "DAY").upper()
    decorates = options.on_by_default(connector, _DECORATOR)
    if decorates and connector.text(_PARTITION_FIELD):
        yield _PARTITION_FIELD, f"{_PARTITION_FIELD} excludes {_DECORATOR}", _NO_DECORATOR
    elif decorates and settings.creates and unit not in ("DAY", "*"):
        yield _PARTITION_UNIT, f"{_DECORATOR} needs a {_PARTITION_UNIT} of DAY", _NO_DECORATOR
    if len(connector.items(_CLUSTERING)) > _MOST_CLUSTERING_FIELDS:
        yield _CLUSTERING, f"{_CLUSTERING} takes four fields at most", "shorten it"
    if connector.flag(_BATCH_MODE) and not settings.storage_api:
        yield _BATCH_MODE, f"{_BATCH_MODE} needs {STORAGE_API}", f"set {STORAGE_API}=true"
    if connector.text(_BATCH_TOPICS) and not connector.text("gcsBucketName"):
        yield _BATCH_TOPICS, f"{_BATCH_TOPICS} needs gcsBucketName", "set gcsBucketName"
    merge = _merge_option(settings)
    if settings.storage_api and (key := merge or (connector.text(_BATCH_TOPICS) and _BATCH_TOPICS)):
        yield key, f"{key} does not work with {STORAGE_API}", f"set {STORAGE_API}=false"
    if merge and not connector.text(KEY_FIELD):
        yield merge, f"{merge} needs {KEY_FIELD}", f"set {KEY_FIELD} to a column's name"
    if merge and connector.text(_INTERVAL) == connector.text(_THRESHOLD, "-1") == "-1":
        cause = f"{_INTERVAL} and {_THRESHOLD} are both -1, so nothing starts a merge"
        yield _INTERVAL, cause, f"remove {_INTERVAL}"


def of_partitioning(
    connector: Connector, settings: BigQueryOptions, stream: Stream, table: SinkTable
) -> Iterator[ConfigFault]:
    """The decorator writes to today's partition of a table that is partitioned by ingestion."""
    in_batches = connector.flag(_BATCH_MODE) or stream.topic in connector.items(_BATCH_TOPICS)
    if connector.managed or in_batches or not options.on_by_default(connector, _DECORATOR):
        return
    first = table.partition_by[0] if table.partition_by else None
    if first is None or first.transform in _NOT_BY_DAY:
        lack, proven = "is not partitioned by day", True
    elif not first.column.upper().startswith("_PARTITION"):
        # BigQuery itself refuses this, by users' reports.
        lack, proven = f"is partitioned by {first.column}, not by ingestion time", False
    else:
        return
    since = ", from Aiven's version 2.10," if settings.storage_api else ""
    message = (
        f"{connector.name} fails{since} on the records for {table.name}: {_DECORATOR} is on unless"
        f" it is set to false, and the table {lack}."
    )
    proven = proven and not (settings.storage_api or _merge_option(settings))
    yield options.refused(connector, _DECORATOR, message, _NO_DECORATOR, proven)


def of_new_fields(connector: Connector, rows: Stream, table: SinkTable) -> Iterator[ConfigFault]:
    """A REQUIRED field is added to a table only as a nullable one."""
    relaxing = (RELAXATION, "allBQFieldsNullable", "allowSchemaUnionization", "ignoreUnknownFields")
    if connector.managed or any(map(connector.flag, relaxing)):
        return
    columns = {column.name.lower() for column in table.columns}
    required = [
        field.name
        for field in reshape.value_fields(rows)
        if not field.optional and field.schema.kind not in (ConnectType.ARRAY, ConnectType.MAP)
        if field.origin and field.name.lower() not in columns
    ]
    if required and not options.unresolved(connector, *relaxing):
        message = (
            f"{table.name} has no column for {', '.join(required)}, which cannot be null.\n"
            f"{connector.name} adds such a column only under {RELAXATION}, so it fails."
        )
        yield options.rejected_field(connector, table.location, message, f"set {RELAXATION}=true")


def _merge_option(settings: BigQueryOptions) -> str:
    """The option under which rows are staged and then merged, if one is on."""
    return "upsertEnabled" if settings.upserts else "deleteEnabled" if settings.deletes else ""
