"""Columns such as `after.id`, which some formats look for inside an object."""

from cdclint.model.location import Location
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Availability, ConnectType, Event, Schema, Step, Stream
from cdclint.model.record import replace
from cdclint.model.warehouse import SinkTable
from cdclint.sinks.reshape import typical_value, without_event

_BRANCH = "Value"
TUPLE_FIX = "declare the object as a named Tuple, such as after Tuple(id Int64, ...)"


def json_path(column: str, stream: Stream) -> tuple[str, ...]:
    """A dotted column's path under `input_format_import_nested_json`, which opens one level."""
    outer, _, inner = column.partition(".")
    if not inner or "." in inner or _has(_root(stream), column):
        return (column,)
    return (outer, inner)


def avro_path(column: str, stream: Stream) -> tuple[str, ...]:
    """A dotted column's path in Avro, where a union's branch is named too: `after.Value.id`."""
    if _has(_root(stream), column):
        return (column,)
    outer, *inner = column.split(".")
    return (outer, *(inner[1:] if inner[:1] == [_BRANCH] else inner))


def avro_fault(table: SinkTable, stream: Stream) -> Step | None:
    """A column that Avro input refuses: a dotted one with no branch, or a partial Tuple."""
    for column in table.columns:
        outer, *inner = avro_path(column.name, stream)
        record = _root(stream).field(outer)
        if record is None or outer not in ("before", "after") or record.schema.open:
            continue
        if inner and not column.name.startswith(f"{outer}.{_BRANCH}."):
            fix = f"name it {outer}.{_BRANCH}.{inner[0]}, and the other columns likewise"
            return Step(column.location, column.name, "is not found in the Avro schema", fix)
        members = {member.name for member in column.type.members} if column.type else set()
        left_out = [field.name for field in record.schema.fields if field.name not in members]
        if members and left_out and not inner:
            effect = f"lacks {', '.join(left_out)}, and a Tuple must have all of an Avro record"
            fix = f"add them to the Tuple, or use columns such as `{outer}.{_BRANCH}.id`"
            return Step(column.location, column.name, effect, fix)
    return None


def with_null_objects(mapping: SinkMapping, setting: Location) -> SinkMapping:
    """The nested import refuses a message in which one of its objects is null."""
    dotted = {column.name for column in mapping.table.columns if "." in column.name}
    objects = {read.path[0] for read in mapping.reads if ".".join(read.path[:2]) in dotted}
    for event in (Event.INSERT, Event.DELETE):
        record = mapping.stream.records.get(event)
        fields = record.value.schema.fields if record and record.value else ()
        nulls = [
            field.name
            for field in fields
            if field.name in objects
            and field.availability is Availability.NULL
            and not field.origin
        ]
        if not nulls or mapping.stream.unmodelled:
            continue
        effect = f"refuses a message whose {nulls[0]} is null, as it is in every {event}"
        if mapping.behaviour.skips_errors:
            effect += f", and {mapping.behaviour.skips_errors.name} makes that a silent loss"
        step = Step(setting, "input_format_import_nested_json", effect, TUPLE_FIX)
        if event is Event.INSERT or not mapping.behaviour.skips_errors:
            return replace(mapping, shape_fault=step)
        return replace(mapping, stream=without_event(mapping.stream, event, step))
    return mapping


def _root(stream: Stream) -> Schema:
    value = typical_value(stream)
    return value.schema if value else Schema(ConnectType.STRUCT)


def _has(struct: Schema, name: str) -> bool:
    return struct.field(name) is not None or any(each.name == name for each in struct.dropped)
