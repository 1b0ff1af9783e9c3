"""The row that Snowflake's connector makes of a record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping
from cdclint.model.message import Step, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkColumn, SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target
from cdclint.sinks.routing.tables import lies_with
from cdclint.sinks.snowflake import refusals
from cdclint.sinks.snowflake import settings as keys
from cdclint.sinks.snowflake.names import SnowflakeNames
from cdclint.sinks.snowflake.settings import CONTENT, METADATA, SCHEMATIZATION
from cdclint.sinks.snowflake.types import SnowflakeTypes
from cdclint.sinks.upserts import has_null_values
from cdclint.warehouses.lineage import Lineage


class SnowflakeSink(SinkConnector):
    routing_options = (keys.TABLE_MAP, keys.REPLACEMENT, keys.SANITIZATION)
    behaviour_options = (SCHEMATIZATION, keys.VALIDATION, keys.NORMALIZATION)

    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._settings = keys.settings_of(connector)
        self._names = SnowflakeNames(connector, self._settings)
        self.creates_tables = connector.text("snowflake.autocreate.table.type").lower() != "none"

    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        return self._names.route(stream.topic)

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        targets = self.route(stream)
        name = table.bare_name
        target = None if isinstance(targets, Unknown) else targets[0]
        fixes = []
        if target is None or target.name != name:
            if name != name.upper() and not self._settings.v4:
                return f"rename {table.name} to {name.upper()}, as version 3 quotes no name"
            entry = name if name == name.upper() and "." not in name else f'"{name}"'
            fixes.append(self._names.map.fix(stream.topic, entry))
        if target is not None and not (fixes and lies_with(table, target)):
            fixes.append(f"set {keys.DATABASE} and {keys.SCHEMA} to those of {table.name}")
        return ", and ".join(fixes)

    def map_entries(self) -> Sequence[MapEntry]:
        return self._names.entries()

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        settings = self._settings
        if settings.v4 and not settings.validates and refusals.has_own_pipe(table):
            reason = (
                f"The pipe {table.bare_name} decides what fills the table, so it is not checked."
            )
            stream = replace(
                stream, unmodelled=Unknown(table.location, reason, sink_table=table.name)
            )
        behaviour = SinkBehaviour(SnowflakeTypes(stream, settings))
        mapping = SinkMapping(table, stream, lineage.reads(table, _path), behaviour)
        return self._in_columns(mapping) if settings.schematizes else self._in_one_column(mapping)

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        yield from self._names.faults()
        yield from refusals.of_options(self.connector, self._settings)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        yield from refusals.of_table(self.connector, self._settings, table)
        if self._settings.schematizes and has_null_values(stream) and not refusals.evolves(table):
            yield from refusals.of_null_values(self.connector, table)

    def _in_columns(self, mapping: SinkMapping) -> SinkMapping:
        settings, table, stream = self._settings, mapping.table, mapping.stream
        # Ignoring case is the same as upper-casing, and keeps the fields' own names in findings.
        quoted = any(column.name != column.name.upper() for column in table.columns)
        exact = settings.validates and (quoted or not settings.upper_cases_fields)
        if exact and settings.upper_cases_fields:
            stream = reshape.map_values(stream, lambda _, value: reshape.renamed(value, str.upper))
        no_evolution = Step(
            table.location,
            "ENABLE_SCHEMA_EVOLUTION",
            "is not set on the table",
            "set ENABLE_SCHEMA_EVOLUTION = TRUE on it",
        )
        evolves = refusals.evolves(table)
        behaviour = replace(
            mapping.behaviour,
            name_match=NameMatch.EXACT if exact else NameMatch.IGNORE_CASE,
            requires_fields=not evolves,
            rejects_extra_fields=no_evolution if settings.validates else None,
            adds_columns=evolves,
        )
        return replace(mapping, stream=stream, behaviour=behaviour)

    def _in_one_column(self, mapping: SinkMapping) -> SinkMapping:
        stream = reshape.map_values(
            mapping.stream, lambda _, value: reshape.struct_of("", [replace(value, name=CONTENT)])
        )
        fix = f"set {SCHEMATIZATION}=true"
        if not (self._settings.v4 or refusals.streams_rows(self.connector)):
            fix += f" and {refusals.streaming_options(self.connector)}"
        fix += f" on the sink connector, or read {CONTENT}:path in a view"
        table, fault = mapping.table, None
        names = {column.name for column in table.columns}
        if names and CONTENT not in names and not table.incomplete and not self._settings.v4:
            effect = f"is off, so each record goes whole into {CONTENT}, which the table lacks"
            fault = options.step(self.connector, SCHEMATIZATION, effect, fix)
        fix = fix if names - {CONTENT, METADATA} else ""
        behaviour = replace(mapping.behaviour, requires_fields=True, shape_fix=fix)
        return replace(mapping, stream=stream, behaviour=behaviour, shape_fault=fault)


def _path(column: SinkColumn) -> tuple[str, ...] | None:
    return None if column.name == METADATA else (column.name,)
