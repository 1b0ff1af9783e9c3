"""Transforms that send a record to another topic."""

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import STRING, extended, require_struct, required_member
from cdclint.connect.transforms.topic_pattern import TopicPattern, TopicRoute
from cdclint.model.message import Field
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version


def logical_table_router(settings: TransformOptions) -> Transform:
    route = TopicRoute(settings, "topic.")
    for key in ("topic.regex", "topic.replacement"):
        if (option := settings.option(key)) and not option.value.strip():
            raise settings.lacking(key)
    settings.allow("key.field.replacement", "schema.name.adjustment.mode")
    if settings.text("key.field.regex"):
        TopicPattern(settings, "key.field.regex")
        settings.required("key.field.replacement")
    unique = settings.flag("key.enforce.uniqueness", True) or settings.version < Version(1, 2)
    name = settings.text("key.field.name", "__dbz__physicalTableIdentifier")
    added = [Field(name, STRING, optional=False)] if unique else []

    def apply(message: Message) -> None:
        topic = message.topic
        route(message)
        if not message.topic:  # Debezium takes an empty name for no match.
            message.topic = topic
            return
        if message.blind or not route.matches(topic):
            return
        if message.value and message.is_envelope:
            required_member(settings, "type", message.value, "before")
        if message.key and not message.has_schema("key"):
            fix = "use org.apache.kafka.connect.transforms.RegexRouter instead"
            raise settings.rejected("type", "needs a key with a schema", fix)
        if message.key:
            message.key = extended(settings, require_struct(settings, message.key, "key"), added)

    return apply


def timestamp_router(settings: TransformOptions) -> Transform:
    settings.allow("timestamp.format")
    form = settings.text("topic.format", "${topic}-${timestamp}").replace("${timestamp}", "*")

    def apply(message: Message) -> None:
        if not (message.timed or message.blind):
            problem = "needs a timestamp, which Debezium's records lack"
            raise settings.rejected("type", problem, "move it to the sink connector")
        message.topic = form.replace("${topic}", message.topic)

    return apply


def scripted_router(settings: TransformOptions) -> Transform:
    reason = f"The data decides the topic in {settings.name}, so topic names are not checked."
    unknown = Unknown(settings.where(), reason)
    return lambda message: message.lose_topic(unknown)
