"""The row that Snowflake's connector makes of a record."""

from collections.abc import Iterable, Iterator, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping
from cdclint.model.message import ConnectType, Event, Field, Schema, Step, Stream
from cdclint.model.record import replace
from cdclint.model.warehouse import SinkColumn, SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.snowflake import refusals
from cdclint.sinks.snowflake import settings as keys
from cdclint.sinks.snowflake.names import SnowflakeRoutes
from cdclint.sinks.snowflake.settings import CONTENT, METADATA, SCHEMATIZATION
from cdclint.sinks.snowflake.types import SnowflakeTypes
from cdclint.sinks.upserts import has_null_values
from cdclint.warehouses.lineage import Lineage

_EVOLVE = "ENABLE_SCHEMA_EVOLUTION"


class SnowflakeSink(SnowflakeRoutes):
    behaviour_options = (SCHEMATIZATION, keys.VALIDATION, keys.NORMALIZATION)

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        settings = self._settings
        if settings.v4 and not settings.validates and refusals.has_own_pipe(table):
            why = f"The pipe {table.bare_name} decides what fills the table, so it is not checked."
            stream = reshape.unchecked(stream, table, why)
        behaviour = SinkBehaviour(SnowflakeTypes(stream, self.sound, settings))
        mapping = SinkMapping(table, stream, lineage.reads(table, _path), behaviour)
        return self._in_columns(mapping) if settings.schematizes else self._in_one_column(mapping)

    def faults(self, streams: Sequence[Stream]) -> Iterator[ConfigFault]:
        yield from super().faults(streams)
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
        strict = Step(
            table.location, _EVOLVE, "is not set on the table", f"set {_EVOLVE} = TRUE on it"
        )
        evolves = refusals.evolves(table)
        behaviour = replace(
            mapping.behaviour,
            name_match=NameMatch.EXACT if exact else NameMatch.IGNORE_CASE,
            requires_fields=not evolves,
            rejects_extra_fields=strict if settings.validates else None,
            adds_columns=evolves,
        )
        return replace(mapping, stream=stream, behaviour=behaviour)

    def _in_one_column(self, mapping: SinkMapping) -> SinkMapping:
        def row(event: Event, value: Field) -> Field:
            return Field("", Schema(ConnectType.STRUCT, fields=(replace(value, name=CONTENT),)))

        stream = reshape.map_values(mapping.stream, row)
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
