"""Debezium's `ExtractNewRecordState`, which replaces the envelope with the row."""

from collections.abc import Iterator

from cdclint.connect.transforms.deletes import Deletes, read_deletes
from cdclint.connect.transforms.message import Message
from cdclint.connect.transforms.settings import TransformOptions, Unsettled
from cdclint.connect.transforms.structs import (
    KEEPS_NULLS,
    STRING,
    copying,
    extended,
    member,
    require_text,
    required_member,
)
from cdclint.model.capture import ConfigFault
from cdclint.model.message import Availability, Field
from cdclint.model.record import record, replace
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version

_ADD = "add.fields"
_ADD_SOURCE = "add.source.fields"
_ROUTE = "route.by.field"
_DROP_HEADER = "drop.fields.header.name"
_SKIPS_UNKNOWN_NAMES = Version(2, 3)
_HOMES = {
    **dict.fromkeys(("op", "ts_ms", "ts_us", "ts_ns"), ""),
    **dict.fromkeys(("id", "total_order", "data_collection_order"), "transaction"),
}
"""The struct that a bare name in `add.fields` stands in, where that is not `source`."""
_FLAGS = {
    deleted: Field("__deleted", STRING, constant=str(deleted).lower()) for deleted in (False, True)
}


@record
class _Addition:
    struct: str
    field: str
    name: str


class Unwrap:
    def __init__(self, settings: TransformOptions) -> None:
        settings.allow("add.headers", "add.headers.prefix", "operation.header", KEEPS_NULLS)
        settings.allow("drop.fields.from.key", "drop.fields.keep.schema.compatible")
        if settings.text(_DROP_HEADER):
            reason = f"A header decides which fields {settings.name} drops, so none is checked."
            raise Unsettled(Unknown(settings.where(_DROP_HEADER), reason))
        self._settings = settings
        self._deletes = read_deletes(settings)
        self._additions = list(_additions(settings))
        self._route = _since(settings, _ROUTE, Version(1, 1))
        self._copies = copying(settings, "Debezium 3.0.5" if settings.version.major < 3 else "")

    def __call__(self, message: Message) -> None:
        if message.value is None:
            if not self._deletes.keeps_tombstones:
                message.drop(self._deletes.tombstone_step)
        elif message.is_envelope:
            self._open(message, message.value)
        else:
            message.report(self._idle(message, message.value))

    def _open(self, message: Message, envelope: Field) -> None:
        settings, deletes = self._settings, self._deletes
        row = required_member(settings, "type", envelope, "after")
        deleted, flagged = row.availability is Availability.NULL, deletes.outcome is Deletes.FLAGGED
        if deleted:
            row = required_member(settings, "type", envelope, "before")
            if deletes.outcome is Deletes.DROPPED:
                message.drop(deletes.step)
                return
        if self._route:
            require_text(settings, _ROUTE, required_member(settings, _ROUTE, row, self._route))
            message.topic = "*"
        if deleted and not flagged:
            message.empty(deletes.step, settings.on_source and deletes.outcome is Deletes.EMPTIED)
            return
        added, skipped = [_FLAGS[deleted]] if flagged else [], []
        for addition in self._additions:
            if field := self._added(addition, envelope):
                added.append(field)
            elif addition.struct not in ("before", "after"):
                skipped.append(self._skipped(addition))
        message.value = extended(settings, replace(row, name=""), added)
        message.report(skipped)
        if flagged:
            self._copies(message)

    def _added(self, addition: _Addition, envelope: Field) -> Field | None:
        settings, home = self._settings, envelope
        if addition.struct:
            home = required_member(settings, _ADD, envelope, addition.struct)
        if settings.version < _SKIPS_UNKNOWN_NAMES:
            found: Field | None = required_member(settings, _ADD, home, addition.field)
        else:
            found = member(home, addition.field) or member(envelope, addition.field)
        if found is None:
            return None
        if not found.schema.kind.is_primitive:
            problem = f"cannot copy {addition.field}, which is of type {found.schema.kind}"
            raise settings.rejected(_ADD, problem, f"name only plain fields in {_ADD}")
        return replace(found, name=addition.name, optional=True, has_default=False)

    def _skipped(self, addition: _Addition) -> ConfigFault:
        entry = f"{addition.struct}.{addition.field}".lstrip(".")
        return self._settings.fault(
            _ADD,
            f"{self._settings.spelt(_ADD)} asks for {entry}, which this connector's envelope does"
            f" not have. It is skipped with no error, so no message has {addition.name}.",
            "correct the entry, or remove it; cdclint topics lists the fields of source",
        )

    def _idle(self, message: Message, value: Field) -> Iterator[ConfigFault]:
        payload = value.schema.field("payload") or value
        if not message.has_schema("value") and payload.schema.is_envelope:
            yield self._settings.fault(
                "type",
                f"The {self._settings.name} knows an envelope by its schema, and this connector"
                " reads values without one. Each envelope passes unopened, with no error.",
                "move the transform to the source connector, or write and read values with schemas",
            )


def _since(settings: TransformOptions, key: str, arrival: Version, default: str = "") -> str:
    value = settings.text(key, default)
    if settings.version >= arrival or value == default:
        return value
    message = f"{settings.spelt(key)} arrived in Debezium {arrival}, and is ignored with no error."
    settings.faults.append(settings.fault(key, message, f"upgrade to Debezium {arrival}"))
    return default


def _additions(settings: TransformOptions) -> Iterator[_Addition]:
    prefix = _since(settings, "add.fields.prefix", Version(1, 3), "__")
    for entry in filter(None, map(str.strip, _since(settings, _ADD, Version(1, 1)).split(","))):
        path, *alias = entry.rstrip(":").split(":")
        if len(alias) > 1:
            problem = f"cannot read {entry} in {_ADD}"
            raise settings.rejected(_ADD, problem, "write each entry as field or field:name")
        first, *rest = path.rstrip(".").split(".")
        struct, field = (first, rest[0]) if rest else (_HOMES.get(first, "source"), first)
        name = alias[0] if alias else f"{struct}_{field}" if rest else field
        yield _Addition(struct, field, prefix + name)
    former = settings.items(_ADD_SOURCE)
    if settings.version < Version(1, 2):
        yield from (_Addition("source", field, f"__{field}") for field in former)
    elif former and not settings.text(_ADD):
        message = (
            f"{settings.spelt(_ADD_SOURCE)} was removed in Debezium 1.2, and is ignored with no"
            " error: its fields are not added."
        )
        fix = f"rename it to {settings.spelt(_ADD)}"
        settings.faults.append(settings.fault(_ADD_SOURCE, message, fix))
