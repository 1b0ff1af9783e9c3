"""Where the BigQuery connector sends a record, and the row that it makes of it."""

import re
from collections.abc import Iterable, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping
from cdclint.model.message import UNKNOWN_TYPE, Event, Field, Step, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Deduplication, SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.bigquery import refusals
from cdclint.sinks.bigquery.settings import KEY_FIELD, settings_of
from cdclint.sinks.bigquery.types import BigQueryTypes
from cdclint.sinks.maps import TableMap
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target
from cdclint.sinks.upserts import deletes_off, upserting
from cdclint.warehouses.lineage import Lineage

DATA_FIELD = "kafkaDataFieldName"


def sanitised(name: str) -> str:
    plain = re.sub(r"[^\w]", "_", name, flags=re.ASCII)
    return f"_{plain}" if plain[:1].isdigit() else plain


class BigQuerySink(SinkConnector):
    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._settings = settings_of(connector)
        self._keys = keys = self._settings.keys
        self._map = TableMap(connector, keys.table_map)
        self.creates_tables = self._settings.creates
        self.routing_options = (keys.table_map, keys.sanitize_topics)
        self.behaviour_options = (
            *(keys.sanitize_fields, keys.evolve, KEY_FIELD, DATA_FIELD, "ignoreUnknownFields"),
            *("upsertEnabled", "deleteEnabled", "useStorageWriteApi", "ingestion.mode"),
        )

    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        connector = self.connector
        if refusals.is_version_1(connector):
            reason = (
                f"{connector.name} is written for version 1 of the BigQuery sink, whose routing is"
                " not modelled, so its tables are not checked."
            )
            return Unknown(connector.where("datasets"), reason)
        return [self._target(stream)]

    def _target(self, stream: Stream) -> Target:
        connector, keys, name = self.connector, self._keys, stream.topic
        dataset = options.text(connector, keys.dataset)
        where = connector.where(keys.table_map if self._map.pairs else "topics")
        if mapped := self._map.table_for(name):
            name, why = mapped, f"{keys.table_map} says so"
        elif self._map.pairs:
            why = f"{keys.table_map} has no entry for it, and any map turns sanitising off"
        else:
            if name.count(":") == 1:
                dataset, name = name.split(":")
            why = f"with no {keys.table_map}, the table is named after the whole topic"
            if connector.flag(keys.sanitize_topics, default=connector.managed):
                name = name if "*" in name else sanitised(name)
        return Target(name, (dataset,) if dataset else (), where, why, "." not in name)

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        target, keys = self._target(stream), self._keys
        if target.name == table.bare_name:
            return f"set {keys.dataset} to the dataset of {table.name}"
        if not self._map.pairs and sanitised(target.name) == table.bare_name:
            return f"set {keys.sanitize_topics}=true"
        fix = self._map.fix(stream.topic, table.bare_name)
        if not self._map.pairs and self.connector.flag(
            keys.sanitize_topics, self.connector.managed
        ):
            fix += f", and every other topic too, as a map turns {keys.sanitize_topics} off"
        return fix

    def map_entries(self) -> Sequence[MapEntry]:
        return [MapEntry(topic, table, self._map.location) for topic, table in self._map.pairs]

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        settings = self._settings
        row = self._row(stream)
        behaviour = SinkBehaviour(
            BigQueryTypes(row, self.connector, settings.storage_api),
            name_match=NameMatch.IGNORE_CASE,
            requires_fields=True,
            rejects_extra_fields=self._strictness(stream),
            adds_columns=settings.evolves and stream.has_schema,
        )
        mapping = SinkMapping(table, row, lineage.reads(table), behaviour)
        if not settings.upserts:
            return mapping
        clause = "ingestion.mode" if self.connector.managed else "upsertEnabled"
        key = Deduplication(reshape.key_names(stream), self.connector.where(clause), "record key")
        switch = settings.delete_switch
        off = deletes_off(self.connector, switch.partition("=")[0], switch)
        return upserting(mapping, key, None if settings.deletes else off)

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        yield from self._map.faults()
        yield from refusals.of_options(self.connector, self._settings, streams)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        yield from refusals.of_partitioning(self.connector, self._settings, stream, table)
        if self._settings.evolves and stream.has_schema and not stream.unmodelled:
            yield from refusals.of_new_fields(self.connector, self._row(stream), table)

    def skips_errors(self) -> Step | None:
        return options.reported_tolerance(self.connector)

    def _row(self, stream: Stream) -> Stream:
        connector = self.connector
        names = filter(None, map(connector.text, (KEY_FIELD, DATA_FIELD)))
        added = [Field(name, UNKNOWN_TYPE) for name in names]
        sanitises = connector.flag(self._keys.sanitize_fields)
        if connector.managed and self._settings.upserts:
            stream = reshape.with_key_fields(stream, reshape.key_names(stream))

        def row(event: Event, value: Field) -> Field:
            value = reshape.with_fields(value, added)
            return reshape.renamed(value, sanitised, nested=True) if sanitises else value

        return reshape.map_values(stream, row)

    def _strictness(self, stream: Stream) -> Step | None:
        if self.connector.flag("ignoreUnknownFields"):
            return None
        if stream.has_schema:
            effect, fix = "is off", f"set {self._settings.evolve_switch}"
        else:
            effect, fix = "can add a column only from a record that has a schema", ""
        return options.step(self.connector, self._keys.evolve, effect, fix)
