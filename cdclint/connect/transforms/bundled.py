"""The transforms that come with the Iceberg and ClickHouse sink connectors."""

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import (
    INT32,
    INT64,
    NULL,
    STRING,
    TIMESTAMP,
    extended,
    fetched,
    on_struct,
    require_struct,
    required_member,
)
from cdclint.model.message import Availability, ConnectType, Field, Schema
from cdclint.model.record import replace

_OPERATIONS = {"u": "U", "d": "D"}
_KAFKA_METADATA = {"topic": STRING, "partition": INT32, "offset": INT64, "timestamp": INT64}


def debezium_transform(settings: TransformOptions) -> Transform:
    """Iceberg's unwrap, which goes by the names of fields and so needs no schema."""
    pattern = settings.text("cdc.target.pattern") or "{db}.{table}"
    offset = Availability.NULL if settings.on_source else Availability.REAL

    def apply(message: Message) -> None:
        if message.value is None:
            return
        envelope = require_struct(settings, message.value, "value")
        has_schema = message.has_schema("value")
        code = required_member(settings, "type", envelope, "op").constant
        operation = _OPERATIONS.get(code or "", "I")
        row = required_member(settings, "type", envelope, "before" if code == "d" else "after")
        source = required_member(settings, "type", envelope, "source")
        fields = [
            Field("op", STRING, optional=False, constant=operation),
            Field("ts", TIMESTAMP if has_schema else INT64, optional=False),
            Field("offset", INT64, availability=offset),
            Field("source", STRING, optional=False, constant=_named("{db}.{table}", source)),
            Field("target", STRING, optional=False, constant=_named(pattern, source)),
            *([replace(message.key, name="key")] if message.key else []),
        ]
        cdc = Field("_cdc", Schema(ConnectType.STRUCT, fields=tuple(fields)), optional=False)
        message.value = extended(settings, replace(row, name=""), [cdc], has_schema)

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
    return on_struct(
        settings, lambda message, root: extended(settings, root, added, message.has_schema("value"))
    )


def copy_value(settings: TransformOptions) -> Transform:
    source, target = settings.required("source.field"), settings.required("target.field")

    def change(message: Message, root: Field) -> Field:
        has_schema = message.has_schema("value")
        found = fetched(settings, "source.field", root, source, has_schema)
        return extended(settings, root, [replace(found, name=target)], has_schema)

    return on_struct(settings, change)


def key_to_value(settings: TransformOptions) -> Transform:
    name = settings.text("field", "_key")

    def apply(message: Message) -> None:
        root = require_struct(settings, message.value, "value")
        key = replace(message.key or NULL, name=name)
        message.value = extended(settings, root, [key], message.has_schema("value"))

    return apply
