"""How a Kafka table takes the messages of a stream."""

from functools import partial

from cdclint.connect.converters import as_bytes
from cdclint.model.location import Location
from cdclint.model.mapping import NameMatch, Read, SinkBehaviour, SinkMapping
from cdclint.model.message import Availability, Event, Format, Step, Stream
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import KafkaEngine, SinkColumn, SinkTable
from cdclint.sinks.clickhouse.kafka import nesting
from cdclint.sinks.clickhouse.kafka.formats import WHOLE_MESSAGE, Parser, mismatch, parser_of
from cdclint.sinks.clickhouse.kafka.topics import subscription
from cdclint.sinks.clickhouse.settings import is_on, name_match
from cdclint.sinks.clickhouse.types import avro_input
from cdclint.sinks.clickhouse.types.checker import ClickHouseTypeChecker
from cdclint.sinks.clickhouse.types.choice import Stage
from cdclint.sinks.clickhouse.types.json_input import JsonInput
from cdclint.sinks.clickhouse.types.server import ClickHouseServer
from cdclint.sinks.protocol import Subscriber
from cdclint.warehouses.lineage import Lineage

_ABSENT = "the type's default"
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


class KafkaTable(Subscriber):
    def __init__(self, table: SinkTable, engine: KafkaEngine, server: ClickHouseServer) -> None:
        self.table, self.subscription = table, subscription(table, engine)
        self._engine, self._server = engine, server
        self._settings = {name: setting.value for name, setting in engine.settings.items()}
        self._format = self._settings.get("kafka_format", "")
        self._parser = parser_of(self._format)
        self._json = JsonInput.of(self._settings)
        self._nests = is_on(self._settings, _NESTED)

    def mapping(self, sent: Stream, lineage: Lineage) -> SinkMapping:
        stream, parser = as_bytes(sent), self._parser
        reads = lineage.reads(self.table, partial(self._path, stream))
        if parser is None:
            stream = replace(stream, unmodelled=stream.unmodelled or self._unmodelled())
            return SinkMapping(self.table, stream, reads, SinkBehaviour(absent=_ABSENT))
        if wrong := mismatch(parser, stream, self._settings):
            # Check the columns as if the format were fixed, which leaves no wrapper.
            behaviour = SinkBehaviour(absent=_ABSENT, skips_errors=self._skips_errors())
            fault = self._step("kafka_format", *wrong)
            return SinkMapping(self.table, sent, reads, behaviour, shape_fault=fault)
        is_avro = parser is Parser.AVRO
        stream = stream if stream.has_schema == is_avro else replace(stream, has_schema=is_avro)
        return self._from_avro(stream, reads) if is_avro else self._from_json(stream, reads)

    def _from_avro(self, stream: Stream, reads: tuple[Read, ...]) -> SinkMapping:
        behaviour = SinkBehaviour(
            ClickHouseTypeChecker(stream, self._server, avro_input.read, Stage.AVRO, self._json),
            absent=_ABSENT,
            requires_all_fields=not is_on(self._settings, "input_format_avro_allow_missing_fields"),
            skips_errors=self._skips_errors(),
        )
        fault = None if stream.unmodelled else nesting.avro_fault(self.table, stream)
        return SinkMapping(self.table, stream, reads, behaviour, shape_fault=fault)

    def _from_json(self, stream: Stream, reads: tuple[Read, ...]) -> SinkMapping:
        by_key, skips, strict = self._parser is Parser.JSON, self._skips_errors(), None
        if by_key and not is_on(self._settings, _SKIPS_UNKNOWN, default=True):
            strict = self._step(_SKIPS_UNKNOWN, "refuses them", "remove that setting")
        is_dotted = by_key and any("." in column.name for column in self.table.columns)
        behaviour = SinkBehaviour(
            ClickHouseTypeChecker(stream, self._server, self._json, Stage.JSON, self._json),
            name_match(self._settings, self._server.releases) if by_key else NameMatch.EXACT,
            absent=_ABSENT,
            rejects_extra_fields=strict,
            stops_on_delete=_sends_null(stream) and self._parser is not Parser.TEXT and not skips,
            skips_errors=skips,
            shape_fix=nesting.TUPLE_FIX if is_dotted and not self._nests else "",
        )
        unknown = stream.value_encoding.format is Format.UNKNOWN
        mapping = SinkMapping(self.table, stream, reads, behaviour, wrapper_unknown=unknown)
        is_nested = by_key and self._nests
        return nesting.with_null_objects(mapping, self._where(_NESTED)) if is_nested else mapping

    def _path(self, stream: Stream, column: SinkColumn) -> tuple[str, ...] | None:
        if column.inferred and column.name in _VIRTUAL:
            return None
        if self._parser in WHOLE_MESSAGE:
            return ()
        if self._parser is Parser.AVRO:
            return nesting.avro_path(column.name, stream)
        return nesting.json_path(column.name, stream) if self._nests else (column.name,)

    def _skips_errors(self) -> Step | None:
        if self._settings.get(_ERROR_MODE, "").lower() in ("stream", "dead_letter_queue"):
            return self._step(_ERROR_MODE, "sets aside a message that cannot be parsed")
        if is_on(self._settings, _SKIPS_BROKEN):
            return self._step(_SKIPS_BROKEN, "passes over a message that cannot be parsed")
        return None

    def _step(self, setting: str, effect: str, fix: str = "") -> Step:
        return Step(self._where(setting), f"{setting}={self._settings[setting]}", effect, fix)

    def _where(self, name: str) -> Location:
        setting = self._engine.settings.get(name)
        return setting.location if setting else self.table.location

    def _unmodelled(self) -> Unknown:
        why = f"reads the format {self._format}, which cdclint does not model"
        return Unknown(
            self._where("kafka_format"),
            f"{self.table.name} {why if self._format else 'has no kafka_format in these files'},"
            " so its columns are checked only against what the connector drops.",
            sink_table=self.table.name,
        )


def _sends_null(stream: Stream) -> bool:
    """A null value that keeps its schema is no tombstone: the converter writes `null`."""
    delete = stream.records.get(Event.DELETE)
    is_null = bool(delete and delete.value and delete.value.availability is Availability.NULL)
    return is_null and stream.value_encoding.format is Format.JSON
