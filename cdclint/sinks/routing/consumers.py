"""Application code that the settings declare as reading a topic."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Field, Stream
from cdclint.model.settings import Consumer
from cdclint.model.warehouse import SinkColumn, SinkTable, TableKind
from cdclint.sinks.protocol import Subscriber, Subscription
from cdclint.sinks.reshape import typical_value
from cdclint.warehouses.lineage import Lineage

DIALECT = "consumer"


def as_subscribers(consumers: Sequence[Consumer]) -> tuple[Subscriber, ...]:
    return tuple(_subscriber(consumer) for consumer in consumers)


def _subscriber(consumer: Consumer) -> Subscriber:
    where = consumer.location
    columns = tuple(SinkColumn(name, None, where) for name in consumer.columns)
    table = SinkTable(DIALECT, consumer.name, consumer.name, columns, where, TableKind.CONSUMER)
    subscription = Subscription(where, "the consumer's topic", (consumer.topic,))
    return Subscriber(table, subscription, partial(_mapping, table))


def _mapping(table: SinkTable, stream: Stream, lineage: Lineage) -> SinkMapping:
    value = typical_value(stream)
    reads = lineage.reads(table, lambda column: _path(column.name, value))
    return SinkMapping(table, replace(stream, has_schema=False), reads)


def _path(name: str, value: Field | None) -> tuple[str, ...]:
    """A declared column's path. Code opens the envelope itself, so a bare name is the row's."""
    if value is None:
        return (name,)
    schema = value.schema
    known = {field.name for field in schema.fields} | {each.name for each in schema.dropped}
    first, _, rest = name.partition(".")
    if (struct := schema.field(first)) and struct.schema.field(rest):
        return (first, rest)
    if "operation" in known and (payload := schema.field("payload")):  # Conduit's OpenCDC.
        return tuple(name.split(".")) if first in known else ("payload", *_path(name, payload))
    name = name if name in known else name.removeprefix("payload.")
    if name in known:
        return (name,)
    path = tuple(name.split("."))
    if path[0] in known or path[0] in ("before", "after"):
        return path
    if "after" in known:
        return ("after", *path)
    return next(((flat,) for mark in "._" if (flat := f"after{mark}{name}") in known), path)
