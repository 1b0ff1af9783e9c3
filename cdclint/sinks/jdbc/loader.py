"""What the two JDBC connectors share: a row's key, its fields, and how it is written."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.feed import Feed, NameMatch
from cdclint.model.message import UNKNOWN_TYPE, Event, Field, Format, Step, Stream
from cdclint.model.warehouse import Deduplication, SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.database import Database
from cdclint.sinks.jdbc.types import judge
from cdclint.sinks.protocol import Loader
from cdclint.sinks.reads import Lineage
from cdclint.sinks.upserts import upserting
from cdclint.sinks.wire import Wire

INSERT_MODE = "insert.mode"
DELETE = "delete.enabled"
_KAFKA_KEY = ("__connect_topic", "__connect_partition", "__connect_offset")


@dataclass(frozen=True, slots=True)
class Keys:
    """A connector's names for the options that both have."""

    key_mode: str
    key_fields: str
    evolve: str
    evolve_on: str
    deleting_key_modes: tuple[str, ...]


class JdbcLoader(Loader):
    keys: Keys

    def __init__(self, connector: Connector, database: Database) -> None:
        super().__init__(connector)
        self.database = database
        self.ignores_table_case = database.is_mysql
        self.key_mode = connector.text(self.keys.key_mode, "none").lower()
        self.deletes = connector.flag(DELETE)
        self._mode = connector.text(INSERT_MODE, "insert").lower()
        self._evolves = connector.text(self.keys.evolve).lower() == self.keys.evolve_on

    @abstractmethod
    def row(self, stream: Stream) -> Stream:
        """The values as rows, with only the fields that the connector's own lists keep."""

    @abstractmethod
    def sends(self, field: Field, wire: Wire) -> Wire:
        """What it binds. `Wire.UNKNOWN` stands for a proper SQL date, time or number."""

    def feed(self, stream: Stream, table: SinkTable, lineage: Lineage) -> Feed:
        row = self._keyed(self.row(stream))
        feed = Feed(
            table,
            row,
            lineage.reads(table, lambda column: (column.name,)),
            judge(row, self.connector, self.database.is_mysql, self.sends),
            name_match=NameMatch.IGNORE_CASE,
            requires_fields=True,
            rejects_extra_fields=self._strictness(),
        )
        if self._evolves:
            feed = replace(feed, stream=_without_addable_fields(row, table))
        if self._mode == "insert" or not (key := self._row_key(row, table)):
            return feed
        switch = f"{DELETE}=true"
        if self.key_mode not in self.keys.deleting_key_modes:
            switch += f" and {self.keys.key_mode}=record_key"
        return upserting(feed, key, self.deletes, switch)

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        mode = self.keys.key_mode
        if self.deletes and self.key_mode not in self.keys.deleting_key_modes:
            cause = f"{DELETE} needs a {mode} of {' or '.join(self.keys.deleting_key_modes)}"
            yield self.failure(DELETE, cause, f"set {mode}=record_key")
        elif self._mode == "upsert" and self.key_mode == "none":
            yield self.failure(INSERT_MODE, f"an upsert needs {mode}", f"set {mode}=record_key")
        if self.key_mode == "record_key":
            yield from options.keyless(self.connector, mode, streams)
        for stream in streams:
            yield from self._unusable(stream)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        unique = self.database.unique_keys.get(table.name, [])
        row = self._keyed(self.row(stream))
        key = {name.lower() for name in self._key_fields(row)}
        if self._mode == "upsert" and key and not self.database.is_mysql:
            if key not in [{name.lower() for name in each} for each in unique]:
                columns = ", ".join(self._key_fields(row))
                cause = f"an upsert needs a unique key on ({columns}), which {table.name} lacks"
                yield self.failure(self.keys.key_mode, cause, f"add PRIMARY KEY ({columns}) to it")
        elif self._mode == "insert" and Event.UPDATE in stream.records:
            carried = {each.name for each in reshape.value_fields(row) if each.origin}
            if set(stream.table.primary_key) in [
                set(each) for each in unique if set(each) <= carried
            ]:
                message = (
                    f"{self.connector.name} only inserts, so the first update of"
                    f" {stream.table.qualified_name} breaks the unique key of {table.name}."
                )
                fix = f"set {INSERT_MODE}=upsert and {self.keys.key_mode}=record_key"
                yield options.refused(self.connector, INSERT_MODE, message, fix, proven=False)

    def skips_errors(self) -> Step | None:
        return options.reported_tolerance(self.connector)

    def failure(self, key: str, cause: str, fix: str) -> ConfigFault:
        message = f"{self.connector.name} cannot write a record: {cause}."
        return options.refused(self.connector, key, message, fix)

    def _unusable(self, stream: Stream) -> Iterator[ConfigFault]:
        sides = {"value": stream.value_encoding}
        if self.key_mode == "record_key":
            sides["key"] = stream.key_encoding
        for side, encoding in sides.items():
            if encoding.format is Format.JSON:
                cause = f"it needs each {side}'s schema, which plain JSON does not carry"
                fix = f"set {side}.converter.schemas.enable=true on both connectors, or use Avro"
                yield self.failure(f"{side}.converter.schemas.enable", cause, fix)
        record = self.row(stream).typical
        side = self.key_mode.removeprefix("record_")
        struct = {"key": record.key, "value": record.value}.get(side) if record else None
        if (
            struct
            and struct.schema.fields
            and not struct.schema.open
            and not stream.table.incomplete
        ):
            wanted = self.connector.items(self.keys.key_fields)
            if absent := [name for name in wanted if not struct.schema.field(name)]:
                cause = f"the {side} on {stream.topic} has no field {absent[0]}"
                yield self.failure(self.keys.key_fields, cause, f"correct {self.keys.key_fields}")

    def _key_fields(self, row: Stream) -> tuple[str, ...]:
        defaults = {
            "kafka": _KAFKA_KEY,
            "record_key": reshape.key_names(row),
            "record_value": tuple(each.name for each in reshape.value_fields(row)),
        }
        given = () if self.key_mode == "none" else self.connector.items(self.keys.key_fields)
        return tuple(given) or defaults.get(self.key_mode, ())

    def _keyed(self, row: Stream) -> Stream:
        """With a column for each part of the key, wherever that comes from."""
        names = self._key_fields(row)
        if self.key_mode == "record_value" or (
            self.key_mode == "record_key" and reshape.key_names(row)
        ):
            return reshape.with_key_fields(row, names)
        return reshape.map_values(
            row,
            lambda _, value: reshape.with_fields(
                value, (Field(name, UNKNOWN_TYPE) for name in names if not value.schema.field(name))
            ),
        )

    def _row_key(self, row: Stream, table: SinkTable) -> Deduplication | None:
        unique = self.database.unique_keys.get(table.name)
        if self.database.is_mysql and self._mode == "upsert":
            # ON DUPLICATE KEY UPDATE goes by the table's own key.
            return Deduplication(unique[0], table.location, "primary key") if unique else None
        given = self.keys.key_fields in self.connector.options
        option = self.keys.key_fields if given else self.keys.key_mode
        names = () if self.key_mode == "kafka" else self._key_fields(row)
        return Deduplication(names, self.connector.where(option), option) if names else None

    def _strictness(self) -> Step:
        keys = self.keys
        if self._evolves:
            effect = "adds a column only for a field that is optional or has a default"
            return options.step(self.connector, keys.evolve, effect)
        fix = f"set {keys.evolve}={keys.evolve_on}"
        return options.step(self.connector, keys.evolve, "is off", fix)


def _without_addable_fields(row: Stream, table: SinkTable) -> Stream:
    """Leave out the fields that the connector will make columns for."""
    names = {column.name.lower() for column in table.columns}

    def kept(event: Event, value: Field) -> Field:
        fields = tuple(
            each
            for each in value.schema.fields
            if each.name.lower() in names
            or each.schema.fields
            or not (each.optional or each.has_default)
        )
        return replace(value, schema=replace(value.schema, fields=fields))

    return reshape.map_values(row, kept)
