"""What the two JDBC connectors share: how a row is inserted, updated and deleted."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping
from cdclint.model.message import Event, Field, Format, Step, Stream
from cdclint.model.warehouse import Deduplication, SinkTable, Warehouse
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.keys import RowKey, failure
from cdclint.sinks.jdbc.types import URL, JdbcTypes
from cdclint.sinks.protocol import SinkConnector, Target
from cdclint.sinks.types.wire import WireValue
from cdclint.sinks.upserts import deletes_off, upserting
from cdclint.warehouses.lineage import Lineage

INSERT_MODE = "insert.mode"
DELETE = "delete.enabled"
_SCHEMA_IN_URL = {"postgres": r"currentSchema=(\w+)", "mysql": r"//[^/]*/(\w+)"}


@dataclass(frozen=True, slots=True)
class Spelling:
    """One JDBC connector's names for the options that Debezium's and Confluent's both have."""

    key_mode: str
    key_fields: str
    evolve: str
    evolve_on: str
    deleting_key_modes: tuple[str, ...]


class JdbcSink(SinkConnector):
    spelling: Spelling

    def __init__(self, connector: Connector, warehouse: Warehouse) -> None:
        super().__init__(connector)
        words = self.spelling
        self._dialect = warehouse.dialect
        self._tables = {table.name for table in warehouse.tables}
        self.is_mysql = self.ignores_table_case = warehouse.dialect == "mysql"
        self.deletes = connector.flag(DELETE)
        self.evolves = connector.text(words.evolve).lower() == words.evolve_on
        self._key = RowKey(connector, words.key_mode, words.key_fields)
        self._cannot_delete = self.deletes and self._key.mode not in words.deleting_key_modes
        self._mode = connector.text(INSERT_MODE, "insert").lower()
        self._by_record_key = f"{words.key_mode}=record_key"

    @abstractmethod
    def row(self, stream: Stream) -> Stream:
        """The values as rows, with only the fields that the connector's own lists keep."""

    @abstractmethod
    def understands(self, value: WireValue) -> bool:
        """Whether the connector binds the field's logical type as an SQL date, time or number."""

    def target(self, parts: Sequence[str], key: str, why: str, reachable: bool = True) -> Target:
        """An unqualified name means the connection's own schema, if the DDL has it there."""
        *qualifiers, name = parts
        url = re.search(_SCHEMA_IN_URL[self._dialect], self.connector.text(URL))
        schema = url[1] if url else "public"
        if not qualifiers and f"{schema}.{name}" in self._tables:
            qualifiers = [schema]
        where = self.connector.where(key if key in self.connector.options else "topics")
        return Target(name, tuple(qualifiers), where, why, reachable)

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        row = self._key.added_to(self.row(stream))
        behaviour = SinkBehaviour(
            JdbcTypes(row, self.connector, self.is_mysql, self.understands),
            name_match=NameMatch.IGNORE_CASE,
            requires_fields=True,
            rejects_extra_fields=self._strictness(),
        )
        written = _without_addable_fields(row, table) if self.evolves else row
        mapping = SinkMapping(table, written, lineage.reads(table), behaviour)
        key = None if self._mode == "insert" else self._deduplication(row, table)
        if key is None or self._cannot_delete:
            return mapping
        # A tombstone has no value to take a key from.
        opens = len(self.spelling.deleting_key_modes) > 1 and reshape.is_envelope(stream)
        if self._key.mode == "record_key" or opens:
            off = None if self.deletes else deletes_off(self.connector, DELETE, f"{DELETE}=true")
        else:
            remedy = f"{DELETE}=true and {self._by_record_key}"
            off = deletes_off(self.connector, self.spelling.key_mode, remedy)
        return upserting(mapping, key, off)

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        words, fix = self.spelling, f"set {self._by_record_key}"
        if self._cannot_delete:
            cause = f"{DELETE} needs a {words.key_mode} of {' or '.join(words.deleting_key_modes)}"
            yield failure(self.connector, DELETE, cause, fix)
        elif self._mode == "upsert" and self._key.mode == "none":
            yield failure(self.connector, INSERT_MODE, f"an upsert needs {words.key_mode}", fix)
        yield from self._key.faults([self.row(stream) for stream in streams])
        yield from self._schemaless(streams)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        unique = [_folded(key) for key in table.unique_keys]
        row = self.row(stream)
        key = () if self._key.absent(row) else self._key.columns(row)
        if self._mode == "upsert" and key and not self.is_mysql:
            if _folded(key) not in unique:
                columns = ", ".join(key)
                cause = f"an upsert needs a unique key on ({columns}), which {table.name} lacks"
                fix = f"add PRIMARY KEY ({columns}) to it"
                yield failure(self.connector, self.spelling.key_mode, cause, fix)
        elif self._mode == "insert" and Event.UPDATE in stream.records:
            carried = _folded(each.name for each in reshape.value_fields(row) if each.origin)
            source_key = _folded(stream.table.primary_key)
            if source_key in unique and source_key <= carried:
                message = (
                    f"{self.connector.name} only inserts, so the first update of"
                    f" {stream.table.qualified_name} breaks the unique key of {table.name}."
                )
                fix = f"set {INSERT_MODE}=upsert and {self._by_record_key}"
                yield options.refused(self.connector, INSERT_MODE, message, fix, proven=False)

    def skips_errors(self) -> Step | None:
        return options.reported_tolerance(self.connector)

    def _schemaless(self, streams: Sequence[Stream]) -> Iterator[ConfigFault]:
        formats = {("value", stream.value_encoding.format) for stream in streams}
        if self._key.mode == "record_key":
            formats |= {("key", stream.key_encoding.format) for stream in streams}
        sides = [side for side in ("value", "key") if (side, Format.JSON) in formats]
        if sides:
            switches = [f"{side}.converter.schemas.enable" for side in sides]
            cause = f"it needs the schema of the {' and the '.join(sides)}, which plain JSON lacks"
            fix = f"set {' and '.join(switches)} to true on both connectors, or use Avro"
            yield failure(self.connector, switches[0], cause, fix)

    def _deduplication(self, row: Stream, table: SinkTable) -> Deduplication | None:
        if not (self.is_mysql and self._mode == "upsert"):
            return self._key.deduplication(row)
        # ON DUPLICATE KEY UPDATE goes by the table's own key.
        unique = table.unique_keys
        return Deduplication(unique[0], table.location, "primary key") if unique else None

    def _strictness(self) -> Step:
        words = self.spelling
        if self.evolves:
            effect = "adds a column only for a field that is optional or has a default"
            return options.step(self.connector, words.evolve, effect)
        fix = f"set {words.evolve}={words.evolve_on}"
        return options.step(self.connector, words.evolve, "is off", fix)


def _folded(names: Iterable[str]) -> set[str]:
    return {name.lower() for name in names}


def _without_addable_fields(row: Stream, table: SinkTable) -> Stream:
    """Leave out the fields that the connector will make columns for."""
    columns = _folded(column.name for column in table.columns)

    def stays(field: Field) -> bool:
        addable = (field.optional or field.has_default) and not field.schema.fields
        return field.name.lower() in columns or not addable

    def kept(event: Event, value: Field) -> Field:
        fields = tuple(filter(stays, value.schema.fields))
        return replace(value, schema=replace(value.schema, fields=fields))

    return reshape.map_values(row, kept)
