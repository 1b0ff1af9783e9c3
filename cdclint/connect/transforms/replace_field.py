"""Kafka's `ReplaceField`, which filters the top-level fields and then renames them."""

from collections.abc import Iterator

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import (
    UNWRAP_FIRST,
    column_within,
    columns_in,
    distinct,
    on_struct,
    traced,
)
from cdclint.connect.transforms.unmatched_fields import in_another_case, out_of_reach
from cdclint.model.message import Dropped, Field, Image, Step
from cdclint.model.record import replace
from cdclint.model.version import Version

_FORMER_NAMES = {"exclude": "blacklist", "include": "whitelist"}
_BUILT_FOR_KAFKA_4 = Version(3, 2)


def replace_field(settings: TransformOptions) -> Transform:
    return on_struct(settings, _Replace(settings).change)


class _Replace:
    def __init__(self, settings: TransformOptions) -> None:
        self._settings = settings
        self._keys = {name: _key_in_force(settings, name) for name in _FORMER_NAMES}
        self._exclude = settings.items(self._keys["exclude"])
        self._include = settings.items(self._keys["include"])
        self._renames = dict(_renames(settings))

    def change(self, message: Message, root: Field) -> Field:
        settings, side, exclude = self._settings, self._settings.side, self._keys["exclude"]
        kept, dropped = [], list(root.schema.dropped)
        dropped += (
            replace(each, name=self._renames[each.name])
            for each in root.schema.dropped
            if each.name in self._renames
        )
        for field in root.schema.fields:
            if cause := self._removal(root, field.name):
                dropped += _losses(field, self._renames.get(field.name), cause)
            elif (name := self._renames.get(field.name, field.name)) != field.name:
                step = settings.step(f"renames it to {name}", f"read it as {name}", "renames")
                kept.append(replace(field, name=name, history=traced(field, step)))
                dropped.append(Dropped(field.name, field.origin, step))
            else:
                kept.append(field)
        names = {field.name for field in kept}
        left_out = tuple(each for each in dropped if each.name not in names)
        fields = distinct(settings, kept, message.has_schema(side))
        message.report(out_of_reach(settings, exclude, self._exclude, root, hides=True))
        message.report(out_of_reach(settings, "renames", self._renames, root))
        message.report(in_another_case(settings, exclude, self._exclude, root))
        return replace(root, schema=replace(root.schema, fields=fields, dropped=left_out))

    def _removal(self, root: Field, name: str) -> Step | None:
        settings = self._settings
        if name in self._exclude:
            key = self._keys["exclude"]
            step = settings.step("excludes it", f"remove {name} from {settings.spelt(key)}", key)
            return replace(step, chosen=True)
        if not self._include or name in self._include:
            return None
        key = self._keys["include"]
        if name == "after" and any(column_within(root, each) for each in self._include):
            return settings.step("keeps only top-level fields of the envelope", UNWRAP_FIRST, key)
        return settings.step("does not include it", f"add {name} to {settings.spelt(key)}", key)


def _losses(field: Field, new_name: str | None, cause: Step) -> Iterator[Dropped]:
    """The field, and the row's columns if it holds them."""
    yield from (Dropped(name, field.origin, cause) for name in (field.name, new_name) if name)
    if field.origin is None:
        for column in columns_in(field):
            if column.origin and column.origin.image is Image.AFTER:
                yield Dropped(column.name, column.origin, cause)


def _key_in_force(settings: TransformOptions, key: str) -> str:
    former = _FORMER_NAMES[key]
    if settings.text(key) or not settings.text(former):
        return key
    if settings.version < _BUILT_FOR_KAFKA_4 or settings.connector.managed:
        return former
    message = (
        f"{settings.spelt(former)} was removed in Kafka 4.0, which ignores it with no error: the"
        " fields that it should keep out are sent."
    )
    settings.faults.append(settings.fault(former, message, f"rename it to {settings.spelt(key)}"))
    return key


def _renames(settings: TransformOptions) -> Iterator[tuple[str, str]]:
    for entry in settings.items("renames"):
        old, *new = entry.rstrip(":").split(":")
        if len(new) != 1:
            fix = "write each entry as old:new"
            raise settings.rejected("renames", f"cannot read {entry} in renames", fix)
        yield old, new[0]
