"""Application code that the settings declare as reading a topic."""

from dataclasses import replace

from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Field, Stream
from cdclint.model.settings import Consumer
from cdclint.model.warehouse import SinkColumn, SinkTable, TableKind
from cdclint.sinks.protocol import Subscriber, Subscription
from cdclint.sinks.reshape import typical_value
from cdclint.warehouses.lineage import Lineage

DIALECT = "consumer"


class ConsumerTable(Subscriber):
    def __init__(self, consumer: Consumer) -> None:
        name, where = consumer.name, consumer.location
        columns = tuple(SinkColumn(column, None, where) for column in consumer.columns)
        self.table = SinkTable(DIALECT, name, name, columns, where, TableKind.CONSUMER)
        self.subscription = Subscription(where, "the consumer's topic", (consumer.topic,))

    def mapping(self, sent: Stream, lineage: Lineage) -> SinkMapping:
        value = typical_value(sent)
        reads = lineage.reads(self.table, lambda column: _path(column.name, value))
        return SinkMapping(self.table, replace(sent, has_schema=False), reads)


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
