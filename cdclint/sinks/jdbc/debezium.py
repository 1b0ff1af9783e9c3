"""Debezium's JDBC sink, which opens the envelope and knows Debezium's types."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkMapping
from cdclint.model.message import Event, Field, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable, Warehouse
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.connector import DELETE, INSERT_MODE, JdbcSink, Spelling
from cdclint.sinks.protocol import Target
from cdclint.sinks.types.wire import WireValue
from cdclint.warehouses.lineage import Lineage

_FORMATS = ("collection.name.format", "table.name.format")
_TABLE_STRATEGIES = ("collection.naming.strategy", "table.naming.strategy")
_COLUMN_STRATEGY = "column.naming.strategy"
_INCLUDE, _EXCLUDE = "field.include.list", "field.exclude.list"
_QUOTE = "quote.identifiers"
_SOURCE_FIELD = re.compile(r"\$\{source\.(\w+)\}")


class DebeziumJdbcSink(JdbcSink):
    spelling = Spelling(
        "primary.key.mode",
        "primary.key.fields",
        "schema.evolution",
        "basic",
        ("record_key", "record_value", "record_header"),
    )
    routing_options = _FORMATS
    behaviour_options = (
        *(spelling.key_mode, spelling.key_fields, spelling.evolve),
        *(INSERT_MODE, DELETE, _INCLUDE, _EXCLUDE, _QUOTE),
    )

    def __init__(self, connector: Connector, warehouse: Warehouse) -> None:
        super().__init__(connector, warehouse)
        self.creates_tables = self.evolves
        self._format = next(filter(connector.text, _FORMATS), _FORMATS[0])
        self._lower_cases = not (connector.flag(_QUOTE) or self.is_mysql)

    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        if unknown := self._own_strategy(*_TABLE_STRATEGIES):
            return unknown
        connector = self.connector
        form = options.text(connector, self._format, "${topic}")
        if _SOURCE_FIELD.search(form) and not reshape.is_envelope(stream):
            why = f"{self._format} names a source field, which only an envelope has"
            return stream.unmodelled or [self.target([""], self._format, why, reachable=False)]
        sources = (
            each.schema.fields for each in reshape.value_fields(stream) if each.name == "source"
        )
        known = {each.name: each.constant for each in next(sources, ())}
        name = form.replace("${topic}", stream.topic.replace(".", "_"))
        name = _SOURCE_FIELD.sub(lambda field: known.get(field[1]) or "*", name)
        parts = (name.lower() if self._lower_cases else name).split(".")
        why = f"{self._format} is {form}"
        why += ", in which the topic's dots become underscores" if "${topic}" in form else ""
        return [self.target(parts, self._format, why)]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        if table.bare_name == stream.table.name and reshape.is_envelope(stream):
            return f"set {self._format}=" + ".".join((*table.qualifiers, "${source.table}"))
        return f"set {self._format}={table.name}, or rename the topic with a RegexRouter"

    def row(self, stream: Stream) -> Stream:
        if reshape.is_envelope(stream):
            step = options.step(self.connector, "connector.class", "opens the envelope")
            # A delete is never written as a row: it removes one, or is passed over.
            stream = reshape.map_values(
                reshape.unwrap(stream, step),
                lambda event, row: None if event is Event.DELETE else row,
            )
        key = _EXCLUDE if self.connector.text(_EXCLUDE) else _INCLUDE
        entries = {entry.removeprefix(f"{stream.topic}:") for entry in self.connector.items(key)}
        if not entries:
            return stream
        excludes = key == _EXCLUDE
        key_fields = self.connector.items(self.spelling.key_fields)
        effect, verb = (
            ("lists it", "remove it from") if excludes else ("does not list it", "add it to")
        )
        cause = options.step(self.connector, key, effect, f"{verb} {key}")

        def drops(field: Field) -> bool:
            return (field.name in entries) == excludes and field.name not in key_fields

        return reshape.map_values(stream, lambda _, row: reshape.without(row, drops, cause))

    def understands(self, value: WireValue) -> bool:
        return value.field.schema.logical is not None

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        stream = replace(
            stream, unmodelled=stream.unmodelled or self._own_strategy(_COLUMN_STRATEGY)
        )
        mapping = super().mapping(stream, table, lineage)
        if self.is_mysql:
            return mapping
        row = mapping.stream
        if self._lower_cases:
            row = reshape.map_values(row, lambda _, value: reshape.renamed(value, str.lower))
        behaviour = replace(mapping.behaviour, name_match=NameMatch.EXACT)
        return replace(mapping, stream=row, behaviour=behaviour)

    def _own_strategy(self, *keys: str) -> Unknown | None:
        for key in filter(self.connector.text, keys):
            if not self.connector.text(key).rpartition(".")[2].startswith("Default"):
                reason = f"{key} names a class that is not modelled, so its names are not checked."
                return Unknown(self.connector.where(key), reason)
        return None
