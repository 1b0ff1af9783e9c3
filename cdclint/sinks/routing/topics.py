"""The topics that the source connectors produce, and the one that a name may have meant."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property

from cdclint.model.capture import Capture
from cdclint.model.config import Connector
from cdclint.model.message import Stream
from cdclint.model.record import replace
from cdclint.model.spelling import Spellings
from cdclint.model.state import PipelineState

_MISSPELT = 0.85
_SIDE_TOPICS = re.compile(r"__debezium-heartbeat\..*|.*(schema[-_.]?(changes|history)|dlq).*", re.I)
_SIDE_OPTIONS = (
    "schema.history.internal.kafka.topic",
    "database.history.kafka.topic",
    "signal.kafka.topic",
    "notification.sink.topic.name",
)


def fits(template: str, name: str) -> bool:
    """Whether `name` is `template`, in which a `*` stands for anything."""
    first, *rest = template.split("*")
    if not rest or not name.startswith(first):
        return name == template
    position = len(first)
    for part in rest[:-1]:
        position = name.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return name[position:].endswith(rest[-1])


def is_silent(stream: Stream) -> bool:
    """Whether none of the stream's records is ever sent."""
    return stream.excluded is not None or stream.typical is None


class ProducedTopics:
    def __init__(self, captures: Sequence[Capture], state: PipelineState) -> None:
        self.connectors = state.connectors
        self._external = state.external_topics
        self.streams = [stream for capture in captures for stream in capture.streams]
        self.prefixes = [capture.topic_prefix for capture in captures if capture.topic_prefix]
        self.all_tables_known = not state.catalog.may_have_other_tables
        self.all_names_known = (
            bool(captures)
            and all(each.topic_prefix is not None for each in captures)
            and not any(stream.topic_unknown for stream in self.streams if not stream.excluded)
        )
        self.awaited = {topic for capture in captures for topic in capture.awaited}
        """The topics of tables that a connector lists and no migration creates."""
        self._side_topics = {name for capture in captures for name in _side_topics(capture)}
        self.by_topic: dict[str, list[Stream]] = defaultdict(list)
        self._by_table: dict[str, list[Stream]] = defaultdict(list)
        for stream in self.streams:
            self.by_topic[stream.topic].append(stream)
            for name in (stream.table.name, *stream.table.former_names):
                self._by_table[_last_part(name)].append(stream)
        self._templates = [topic for topic in self.by_topic if "*" in topic]

    def on(self, topic: str) -> list[Stream]:
        """The streams on a topic. Where a `*` leaves several topics possible, none."""
        if topic in self.by_topic:
            return self.by_topic[topic] if topic.strip("*.") else []
        if "*" in topic:
            names = [name for name in self.by_topic if fits(topic, name) and topic.strip("*.")]
            return self.by_topic[names[0]] if len(names) == 1 else []
        templates = [each for each in self._templates if each.strip("*.") and fits(each, topic)]
        streams = self.by_topic[max(templates, key=len)] if templates else []
        if len({stream.table.qualified_name for stream in streams if not stream.excluded}) > 1:
            return []
        return [replace(stream, topic=topic) for stream in streams]

    def is_side_topic(self, topic: str) -> bool:
        """Whether the topic carries heartbeats, schema changes or the like, and no table's rows."""
        return topic in self._side_topics or _SIDE_TOPICS.fullmatch(topic) is not None

    def may_be(self, topic: str) -> bool:
        """Whether the data or a placeholder may give a stream this name."""
        return not self.all_names_known or any(fits(each, topic) for each in self._templates)

    def is_external(self, topic: str) -> bool:
        return any(fits(each, topic) for each in self._external)

    def other_producer(self, topic: str) -> Connector | None:
        """The connector that may send the topic, of those whose topics are not worked out."""
        return next((each for each in self.connectors.others if self._may_send(each, topic)), None)

    def _may_send(self, connector: Connector, topic: str) -> bool:
        prefix = connector.text("kafka.topic") or connector.text("topic") or connector.topic_prefix
        renames = "$" in (prefix or "$") or any(
            re.search("Router|topic.name.template", key + connector.text(key))
            for key in connector.options
        )
        named = fits(f"{prefix}.*", topic) or topic == prefix
        if self.has_prefix(topic):
            return named and not self.namesake(topic)
        return renames or topic.startswith(prefix)

    def has_prefix(self, topic: str) -> bool:
        return any(re.match(rf"{re.escape(each)}([\W_]|$)", topic) for each in self.prefixes)

    def names_another_schema(self, topic: str) -> bool:
        """Whether the topic is `prefix.schema.table`, with a schema that the catalog lacks."""
        prefix, _, schema = topic.rpartition(".")[0].rpartition(".")
        return prefix in self.prefixes and all(each.table.schema != schema for each in self.streams)

    def namesake(self, topic: str) -> list[Stream]:
        """The topic of the source table whose name ends `topic`."""
        return self._closest(topic, self._by_table.get(_last_part(topic), ()))

    def nearest(self, topic: str) -> list[Stream]:
        """The topic that was most likely meant."""
        if found := self.namesake(topic):
            return found
        tables, routed = self._spellings
        if name := tables.closest(_last_part(topic), _MISSPELT):
            return self._closest(topic, self._by_table[name])
        name = routed.closest(topic, _MISSPELT)
        return self.by_topic[name] if name else []

    @cached_property
    def _spellings(self) -> tuple[Spellings, Spellings]:
        """Of the tables' names, and of the topics that a router named."""
        routed = (name for name, streams in self.by_topic.items() if _is_routed(streams[0]))
        return Spellings(self._by_table), Spellings(routed)

    def _closest(self, topic: str, candidates: Sequence[Stream]) -> list[Stream]:
        names = [each.topic for each in candidates if not each.excluded]
        closest = get_close_matches(topic, names or [each.topic for each in candidates], 1, 0)
        return self.by_topic[closest[0]] if closest else []


def _last_part(name: str) -> str:
    return name.rpartition(".")[2].lower()


def _is_routed(stream: Stream) -> bool:
    return _last_part(stream.topic) != stream.table.name.lower()


def _side_topics(capture: Capture) -> Iterable[str]:
    connector, prefix = capture.connector, capture.topic_prefix
    yield from filter(None, map(connector.text, _SIDE_OPTIONS))
    if prefix:
        yield prefix
        yield f"{prefix}.message"
        yield f"{prefix}.{connector.text('topic.transaction', 'transaction')}"
        yield connector.text("topic.heartbeat.name", prefix)
        yield f"{connector.text('topic.heartbeat.prefix', '__debezium-heartbeat')}.{prefix}"
