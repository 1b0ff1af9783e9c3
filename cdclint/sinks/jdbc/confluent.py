"""Confluent's JDBC sink, which takes flat rows and knows only Kafka Connect's own types."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import ConnectType, Step, Stream
from cdclint.model.record import replace
from cdclint.model.warehouse import SinkTable, Warehouse
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.connector import JdbcSink
from cdclint.sinks.jdbc.keys import KAFKA_KEY, RowKey
from cdclint.sinks.jdbc.settings import CONFLUENT, DELETE, INSERT_MODE
from cdclint.sinks.jdbc.types import URL, ConfluentJdbcTypes
from cdclint.sinks.protocol import Target
from cdclint.sinks.upserts import has_null_values
from cdclint.warehouses.lineage import Lineage

_FORMAT = "table.name.format"
_TABLE_TYPES = "table.types"
_URL_DATABASE = re.compile(r"jdbc:postgresql://[^/]*/([\w-]+)(\?.*)?")
_LONGEST_POSTGRES_NAME = 63


class ConfluentKey(RowKey):
    names = CONFLUENT

    def fields(self, stream: Stream) -> tuple[str, ...]:
        if self.mode == "none":
            return ()
        return self.listed or (KAFKA_KEY if self.mode == "kafka" else self.offered(stream))

    def faults(self, stream: Stream) -> Iterator[ConfigFault]:
        option = self.names.key_fields
        fault = partial(options.cannot_write, self.connector, option)
        if self.mode == "kafka" and len(self.listed) not in (0, len(KAFKA_KEY)):
            cause = f"pk.mode=kafka needs three {option}: for the topic, partition and offset"
            yield fault(cause, f"list three, or remove {option}")
        elif self.is_primitive(stream) and len(self.listed) != 1:
            cause = f"the key on {stream.topic} is one plain value, so {option} needs one name"
            yield fault(cause, f"set {option} to the key's column")
        elif offered := self.offered(stream):
            for name in (name for name in self.listed if name not in offered):
                side = self.mode.removeprefix("record_")
                yield fault(
                    f"the {side} on {stream.topic} has no field {name}", f"correct {option}"
                )


class ConfluentJdbcSink(JdbcSink):
    names = CONFLUENT
    types = ConfluentJdbcTypes
    routing_options = (_FORMAT,)
    behaviour_options = (
        *(names.key_mode, names.key_fields, names.evolve, names.include_list, names.quote),
        *(INSERT_MODE, DELETE),
    )

    def __init__(self, connector: Connector, warehouse: Warehouse) -> None:
        super().__init__(connector, warehouse, ConfluentKey(connector))
        self.creates_tables = connector.flag("auto.create")
        self.quotes = connector.text(self.names.quote).lower() != self.names.quote_off
        self.minds_case = not self.is_mysql
        self.choices = {self.names.key_mode: ("none", "kafka", "record_key", "record_value")}

    def route(self, stream: Stream) -> Sequence[Target]:
        connector, is_mysql = self.connector, self.is_mysql
        form = options.text(connector, _FORMAT, "${topic}")
        name = form.replace("${topic}", stream.topic)
        parts = [part.strip('"`') for part in name.split(".")]
        if not is_mysql:
            parts = [part if self.quotes else part.lower() for part in parts]
            parts[-1] = parts[-1][:_LONGEST_POSTGRES_NAME]
        why, reachable = f"{_FORMAT} is {form}", True
        if len(parts) == 3:
            url = _URL_DATABASE.fullmatch(connector.text(URL))
            reachable = "*" in name or not (is_mysql or (url and url[1] != parts[0]))
            why += f", and its dots make {parts[0]} a database"
            why += "" if reachable else " that the connection is not to"
        return [self.target(parts if len(parts) <= 3 else parts[:2], _FORMAT, why, reachable)]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        return f"rename the topic to {table.name} with a RegexRouter, or set {_FORMAT} to that"

    def rows(self, stream: Stream) -> Stream:
        key, whitelist = self.key.fields(stream), self.names.include_list
        offered = self.key.offered(stream)
        if listed := self.connector.items(whitelist):
            kept = {*listed, *key}
            fix = f"add it to {whitelist}"
            cause = options.step(self.connector, whitelist, "does not list it", fix)
            stream = reshape.without(stream, lambda field: field.name not in kept, cause)
        return self.key.added_to(stream, [name for name in key if name in (offered or key)])

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        mapping = super().mapping(stream, table, lineage)
        fields = reshape.value_fields(mapping.stream)
        if any(each.schema.kind is ConnectType.STRUCT and each.origin is None for each in fields):
            effect = "has no SQL type for a struct, such as the envelope's after"
            fix = "add the transform io.debezium.transforms.ExtractNewRecordState"
            fault = Step(self.connector.location, "the sink", effect, fix)
            return replace(mapping, shape_fault=fault)
        return mapping

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        yield from super().faults(streams)
        rows = (each for each in streams if not reshape.is_envelope(each))
        if not self.deletes and any(map(has_null_values, rows)):
            message = (
                f"{self.connector.name} fails on the first delete at the source: that sends a null"
                f" value, which it takes only with {DELETE}."
            )
            fix = f"set {DELETE}=true and pk.mode=record_key"
            yield options.refused(self.connector, DELETE, message, fix, proven=False)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        yield from super().table_faults(stream, table)
        types = options.text(self.connector, _TABLE_TYPES).upper()
        if table.partitioned and "PARTITIONED" not in types and "*" not in types:
            cause = f"{table.name} is partitioned, so it is not found among the {_TABLE_TYPES}"
            fix = f"set {_TABLE_TYPES}=PARTITIONED TABLE,TABLE"
            yield options.cannot_write(self.connector, _TABLE_TYPES, cause, fix)
