"""Kafka's transforms that change the values of top-level fields."""

from collections.abc import Callable, Collection

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import holding, on_struct, require_struct, traced
from cdclint.connect.transforms.unmatched_fields import in_another_case, out_of_reach
from cdclint.model.message import Availability, ConnectType, Field, Schema
from cdclint.model.record import replace

Convert = Callable[[Message, Field], Field]

_CASTS = [each for each in ConnectType if each.is_number or each in ("boolean", "string")]
_NEVER_MASKED = (ConnectType.STRUCT, ConnectType.BYTES)
_NEVER_REPLACED = (ConnectType.BOOLEAN, ConnectType.ARRAY, ConnectType.MAP, "date")
_CONNECT = "org.apache.kafka.connect.data."


def on_fields(
    settings: TransformOptions,
    key: str,
    names: Collection[str],
    convert: Convert,
    hides: bool = False,
) -> Transform:
    """Convert the named fields, or the whole key or value where none is named."""
    side = settings.side

    def whole(message: Message) -> None:
        if root := message.side(side):
            message.put(side, convert(message, root))

    def named(message: Message, root: Field) -> Field:
        fields = [convert(message, f) if f.name in names else f for f in root.schema.fields]
        message.report(out_of_reach(settings, key, names, root, hides))
        message.report(in_another_case(settings, key, names, root) if hides else ())
        return holding(root, fields) if any(each.name in names for each in fields) else root

    return on_struct(settings, named) if names else whole


def mask_field(settings: TransformOptions) -> Transform:
    settings.required("fields")
    side, replacement = settings.side, settings.option("replacement")
    step = replace(settings.step("masks it", key="fields"), masks=True)

    def convert(message: Message, field: Field) -> Field:
        kind = _runtime_kind(field.schema, message.has_schema(side))
        unmaskable = kind in _NEVER_MASKED or (replacement and kind in _NEVER_REPLACED)
        if unmaskable and field.availability is not Availability.NULL:
            problem = f"cannot mask {field.name}, which is of type {kind}"
            fix = "exclude the field with ReplaceField instead"
            raise settings.rejected("fields", problem, fix)
        is_number = kind == "decimal" or (kind is field.schema.kind and field.schema.kind.is_number)
        if is_number and replacement and not replacement.unresolved:
            _check_number(settings, field, kind, replacement.value.strip())
        return replace(field, constant=None, history=traced(field, step))

    masks = on_fields(settings, "fields", settings.items("fields"), convert, hides=True)

    def apply(message: Message) -> None:
        require_struct(settings, message.side(side), side)
        masks(message)

    return apply


def cast(settings: TransformOptions) -> Transform:
    targets = _read_spec(settings)
    side = settings.side

    def convert(message: Message, field: Field) -> Field:
        target = targets.get(field.name) or targets[""]
        kind = _runtime_kind(field.schema, message.has_schema(side))
        as_text = target is ConnectType.STRING
        refused = not field.schema.kind.is_primitive or (kind is ConnectType.BYTES and not as_text)
        if refused and field.availability is not Availability.NULL:
            problem = f"cannot cast {field.name or f'the {side}'} from {kind} to {target}"
            raise settings.rejected("spec", problem, "take it out of spec")
        constant = field.constant if as_text or target is ConnectType.BOOLEAN else None
        step = settings.step(f"casts it to {target}", key="spec")
        # A count of time keeps its unit in any integer that is as wide.
        counts = (field.schema.kind.integer_bits or 128) <= (target.integer_bits or 0)
        return replace(
            field,
            schema=Schema(target),
            constant=constant,
            history=traced(field, step),
            former_logical=field.meaning if counts else None,
        )

    return on_fields(settings, "spec", targets.keys() - {""}, convert)


def _read_spec(settings: TransformOptions) -> dict[str, ConnectType]:
    """The type for each field; that for the whole key or value is under an empty name."""
    settings.required("spec")
    entries, targets = settings.items("spec"), {}
    for entry in entries:
        name, _, target = entry.rpartition(":")
        if target.strip().lower() not in _CASTS or ":" in name or (len(entries) > 1 and not name):
            fix = f"write each entry as field:type, with one of {', '.join(_CASTS)}"
            raise settings.rejected("spec", f"cannot read {entry} in spec", fix)
        targets[name.strip()] = ConnectType(target.strip().lower())
    return targets


def _runtime_kind(schema: Schema, has_schema: bool) -> str:
    """Connect's own logical types are other Java classes, and JSON has text in place of bytes."""
    if not has_schema:
        return ConnectType.STRING if schema.kind is ConnectType.BYTES else schema.kind
    if schema.logical and schema.logical.startswith(_CONNECT):
        return "decimal" if schema.logical.endswith("Decimal") else "date"
    return schema.kind


def _check_number(settings: TransformOptions, field: Field, kind: str, replacement: str) -> None:
    try:
        (int if field.schema.kind.integer_bits else float)(replacement)
    except ValueError:
        problem = f"cannot put its replacement in {field.name}, which is of type {kind}"
        fix = "mask the numbers in a transform of their own"
        raise settings.rejected("replacement", problem, fix) from None
