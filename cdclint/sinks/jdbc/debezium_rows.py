"""The row and the key that Debezium's JDBC sink makes of a record."""

from collections.abc import Collection, Iterator, Sequence

from cdclint.capture import jdbc_sink as releases
from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import Dropped, Event, Field, Step, Stream
from cdclint.model.record import replace
from cdclint.model.version import Version
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.keys import KAFKA_KEY, RowKey
from cdclint.sinks.jdbc.settings import DEBEZIUM, DELETE, INSERT_MODE


def opened(stream: Stream, connector: Connector) -> Stream:
    """The rows in the envelopes. A delete is never written: it removes a row, or is skipped."""
    if not reshape.is_envelope(stream):
        return stream
    rows = reshape.unwrap(stream, connector, "connector.class", lambda _: ())
    return reshape.map_values(rows, lambda event, row: None if event is Event.DELETE else row)


def under_source_names(rows: Stream, connector: Connector) -> Stream:
    """A field whose schema has its source column's name is written under that, however renamed."""

    def written(event: Event, row: Field) -> Field:
        for field in row.schema.fields:
            if (name := field.schema.source_column) not in ("", field.name):
                effect = f"writes it as {name}, the name that the source connector propagates"
                fix = f"name the column {name}, or stop propagating its source type"
                cause = Step(connector.location, "the sink", effect, fix)
                row = reshape.with_fields(row, [replace(field, name=name)])
                fields = tuple(each for each in row.schema.fields if each is not field)
                dropped = (*row.schema.dropped, Dropped(field.name, None, cause))
                row = replace(row, schema=replace(row.schema, fields=fields, dropped=dropped))
        return row

    return reshape.map_values(rows, written)


class FieldLists:
    """`field.include.list` or `field.exclude.list`, whose entries are `field` or `topic:field`."""

    def __init__(self, connector: Connector) -> None:
        include, exclude = releases.FIELD_LISTS
        self._excludes = bool(connector.text(exclude))
        self.option = option = exclude if self._excludes else include
        parts = (entry.rpartition(":") for entry in connector.items(option))
        self._entries = {(topic.strip(), name.strip()) for topic, _, name in parts}
        if self._excludes:
            self._cause = options.step(connector, option, "lists it", f"remove it from {option}")
        else:
            self._cause = options.step(connector, option, "does not list it", f"add it to {option}")

    def drops(self, topic: str, name: str) -> bool:
        is_listed = not self._entries.isdisjoint({("", name), (topic, name)})
        return bool(self._entries) and is_listed == self._excludes

    def applied(self, rows: Stream, key: Collection[str]) -> Stream:
        def drops(field: Field) -> bool:
            return field.name not in key and self.drops(rows.topic, field.name)

        return reshape.without(rows, drops, self._cause) if self._entries else rows


class DebeziumKey(RowKey):
    """`primary.key.fields` only chooses among a record's fields. Other names are passed over."""

    names = DEBEZIUM

    def __init__(self, connector: Connector, release: Version, lists: FieldLists) -> None:
        super().__init__(connector)
        entries = connector.text(self.names.key_fields).split(",")
        self._spaced = [entry.strip() for entry in entries if entry != entry.strip()]
        self._release = release
        self._lists = lists

    def fields(self, stream: Stream) -> tuple[str, ...]:
        if self.mode in ("none", "kafka"):
            return KAFKA_KEY if self.mode == "kafka" else ()
        if self.is_primitive(stream):
            return self.listed[:1]
        chosen = self._chosen(self.offered(stream) or self.listed)
        if self.listed and releases.LISTED_KEY_IS_NOT_FILTERED.covers(self._release):
            return chosen
        return tuple(name for name in chosen if not self._lists.drops(stream.topic, name))

    def offered(self, rows: Stream) -> tuple[str, ...]:
        return super().offered(opened(rows, self.connector))

    def faults(self, stream: Stream) -> Iterator[ConfigFault]:
        connector, option = self.connector, self.names.key_fields
        lost = [name for name in self._spaced if name in self.offered(stream)]
        if lost:
            message = (
                f"{connector.name} keeps the spaces in {option}, so {' and '.join(lost)} is not a"
                " part of its key.\nRows are matched by the rest of the key, if any is left."
            )
            yield options.refused(connector, option, message, "remove the spaces around the commas")
        elif self.is_primitive(stream):
            cause = f"the key on {stream.topic} is one plain value, and it needs a struct"
            yield options.cannot_write(connector, self.option, cause, options.KEEP_A_STRUCT)
        elif self.mode == "record_value" and not (
            self.listed or releases.KEYS_BY_WHOLE_VALUE.covers(self._release)
        ):
            fix = f"set {option} to the key's columns"
            yield options.cannot_write(connector, self.option, f"record_value needs {option}", fix)
        elif (offered := self.offered(stream)) and not self.fields(stream):
            yield from self._empty(stream, offered)

    def _chosen(self, offered: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in offered if name in (self.listed or offered))

    def _empty(self, stream: Stream, offered: Sequence[str]) -> Iterator[ConfigFault]:
        connector = self.connector
        if chosen := ", ".join(self._chosen(offered)):
            option = self._lists.option
            cause, fix = f"{option} also drops {chosen} from the key", f"make it keep {chosen}"
        else:
            option, side = self.option, self.mode.removeprefix("record_")
            cause = f"the {side} on {stream.topic} has no field {' or '.join(self.listed)}"
            fix = f"correct {option}"
        mode = connector.text(INSERT_MODE).lower()
        if mode == "upsert":
            yield options.cannot_write(connector, option, cause, fix)
        elif mode == "update" or connector.flag(DELETE):
            message = (
                f"{connector.name} has an empty key: {cause}.\nIts statements have no WHERE, so"
                " one change at the source hits every row."
            )
            yield options.refused(connector, option, message, fix)
