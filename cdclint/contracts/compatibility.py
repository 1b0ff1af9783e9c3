"""Finds the changes that a schema registry refuses under BACKWARD, its default compatibility."""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.message import ConnectType, Encoding, Field, Format, Schema, Stream

_AVRO = {
    **dict.fromkeys(("int8", "int16", "int32"), "int"),
    "int64": "long",
    "float32": "float",
    "float64": "double",
    "struct": "record",
}
_AVRO_PROMOTIONS = {
    "int": ("long", "float", "double"),
    "long": ("float", "double"),
    "float": ("double",),
    "string": ("bytes",),
    "bytes": ("string",),
}
_CONNECT_TYPES = "org.apache.kafka.connect.data."

_Refusal = tuple[Field, str]
"""A field of the new schema, and a clause on what the registry holds against it."""


def refused_schemas(now: Analysis, past: Analysis, commit: str) -> Iterator[ConfigFault]:
    before = {
        (each.stream.topic, each.stream.table.qualified_name): each for each in past.coverages
    }
    for stream in (each.stream for each in now.coverages):
        old = before.get((stream.topic, stream.table.qualified_name))
        # An envelope has each column twice, and a key has it once more.
        refusals = _refusals(old.stream, stream) if old else ()
        by_column = {each.origin.column: why for each, why in refusals if each.origin}
        for column, why in by_column.items():
            name = stream.table.qualified_name
            yield ConfigFault(
                FaultKind.SCHEMA_REFUSED,
                stream.connector,
                column.typed_at,
                f"Since {commit[:12]}, {name}.{column.name} {why} in the schema of {stream.topic}."
                "\nA schema registry's default compatibility, BACKWARD, refuses that, and the"
                " connector stops at the table's next change.",
                "add a nullable column instead; or set the subject's compatibility to NONE before"
                " the change, and check its consumers",
                name,
                column.name,
                proven=False,
            )


def _refusals(old: Stream, new: Stream) -> Iterator[_Refusal]:
    was, record = old.typical, new.typical
    if was is None or record is None or old.unmodelled or new.unmodelled or old.table.incomplete:
        return
    for then, now, written, encoding in (
        (was.key, record.key, old.key_encoding, new.key_encoding),
        (was.value, record.value, old.value_encoding, new.value_encoding),
    ):
        if then and now and encoding.registry_checks and written.format is encoding.format:
            yield from _compare(then, now, written)


def _compare(old: Field, new: Field, encoding: Encoding) -> Iterator[_Refusal]:
    if not _can_read(old.schema, new.schema, encoding):
        was, now = (_type_name(each.schema, encoding) for each in (old, new))
        if encoding.format is Format.PROTOBUF and old.name != new.name:
            yield new, f"is {now} and takes the field number of {old.name}, which was {was},"
        else:
            yield new, f"changes from {was} to {now}" if was != now else "changes its element type"
    elif encoding.format is Format.PROTOBUF:
        # The converter numbers fields by their position.
        for was_member, member in zip(old.schema.fields, new.schema.fields, strict=False):
            yield from _compare(was_member, member, encoding)
    elif old.optional and not new.optional:
        yield new, "is no longer optional"
    else:
        members = {member.name: member for member in old.schema.fields}
        for member in new.schema.fields:
            if member.name in members:
                yield from _compare(members[member.name], member, encoding)
            elif encoding.format is Format.JSON_SCHEMA and not encoding.closed_objects:
                yield member, "is a property added to an open content model"
            elif encoding.format is Format.AVRO and not (member.optional or member.has_default):
                yield member, "is a new field with no default"


def _can_read(old: Schema, new: Schema, encoding: Encoding) -> bool:
    if ConnectType.UNKNOWN in (old.kind, new.kind):
        return True
    was, now = _type_name(old, encoding), _type_name(new, encoding)
    if was == now:
        elements = zip(old.elements, new.elements, strict=False)
        return all(_can_read(*pair, encoding) for pair in elements)
    if encoding.format is Format.AVRO:
        return now in _AVRO_PROMOTIONS.get(was, ())
    return (was, now) == ("integer", "number")


def _type_name(schema: Schema, encoding: Encoding) -> str:
    """The type as the registry compares it. Protobuf's types of one encoding count as one."""
    kind, logical = schema.kind, (schema.logical or "").partition(_CONNECT_TYPES)[2]
    if encoding.format is Format.AVRO:
        return _AVRO.get(kind, kind)
    if encoding.format is Format.PROTOBUF:
        if logical:
            return f"a {logical} message"
        if kind.integer_bits or kind is ConnectType.BOOLEAN:
            return "a varint"
    elif kind.is_number or (logical == "Decimal" and encoding.numeric_decimals):
        return "integer" if kind.integer_bits else "number"
    return "string" if kind is ConnectType.BYTES else _AVRO.get(kind, kind)
