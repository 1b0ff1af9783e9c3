"""Copies a Connect record out of the JVM."""

from dataclasses import dataclass

from jpype import JClass

from tests.support.jvm import properties

_EVENTS = {"r": "snapshot", "c": "insert", "u": "update", "d": "delete", "t": "truncate"}
_PLACEHOLDER = "__debezium_unavailable_value"


@dataclass(frozen=True)
class Side:
    """A key or a value. A path is `key` or `value`, then each field's name after a `/`."""

    json: str | None
    """As `JsonConverter` writes it under the config's `key.converter.*` or `value.converter.*`."""
    shape: object
    """As `cdclint topics --format json` writes it."""
    marked: dict[str, list[str]]
    """The paths that are `null`, hold a TOAST `placeholder`, or have a null `defaulted`."""


@dataclass(frozen=True)
class Message:
    topic: str
    table: str | None
    """Qualified. None for a tombstone, which does not say."""
    event: str
    """Before the transforms: `snapshot`, `insert`, `update`, `delete` or `tombstone`."""
    key: Side
    value: Side


class Messages:
    def __init__(self, config):
        self._converters = {side: _json_converter(config, side) for side in ("key", "value")}

    def copy(self, raw, record):
        """`record` is what the transforms made of `raw`."""
        table, event = None, "tombstone"
        if raw.value() is not None:
            source = raw.value().get("source")
            level = "schema" if source.schema().field("schema") else "db"
            table = f"{source.get(level)}.{source.get('table')}"
            event = _EVENTS[raw.value().get("op")]
        key = self._side("key", record.topic(), record.keySchema(), record.key())
        value = self._side("value", record.topic(), record.valueSchema(), record.value())
        return Message(record.topic(), table, event, key, value)

    def _side(self, side, topic, schema, content):
        data = self._converters[side].fromConnectData(topic, schema, content)
        marked = {}
        for mark, path in _marks(side, schema, content):
            marked.setdefault(mark, []).append(path)
        return Side(None if data is None else bytes(data).decode(), _shape(schema), marked)


def _json_converter(config, side):
    converter, prefix = (
        JClass("org.apache.kafka.connect.json.JsonConverter")(),
        f"{side}.converter.",
    )
    options = {key.removeprefix(prefix): config[key] for key in config if key.startswith(prefix)}
    converter.configure(properties(options), side == "key")
    return converter


def _has_members(schema):
    is_struct = schema is not None and schema.type().getName() == "struct"
    return is_struct and not (schema.name() or "").startswith("io.debezium.data.")


def _shape(schema):
    if _has_members(schema):
        return {field.name(): _shape(field.schema()) for field in schema.fields()}
    return None if schema is None else _type_name(schema)


def _type_name(schema):
    kind = schema.type().getName()
    if kind == "array":
        kind += f"<{_type_name(schema.valueSchema())}>"
    elif kind == "map":
        kind += f"<{_type_name(schema.keySchema())},{_type_name(schema.valueSchema())}>"
    return f"{kind}:{schema.name()}" if schema.name() else kind


def _marks(path, schema, content):
    if schema is not None and schema.isOptional() and schema.defaultValue() is not None:
        yield "defaulted", path
    if content is None:
        yield "null", path
    elif _has_members(schema):
        for field in schema.fields():
            if not (field.schema().name() or "").endswith(".Source"):
                member = content.getWithoutDefault(field.name())
                yield from _marks(f"{path}/{field.name()}", field.schema(), member)
    elif _PLACEHOLDER in str(content):
        yield "placeholder", path
