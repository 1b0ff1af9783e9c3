"""Groups the captured streams by the table that they land in, as a sink hands them over."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from cdclint.capture.server import SINK_TYPE
from cdclint.engine.analysis import debezium_releases, predict
from cdclint.generate.rows import RowLayout, layout_of, unused, with_whole_decimals
from cdclint.model.config import Connector, Option
from cdclint.model.location import Location
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Field, Format, Stream
from cdclint.model.record import replace
from cdclint.model.state import PipelineState
from cdclint.model.warehouse import KafkaEngine, Setting, SinkTable, Warehouse
from cdclint.sinks.jdbc.connector import JdbcSink
from cdclint.sinks.protocol import SinkConnector, Target
from cdclint.sinks.registry import BY_DIALECT, dialect_named_by
from cdclint.sinks.routing.connector_routes import ConnectorRoutes
from cdclint.sinks.routing.tables import IndexedWarehouse
from cdclint.sinks.routing.topics import ProducedTopics, is_silent
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.choice import ColumnChoice
from cdclint.warehouses.lineage import Lineage

_NONE = ColumnChoice("")
_ASSUMED = Location("the sink connector")
_BY_TABLE_NAME = (
    " transforms=table transforms.table.type=org.apache.kafka.connect.transforms.RegexRouter"
    r" transforms.table.regex=.*\.(.*) transforms.table.replacement=$1"
)


@dataclass
class Feed:
    """All that lands in one table. A Kafka table has no `sink` and no `target`."""

    mapping: SinkMapping
    sink: SinkConnector | None = None
    target: Target | None = None
    streams: list[Stream] = field(default_factory=list)
    name: str = ""
    """For the table of current state, unique among the feeds."""
    trusts_times: bool = True
    notes: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[str]:
        return [stream.table.qualified_name for stream in self.streams]

    @property
    def topic(self) -> str:
        return self.mapping.stream.topic

    @cached_property
    def row(self) -> RowLayout:
        row = layout_of(self.streams, self.trusts_times)
        return row if self.target else with_whole_decimals(row)

    @property
    def fields(self) -> list[Field]:
        """Those of every kind of record, since a connector fails on one that has no column."""
        values = (record.value for stream in self.streams for record in stream.records.values())
        found: dict[str, Field] = {}
        for each in (member for value in values if value for member in value.schema.fields):
            if len(each.schema.fields) >= len(found.get(each.name, each).schema.fields):
                found[each.name] = each
        return list(found.values())

    @property
    def obstacle(self) -> str:
        """Why no DDL can be written."""
        if self.mapping.shape_fault:
            return f"{self.mapping.shape_fault.effect}. Fix: {self.mapping.shape_fault.fix}"
        if not self.row.columns:
            return "its messages hold none of its columns"
        if isinstance(self.sink, JdbcSink) and not any(each.origin for each in self.fields):
            return "its columns lie inside a struct that the JDBC sink does not open"
        if self.choice(self.row.columns[0].field) is _NONE:
            return "cdclint has no table of types for its sink connector"
        if self.target and (not self.target.reachable or "*" in self.target.name):
            return f"no one table is known to get it, as {self.target.why}"
        return "" if self.topic.strip("*.") else "its data or a placeholder decides its whole topic"

    def choice(self, of: Field) -> ColumnChoice:
        checker = self.mapping.behaviour.check_type
        found = checker.choice(checker.sent(of)) if isinstance(checker, TypeChecker) else None
        return found or _NONE


def feeds_of(
    state: PipelineState, dialect: str, assumed: str, notes: list[str]
) -> tuple[list[Feed], PipelineState]:
    """The state comes back with only this warehouse's sink connectors, or the `assumed` one."""
    topics = ProducedTopics(predict(state), state)
    streams = [each for each in topics.streams if not is_silent(each)]
    sinks = [
        each
        for each in state.connectors.sinks
        if BY_DIALECT[dialect].runs(each.class_name) and dialect_named_by(each) in (None, dialect)
    ]
    for source in () if sinks else state.connectors.sources:
        to = source.text("destination" if source.is_conduit else SINK_TYPE, "kafka")
        if to != "kafka":
            notes.append(f"{source.name} writes to {to}, and this DDL is for what reads Kafka.")
            streams = [each for each in streams if each.connector != source.id]
    if assumed and streams and not sinks:
        sinks = [_assume(assumed, state.connectors.sources[0], streams, notes)]
    if any(each.value_encoding.format is Format.UNKNOWN for each in streams):
        notes.append(
            "No file names a value.converter that cdclint knows, so this is written for JSON with"
            f"{'' if sinks else 'out'} schemas. Fix: name it on the connector, or pass --worker."
        )
    state = replace(state, connectors=replace(state.connectors, sinks=tuple(sinks)))
    direct = (_through_kafka_table(stream, dialect) for stream in streams)
    feeds: dict[str, Feed] = {}
    for each in _through_connectors(state, dialect, topics) if sinks else direct:
        feeds.setdefault(str(each.target or each.topic), each).streams.append(each.mapping.stream)
    fed = {stream.topic for feed in feeds.values() for stream in feed.streams}
    if left := sorted({stream.topic for stream in streams} - fed):
        notes.append(f"No sink connector writes {', '.join(left)} to a table.")
    # `add.fields=source.ts_ms:ts_ms` gives the database's time the name of the connector's.
    options = (o.value for c in (*state.connectors.sources, *sinks) for o in c.options.values())
    trusts_times = not any(re.search(r"source\.ts_.s\s*:_*ts_", value) for value in options)
    namesakes = Counter(feed.streams[0].table.name.lower() for feed in feeds.values())
    taken: set[str] = set()
    for feed in feeds.values():
        table = feed.streams[0].table
        name = table.name if namesakes[table.name.lower()] == 1 else f"{table.schema}_{table.name}"
        is_shared = feed.streams[1:] and "*" not in feed.topic
        feed.name = unused(feed.topic.rpartition(".")[2] if is_shared else name, taken)
        feed.trusts_times = trusts_times
        taken.update(f"{feed.name}{end}".lower() for end in ("", "_queue", "_mv"))
    return list(feeds.values()), state


def _assume(
    written: str, source: Connector, streams: Sequence[Stream], notes: list[str]
) -> Connector:
    topics = dict.fromkeys(each.topic for each in streams)
    if len({topic.rpartition(".")[2].lower() for topic in topics}) == len(topics):
        written += _BY_TABLE_NAME
    notes.append(f"With no --sink-connector, this is written for one that has: {written}")
    pairs = (each.split("=", 1) for each in (*written.split(), f"topics={','.join(topics)}"))
    options = {key: Option(value, _ASSUMED, key) for key, value in pairs}
    converters = {k: v for k, v in source.options.items() if re.match(r"(key|value)\.conv", k)}
    return Connector(_ASSUMED.file, _ASSUMED, options | converters)


def _through_connectors(
    state: PipelineState, dialect: str, topics: ProducedTopics
) -> Iterator[Feed]:
    empty, debezium = IndexedWarehouse(Warehouse(dialect, ())), debezium_releases(state)[0].last
    for connector in state.connectors.sinks:
        consumed = ConnectorRoutes(connector, empty, topics, debezium)
        for route in consumed.routes:
            for target in route.targets:
                sink, mapping = consumed.sink, consumed.mapping(route, route.table_for(target))
                if isinstance(sink, JdbcSink):  # Its mapping lacks the columns that it would add.
                    rows = replace(sink.rows(route.stream), topic=route.sent.topic)
                    mapping = replace(mapping, stream=rows)
                yield Feed(mapping, sink, target)


def _through_kafka_table(stream: Stream, dialect: str) -> Feed:
    name = "AvroConfluent" if stream.value_encoding.format is Format.AVRO else "JSONEachRow"
    engine = KafkaEngine({"kafka_format": Setting(name, _ASSUMED)})
    warehouse = Warehouse(dialect, (SinkTable(dialect, "", "", (), _ASSUMED, kafka=engine),))
    (subscriber,) = BY_DIALECT[dialect].open(warehouse).subscribers
    return Feed(subscriber.mapping(stream, Lineage(warehouse)))
