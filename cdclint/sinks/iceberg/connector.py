"""How the Iceberg connector fills a table. Only Tabular's can update or delete a row."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping, Upsert
from cdclint.model.message import Event, Step, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options
from cdclint.sinks.iceberg import keys
from cdclint.sinks.iceberg.fields import field_at
from cdclint.sinks.iceberg.routes import IcebergRoutes
from cdclint.sinks.iceberg.types import IcebergTypes
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target
from cdclint.warehouses.lineage import Lineage

_CDC_FIELD = "iceberg.tables.cdc-field"
_UPSERT = "iceberg.tables.upsert-mode-enabled"
_EVOLVE = "iceberg.tables.evolve-schema-enabled"
_ANY_CASE = "iceberg.tables.schema-case-insensitive"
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
        mapping = SinkMapping(table, stream, lineage.reads(table), behaviour)
        key = keys.deduplication(self.connector, self._listed_as(stream, table), table)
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
            yield from islice(filter(None, map(self._cdc_field_fault, streams)), 1)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        # Apache's looks a table's own id-columns up under its name without the namespace.
        name = table.bare_name if self._only_appends else self._listed_as(stream, table)
        yield from keys.missing_id_columns(self.connector, name, table)
        if self._wants_upserts and not self._only_appends:
            option = _CDC_FIELD if self._cdc_field else _UPSERT
            yield from keys.upsert_faults(self.connector, option, name, table)

    def skips_errors(self) -> Step | None:
        """A value that cannot be converted fails the task, whatever `errors.tolerance` says."""
        return None

    def _listed_as(self, stream: Stream, table: SinkTable) -> str:
        """The table's name in the options, which those of that table alone must repeat."""
        routed = self._routes.route(stream)
        targets = () if isinstance(routed, Unknown) else routed
        named = (each for each in targets if each.name.lower() == table.bare_name.lower())
        return str(next(named, table.name))

    def _cdc_field_fault(self, stream: Stream) -> ConfigFault | None:
        """The field's first letter is the operation: U, D, or anything else for an insert."""
        update = field_at(stream.records.get(Event.UPDATE), self._cdc_field)
        if not field_at(stream.typical, self._cdc_field):
            problem = f"the records of {stream.topic} do not have.\nEach update and delete"
        elif update and not (update.constant or "U").upper().startswith("U"):
            problem = f"is {update.constant} in an update, and does not start with U.\nEach update"
        else:
            return None
        message = f"{_CDC_FIELD} names {self._cdc_field}, which {problem} is taken for an insert."
        fix = "name the field that holds the operation, such as DebeziumTransform's _cdc.op"
        return options.ignored(self.connector, _CDC_FIELD, message, fix)
