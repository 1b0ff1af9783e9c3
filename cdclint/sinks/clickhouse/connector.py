"""The ClickHouse Kafka Connect sink, self-hosted or on Confluent Cloud."""

from collections.abc import Iterable, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping
from cdclint.model.message import ConnectType, Event, Field, Format, Schema, Step, Stream
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options
from cdclint.sinks.clickhouse.settings import is_on, name_match
from cdclint.sinks.clickhouse.types.checker import ClickHouseTypeChecker
from cdclint.sinks.clickhouse.types.choice import Stage
from cdclint.sinks.clickhouse.types.json_input import JsonInput
from cdclint.sinks.clickhouse.types.row_binary import BIG_INTEGER, RowBinary
from cdclint.sinks.clickhouse.types.server import ClickHouseServer
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target
from cdclint.sinks.reshape import is_envelope, unwrap
from cdclint.warehouses.lineage import Lineage

_MAP = "topic2TableMap"
_UNWRAPS = "debeziumCDCEnabled"


class ClickHouseSink(SinkConnector):
    routing_options = (_MAP, "enableDbTopicSplit", "dbTopicSplitChar")
    behaviour_options = (_UNWRAPS, "bypassRowBinary")

    def __init__(self, connector: Connector, server: ClickHouseServer) -> None:
        super().__init__(connector)
        self.fails_on_missing_table = not connector.flag("suppressTableExistenceException")
        self._server = server
        self._tables = _pairs(options.items(connector, _MAP), "=")
        self._misspelt = _pairs((e for e in options.items(connector, _MAP) if "=" not in e), ":")
        self._settings = _pairs(connector.items("clickhouseSettings"), "=")

    def route(self, stream: Stream) -> Sequence[Target]:
        database, topic = self._split(stream.topic)
        if topic in self._tables:
            why = f"{_MAP} says so, and database is {database}"
        elif topic in self._misspelt:
            why = f"its entry in {_MAP} has a colon for an equals sign, and is ignored"
        else:
            why = f"{_MAP} has no entry for it, so the table is named as the topic"
        name = self._tables.get(topic, topic).replace("`", "")
        return [Target(name, (database,), self.connector.where(_MAP), why)]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        database, topic = self._split(stream.topic)
        wanted = ".".join(table.qualifiers)
        fixes = []
        if self._tables.get(topic, topic) != table.bare_name:
            fixes.append(f"put {topic}={table.bare_name} in {_MAP}")
        if wanted not in ("", database) and "*" not in database and "{" not in wanted:
            setting = "start the topic's name with " if topic != stream.topic else "set database="
            fixes.append(setting + wanted)
        return ", and ".join(fixes)

    def map_entries(self) -> Sequence[MapEntry]:
        entries, where = {**self._misspelt, **self._tables}, self.connector.where(_MAP)
        return [MapEntry(key, name.rpartition(".")[2], where) for key, name in entries.items()]

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        known = (each for each in streams if each.value_encoding.format is not Format.UNKNOWN)
        if self.connector.flag("auto.evolve") and any(not each.has_schema for each in known):
            message = (
                f"{self.connector.name} sets auto.evolve, which fails on the first record because"
                " the records have no schema."
            )
            fix = "remove auto.evolve, or use a converter with schemas on both connectors"
            yield options.refused(self.connector, "auto.evolve", message, fix)

    def skips_errors(self) -> Step | None:
        """Unlike Confluent Cloud's other sinks, this one does not tolerate errors by default."""
        return super().skips_errors() if self.connector.text("errors.tolerance") else None

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        connector, server, json = self.connector, self._server, JsonInput.of(self._settings)
        unwraps = connector.flag(_UNWRAPS) and stream.has_schema and is_envelope(stream)
        if unwraps:
            stream = unwrap(stream, connector, _UNWRAPS, _added)
        is_binary = stream.has_schema and not connector.flag("bypassRowBinary")
        types = ClickHouseTypeChecker(stream, server, json, Stage.JSON, json)
        names = NameMatch.EXACT
        if is_binary:
            binary = RowBinary(
                unwraps=unwraps,
                validates=not (unwraps or connector.flag("bypassSchemaValidation")),
                json_as_string=is_on(self._settings, "input_format_binary_read_json_as_string"),
                formatted=frozenset(_pairs(connector.text("dateTimeFormats").split(";"), "=")),
            )
            types = ClickHouseTypeChecker(stream, server, binary, Stage.ROW_BINARY, json)
        elif connector.flag("bypassFieldCleanup"):
            names = name_match(self._settings, server.releases)
        types.skips_view_errors = True
        behaviour = SinkBehaviour(
            types,
            names,
            absent="NULL" if is_binary else "the type's default",
            requires_fields=is_binary,
            adds_columns=connector.flag("auto.evolve"),
            shape_fix=_shape_fix(stream, connector),
        )
        return SinkMapping(table, stream, lineage.reads(table), behaviour)

    def _split(self, topic: str) -> tuple[str, str]:
        mark = self.connector.text("dbTopicSplitChar")
        parts = topic.split(mark) if mark and self.connector.flag("enableDbTopicSplit") else []
        if len(parts) == 2:
            return parts[0], parts[1]
        return options.text(self.connector, "database", "default"), topic


def _pairs(entries: Iterable[str], mark: str) -> dict[str, str]:
    split = (entry.split(mark) for entry in entries)
    return {parts[0].strip(): parts[1].strip() for parts in split if len(parts) == 2}


def _added(event: Event) -> Iterable[Field]:
    deleted = "1" if event is Event.DELETE else "0"
    yield Field("_version", Schema(ConnectType.INT64, BIG_INTEGER), optional=False)
    yield Field("is_deleted", Schema(ConnectType.INT8), optional=False, constant=deleted)


def _shape_fix(stream: Stream, connector: Connector) -> str:
    if not is_envelope(stream) or connector.managed:
        return ""
    if connector.flag(_UNWRAPS):
        return f"use converters with schemas on both connectors, which {_UNWRAPS} needs"
    needs = "" if stream.has_schema else " and converters with schemas"
    return f"set {_UNWRAPS}=true on the sink connector, which needs its version 1.4{needs}"
