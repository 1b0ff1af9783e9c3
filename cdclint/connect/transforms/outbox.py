"""Debezium's outbox `EventRouter`, which turns a row into the event that it holds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cdclint.connect.transforms.message import Message, Transform
from cdclint.connect.transforms.routers import RegexRoute
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import extended, member, required_member
from cdclint.connect.transforms.topic_pattern import TopicPattern
from cdclint.connect.transforms.unwrap import is_envelope
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Event, Field, Schema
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


def event_router(settings: TransformOptions) -> Transform:
    return _Outbox(settings).apply


class _Outbox:
    def __init__(self, settings: TransformOptions) -> None:
        settings.allow("table.field.event.type", "table.field.event.payload.id")
        self._settings = settings
        self._columns = {key: settings.text(key, default) for key, default in _COLUMNS.items()}
        self._placements = list(_placements(settings))
        self._expands = settings.flag("table.expand.json.payload", False)
        self._fatal = settings.choice(_INVALID, ("warn", "error", "fatal"), "warn") == "fatal"
        self._lenient = settings.text("table.field.additional.missing").lower() == "ignore"
        self._lenient |= not settings.flag("table.field.additional.error.on.missing", True)
        pattern = TopicPattern(settings, "route.topic.regex", "(?<routedByValue>.*)")
        self._route = RegexRoute(
            pattern, "route.topic.replacement", "outbox.event.${routedByValue}"
        )

    def apply(self, message: Message) -> Message:
        settings = self._settings
        if message.value is not None and not is_envelope(message):
            return message
        if message.event is Event.UPDATE and self._fatal:
            raise settings.rejected(_INVALID, "fails on an update", f"set {_INVALID} to warn")
        if message.value is None or message.event in (Event.UPDATE, Event.DELETE):
            return message.dropped(settings.step("sends only inserted rows"))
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
        key = replace(fields[_KEY], name="") if _KEY in fields else None
        reason = f"The application writes the payloads of {settings.name}, so they are not checked."
        message = replace(message, topic="*", key=key, value=value, timed=True)
        return self._route(replace(message, unmodelled=Unknown(settings.where(), reason)))

    def _check_types(self, fields: dict[str, Field]) -> None:
        route, time = fields.get(_ROUTE), fields.get(_TIMESTAMP)
        if route and route.schema.kind not in (ConnectType.STRING, ConnectType.UNKNOWN):
            problem = f"needs text in {route.name}, which is of type {route.schema.kind}"
            raise self._settings.rejected(_ROUTE, problem, "route by a text column")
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
        return extended(self._settings, Field("", Schema(ConnectType.STRUCT)), fields, True)


def _placements(settings: TransformOptions) -> Iterator[_Placement]:
    for entry in settings.items(_PLACEMENT):
        parts = [part.strip() for part in entry.rstrip(":").split(":")]
        if len(parts) not in (2, 3) or parts[1].lower() not in ("header", "envelope", "partition"):
            fix = "write each entry as column:header, column:envelope or column:partition"
            raise settings.rejected(_PLACEMENT, f"cannot read {entry} in {_PLACEMENT}", fix)
        yield _Placement(parts[0], parts[1].lower(), parts[2] if len(parts) == 3 else parts[0])
