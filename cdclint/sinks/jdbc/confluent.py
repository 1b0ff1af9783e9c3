"""Confluent's JDBC sink, which takes flat rows and knows only Kafka Connect's own types."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import ConnectType, Step, Stream
from cdclint.model.warehouse import SinkTable, Warehouse
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.connector import DELETE, INSERT_MODE, JdbcSink, Spelling
from cdclint.sinks.jdbc.types import URL
from cdclint.sinks.protocol import Target
from cdclint.sinks.types.wire import WireValue
from cdclint.sinks.upserts import has_null_values
from cdclint.warehouses.lineage import Lineage

_FORMAT = "table.name.format"
_WHITELIST = "fields.whitelist"
_TIMESTAMPS = "timestamp.fields.list"
_URL_DATABASE = re.compile(r"jdbc:postgresql://[^/]*/([\w-]+)(\?.*)?")


class ConfluentJdbcSink(JdbcSink):
    spelling = Spelling("pk.mode", "pk.fields", "auto.evolve", "true", ("record_key",))
    routing_options = (_FORMAT,)
    behaviour_options = ("pk.mode", "pk.fields", "auto.evolve", _WHITELIST, INSERT_MODE, DELETE)

    def __init__(self, connector: Connector, warehouse: Warehouse) -> None:
        super().__init__(connector, warehouse)
        self.creates_tables = connector.flag("auto.create")

    def route(self, stream: Stream) -> Sequence[Target]:
        connector, is_mysql = self.connector, self.is_mysql
        form = options.text(connector, _FORMAT, "${topic}")
        name = form.replace("${topic}", stream.topic)
        if connector.text("quote.sql.identifiers").lower() == "never" and not is_mysql:
            name = name.lower()
        parts = [part.strip('"`') for part in name.split(".")]
        why, reachable = f"{_FORMAT} is {form}", True
        if len(parts) == 3:
            url = _URL_DATABASE.fullmatch(connector.text(URL))
            reachable = "*" in name or not (is_mysql or (url and url[1] != parts[0]))
            why += f", and its dots make {parts[0]} a database"
            why += "" if reachable else " that the connection is not to"
        return [self.target(parts if len(parts) <= 3 else parts[:2], _FORMAT, why, reachable)]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        return f"rename the topic to {table.name} with a RegexRouter, or set {_FORMAT} to that"

    def row(self, stream: Stream) -> Stream:
        kept = self.connector.items(_WHITELIST)
        if not kept:
            return stream
        kept += self.connector.items(self.spelling.key_fields)
        cause = options.step(
            self.connector, _WHITELIST, "does not list it", f"add it to {_WHITELIST}"
        )
        return reshape.map_values(
            stream, lambda _, row: reshape.without(row, lambda each: each.name not in kept, cause)
        )

    def understands(self, value: WireValue) -> bool:
        return value.is_connect_type or value.field.name in self.connector.items(_TIMESTAMPS)

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        mapping = super().mapping(stream, table, lineage)
        fields = reshape.value_fields(mapping.stream)
        if any(each.schema.kind is ConnectType.STRUCT and each.origin is None for each in fields):
            effect = "has no SQL type for a struct, such as the envelope's after"
            fix = "add the transform io.debezium.transforms.ExtractNewRecordState"
            return replace(
                mapping, shape_fault=Step(self.connector.location, "the sink", effect, fix)
            )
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
