"""What each of Conduit's destinations makes of an OpenCDC record, and where it sends it."""

import re
from collections.abc import Callable
from functools import partial

from cdclint.capture.conduit.postgres import AVRO
from cdclint.capture.conduit.source import COLLECTION, FRACTION, TIMESTAMP, struct
from cdclint.capture.conduit.templates import rendered
from cdclint.capture.events import OPERATIONS
from cdclint.capture.options import SourceOptions
from cdclint.capture.schemas import INT64, STRING
from cdclint.model.capture import FaultKind
from cdclint.model.message import UNKNOWN_TYPE, Encoding, Event, Field, Format, Record, Stream
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown

_FORMAT = "destination.sdk.record.format"
_OPENCDC, _DEBEZIUM = "opencdc/json", "debezium/json"
_BY_COLLECTION = f'{{{{ index .Metadata "{COLLECTION}" }}}}'


def delivered(options: SourceOptions, stream: Stream) -> Stream:
    plugin = options.connector.text("destination")
    if plugin == "kafka":
        return _to_kafka(options, _named(options, stream, "destination.topic", ""))
    if plugin != "postgres":
        reason = f"Conduit's {plugin} destination is not modelled, so its writes are not checked."
        options.note(Unknown(options.where("destination"), reason))
    stream = _named(
        options, stream, "destination.table", options.connector.text("destination.route")
    )

    def row(event: Event, record: Field) -> Field | None:
        after = replace(_at(record, "payload", "after"), name="")
        return None if event is Event.DELETE else after

    # The values keep their types, as they do for a sink that is sent their schemas.
    return _written(stream, row, Encoding(Format.WRAPPED_JSON))


def _named(options: SourceOptions, stream: Stream, key: str, prefix: str) -> Stream:
    template = options.connector.text(key) or _BY_COLLECTION
    name = rendered(template, _typical(stream))
    unknown = options.unknown(key, "where records go is not checked") if "*" in name else None
    return replace(stream, topic=prefix + name, topic_unknown=unknown)


def _to_kafka(options: SourceOptions, stream: Stream) -> Stream:
    written, where = options.connector.text(_FORMAT, _OPENCDC), options.where(_FORMAT)
    if written not in (_OPENCDC, _DEBEZIUM):
        unknown = options.unknown(_FORMAT, "the messages are not checked")
        return _written(
            replace(stream, unmodelled=unknown), lambda *_: Field("", UNKNOWN_TYPE), Encoding()
        )
    if not (stream.excluded or stream.unmodelled):
        for field in _at(_typical(stream), "payload", "after").schema.fields:
            _check_value(options, field, written)
    if written == _DEBEZIUM:
        return _written(stream, partial(_envelope, options), Encoding(Format.WRAPPED_JSON, where))
    return _written(stream, lambda _, record: record, Encoding(Format.JSON, where))


def _written(
    stream: Stream, value: Callable[[Event, Field], Field | None], encoding: Encoding
) -> Stream:
    records = {
        event: Record(replace(_at(record.value, "key"), name=""), value(event, record.value))
        for event, record in stream.records.items()
        if record.value
    }
    return replace(stream, records=records, key_encoding=encoding, value_encoding=encoding)


def _check_value(options: SourceOptions, field: Field, written: str) -> None:
    """Reports a value that Conduit's JSON does not hold as a reader expects."""
    if field.origin is None or field.origin.column.type is None:
        return
    table, column, sql = field.origin.table, field.origin.column, field.origin.column.type.name
    in_utc = sql == "date" or (sql == "timestamptz" and options.connector.flag(AVRO, True))
    if field.schema == FRACTION:
        kind, fix = FaultKind.VALUE_CORRUPTED, "parse the fraction where it is read"
        problem = f'writes {table}.{column.name} as a fraction: 12.34 is "617/50"'
    elif field.schema == TIMESTAMP and in_utc and written == _DEBEZIUM:
        kind, fix = FaultKind.REFUSED, f"use {_OPENCDC}, or make it a string with field.convert"
        problem = f"panics as it writes {table}.{column.name}, a {sql}, as {_DEBEZIUM}"
    else:
        return
    message = f"Conduit {problem}.\nThis holds for release 0.14 of its Postgres connector and SDK."
    options.report(
        kind, column.location, message, fix, table=table, column=column.name, proven=False
    )


def _typical(stream: Stream) -> Field:
    silent = struct("", struct("metadata", Field(COLLECTION, STRING, constant=stream.table.name)))
    return stream.typical.value or silent if stream.typical else silent


def _envelope(options: SourceOptions, event: Event, record: Field) -> Field:
    """Debezium's envelope in name only: `source` is the metadata, and the rows are Conduit's."""
    envelope = struct(
        "",
        *_at(record, "payload").schema.fields,
        replace(_at(record, "metadata"), name="source"),
        Field("op", STRING, optional=False, constant=OPERATIONS[event]),
        Field("ts_ms", INT64),
        Field("transaction", UNKNOWN_TYPE),
    )
    named = re.search(
        r"debezium\.schema\.name=([^,]+)", options.connector.text(f"{_FORMAT}.options")
    )
    return replace(envelope, schema=replace(envelope.schema, logical=named[1] if named else None))


def _at(field: Field, *path: str) -> Field:
    for name in path:
        field = field.schema.field(name) or struct(name)
    return field
