"""The exchange and routing key that Debezium Server's RabbitMQ sinks give each change."""

from collections.abc import Iterator
from urllib.parse import unquote

from cdclint.capture.server import EXCHANGE, FROM_TOPIC, KEY_SOURCE, RABBITMQ, SINK_OPTIONS
from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import ConnectType, Format, Stream
from cdclint.model.record import replace
from cdclint.model.version import Version
from cdclint.sinks import options
from cdclint.sinks.server.exchanges import RoutingKey

ROUTING_KEY = f"{RABBITMQ}routingKey"
_URI = f"{RABBITMQ}connection.uri"
_HOST = f"{RABBITMQ}connection.virtual.host"
_STREAM = "debezium.sink.rabbitmqstream.stream"
_STREAM_HOST = "debezium.sink.rabbitmqstream.virtualHost"


class Publisher:
    def __init__(self, server: Connector, release: Version, to_streams: bool) -> None:
        self.written, self.release, self.to_streams = server, release, to_streams
        lacked = {key for key, span in SINK_OPTIONS.items() if not span.covers(release)}
        known = {key: option for key, option in server.options.items() if key not in lacked}
        self.server = replace(server, options=known)
        self.target_option = _STREAM if to_streams else EXCHANGE
        self.has_headers = any(
            "header" in key.lower() or option.value.endswith(("EventRouter", "HeaderFrom$Value"))
            for key, option in known.items()
            if key.startswith("transforms.")
        )

    @property
    def host(self) -> str:
        """The virtual host, with a `*` for a placeholder."""
        if self.to_streams:
            return options.text(self.server, _STREAM_HOST) or "/"
        uri = options.text(self.server, _URI).partition("?")[0].rpartition("@")[2]
        in_uri = unquote(uri.rpartition("//")[2].partition("/")[2]) if uri != "*" else uri
        return options.text(self.server, _HOST) or in_uri or "/"

    @property
    def key_source(self) -> str:
        if self.server.flag(FROM_TOPIC):
            is_recent = SINK_OPTIONS[KEY_SOURCE].covers(self.release)
            return "static" if self.server.text(ROUTING_KEY) and not is_recent else "topic"
        return options.text(self.server, KEY_SOURCE) or "static"

    def target(self, topic: str) -> str:
        """The exchange or the stream, with a `*` for what the data or a placeholder decides."""
        return options.text(self.server, self.target_option) or topic

    def routing_key(self, stream: Stream) -> RoutingKey:
        source = self.key_source
        if "*" in source or options.unresolved(self.server, FROM_TOPIC):
            return RoutingKey("", whole=False)
        if source == "topic":
            return _up_to_wildcard(stream.topic)
        if source == "key" and stream.typical and (key := stream.typical.key):
            is_json = stream.key_encoding.format in (Format.JSON, Format.WRAPPED_JSON)
            is_object = is_json and key.schema.kind is ConnectType.STRUCT
            return RoutingKey("{" if is_object else "", whole=False)
        fixed = options.text(self.server, ROUTING_KEY) if source == "static" else ""
        hidden = options.unresolved(self.server, ROUTING_KEY)
        return _up_to_wildcard(fixed) if hidden else RoutingKey(fixed)

    def ignored_options(self) -> Iterator[ConfigFault]:
        for key, span in SINK_OPTIONS.items():
            is_set = self.written.text(key).lower() not in ("", "false", "static")
            replaced = key == FROM_TOPIC and self.key_source == "topic"
            if is_set and key not in self.server.options and not replaced:
                message = f"{key} {span.lack(self.release)}, and is ignored with no error."
                fix = f"set {KEY_SOURCE}=topic" if key == FROM_TOPIC else "upgrade Debezium Server"
                yield options.ignored(self.written, key, message, fix)
        if self.key_source not in ("static", "topic", "key") and "*" not in self.key_source:
            message = f"{KEY_SOURCE} cannot be {self.key_source}, so every routing key is empty."
            fix = "set it to static, topic or key, in lower case"
            yield options.ignored(self.server, KEY_SOURCE, message, fix)


def _up_to_wildcard(text: str) -> RoutingKey:
    known, wildcard, _ = text.partition("*")
    return RoutingKey(known, whole=not wildcard)
