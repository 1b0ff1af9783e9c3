"""The transforms that come with the Iceberg and ClickHouse sink connectors."""

from dataclasses import replace

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import (
    INT32,
    INT64,
    STRING,
    TIMESTAMP,
    extended,
    fetched,
    on_struct,
    require_struct,
    required_member,
)
from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Field, Schema

_OPERATIONS = {"u": "U", "d": "D"}
_KAFKA_METADATA = {"topic": STRING, "partition": INT32, "offset": INT64, "timestamp": INT64}


def debezium_transform(settings: TransformOptions) -> Transform:
    """Iceberg's unwrap, which goes by the names of fields and so needs no schema."""
    pattern = settings.text("cdc.target.pattern") or "{db}.{table}"

    def apply(message: Message) -> Message:
        if message.value is None:
            return message
        envelope = require_struct(settings, message.value, "value")
        has_schema = "value" not in message.schemaless
        code = required_member(settings, "type", envelope, "op").constant
        operation = _OPERATIONS.get(code or "", "I")
        row = required_member(settings, "type", envelope, "before" if code == "d" else "after")
        source = required_member(settings, "type", envelope, "source")
        fields = [
            Field("op", STRING, optional=False, constant=operation),
            Field("ts", TIMESTAMP if has_schema else INT64, optional=False),
            Field(
                "offset",
                INT64,
                availability=Availability.NULL if settings.on_source else Availability.REAL,
            ),
            Field("source", STRING, optional=False, constant=_named("{db}.{table}", source)),
            Field("target", STRING, optional=False, constant=_named(pattern, source)),
            *([replace(message.key, name="key")] if message.key else []),
        ]
        cdc = Field("_cdc", Schema(ConnectType.STRUCT, fields=tuple(fields)), optional=False)
        return replace(message, value=extended(settings, replace(row, name=""), [cdc], has_schema))

    return apply


def _named(pattern: str, source: Field) -> str | None:
    namespace = source.schema.field("schema") or source.schema.field("db")
    table = source.schema.field("table")
    if not (namespace and namespace.constant and table and table.constant):
        return None
    return pattern.replace("{db}", namespace.constant).replace("{table}", table.constant)


def kafka_metadata(settings: TransformOptions) -> Transform:
    name, nested = settings.text("field_name", "_kafka_metadata"), settings.flag("nested", False)
    external = settings.text("external_field").partition(",")[0]
    schemas = _KAFKA_METADATA | ({external: STRING} if external else {})
    added = [Field(part if nested else f"{name}_{part}", each) for part, each in schemas.items()]
    if nested:
        added = [Field(name, Schema(ConnectType.STRUCT, fields=tuple(added)))]
    return on_struct(settings, lambda message, root: _adding(settings, message, root, added))


def copy_value(settings: TransformOptions) -> Transform:
    source, target = settings.required("source.field"), settings.required("target.field")

    def change(message: Message, root: Field) -> Message:
        found = fetched(settings, "source.field", root, source, "value" not in message.schemaless)
        return _adding(settings, message, root, [replace(found, name=target)])

    return on_struct(settings, change)


def key_to_value(settings: TransformOptions) -> Transform:
    name = settings.text("field", "_key")

    def apply(message: Message) -> Message:
        root = require_struct(settings, message.value, "value")
        key = message.key or Field(name, UNKNOWN_TYPE, availability=Availability.NULL)
        return _adding(settings, message, root, [replace(key, name=name)])

    return apply


def _adding(
    settings: TransformOptions, message: Message, root: Field, added: list[Field]
) -> Message:
    return replace(
        message, value=extended(settings, root, added, "value" not in message.schemaless)
    )
