"""What sinks themselves do to a message, as changes to its stream."""

from collections.abc import Callable, Iterable

from cdclint.connect.transforms.structs import holding
from cdclint.model.config import Connector
from cdclint.model.message import (
    Availability,
    ConnectType,
    Dropped,
    Event,
    Field,
    Format,
    Record,
    Step,
    Stream,
)
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable


def map_values(stream: Stream, change: Callable[[Event, Field], Field | None]) -> Stream:
    """Change every value that is not null."""
    records = {
        event: record if record.value is None else Record(record.key, change(event, record.value))
        for event, record in stream.records.items()
    }
    return replace(stream, records=records)


def without_event(stream: Stream, event: Event, cause: Step) -> Stream:
    records = {kind: record for kind, record in stream.records.items() if kind is not event}
    return replace(stream, records=records, lost={**stream.lost, event: cause})


def unchecked(stream: Stream, table: SinkTable, reason: str) -> Stream:
    """The stream, where something about its table hides which field fills a column."""
    return replace(stream, unmodelled=Unknown(table.location, reason, sink_table=table.name))


def is_envelope(stream: Stream) -> bool:
    """Whether the value's schema is named as Debezium names an envelope."""
    value = typical_value(stream)
    return value is not None and value.schema.is_envelope


def unwrap(
    stream: Stream, sink: Connector, key: str, added: Callable[[Event], Iterable[Field]]
) -> Stream:
    """Keep an envelope's `after`, or `before` on a delete, as the sink's option `key` asks."""

    def row(event: Event, envelope: Field) -> Field | None:
        image = envelope.schema.field("before" if event is Event.DELETE else "after")
        if image is None or image.availability is Availability.NULL:
            return None
        return with_fields(replace(image, name=""), added(event))

    step = Step(sink.where(key), key, "opens the envelope")
    return replace(map_values(stream, row), history=(*stream.history, step))


def with_fields(struct: Field, added: Iterable[Field]) -> Field:
    """The struct with these fields added. Anything but a struct is left as it is."""
    new = {field.name: field for field in added}
    if not new or struct.schema.kind is not ConnectType.STRUCT:
        return struct
    kept = (field for field in struct.schema.fields if field.name not in new)
    return holding(struct, (*kept, *new.values()))


def renamed(struct: Field, rename: Callable[[str], str], nested: bool = False) -> Field:
    """Rename a struct's fields, and those that it has lost."""
    schema = struct.schema
    if schema.kind is not ConnectType.STRUCT:
        return struct
    members = (renamed(each, rename, nested) if nested else each for each in schema.fields)
    named = ((each, rename(each.name)) for each in members)
    fields = tuple(each if name == each.name else replace(each, name=name) for each, name in named)
    dropped = tuple(replace(each, name=rename(each.name)) for each in schema.dropped)
    return replace(struct, schema=replace(schema, fields=fields, dropped=dropped))


def without(stream: Stream, drops: Callable[[Field], bool], cause: Step) -> Stream:
    """Remove some fields from each value, and remember why."""

    def kept(event: Event, value: Field) -> Field:
        schema = value.schema
        fields = tuple(each for each in schema.fields if not drops(each))
        gone = tuple(
            Dropped(each.name, each.origin, cause) for each in filter(drops, schema.fields)
        )
        return replace(value, schema=replace(schema, fields=fields, dropped=schema.dropped + gone))

    return map_values(stream, kept)


def with_key_fields(stream: Stream) -> Stream:
    """Add to each value those of the key's fields that it does not have."""

    def merged(event: Event, value: Field) -> Field:
        key = stream.records[event].key
        fields = key.schema.fields if key else ()
        return with_fields(value, (each for each in fields if not value.schema.field(each.name)))

    return map_values(stream, merged)


def typical_value(stream: Stream) -> Field | None:
    record = stream.typical
    return record.value if record else None


def value_fields(stream: Stream) -> tuple[Field, ...]:
    value = typical_value(stream)
    return value.schema.fields if value else ()


def source_constants(stream: Stream) -> dict[str, str | None]:
    """The fields of an envelope's `source`, each with its value if every record has the same."""
    sources = (each.schema for each in value_fields(stream) if each.name == "source")
    return {field.name: field.constant for source in sources for field in source.fields}


def key_names(stream: Stream) -> tuple[str, ...]:
    record = stream.typical
    return tuple(each.name for each in record.key.schema.fields) if record and record.key else ()


def has_primitive_key(stream: Stream) -> bool:
    """Whether the sink is handed the key as one value, and not as a struct."""
    key = stream.typical.key if stream.typical else None
    if key is None:
        return False
    is_plain = key.schema.kind.is_primitive and key.schema.kind is not ConnectType.UNKNOWN
    return is_plain or stream.key_encoding.format is Format.STRING
