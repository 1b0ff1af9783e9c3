"""How the Iceberg connector fills a table. Only Tabular's can update or delete a row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping, Upsert
from cdclint.model.message import Event, Step, Stream
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.iceberg.keys import IdColumns
from cdclint.sinks.iceberg.routes import IcebergRoutes, field_at
from cdclint.sinks.iceberg.types import IcebergTypes
from cdclint.warehouses.lineage import Lineage

_CDC_FIELD = "iceberg.tables.cdc-field"
_UPSERT = "iceberg.tables.upsert-mode-enabled"
_EVOLVE = "iceberg.tables.evolve-schema-enabled"
_ANY_CASE = "iceberg.tables.schema-case-insensitive"
_NAME_MAPPING = "schema.name-mapping.default"


class IcebergSink(IcebergRoutes):
    ignores_table_case = True
    behaviour_options = (_CDC_FIELD, _UPSERT, _ANY_CASE)

    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._cdc_field = connector.text(_CDC_FIELD)
        by_mode = _UPSERT if connector.flag(_UPSERT) else ""
        self._upsert_option = _CDC_FIELD if self._cdc_field else by_mode
        self._only_appends = connector.class_name.startswith("org.apache.")
        self.creates_tables = connector.flag("iceberg.tables.auto-create-enabled")

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        if _NAME_MAPPING in table.properties:
            why = f"{table.name} has a name mapping, so which field fills a column is not checked."
            stream = reshape.unchecked(stream, table, why)
        evolves = self.connector.flag(_EVOLVE)
        behaviour = SinkBehaviour(
            IcebergTypes(stream, self.sound, widens=evolves and stream.has_schema),
            name_match=NameMatch.IGNORE_CASE if self.connector.flag(_ANY_CASE) else NameMatch.EXACT,
            requires_fields=True,
            adds_columns=evolves,
        )
        mapping = SinkMapping(table, stream, lineage.reads(table), behaviour)
        key = IdColumns(self.connector, self._listed_as(stream, table), table).deduplication()
        if self._only_appends or not self._upsert_option or key is None:
            return mapping
        marker = field_at(stream.records.get(Event.DELETE), self._cdc_field)
        deletes = bool(marker and (marker.constant or "D").upper().startswith("D"))
        fix = f"set {_CDC_FIELD} to a field that holds the operation, such as _cdc.op"
        return replace(mapping, upsert=Upsert(key, deletes, fix))

    def faults(self, streams: Sequence[Stream]) -> Iterator[ConfigFault]:
        yield from super().faults(streams)
        if (key := self._upsert_option) and self._only_appends:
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
        option = "" if self._only_appends else self._upsert_option
        return IdColumns(self.connector, name, table).faults(option)

    def skips_errors(self) -> Step | None:
        """A value that cannot be converted fails the task, whatever `errors.tolerance` says."""
        return None

    def _listed_as(self, stream: Stream, table: SinkTable) -> str:
        """The table's name in the options, which those of that table alone must repeat."""
        routed = self.route(stream)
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
