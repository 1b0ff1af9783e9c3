"""The fields by which a JDBC sink finds a row, and where their values come from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Event, Field, Schema, Stream
from cdclint.model.record import replace
from cdclint.sinks import reshape
from cdclint.sinks.jdbc.settings import JdbcOptionNames

KAFKA_KEY = ("__connect_topic", "__connect_partition", "__connect_offset")


class RowKey(ABC):
    names: JdbcOptionNames

    def __init__(self, connector: Connector) -> None:
        self.connector = connector
        self.mode = connector.text(self.names.key_mode, "none").lower()
        self.listed = tuple(connector.items(self.names.key_fields))
        self.option = self.names.key_fields if self.listed else self.names.key_mode
        """The option that decides the key's fields."""

    @abstractmethod
    def fields(self, stream: Stream) -> tuple[str, ...]:
        """The fields that the connector finds a row by."""

    @abstractmethod
    def faults(self, stream: Stream) -> Iterator[ConfigFault]:
        """Why the connector cannot make its key of these records."""

    def is_primitive(self, rows: Stream) -> bool:
        return self.mode == "record_key" and reshape.has_primitive_key(rows)

    def offered(self, rows: Stream) -> tuple[str, ...]:
        """The fields that the key can be made of. None are, where they are not all known."""
        if rows.table.incomplete or rows.unmodelled or self.is_primitive(rows):
            return ()
        if self.mode == "record_value" and not reshape.is_envelope(rows):
            return tuple(field.name for field in reshape.value_fields(rows))
        return reshape.key_names(rows) if self.mode == "record_key" else ()

    def added_to(self, rows: Stream, fields: Sequence[str]) -> Stream:
        """The rows with these fields of the key. A key column is bound from the key alone."""
        is_primitive = self.is_primitive(rows)

        def keyed(event: Event, value: Field) -> Field:
            key = rows.records[event].key if self.mode == "record_key" else None
            added = []
            for name in fields:
                bound = key and (_whole(key, name) if is_primitive else key.schema.field(name))
                own = value.schema.field(name)
                if own is None or (bound and not _is_same_value(own, bound)):
                    added.append(bound or Field(name, UNKNOWN_TYPE))
            return reshape.with_fields(value, added)

        return reshape.map_values(rows, keyed)


def _whole(key: Field, name: str) -> Field:
    """A primitive key as a field. StringConverter hands over even a struct as its text."""
    if key.schema.kind.is_primitive:
        return replace(key, name=name)
    return Field(name, Schema(ConnectType.STRING), optional=False)


def _is_same_value(own: Field, bound: Field) -> bool:
    return bound.schema.kind is ConnectType.UNKNOWN or own.schema == bound.schema
