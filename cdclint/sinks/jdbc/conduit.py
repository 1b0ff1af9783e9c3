"""Conduit's Postgres destination, which upserts each record by its key and changes no table."""

from collections.abc import Iterable, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import Misroute, SinkBehaviour, SinkMapping
from cdclint.model.message import Step, Stream
from cdclint.model.record import replace
from cdclint.model.warehouse import Deduplication, DefaultKind, SinkTable, SinkType, Warehouse
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.statements import generated_fault
from cdclint.sinks.jdbc.types import POSTGRES_NUMBERS
from cdclint.sinks.protocol import SinkConnector, Target
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import NUMBERS, TypeFamily, family_of
from cdclint.sinks.types.mismatches import TypeMismatch, refusal
from cdclint.sinks.types.wire import Wire, WireValue
from cdclint.sinks.upserts import upserting
from cdclint.warehouses.lineage import Lineage

_WINDOW = "dead-letter-queue.window-size"


class PgxTypes(TypeChecker):
    """Its driver encodes a value for the column's own type, and casts nothing."""

    numbers = POSTGRES_NUMBERS

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        family = family_of(column)
        if value.wire is Wire.DECIMAL and column.name == "numeric" and not column.arguments:
            fix = "give the column a precision and a scale"
            rounds = TypeMismatch("has no scale, so Conduit rounds it to a whole number", fix)
            return None if value.scale == 0 else rounds
        takes = {
            Wire.DECIMAL: {TypeFamily.DECIMAL},
            Wire.BOOLEAN: {TypeFamily.BOOLEAN, TypeFamily.JSON},
            Wire.INTEGER: NUMBERS | {TypeFamily.JSON},
            Wire.FLOAT: NUMBERS | {TypeFamily.JSON},
        }
        if value.wire in takes and family not in (*takes[value.wire], TypeFamily.OTHER):
            return refusal()
        return super().stores(value, column)


class ConduitPostgresSink(SinkConnector):
    routing_options = ("table",)

    def __init__(self, connector: Connector, warehouse: Warehouse) -> None:
        super().__init__(connector)
        self._has_ddl = bool(warehouse.tables)

    def route(self, stream: Stream) -> Sequence[Target]:
        name = stream.topic.partition("/")[2]
        why = "table gives that name, which Conduit quotes whole"
        if "table" not in self.connector.options:
            why = "it takes the name of the record's collection"
        return [Target(name, (), self.connector.where("table"), why)]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        return f"set the destination's table to {table.bare_name}, or to a template that gives it"

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        key, where = reshape.key_names(stream), self.connector.location
        rows = reshape.with_key_fields(stream)
        fix = "leave it out with field.exclude"
        strict = Step(where, self.connector.name, "adds no column", fix)
        types = PgxTypes(rows, self.sound)
        behaviour = SinkBehaviour(types, requires_fields=True, rejects_extra_fields=strict)
        mapping = SinkMapping(table, rows, lineage.reads(table), behaviour, transport="conduit")
        return upserting(mapping, Deduplication(key, where, "record key"), None) if key else mapping

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        key = reshape.key_names(stream)
        sent = {*key, *(each.name for each in reshape.value_fields(stream))}
        if stream.unmodelled or stream.table.incomplete:
            return
        if key and set(key) not in map(set, table.unique_keys):
            cause = f"an upsert needs a unique key on ({', '.join(key)}), which {table.name} lacks"
            fix = f"add PRIMARY KEY ({', '.join(key)}) to it"
            fault = options.cannot_write(self.connector, "table", cause, fix)
            yield replace(fault, location=table.location)
        elif key and sent == set(key):
            cause = f"its upsert into {table.name} has no column to set besides the key"
            yield options.cannot_write(self.connector, "table", cause, "send one more column")
        for column in table.columns:
            is_generated = column.identity_always or column.default_kind is DefaultKind.COMPUTED
            if is_generated and column.name in sent:
                yield generated_fault(self.connector, table, column)

    def undeclared_table_faults(self, stream: Stream, table: SinkTable) -> Iterable[Misroute]:
        if self._has_ddl:
            message = (
                f"{self.connector.name} writes {stream.table.qualified_name} to {table.name}, which"
                " the DDL lacks.\nConduit creates no table, so its first row stops the pipeline."
            )
            fix = f"create {table.name} first, or leave it out of the source's tables"
            where, sink = self.connector.location, self.connector.id
            yield Misroute(where, message, fix, False, connector=sink, topic=stream.topic)

    def skips_errors(self) -> Step | None:
        where, is_open = self.connector.where(_WINDOW), self.connector.text(_WINDOW) == "0"
        return Step(where, "window-size: 0", "passes over a record that fails") if is_open else None
