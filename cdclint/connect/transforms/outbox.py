"""Debezium's outbox `EventRouter`, which turns a row into the event that it holds."""

from collections.abc import Iterator
from typing import NamedTuple

from cdclint.connect.transforms.message import Message
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import distinct, member, require_text, required_member
from cdclint.connect.transforms.topic_pattern import TopicRoute
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Event, Field, Schema
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown

_PLACEMENT = "table.fields.additional.placement"
_INVALID = "table.op.invalid.behavior"
_PAYLOAD = "table.field.event.payload"
_KEY = "table.field.event.key"
_ROUTE = "route.by.field"
_TIMESTAMP = "table.field.event.timestamp"
_COLUMNS = {
    _PAYLOAD: "payload",
    "table.field.event.id": "id",
    _KEY: "aggregateid",
    _ROUTE: "aggregatetype",
    _TIMESTAMP: "",
}
_EPOCHS = [f"io.debezium.time.{unit}Timestamp" for unit in ("", "Micro", "Nano")]


class _Placement(NamedTuple):
    column: str
    place: str
    name: str


class EventRouter:
    def __init__(self, settings: TransformOptions) -> None:
        settings.allow("table.field.event.type", "table.field.event.payload.id")
        self._settings = settings
        self._columns = {key: settings.text(key, default) for key, default in _COLUMNS.items()}
        self._placements = list(_placements(settings))
        self._expands = settings.flag("table.expand.json.payload", False)
        self._fatal = settings.choice(_INVALID, ("warn", "error", "fatal"), "warn") == "fatal"
        self._lenient = settings.text("table.field.additional.missing").lower() == "ignore"
        self._lenient |= not settings.flag("table.field.additional.error.on.missing", True)
        defaults = "(?<routedByValue>.*)", "outbox.event.${routedByValue}"
        self._route = TopicRoute(settings, "route.topic.", *defaults)

    def __call__(self, message: Message) -> None:
        settings = self._settings
        if message.value is not None and not message.is_envelope:
            return
        if message.event is Event.UPDATE and self._fatal:
            raise settings.rejected(_INVALID, "fails on an update", f"set {_INVALID} to warn")
        if message.value is None or message.event in (Event.UPDATE, Event.DELETE):
            message.drop(settings.step("sends only inserted rows"))
            return
        row = required_member(settings, "type", message.value, "after")
        fields = {
            key: required_member(settings, key, row, column)
            for key, column in self._columns.items()
            if column
        }
        self._check_types(fields)
        if not settings.on_source and all(each.place != "partition" for each in self._placements):
            problem = "gives no partition, which a sink's record must have"
            raise settings.rejected("type", problem, "move it to the source connector")
        value = self._value(row, fields.get(_PAYLOAD) or Field("", UNKNOWN_TYPE))
        message.topic = "*"
        self._route(message)
        message.key = replace(fields[_KEY], name="") if _KEY in fields else None
        reason = f"The application writes the payloads of {settings.name}, so they are not checked."
        message.value, message.timed = value, True
        message.unmodelled = Unknown(settings.where(), reason)

    def _check_types(self, fields: dict[str, Field]) -> None:
        route, time = fields.get(_ROUTE), fields.get(_TIMESTAMP)
        if route:
            require_text(self._settings, _ROUTE, route)
        if (
            time
            and time.schema.kind is not ConnectType.UNKNOWN
            and time.schema.logical not in _EPOCHS
        ):
            problem = f"cannot take {time.name} for the event's time"
            fix = "use a timestamp column without a time zone"
            raise self._settings.rejected(_TIMESTAMP, problem, fix)

    def _value(self, row: Field, payload: Field) -> Field:
        if self._expands and payload.schema.kind is ConnectType.STRING:
            payload = replace(payload, schema=UNKNOWN_TYPE)
        fields = [replace(payload, name="payload")]
        for column, place, name in self._placements:
            if self._lenient and member(row, column) is None:
                continue
            found = required_member(self._settings, _PLACEMENT, row, column)
            fields += [replace(found, name=name)] if place == "envelope" else []
        if all(each.place != "envelope" for each in self._placements):
            return replace(payload, name="")
        return Field("", Schema(ConnectType.STRUCT, fields=distinct(self._settings, fields)))


def _placements(settings: TransformOptions) -> Iterator[_Placement]:
    for entry in settings.items(_PLACEMENT):
        parts = [part.strip() for part in entry.rstrip(":").split(":")]
        if len(parts) not in (2, 3) or parts[1].lower() not in ("header", "envelope", "partition"):
            fix = "write each entry as column:header, column:envelope or column:partition"
            raise settings.rejected(_PLACEMENT, f"cannot read {entry} in {_PLACEMENT}", fix)
        yield _Placement(parts[0], parts[1].lower(), parts[2] if len(parts) == 3 else parts[0])
