"""The columns by which a JDBC sink finds a row, and where their values come from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import UNKNOWN_TYPE, Event, Field, Stream
from cdclint.model.warehouse import Deduplication
from cdclint.sinks import options, reshape

_KAFKA_KEY = ("__connect_topic", "__connect_partition", "__connect_offset")


def failure(connector: Connector, key: str, cause: str, fix: str) -> ConfigFault:
    return options.refused(connector, key, f"{connector.name} cannot write a record: {cause}.", fix)


@dataclass(frozen=True, slots=True)
class RowKey:
    connector: Connector
    mode_option: str
    fields_option: str

    @property
    def mode(self) -> str:
        return self.connector.text(self.mode_option, "none").lower()

    def columns(self, row: Stream) -> tuple[str, ...]:
        if self.mode == "none":
            return ()
        default = _KAFKA_KEY if self.mode == "kafka" else tuple(self._offered(row))
        return tuple(self.connector.items(self.fields_option)) or default

    def added_to(self, row: Stream) -> Stream:
        """The rows, with a field for each key column that the record's value lacks."""
        names = self.columns(row)
        if self._offered(row):
            return reshape.with_key_fields(row, names)

        def keyed(event: Event, value: Field) -> Field:
            lacking = (name for name in names if not value.schema.field(name))
            return reshape.with_fields(value, (Field(name, UNKNOWN_TYPE) for name in lacking))

        return reshape.map_values(row, keyed)

    def deduplication(self, row: Stream) -> Deduplication | None:
        names = self.columns(row)
        if not names or self.mode == "kafka":
            return None
        given = self.fields_option in self.connector.options
        option = self.fields_option if given else self.mode_option
        return Deduplication(names, self.connector.where(option), option)

    def absent(self, row: Stream) -> list[str]:
        """The key columns that the record cannot supply."""
        offered = self._offered(row)
        if not offered or row.table.incomplete or reshape.is_envelope(row):
            return []
        return [name for name in self.columns(row) if name not in offered]

    def faults(self, rows: Sequence[Stream]) -> Iterator[ConfigFault]:
        if self.mode == "record_key":
            yield from options.keyless(self.connector, self.mode_option, rows)
        for row in rows:
            for name in self.absent(row):
                side = self.mode.removeprefix("record_")
                cause = f"the {side} on {row.topic} has no field {name}"
                fix = f"correct {self.fields_option}"
                yield failure(self.connector, self.fields_option, cause, fix)

    def _offered(self, row: Stream) -> Sequence[str]:
        if self.mode == "record_value":
            return [field.name for field in reshape.value_fields(row)]
        return reshape.key_names(row) if self.mode == "record_key" else ()
