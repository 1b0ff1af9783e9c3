"""How Altinity's sink fills a table. It takes only envelopes, and flags a deleted row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import SinkBehaviour, SinkMapping, Upsert
from cdclint.model.message import Event, Field, Format, Step, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Merging, SinkTable, Warehouse
from cdclint.sinks import options, reshape
from cdclint.sinks.clickhouse.altinity import columns
from cdclint.sinks.clickhouse.altinity.columns import DELETE_COLUMN, EngineColumns
from cdclint.sinks.clickhouse.altinity.routes import TABLE_MAP, AltinityRoutes
from cdclint.sinks.clickhouse.altinity.types import AltinityTypes
from cdclint.sinks.clickhouse.types.server import ClickHouseServer
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target
from cdclint.warehouses.lineage import Lineage

_CREATE = "auto.create.tables"
_EVOLVE = "schema.evolution"
_IGNORE_DELETE = "ignore_delete"
_ADD_A_FLAG = (
    "add the column is_deleted UInt8 as the engine's second argument, or name an Int8 column in"
    f" {DELETE_COLUMN}"
)


def is_altinitys(connector: Connector) -> bool:
    """Whether a ClickHouse sink is Altinity's. ClickHouse's own has the same simple name."""
    if "." in connector.class_name:
        return connector.class_name.startswith("com.altinity.")
    return "clickhouse.server.url" in connector.options


class AltinitySink(SinkConnector):
    routing_options = (TABLE_MAP,)
    behaviour_options = (DELETE_COLUMN, _IGNORE_DELETE, columns.METADATA, columns.RAW_DATA)

    def __init__(self, connector: Connector, warehouse: Warehouse) -> None:
        super().__init__(connector)
        self.creates_tables = connector.flag(_CREATE)
        self._routes = AltinityRoutes(connector)
        self._server = ClickHouseServer(warehouse)
        self._declared = {table.bare_name for table in warehouse.tables}

    def route(self, stream: Stream) -> Sequence[Target]:
        return [self._routes.target(stream)]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        return self._routes.fix(stream, table)

    def map_entries(self) -> Sequence[MapEntry]:
        tables = self._routes.tables
        return [MapEntry(topic, table, tables.location) for topic, table in tables.pairs]

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        engine, fault = EngineColumns.of(table, self.connector), self._shape_fault(stream)
        rows = self._rows(stream, table, engine)
        behaviour = SinkBehaviour(
            AltinityTypes(rows, self._server),
            requires_fields=True,
            adds_columns=self.connector.flag(_EVOLVE),
        )
        # A record that is passed over has no columns to check.
        mapping = SinkMapping(table, rows, () if fault else lineage.reads(table), behaviour)
        key = table.deduplication
        fixes = [f"remove {_IGNORE_DELETE}"] if self.connector.flag(_IGNORE_DELETE) else []
        fixes += () if engine.flag else [_ADD_A_FLAG]
        if key and key.merging is Merging.REPLACING and fixes and not fault:
            mapping = replace(mapping, upsert=Upsert(key, False, ", and ".join(fixes)))
        return replace(mapping, shape_fault=fault)

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        connector = self.connector
        yield from options.invalid_choices(
            connector, dict.fromkeys((_CREATE, _EVOLVE), ("true", "false"))
        )
        yield from self._routes.faults()
        taken = [stream for stream in streams if not self._shape_fault(stream)]
        for stream in list(filter(_has_no_struct_key, taken))[:1]:
            cause = f"it needs the key on {stream.topic} to be a struct, with its schema"
            fix = options.schemas_fix("key") + ", and do not extract the key's field"
            yield options.cannot_write(connector, "key.converter", cause, fix)
        for stream in taken if self.creates_tables else ():
            if self._routes.target(stream).name not in self._declared:
                yield from self._creation_faults(stream)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        yield from self._routes.table_faults(stream, table)
        engine, sent = EngineColumns.of(table, self.connector), _row_names(stream)
        for name, role in ((engine.version, "version"), (engine.flag, "delete flag")):
            if name in sent and not stream.unmodelled:
                message = (
                    f"{self.connector.name} writes its own {role} to {table.name}.{name}.\nThe"
                    f" values of {stream.table.qualified_name}.{name} are lost, with no error."
                )
                fix = f"give the engine a column of its own for the {role}"
                where = table.deduplication.location if table.deduplication else table.location
                yield options.rejected_field(self.connector, where, message, fix)

    def skips_errors(self) -> Step | None:
        """It writes from threads of its own, which `errors.tolerance` does not reach."""
        return None

    def _shape_fault(self, stream: Stream) -> Step | None:
        value = reshape.typical_value(stream)
        if value is None or stream.unmodelled:
            return None
        if not stream.has_schema:
            effect, fix = "a record with no schema", options.schemas_fix("value")
        elif not (value.schema.field("op") and value.schema.field("after")):
            effect = "a record that is not a Debezium envelope"
            fix = "remove the transform that opens the envelope, as this sink does that itself"
        else:
            return None
        return Step(self.connector.location, "Altinity's sink", f"writes nothing for {effect}", fix)

    def _rows(self, stream: Stream, table: SinkTable, engine: EngineColumns) -> Stream:
        connector, metadata = self.connector, columns.metadata_fields(self.connector, table)

        def added(event: Event, envelope: Field) -> Iterable[Field]:
            return (*engine.fields(event), *metadata)

        unmodelled = stream.unmodelled or self._replays_ddl(stream, table)
        if self._shape_fault(stream):
            return stream
        step = options.step(connector, "connector.class", "opens the envelope")
        rows = replace(reshape.unwrap(stream, step, added), unmodelled=unmodelled)
        if connector.flag(_IGNORE_DELETE) and Event.DELETE in rows.records:
            cause = options.step(connector, _IGNORE_DELETE, "is on")
            records = dict(rows.records)
            del records[Event.DELETE]
            rows = replace(rows, records=records, lost={**rows.lost, Event.DELETE: cause})
        return rows

    def _replays_ddl(self, stream: Stream, table: SinkTable) -> Unknown | None:
        has_ddl = reshape.source_constants(stream).get("connector") in ("mysql", "mariadb")
        if not (self.connector.embedded and has_ddl) or self.connector.flag("disable.ddl"):
            return None
        reason = (
            "Altinity's lightweight connector replays MySQL's DDL on ClickHouse, so the columns"
            " there are not checked against the files."
        )
        return Unknown(self.connector.location, reason)

    def _creation_faults(self, stream: Stream) -> Iterator[ConfigFault]:
        connector, source = self.connector, stream.table.qualified_name
        if stream.typical and stream.typical.key is None and not stream.table.incomplete:
            message = (
                f"{source} has no key, so Altinity's sink before version 2.11 creates its table"
                " with ORDER BY tuple().\nAll its rows are merged into one, with no error."
            )
            fix = "give the table a primary key, or create its ClickHouse table yourself"
            yield options.refused(connector, _CREATE, message, fix, proven=False)
        if (flag := columns.delete_column(connector)) in _row_names(stream):
            message = (
                f"{connector.name} may fail to create the table for {source}, whose column {flag}"
                " has the name of the connector's own delete flag."
            )
            fix = f"set {DELETE_COLUMN} to a name that no source column has"
            yield options.refused(connector, DELETE_COLUMN, message, fix, proven=False)


def _row_names(stream: Stream) -> set[str]:
    rows = (each for each in reshape.value_fields(stream) if each.name == "after")
    return {field.name for row in rows for field in row.schema.fields}


def _has_no_struct_key(stream: Stream) -> bool:
    is_keyed = stream.typical is not None and stream.typical.key is not None
    return is_keyed and (
        stream.key_encoding.format is Format.JSON or reshape.has_primitive_key(stream)
    )
