"""What the transforms that work on a struct's fields have in common."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import Rejected, TransformOptions
from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Field, Schema, Step

STRING = Schema(ConnectType.STRING)
INT32 = Schema(ConnectType.INT32)
INT64 = Schema(ConnectType.INT64)
TIMESTAMP = Schema(ConnectType.INT64, "org.apache.kafka.connect.data.Timestamp")

UNWRAP_FIRST = "put io.debezium.transforms.ExtractNewRecordState before it in transforms"
KEEPS_NULLS = "replace.null.with.default"


def on_struct(settings: TransformOptions, change: Callable[[Message, Field], Message]) -> Transform:
    """A transform that copies one side's struct, and passes a null on."""
    side, copies = settings.side, copying(settings)

    def apply(message: Message) -> Message:
        root = message.side(side)
        if root is None or root.schema.kind is ConnectType.UNKNOWN:
            return message
        require_struct(settings, root, side)
        changed = change(message, root)
        return copies(changed) if side == "value" else changed

    return apply


def copying(settings: TransformOptions, lacks_option: str = "") -> Transform:
    """Connect copies a field by a getter that gives the schema's default for a null.

    `lacks_option` is what to upgrade to, where this release has no option to keep the null.
    """
    if not (settings.flag(KEEPS_NULLS, True) or lacks_option):
        return lambda message: message
    fix = f"set {settings.spelt(KEEPS_NULLS)}=false"
    fix = f"upgrade to {lacks_option}, and {fix}" if lacks_option else fix
    step = settings.step("replaces a null with the column's default", fix)

    def apply(message: Message) -> Message:
        fields = message.value.schema.fields if message.value else ()
        if "value" in message.schemaless or not any(each.has_default for each in fields):
            return message
        return replace(message, defaulted=message.defaulted or step)

    return apply


def require_struct(settings: TransformOptions, root: Field | None, side: str) -> Field:
    if root is None:
        fix = "run it under a RecordIsTombstone predicate with negate=true"
        raise settings.rejected("type", f"needs a struct, and the {side} is null", fix)
    if root.schema.kind not in (ConnectType.STRUCT, ConnectType.UNKNOWN):
        problem = f"needs a struct, and the {side} is of type {root.schema.kind}"
        raise settings.rejected("type", problem, "move it earlier in transforms")
    return root


def member(struct: Field, name: str) -> Field | None:
    """Null where its struct is, and of unknown type where the files do not give every field."""
    schema = struct.schema
    found = schema.field(name)
    if found is None:
        left_out = any(each.name == name for each in schema.dropped)
        possible = schema.kind is ConnectType.UNKNOWN or (schema.open and not left_out)
        return Field(name, UNKNOWN_TYPE) if possible else None
    if struct.availability is Availability.REAL or found.availability is Availability.NULL:
        return found
    return replace(
        found,
        availability=struct.availability,
        constant=None,
        history=found.history + struct.history,
    )


def required_member(settings: TransformOptions, key: str, struct: Field, name: str) -> Field:
    if found := member(struct, name):
        return found
    raise _absence(settings, key, struct, name)


def fetched(
    settings: TransformOptions, key: str, struct: Field, name: str, has_schema: bool
) -> Field:
    """A map gives a null for a name that it lacks, where a struct with a schema throws."""
    if has_schema:
        return required_member(settings, key, struct, name)
    return member(struct, name) or Field(name, UNKNOWN_TYPE, availability=Availability.NULL)


def _absence(settings: TransformOptions, key: str, struct: Field, name: str) -> Rejected:
    problem = f"needs the field {name}"
    if gone := next((each for each in struct.schema.dropped if each.name == name), None):
        return settings.rejected(key, f"{problem}, but {gone.cause}", gone.cause.fix)
    if column_within(struct, name):
        return settings.rejected(key, f"{problem}, which lies inside after", UNWRAP_FIRST)
    fix = "change the order of transforms, or limit it to other topics with a predicate"
    if near := get_close_matches(name, [each.name for each in struct.schema.fields], 1, 0.8):
        fix = f"name {near[0]} instead, or {fix}"
    return settings.rejected(key, f"{problem}, which the record lacks at that step", fix)


def column_within(envelope: Field, name: str) -> Field | None:
    """The column that `name` or `after.name` was meant for, where it is out of reach."""
    after = envelope.schema.field("after")
    if after is None or after.origin is not None or envelope.schema.field(name):
        return None
    return after.schema.field(name.removeprefix("after."))


def holding(root: Field, fields: Iterable[Field]) -> Field:
    return replace(root, schema=replace(root.schema, fields=tuple(fields)))


def extended(
    settings: TransformOptions, root: Field, added: Iterable[Field], has_schema: bool
) -> Field:
    """A map takes a name twice, where a schema does not."""
    fields: dict[str, Field] = {}
    for field in (*root.schema.fields, *added):
        if has_schema and field.name in fields:
            problem = f"makes two fields named {field.name}"
            raise settings.rejected("type", problem, "give one of them another name")
        fields[field.name] = field
    return root if root.schema.kind is ConnectType.UNKNOWN else holding(root, fields.values())


def traced(field: Field, step: Step) -> tuple[Step, ...]:
    """The field's history with `step`. That of a field with no real value ends with the cause."""
    if field.availability is Availability.REAL or not field.history:
        return (*field.history, step)
    return (*field.history[:-1], step, field.history[-1])


def columns_in(field: Field) -> Iterator[Field]:
    if field.origin is not None:
        yield field
    else:
        for each in field.schema.fields:
            yield from columns_in(each)
