"""Runs Java's regexes and Kafka Connect's own classes. Each function needs the JVM's process."""

from functools import cache

from jpype import JClass, JException

from cdclint.model.message import Availability
from tests.support.jvm import properties

_CONNECT = "org.apache.kafka.connect."
_BOXES = {"int16": "Short", "int32": "Integer", "int64": "Long", "boolean": "Boolean"}


def match(cases):
    """For each pattern, flags, texts and replacement: None if refused, or each text's result."""
    return [_match(*case) for case in cases]


def _match(source, ignore_case, texts, replacement):
    patterns = JClass("java.util.regex.Pattern")
    try:
        pattern = patterns.compile(source, patterns.CASE_INSENSITIVE if ignore_case else 0)
    except JException:
        return None
    return [(pattern.matcher(t).matches(), _replace(pattern, t, replacement)) for t in texts]


def _replace(pattern, text, replacement):
    try:
        return pattern.matcher(text).replaceFirst(replacement)
    except JException:
        return None


def parse_dates(cases):
    """For each pattern and text: the ISO 8601 moment that Java reads, `refused` or `fails`."""
    return [_parse_date(*case) for case in cases]


def _parse_date(pattern, text):
    try:
        date_format = JClass("java.text.SimpleDateFormat")(pattern)
    except JException:
        return "refused"
    try:
        return str(date_format.parse(text).toInstant())
    except JException:
        return "fails"


def transform(configs, topic, records, schemas):
    """What becomes of each record under each config.

    `schemas` is None for a source connector, or the sink's `schemas.enable`.
    """
    return [_transform(config, topic, records, schemas) for config in configs]


def _transform(config, topic, records, schemas):
    try:
        stages = _stages(config)
    except JException:
        return "refused"
    return {
        event: _run(stages, _record(topic, record, schemas), schemas is not False)
        for event, record in records.items()
    }


@cache
def _worker():
    settings = {
        "bootstrap.servers": "127.0.0.1:0",  # Required, and never contacted.
        "key.converter": _CONNECT + "json.JsonConverter",
        "value.converter": _CONNECT + "json.JsonConverter",
        "offset.storage.file.filename": "unused",
        "plugin.discovery": "service_load",
        "metric.reporters": "",
    }
    config = JClass(_CONNECT + "runtime.standalone.StandaloneConfig")(properties(settings))
    clock = JClass("org.apache.kafka.common.utils.Time").SYSTEM
    plugins = JClass(_CONNECT + "runtime.isolation.Plugins")(properties(settings))
    return plugins, JClass(_CONNECT + "runtime.ConnectMetrics")("worker", config, clock, "cluster")


def _stages(options):
    plugins, metrics = _worker()
    config = JClass(_CONNECT + "runtime.ConnectorConfig")(plugins, properties(options))
    task = JClass(_CONNECT + "util.ConnectorTaskId")(options["name"], 0)
    return list(config.transformationStages(plugins, task, metrics))


def _run(stages, record, has_schema):
    for stage in stages:
        try:
            record = stage.apply(record)
        except JException:
            return "fails"
        if record is None:
            return "dropped"
    sides = (record.keySchema(), record.key()), (record.valueSchema(), record.value())
    return record.topic(), *(
        None if value is None else _outline(schema if has_schema else None, value)
        for schema, value in sides
    )


def _outline(schema, value):
    if value is None:
        return None
    if schema is None:
        is_map = isinstance(value, JClass("java.util.Map"))
        return {key: _outline(None, value[key]) for key in value} if is_map else "value"
    if schema.type().getName() != "struct":
        return f"{schema.type().getName()}:{schema.name()}"
    return {
        f.name(): _outline(f.schema(), value.getWithoutDefault(f.name())) for f in schema.fields()
    }


def _record(topic, record, schemas):
    sides = []
    for root in (record.key, record.value):
        schema = root and _schema(root)
        value = root and _value(root, schema)
        if schemas is not None:
            converter = JClass(_CONNECT + "json.JsonConverter")()
            converter.configure(properties({"schemas.enable": str(schemas)}), False)
            read = converter.toConnectData(topic, converter.fromConnectData(topic, schema, value))
            schema, value = read.schema(), read.value()
        sides += schema, value
    if schemas is None:
        return JClass(_CONNECT + "source.SourceRecord")(None, None, topic, *sides)
    kind = JClass("org.apache.kafka.common.record.TimestampType").CREATE_TIME
    return JClass(_CONNECT + "sink.SinkRecord")(topic, 0, *sides, 0, _boxed("int64", "1"), kind)


def _schema(field):
    builders, schema = JClass(_CONNECT + "data.SchemaBuilder"), field.schema
    if schema.kind == "array":
        builder = builders.array(builders.string().build())
    else:
        builder = builders.type(JClass(_CONNECT + "data.Schema$Type").valueOf(schema.kind.upper()))
    for member in schema.fields:
        builder.field(member.name, _schema(member))
    if schema.scale is not None:
        builder.parameter("scale", str(schema.scale))
    builder.name(schema.logical)
    return (builder.optional() if field.optional else builder).build()


def _value(field, schema):
    kind = field.schema.kind
    if field.availability is Availability.NULL:
        return None
    if kind == "struct":
        struct = JClass(_CONNECT + "data.Struct")(schema)
        for member in field.schema.fields:
            struct.put(member.name, _value(member, schema.field(member.name).schema()))
        return struct
    if field.schema.scale is not None:
        return JClass("java.math.BigDecimal")("1").setScale(field.schema.scale)
    if kind == "array":
        return JClass("java.util.ArrayList")(["1"])
    if kind == "bytes":
        return JClass("java.lang.String")("1").getBytes()
    return _boxed(kind, "1") if kind in _BOXES else field.constant or "1"


def _boxed(kind, text):
    return JClass(f"java.lang.{_BOXES[kind]}").valueOf(text)
