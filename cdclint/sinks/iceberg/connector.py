"""How the Iceberg connector fills a table. Only Tabular's can update or delete a row."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping, Upsert
from cdclint.model.message import Event, Step, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Deduplication, SinkTable
from cdclint.sinks import options
from cdclint.sinks.iceberg.fields import field_at
from cdclint.sinks.iceberg.routes import IcebergRoutes
from cdclint.sinks.iceberg.types import IcebergTypes
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target
from cdclint.warehouses.lineage import Lineage

_CDC_FIELD = "iceberg.tables.cdc-field"
_UPSERT = "iceberg.tables.upsert-mode-enabled"
_EVOLVE = "iceberg.tables.evolve-schema-enabled"
_ANY_CASE = "iceberg.tables.schema-case-insensitive"
_DEFAULT_IDS = "iceberg.tables.default-id-columns"
_NAME_MAPPING = "schema.name-mapping.default"


class IcebergSink(SinkConnector):
    ignores_table_case = True
    behaviour_options = (_CDC_FIELD, _UPSERT, _ANY_CASE)

    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._routes = IcebergRoutes(connector)
        self._cdc_field = connector.text(_CDC_FIELD)
        self._wants_upserts = bool(self._cdc_field) or connector.flag(_UPSERT)
        self._only_appends = connector.class_name.startswith("org.apache.")
        self.routing_options = self._routes.options
        self.creates_tables = connector.flag("iceberg.tables.auto-create-enabled")
        self.fails_on_missing_table = not self._routes.dynamic

    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        return self._routes.route(stream)

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        return self._routes.fix(stream, table)

    def map_entries(self) -> Sequence[MapEntry]:
        return self._routes.entries()

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        if _NAME_MAPPING in table.properties:
            reason = (
                f"{table.name} has a name mapping, so which field fills a column is not checked."
            )
            stream = replace(
                stream, unmodelled=Unknown(table.location, reason, sink_table=table.name)
            )
        evolves = self.connector.flag(_EVOLVE)
        behaviour = SinkBehaviour(
            IcebergTypes(stream, widens=evolves and stream.has_schema),
            name_match=NameMatch.IGNORE_CASE if self.connector.flag(_ANY_CASE) else NameMatch.EXACT,
            requires_fields=True,
            adds_columns=evolves,
        )
        mapping, key = SinkMapping(table, stream, lineage.reads(table), behaviour), self._key(table)
        if self._only_appends or not self._wants_upserts or key is None:
            return mapping
        marker = field_at(stream.records.get(Event.DELETE), self._cdc_field)
        deletes = bool(marker and (marker.constant or "D").upper().startswith("D"))
        fix = f"set {_CDC_FIELD} to a field that holds the operation, such as _cdc.op"
        return replace(mapping, upsert=Upsert(key, deletes, fix))

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        yield from self._routes.faults()
        if self._wants_upserts and self._only_appends:
            key = _CDC_FIELD if self._cdc_field else _UPSERT
            message = (
                f"{key} belongs to Tabular's connector. Apache's ignores it and only appends.\n"
                "Each update and delete becomes one more row."
            )
            fix = "remove it, and derive current state from the changelog with MERGE or a view"
            yield options.ignored(self.connector, key, message, fix)
        elif self._cdc_field:
            lacking = (each for each in streams if not field_at(each.typical, self._cdc_field))
            if stream := next(lacking, None):
                message = (
                    f"{_CDC_FIELD} names {self._cdc_field}, which the records of {stream.topic} do"
                    " not have.\nEach update and delete is taken for an insert."
                )
                fix = "name the field that holds the operation, such as DebeziumTransform's _cdc.op"
                yield options.ignored(self.connector, _CDC_FIELD, message, fix)

    def skips_errors(self) -> Step | None:
        """A value that cannot be converted fails the task, whatever `errors.tolerance` says."""
        return None

    def _key(self, table: SinkTable) -> Deduplication | None:
        parts = table.name.split(".")
        own = (f"iceberg.table.{'.'.join(parts[start:])}.id-columns" for start in range(len(parts)))
        for key in (*own, _DEFAULT_IDS):
            if columns := self.connector.items(key):
                return Deduplication(tuple(columns), self.connector.where(key), key)
        if table.unique_keys:
            return Deduplication(table.unique_keys[0], table.location, "identifier fields")
        return None
