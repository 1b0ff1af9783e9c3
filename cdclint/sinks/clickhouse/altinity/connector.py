"""How Altinity's sink fills a table. It takes only envelopes, and flags a deleted row."""

from collections.abc import Iterator, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import SinkBehaviour, SinkMapping, Upsert
from cdclint.model.message import (
    UNKNOWN_TYPE,
    ConnectType,
    Event,
    Field,
    Format,
    Schema,
    Step,
    Stream,
)
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Merging, SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.clickhouse.altinity.routes import AltinityRoutes
from cdclint.sinks.clickhouse.altinity.types import AltinityTypes
from cdclint.sinks.clickhouse.types.server import ClickHouseServer
from cdclint.warehouses.lineage import Lineage

_CREATE = "auto.create.tables"
_EVOLVE = "schema.evolution"
_IGNORE_DELETE = "ignore_delete"
_DELETE_COLUMN = "replacingmergetree.delete.column"
_METADATA = "store.kafka.metadata"
_RAW_DATA = "store.raw.data"
_METADATA_COLUMNS = (
    *("_topic", "_key", "_offset", "_timestamp", "_timestamp_ms", "_partition", "_ts_ms"),
    *("_server_id", "_gtid", "_binlog_file", "_binlog_pos", "_binlog_row", "_server_thread"),
)
_ADD_A_FLAG = (
    "add the column is_deleted UInt8 as the engine's second argument, or name an Int8 column in"
    f" {_DELETE_COLUMN}"
)


def is_altinitys(connector: Connector) -> bool:
    """Whether a ClickHouse sink is Altinity's. ClickHouse's own has the same simple name."""
    if "." in connector.class_name:
        return connector.class_name.startswith("com.altinity.")
    return "clickhouse.server.url" in connector.options


class AltinitySink(AltinityRoutes):
    behaviour_options = (_DELETE_COLUMN, _IGNORE_DELETE, _METADATA, _RAW_DATA)

    def __init__(self, connector: Connector, server: ClickHouseServer) -> None:
        super().__init__(connector)
        self.creates_tables = connector.flag(_CREATE)
        self._server = server
        self._declared = {table.bare_name for table in server.warehouse.tables}
        self._delete_column = connector.text(_DELETE_COLUMN, "sign")

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        fault, key = self._shape_fault(stream), table.deduplication
        rows = stream if fault else self._rows(stream, table)
        types, evolves = AltinityTypes(rows, self._server), self.connector.flag(_EVOLVE)
        behaviour = SinkBehaviour(types, requires_fields=True, adds_columns=evolves)
        if fault:  # A record that is passed over has no columns to check.
            return SinkMapping(table, rows, (), behaviour, shape_fault=fault)
        fixes = [f"remove {_IGNORE_DELETE}"] if self.connector.flag(_IGNORE_DELETE) else []
        fixes += () if self._engine_columns(table)[1] else [_ADD_A_FLAG]
        upsert = None
        if key and key.merging is Merging.REPLACING and fixes:
            upsert = Upsert(key, False, ", and ".join(fixes))
        return SinkMapping(table, rows, lineage.reads(table), behaviour, upsert=upsert)

    def faults(self, streams: Sequence[Stream]) -> Iterator[ConfigFault]:
        connector, switches = self.connector, dict.fromkeys((_CREATE, _EVOLVE), ("true", "false"))
        yield from options.invalid_choices(connector, switches)
        yield from super().faults(streams)
        taken = [stream for stream in streams if not self._shape_fault(stream)]
        for stream in list(filter(_has_no_struct_key, taken))[:1]:
            cause = f"it needs the key on {stream.topic} to be a struct, with its schema"
            fix = options.schemas_fix("key") + ", and do not extract the key's field"
            yield options.cannot_write(connector, "key.converter", cause, fix)
        for stream in taken if self.creates_tables else ():
            if self.route(stream)[0].name not in self._declared:
                yield from self._creation_faults(stream)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterator[ConfigFault]:
        yield from super().table_faults(stream, table)
        for name, role in zip(self._engine_columns(table), ("version", "delete flag"), strict=True):
            if name in _row_names(stream) and not stream.unmodelled:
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

    def _engine_columns(self, table: SinkTable) -> tuple[str, str]:
        """The version and the delete flag, which it reads off its own target's engine and fills."""
        key = table.deduplication
        if key is None or key.merging not in (Merging.REPLACING, Merging.COLLAPSING):
            return "", ""
        named = (each.name for each in table.columns if each.name == self._delete_column)
        return key.version, key.flag or next(named, "")

    def _rows(self, stream: Stream, table: SinkTable) -> Stream:
        connector, key = self.connector, table.deduplication
        version, flag = self._engine_columns(table)
        live, deleted = ("0", "1") if key and key.flag and not key.collapses else ("1", "-1")
        metadata = set(_METADATA_COLUMNS if connector.flag(_METADATA) else ())
        if connector.flag(_RAW_DATA):
            metadata.add(connector.text(f"{_RAW_DATA}.column"))

        def added(event: Event) -> Iterator[Field]:
            if version:
                yield Field(version, UNKNOWN_TYPE, optional=False)
            if flag:
                value = deleted if event is Event.DELETE else live
                yield Field(flag, Schema(ConnectType.INT8), optional=False, constant=value)
            yield from (Field(e.name, UNKNOWN_TYPE) for e in table.columns if e.name in metadata)

        rows = reshape.unwrap(stream, connector, "connector.class", added)
        if connector.flag(_IGNORE_DELETE) and Event.DELETE in rows.records:
            cause = options.step(connector, _IGNORE_DELETE, "is on")
            rows = reshape.without_event(rows, Event.DELETE, cause)
        return replace(rows, unmodelled=stream.unmodelled or self._replays_ddl(stream))

    def _replays_ddl(self, stream: Stream) -> Unknown | None:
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
        if (flag := self._delete_column) in _row_names(stream):
            message = (
                f"{connector.name} may fail to create the table for {source}, whose column {flag}"
                " has the name of the connector's own delete flag."
            )
            fix = f"set {_DELETE_COLUMN} to a name that no source column has"
            yield options.refused(connector, _DELETE_COLUMN, message, fix, proven=False)


def _row_names(stream: Stream) -> set[str]:
    rows = (each for each in reshape.value_fields(stream) if each.name == "after")
    return {field.name for row in rows for field in row.schema.fields}


def _has_no_struct_key(stream: Stream) -> bool:
    is_keyed = stream.typical is not None and stream.typical.key is not None
    is_schemaless = stream.key_encoding.format is Format.JSON
    return is_keyed and (is_schemaless or reshape.has_primitive_key(stream))
