"""What the transforms that work on a struct's fields have in common."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from operator import attrgetter

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import Rejected, TransformOptions
from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Field, Schema, Step
from cdclint.model.record import replace

STRING = Schema(ConnectType.STRING)
INT32 = Schema(ConnectType.INT32)
INT64 = Schema(ConnectType.INT64)
TIMESTAMP = Schema(ConnectType.INT64, "org.apache.kafka.connect.data.Timestamp")
NULL = Field("", UNKNOWN_TYPE, availability=Availability.NULL)

UNWRAP_FIRST = "put io.debezium.transforms.ExtractNewRecordState before it in transforms"
KEEPS_NULLS = "replace.null.with.default"
_HAS_DEFAULT = attrgetter("has_default")


def on_struct(settings: TransformOptions, change: Callable[[Message, Field], Field]) -> Transform:
    """A transform that copies one side's struct, and passes a null on."""
    side, copies = settings.side, copying(settings)

    def apply(message: Message) -> None:
        root = message.side(side)
        if root is not None and root.schema.kind is not ConnectType.UNKNOWN:
            message.put(side, change(message, require_struct(settings, root, side)))
            if side == "value":
                copies(message)

    return apply


def copying(settings: TransformOptions, lacks_option: str = "") -> Transform:
    """Connect copies a field by a getter that gives the schema's default for a null.

    `lacks_option` is what to upgrade to, where this release has no option to keep the null.
    """
    replaces = settings.flag(KEEPS_NULLS, True) or lacks_option
    fix = f"set {settings.spelt(KEEPS_NULLS)}=false"
    fix = f"upgrade to {lacks_option}, and {fix}" if lacks_option else fix
    step = settings.step("replaces a null with the column's default", fix)

    def apply(message: Message) -> None:
        fields = message.value.schema.fields if message.value else ()
        if replaces and message.has_schema("value") and any(map(_HAS_DEFAULT, fields)):
            message.defaulted = message.defaulted or step

    return apply


def require_struct(settings: TransformOptions, root: Field | None, side: str) -> Field:
    if root is None:
        fix = "run it under a RecordIsTombstone predicate with negate=true"
        raise settings.rejected("type", f"needs a struct, and the {side} is null", fix)
    if root.schema.kind not in (ConnectType.STRUCT, ConnectType.UNKNOWN):
        problem = f"needs a struct, and the {side} is of type {root.schema.kind}"
        raise settings.rejected("type", problem, "move it earlier in transforms")
    return root


def require_text(settings: TransformOptions, key: str, route: Field) -> None:
    if route.schema.kind not in (ConnectType.STRING, ConnectType.UNKNOWN):
        problem = f"needs text in {route.name}, which is of type {route.schema.kind}"
        raise settings.rejected(key, problem, "route by a text column")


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
    history = found.history + struct.history
    return replace(found, availability=struct.availability, constant=None, history=history)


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
    return member(struct, name) or replace(NULL, name=name)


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


def distinct(
    settings: TransformOptions, fields: Sequence[Field], has_schema: bool = True
) -> tuple[Field, ...]:
    """A map takes a name twice, where a schema does not."""
    by_name = {field.name: field for field in fields}
    if has_schema and len(by_name) < len(fields):
        ((name, _),) = Counter(field.name for field in fields).most_common(1)
        problem = f"makes two fields named {name}"
        raise settings.rejected("type", problem, "give one of them another name")
    return tuple(by_name.values())


def extended(
    settings: TransformOptions, root: Field, added: Iterable[Field], has_schema: bool = True
) -> Field:
    fields = distinct(settings, (*root.schema.fields, *added), has_schema)
    return root if root.schema.kind is ConnectType.UNKNOWN else holding(root, fields)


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
