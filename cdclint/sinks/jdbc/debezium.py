"""Debezium's JDBC sink, which opens the envelope and knows Debezium's types."""

import re
from collections.abc import Iterable, Iterator, Sequence

from cdclint.capture import jdbc_sink as releases
from cdclint.capture.releases import ALWAYS, RELEASES
from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Event, Format, Step, Stream
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkTable, Warehouse
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc.connector import JdbcSink
from cdclint.sinks.jdbc.debezium_rows import DebeziumKey, FieldLists, opened, under_source_names
from cdclint.sinks.jdbc.settings import DEBEZIUM, DELETE, INSERT_MODE
from cdclint.sinks.jdbc.types import DebeziumJdbcTypes
from cdclint.sinks.protocol import Target
from cdclint.warehouses.lineage import Lineage

_FORMATS = ("collection.name.format", "table.name.format")
_TABLE_STRATEGIES = ("collection.naming.strategy", "table.naming.strategy")
_COLUMN_STRATEGY = "column.naming.strategy"
_INCLUDE, _EXCLUDE = releases.FIELD_LISTS
_SOURCE_FIELD = re.compile(r"\$\{source\.(\w+)\}")
_KEY_MODES = ("record_key", "record_value", "record_header")


class DebeziumJdbcSink(JdbcSink):
    names = DEBEZIUM
    minds_case = True
    types = DebeziumJdbcTypes
    routing_options = _FORMATS
    behaviour_options = (
        *(names.key_mode, names.key_fields, names.evolve, names.quote),
        *(INSERT_MODE, DELETE, _INCLUDE, _EXCLUDE),
    )

    def __init__(self, connector: Connector, warehouse: Warehouse, debezium: Version) -> None:
        # Beside a source that is older than any JDBC sink, it must be of a release of its own.
        self.release = release = debezium if releases.EXISTS.covers(debezium) else RELEASES[-1]
        self._written = connector
        known = {k: v for k, v in connector.options.items() if self._knows(k)}
        connector = replace(connector, options=known)
        self._lists = FieldLists(connector)
        super().__init__(connector, warehouse, DebeziumKey(connector, release, self._lists))
        self.creates_tables = self.evolves
        self.quotes = connector.flag(self.names.quote)
        self.overrides_identity = releases.OVERRIDES_IDENTITY.covers(release)
        if releases.DELETES_BY_VALUE.covers(release):
            self.deleting_key_modes = _KEY_MODES
        validates = ("validate-only",) if releases.VALIDATES_ONLY.covers(release) else ()
        self.choices = {
            self.names.key_mode: ("none", "kafka", *_KEY_MODES),
            self.names.evolve: ("none", "basic", *validates),
        }
        formats = list(filter(self._knows, _FORMATS))
        self._format = next(filter(connector.text, formats), formats[0])

    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        if unknown := self._own_strategy(*_TABLE_STRATEGIES):
            return unknown
        form = options.text(self.connector, self._format, "${topic}")
        name = form.replace("${topic}", stream.topic.replace(".", "_"))
        why = f"{self._format} is {form}"
        why += ", in which the topic's dots become underscores" if "${topic}" in form else ""
        if _SOURCE_FIELD.search(form):
            if not releases.READS_SOURCE_NAMES.covers(self.release):
                why += f", and ${{source.…}} {releases.READS_SOURCE_NAMES.lack(self.release)}"
                return [self.target([name], self._format, why, reachable=False)]
            if not reshape.is_envelope(stream):
                why = f"{self._format} names a source field, which only an envelope has"
                return stream.unmodelled or [self.target([""], self._format, why, reachable=False)]
            known = reshape.source_constants(stream)
            name = _SOURCE_FIELD.sub(lambda field: known.get(field[1]) or "*", name)
        parts = (name if self.quotes or self.is_mysql else name.lower()).split(".")
        return [self.target(parts, self._format, why)]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        by_source = releases.READS_SOURCE_NAMES.covers(self.release) and reshape.is_envelope(stream)
        if by_source and table.bare_name == stream.table.name:
            value = ".".join((*table.qualifiers, "${source.table}"))
            fix = f"set {self._format}={self.connector.escaped(self._format, value)}"
        else:
            fix = f"set {self._format}={table.name}, or rename the topic with a RegexRouter"
        keeps_case = self.quotes or self.is_mysql or table.name == table.name.lower()
        return fix if keeps_case else f"set {self.names.quote}=true, and {fix}"

    def rows(self, stream: Stream) -> Stream:
        key = self.key.fields(stream)
        rows = self.key.added_to(self._lists.applied(opened(stream, self.connector), key), key)
        if releases.READS_SOURCE_NAMES.covers(self.release):
            rows = under_source_names(rows, self.connector)
        # A list may hold the keys of several tables, and this one's is then not known.
        unknown = rows.unmodelled or (rows.table.incomplete if len(self.key.listed) > 1 else None)
        return replace(rows, unmodelled=unknown or self._own_strategy(_COLUMN_STRATEGY))

    def adds_column_for(self, name: str, table: SinkTable) -> bool:
        if self.is_mysql:  # It tries, and MySQL refuses a name that differs only in case.
            return super().adds_column_for(name, table)
        return all(column.name != name for column in table.columns)

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        mapping = super().mapping(stream, table, lineage)
        if mapping.upsert and not self._can_see_deletes(stream):
            fix = "remove the unwrap, as this sink opens the envelope itself"
            fix += "" if self.deletes else f", and set {DELETE}=true on the sink"
            name = f"the JDBC sink of Debezium {self.release}"
            skips = Step(self.connector.location, name, "does not delete on a tombstone")
            lost = {**mapping.stream.lost, Event.DELETE: skips}
            upsert = replace(mapping.upsert, applies_deletes=False, delete_fix=fix)
            return replace(mapping, stream=replace(mapping.stream, lost=lost), upsert=upsert)
        return mapping

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        connector = self.connector
        yield from self._premature_options()
        if connector.text(_INCLUDE) and connector.text(_EXCLUDE):
            cause = f"it has both {_INCLUDE} and {_EXCLUDE}"
            yield options.does_not_start(connector, _EXCLUDE, cause, "keep only one of them")
        yield from super().faults(streams)
        named = _SOURCE_FIELD.findall(connector.text(self._format))
        for stream in streams:
            known = reshape.source_constants(stream) if reshape.is_envelope(stream) else {}
            for name in (name for name in named if known and name not in known):
                cause = f"{self._format} names source.{name}, which the envelope does not have"
                fix = "correct it; cdclint topics lists the fields of source"
                yield options.cannot_write(connector, self._format, cause, fix)
        sends_tombstones = any(Event.TOMBSTONE in stream.records for stream in streams)
        by_value = self.key.mode == "record_value"
        takes = releases.SKIPS_KEYLESS_TOMBSTONES if by_value else releases.TAKES_TOMBSTONES
        if sends_tombstones and not takes.covers(self.release):
            why = ", which has no value to take a key from" if by_value else ""
            message = f"Before Debezium {takes.first}, {connector.name} fails on a tombstone{why}."
            fix = "set tombstones.on.delete=false on the source connector"
            yield options.refused(connector, DELETE, message, fix, proven=False)

    def skips_errors(self) -> Step | None:
        reports = releases.REPORTS_ERRANT_RECORDS.covers(self.release)
        return super().skips_errors() if reports else None

    def _knows(self, key: str) -> bool:
        return releases.OPTIONS.get(key, ALWAYS).covers(self.release)

    def _premature_options(self) -> Iterator[ConfigFault]:
        for key, span in releases.OPTIONS.items():
            former = releases.FORMER_NAMES.get(key)
            is_ignored = not (self._knows(key) or former in self._written.options)
            if is_ignored and self._written.text(key):
                message = f"{key} {span.lack(self.release)}, and is ignored with no error."
                fix = f"rename it to {former}" if former else f"upgrade to Debezium {span.first}"
                yield options.ignored(self._written, key, message, fix)

    def _can_see_deletes(self, stream: Stream) -> bool:
        """Before 3.0, a null value is a delete only while it has its schema."""
        if releases.DELETES_ON_TOMBSTONES.covers(self.release) or reshape.is_envelope(stream):
            return True
        delete = stream.records.get(Event.DELETE)
        if delete is not None and delete.value is not None:
            return False
        is_unknown = stream.unmodelled or stream.value_encoding.format is Format.UNKNOWN
        return bool(is_unknown) or self.null_has_schema(stream)

    def _own_strategy(self, *keys: str) -> Unknown | None:
        for key in filter(self.connector.text, keys):
            if not self.connector.text(key).rpartition(".")[2].startswith("Default"):
                reason = f"{key} names a class that is not modelled, so its names are not checked."
                return Unknown(self.connector.where(key), reason)
        return None
