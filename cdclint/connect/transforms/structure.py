"""Kafka's transforms that add a field, or move the key or the value up or down a level."""

import re
from collections.abc import Iterator

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import (
    INT32,
    INT64,
    KEEPS_NULLS,
    NULL,
    STRING,
    TIMESTAMP,
    distinct,
    extended,
    fetched,
    on_struct,
    require_struct,
)
from cdclint.model.message import Availability, ConnectType, Field, Schema
from cdclint.model.record import replace

_INSERTED = {
    "topic": STRING,
    "partition": INT32,
    "offset": INT64,
    "timestamp": TIMESTAMP,
    "static": STRING,
}
_PATH_STEP = re.compile(r"`(.*?)`(?=\.|$)|([^.]+)")


def insert_field(settings: TransformOptions) -> Transform:
    names = {part: name for part in _INSERTED if (name := settings.text(f"{part}.field"))}
    static, side = settings.option("static.value"), settings.side
    if not names:
        raise settings.rejected("type", "inserts no field", f"set {settings.spelt('static.field')}")
    if "static" in names and static is None:
        raise settings.lacking("static.value")
    constant = static.value.strip() if static and not static.unresolved else None

    def inserted(message: Message) -> Iterator[Field]:
        constants = {"static": constant, "topic": None if "*" in message.topic else message.topic}
        for part, name in names.items():
            # A source's record has no offset or partition until Kafka takes it.
            null = settings.on_source and part not in constants
            null = not message.timed if part == "timestamp" else null
            if null and (part == "offset" or name.endswith("!")):
                problem = f"asks for the {part}, which a source connector's record lacks"
                raise settings.rejected(f"{part}.field", problem, "move it to the sink connector")
            yield Field(
                name[:-1] if name[-1] in "!?" else name,
                _INSERTED[part],
                optional=not name.endswith("!"),
                availability=Availability.NULL if null else Availability.REAL,
                constant=constants.get(part),
                history=(settings.step(f"has no {part} on a source connector"),) if null else (),
            )

    def change(message: Message, root: Field) -> Field:
        return extended(settings, root, inserted(message), message.has_schema(side))

    return on_struct(settings, change)


def extract_field(settings: TransformOptions) -> Transform:
    settings.allow(KEEPS_NULLS)
    side, written = settings.side, settings.required("field")
    path = [written]
    if settings.choice("field.syntax.version", ("v1", "v2"), "v1") == "v2":
        path = [quoted or plain for quoted, plain in _PATH_STEP.findall(written)]
    fix = "use io.debezium.transforms.ExtractNewRecordState, which can flag a delete, instead"
    emptied = settings.step(f"keeps only {written}, which is null there", fix, "field")

    def apply(message: Message) -> None:
        found = message.side(side)
        if found is None:
            return
        require_struct(settings, found, side)
        for name in path:
            found = fetched(settings, "field", found, name, message.has_schema(side))
        if found.availability is not Availability.NULL:
            message.put(side, replace(found, name=""))
        elif side == "key":
            message.key = None
        else:
            message.empty(emptied, settings.on_source)

    return apply


def hoist_field(settings: TransformOptions) -> Transform:
    side, name = settings.side, settings.required("field")

    def apply(message: Message) -> None:
        fields = (replace(message.side(side) or NULL, name=name),)
        message.put(side, Field("", Schema(ConnectType.STRUCT, fields=fields), optional=False))

    return apply


def value_to_key(settings: TransformOptions) -> Transform:
    settings.allow(KEEPS_NULLS)
    settings.required("fields")
    names = settings.items("fields")

    def apply(message: Message) -> None:
        value = require_struct(settings, message.value, "value")
        has_schema = message.has_schema("value")
        fields = [fetched(settings, "fields", value, name, has_schema) for name in names]
        schema = Schema(ConnectType.STRUCT, fields=distinct(settings, fields, has_schema))
        message.key = Field("", schema, optional=False)
        message.schemaless = () if has_schema else ("key", "value")

    return apply


def set_schema_metadata(settings: TransformOptions) -> Transform:
    side, name = settings.side, settings.text("schema.name")

    def apply(message: Message) -> None:
        if root := message.side(side):
            if not message.has_schema(side):
                raise settings.rejected("type", f"needs a {side} with a schema", "remove it")
            schema = replace(root.schema, logical=name or root.schema.logical)
            message.put(side, replace(root, schema=schema))

    return apply
