"""How a Kafka table takes the messages of a stream."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

from cdclint.connect.converters import as_bytes
from cdclint.model.location import Location
from cdclint.model.mapping import SinkBehaviour, SinkMapping
from cdclint.model.message import Availability, Event, Format, Step, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import DefaultKind, KafkaEngine, SinkColumn, SinkTable
from cdclint.sinks.clickhouse.kafka import nesting
from cdclint.sinks.clickhouse.kafka.formats import Parser, mismatch, parser_of
from cdclint.sinks.clickhouse.settings import is_on, name_match
from cdclint.sinks.clickhouse.types import avro_input
from cdclint.sinks.clickhouse.types.checker import ClickHouseTypeChecker, Reader
from cdclint.sinks.clickhouse.types.choice import Stage
from cdclint.sinks.clickhouse.types.json_input import JsonInput
from cdclint.warehouses.clickhouse.releases import Release
from cdclint.warehouses.lineage import Lineage

_NESTED = "input_format_import_nested_json"
_SKIPS_UNKNOWN = "input_format_skip_unknown_fields"
_SKIPS_BROKEN = "kafka_skip_broken_messages"
_ERROR_MODE = "kafka_handle_error_mode"
_VIRTUAL = frozenset(
    {
        *("_topic", "_key", "_offset", "_partition", "_timestamp", "_timestamp_ms", "_table"),
        *("_headers", "_headers.name", "_headers.value", "_raw_message", "_error"),
    }
)


@dataclass(frozen=True)
class KafkaTable:
    table: SinkTable
    engine: KafkaEngine
    releases: tuple[Release, ...]
    nullable_outputs: frozenset[tuple[str, str]]

    @cached_property
    def _settings(self) -> dict[str, str]:
        return {name: setting.value for name, setting in self.engine.settings.items()}

    def mapping(self, sent: Stream, lineage: Lineage) -> SinkMapping:
        stream, format_name = as_bytes(sent), self._settings.get("kafka_format", "")
        parser = parser_of(format_name)
        reads = lineage.reads(self.table, partial(self._path, parser, stream))
        skips = self._skips_errors() if parser else None
        behaviour = SinkBehaviour(absent="the type's default", skips_errors=skips)
        mapping = SinkMapping(self.table, stream, reads, behaviour)
        if parser is None:
            unknown = stream.unmodelled or self._unmodelled(format_name)
            return replace(mapping, stream=replace(stream, unmodelled=unknown))
        if wrong := mismatch(parser, stream, self._settings):
            # Check the columns as if the format were fixed, which leaves no wrapper.
            fault = Step(self._where("kafka_format"), f"kafka_format={format_name}", *wrong)
            return replace(mapping, stream=sent, shape_fault=fault)
        if parser is Parser.AVRO:
            return self._from_avro(mapping)
        return self._from_json(mapping, parser)

    def _from_avro(self, mapping: SinkMapping) -> SinkMapping:
        stream = replace(mapping.stream, has_schema=True)
        behaviour = replace(
            mapping.behaviour,
            check_type=self._check_type(stream, avro_input.read, Stage.AVRO),
            requires_all_fields=not is_on(self._settings, "input_format_avro_allow_missing_fields"),
        )
        fault = None if stream.unmodelled else nesting.avro_fault(self.table, stream)
        return replace(mapping, stream=stream, behaviour=behaviour, shape_fault=fault)

    def _from_json(self, mapping: SinkMapping, parser: Parser) -> SinkMapping:
        stream, skips = replace(mapping.stream, has_schema=False), mapping.behaviour.skips_errors
        behaviour = replace(
            mapping.behaviour,
            check_type=self._check_type(stream, JsonInput(self._settings).read, Stage.JSON),
            stops_on_delete=_sends_null_text(stream) and parser is not Parser.TEXT and not skips,
        )
        nested = parser is Parser.JSON and is_on(self._settings, _NESTED)
        if parser is Parser.JSON:
            behaviour = replace(behaviour, name_match=name_match(self._settings, self.releases))
            if not is_on(self._settings, _SKIPS_UNKNOWN, default=True):
                strict = self._step(_SKIPS_UNKNOWN, "refuses them", "remove that setting")
                behaviour = replace(behaviour, rejects_extra_fields=strict)
            if not nested and any("." in column.name for column in self.table.columns):
                behaviour = replace(behaviour, shape_fix=nesting.TUPLE_FIX)
        unknown = stream.value_encoding.format is Format.UNKNOWN
        mapping = replace(mapping, stream=stream, behaviour=behaviour, wrapper_unknown=unknown)
        return nesting.with_null_objects(mapping, self._where(_NESTED)) if nested else mapping

    def _check_type(self, stream: Stream, reader: Reader, stage: Stage) -> ClickHouseTypeChecker:
        json = JsonInput(self._settings)
        return ClickHouseTypeChecker(
            stream, self.releases, reader, stage, json, self.nullable_outputs
        )

    def _path(
        self, parser: Parser | None, stream: Stream, column: SinkColumn
    ) -> tuple[str, ...] | None:
        if column.default_kind is DefaultKind.COMPUTED or (
            column.inferred and column.name in _VIRTUAL
        ):
            return None
        if parser in (Parser.JSON_TEXT, Parser.TEXT):
            return ()
        if parser is Parser.AVRO:
            return nesting.avro_path(column.name, stream)
        if is_on(self._settings, _NESTED):
            return nesting.json_path(column.name, stream)
        return (column.name,)

    def _skips_errors(self) -> Step | None:
        if self._settings.get(_ERROR_MODE, "").lower() in ("stream", "dead_letter_queue"):
            return self._step(_ERROR_MODE, "sets aside a message that cannot be parsed")
        if is_on(self._settings, _SKIPS_BROKEN):
            return self._step(_SKIPS_BROKEN, "passes over a message that cannot be parsed")
        return None

    def _step(self, setting: str, effect: str, fix: str = "") -> Step:
        return Step(self._where(setting), f"{setting}={self._settings[setting]}", effect, fix)

    def _where(self, name: str) -> Location:
        setting = self.engine.settings.get(name)
        return setting.location if setting else self.table.location

    def _unmodelled(self, format_name: str) -> Unknown:
        why = f"reads the format {format_name}, which cdclint does not model"
        return Unknown(
            self._where("kafka_format"),
            f"{self.table.name} {why if format_name else 'has no kafka_format in these files'},"
            " so its columns are checked only against what the connector drops.",
            sink_table=self.table.name,
        )


def _sends_null_text(stream: Stream) -> bool:
    """A null value that keeps its schema is no tombstone: the converter writes `null`."""
    delete = stream.records.get(Event.DELETE)
    is_null = (
        delete is not None
        and delete.value is not None
        and delete.value.availability is Availability.NULL
    )
    return is_null and stream.value_encoding.format is Format.JSON
