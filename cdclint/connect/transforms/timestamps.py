"""Kafka's `TimestampConverter`, which knows none of Debezium's time types."""

from collections.abc import Iterator
from dataclasses import replace

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import INT64, STRING, TIMESTAMP, traced
from cdclint.connect.transforms.values import on_fields
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.message import Availability, ConnectType, Field, Schema

_PRECISION = "unix.precision"
_TARGETS = {
    "string": STRING,
    "unix": INT64,
    "Date": Schema(ConnectType.INT32, "org.apache.kafka.connect.data.Date"),
    "Time": Schema(ConnectType.INT32, "org.apache.kafka.connect.data.Time"),
    "Timestamp": TIMESTAMP,
}
_PRECISIONS = ("seconds", "milliseconds", "microseconds", "nanoseconds")
_UNITS = {
    "io.debezium.time.Timestamp": "milliseconds",
    "io.debezium.time.MicroTimestamp": "microseconds",
    "io.debezium.time.MicroTime": "microseconds",
    "io.debezium.time.NanoTimestamp": "nanoseconds",
    "io.debezium.time.NanoTime": "nanoseconds",
    "io.debezium.time.Date": "days",
}
_CONNECT_TIMES = "set time.precision.mode=connect on the source connector"


def timestamp_converter(settings: TransformOptions) -> Transform:
    settings.required("target.type")
    target = settings.choice("target.type", _TARGETS, "", fold=False)
    precision = settings.choice(_PRECISION, _PRECISIONS, "milliseconds", fold=False)
    has_format = bool(
        settings.required("format") if target == "string" else settings.text("format")
    )
    side, name = settings.side, settings.text("field")
    step = settings.step(f"converts it to {target}", key="field")

    def convert(message: Message, field: Field) -> Field:
        schema, shown = field.schema, field.name or f"the {side}"
        # JSON without a schema gives every integer as a long.
        as_long = side in message.schemaless and schema.kind.integer_bits is not None
        if (
            field.availability is not Availability.NULL
            and schema.kind is ConnectType.STRING
            and not has_format
        ):
            problem = f"has no format by which to read {shown}, which is text"
            raise settings.rejected("field", problem, f"set {settings.spelt('format')}")
        if not (
            as_long
            or schema in _TARGETS.values()
            or schema.kind in (ConnectType.INT64, ConnectType.STRING, ConnectType.UNKNOWN)
        ):
            problem = f"cannot read {shown}, of type {schema.logical or schema.kind}, as a time"
            raise settings.rejected("field", problem, _CONNECT_TIMES)
        return replace(field, schema=_TARGETS[target], constant=None, history=traced(field, step))

    converts = on_fields(settings, "field", [name] if name else [], convert)

    def apply(message: Message) -> Message:
        root = message.side(side)
        field = root.schema.field(name) if root and name else root
        misread = _misread(settings, field, precision) if field and target != "unix" else ()
        return converts(message).faulted(*misread)

    return apply


def _misread(settings: TransformOptions, field: Field, precision: str) -> Iterator[ConfigFault]:
    unit = _UNITS.get(field.schema.logical or "", precision)
    if unit != precision and field.origin is not None:
        table, column = field.origin.table, field.origin.column.name
        fault = settings.ignored(
            _PRECISION,
            f"The {settings.name} ignores the unit of {table}.{column}, which is in {unit}, and"
            f" reads it as {precision}.\nEvery value is wrong, with no error.",
            _CONNECT_TIMES if unit == "days" else f"set {settings.spelt(_PRECISION)}={unit}",
        )
        yield replace(fault, kind=FaultKind.VALUE_CORRUPTED, table=table, column=column)
