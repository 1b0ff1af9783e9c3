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
from cdclint.sinks.bigquery.settings import DATA_FIELD, KEY_FIELD, STORAGE_API, BigQueryOptions
from cdclint.sinks.bigquery.types import BigQueryTypes
from cdclint.sinks.maps import TableMap
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target
from cdclint.sinks.upserts import deletes_off, upserting
from cdclint.warehouses.lineage import Lineage


def sanitised(name: str) -> str:
    plain = re.sub(r"[^\w]", "_", name, flags=re.ASCII)
    return f"_{plain}" if plain[:1].isdigit() else plain


class BigQuerySink(SinkConnector):
    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._settings = settings = BigQueryOptions(connector)
        self._map = TableMap(connector, settings.map_key)
        self.creates_tables = settings.creates
        self.routing_options = (settings.map_key, settings.topics_key)
        self.behaviour_options = (
            *(settings.fields_key, settings.evolve_key, KEY_FIELD, DATA_FIELD),
            *("ignoreUnknownFields", "upsertEnabled", "deleteEnabled"),
            *(STORAGE_API, "ingestion.mode"),
        )

    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        connector = self.connector
        if self._settings.is_version_1:
            reason = (
                f"{connector.name} is written for version 1 of the BigQuery sink, whose routing is"
                " not modelled, so its tables are not checked."
            )
            return Unknown(connector.where("datasets"), reason)
        return [self._target(stream)]

    def _target(self, stream: Stream) -> Target:
        settings, name, key = self._settings, stream.topic, self._map.key
        dataset = options.text(self.connector, settings.dataset_key)
        if mapped := self._map.table_for(name):
            name, why = mapped, f"{key} says so"
        elif self._map.pairs:
            why = f"{key} has no entry for it, and any map turns sanitising off"
        else:
            if name.count(":") == 1:
                dataset, name = name.split(":")
            why = f"with no {key}, the table is named after the whole topic"
            name = sanitised(name) if settings.sanitises_topics and "*" not in name else name
        return Target(
            name, (dataset,) if dataset else (), self._map.chosen_at, why, "." not in name
        )

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        target, settings = self._target(stream), self._settings
        if target.name == table.bare_name:
            return f"set {settings.dataset_key} to the dataset of {table.name}"
        if not self._map.pairs and sanitised(target.name) == table.bare_name:
            return f"set {settings.topics_key}=true"
        fix = self._map.fix(stream.topic, table.bare_name)
        if not self._map.pairs and settings.sanitises_topics:
            fix += f", and every other topic too, as a map turns {settings.topics_key} off"
        return fix

    def map_entries(self) -> Sequence[MapEntry]:
        return self._map.entries()

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        settings, row = self._settings, self._row(stream)
        behaviour = SinkBehaviour(
            BigQueryTypes(row, self.sound, self.connector, settings.storage_api),
            name_match=NameMatch.IGNORE_CASE,
            requires_fields=True,
            rejects_extra_fields=self._strictness(stream),
            adds_columns=settings.evolves and stream.has_schema,
        )
        mapping = SinkMapping(table, row, lineage.reads(table), behaviour)
        if not settings.upserts:
            return mapping
        where = self.connector.where(settings.upsert_key)
        key = Deduplication(reshape.key_names(stream), where, "record key")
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
        sanitises = connector.flag(self._settings.fields_key)
        if connector.managed and self._settings.upserts:
            stream = reshape.with_key_fields(stream)

        def row(event: Event, value: Field) -> Field:
            value = reshape.with_fields(value, added)
            return reshape.renamed(value, sanitised, nested=True) if sanitises else value

        return reshape.map_values(stream, row)

    def _strictness(self, stream: Stream) -> Step | None:
        if self.connector.flag("ignoreUnknownFields"):
            return None
        key = self._settings.evolve_key
        effect, fix = "is off", f"set {key}={self._settings.evolve_on}"
        if not stream.has_schema:
            effect, fix = "can add a column only from a record that has a schema", ""
        return options.step(self.connector, key, effect, fix)
