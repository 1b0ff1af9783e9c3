"""Kafka's `TimestampConverter`, which knows none of Debezium's time types."""

import re
from collections.abc import Iterator

from cdclint.connect.transforms.date_format import DateFormat
from cdclint.connect.transforms.message import Message
from cdclint.connect.transforms.settings import TransformOptions
from cdclint.connect.transforms.structs import INT64, STRING, TIMESTAMP, traced
from cdclint.connect.transforms.values import on_fields
from cdclint.model.capture import FaultKind
from cdclint.model.message import EPOCH_SECONDS, Availability, ConnectType, Field, Schema
from cdclint.model.record import replace

_PRECISION = "unix.precision"
_CONNECT, _DEBEZIUM = "org.apache.kafka.connect.data.", "io.debezium.time."
_TARGETS = {
    "string": STRING,
    "unix": INT64,
    "Date": Schema(ConnectType.INT32, f"{_CONNECT}Date"),
    "Time": Schema(ConnectType.INT32, f"{_CONNECT}Time"),
    "Timestamp": TIMESTAMP,
}
_EPOCHS = {
    "seconds": EPOCH_SECONDS,
    "milliseconds": f"{_DEBEZIUM}Timestamp",
    "microseconds": f"{_DEBEZIUM}MicroTimestamp",
    "nanoseconds": f"{_DEBEZIUM}NanoTimestamp",
}
_UNITS = {
    **{logical: unit for unit, logical in _EPOCHS.items()},
    **dict.fromkeys(
        (f"{_DEBEZIUM}Time", f"{_CONNECT}Time", f"{_CONNECT}Timestamp"), "milliseconds"
    ),
    **dict.fromkeys((f"{_DEBEZIUM}Date", f"{_CONNECT}Date"), "days"),
    f"{_DEBEZIUM}MicroTime": "microseconds",
    f"{_DEBEZIUM}NanoTime": "nanoseconds",
}
_ZONED = f"{_DEBEZIUM}ZonedTimestamp"
_WRITES_ZONED = re.compile(r"yyyy-MM-dd'T'HH:mm:ss(\.SSS)?('Z'|X+)")
_DAY, _NOON = "2024-12-30", "12:30:45"
_TEXTS = {
    _ZONED: f"{_DAY}T{_NOON}",
    f"{_DEBEZIUM}IsoTimestamp": f"{_DAY}T{_NOON}",
    f"{_DEBEZIUM}ZonedTime": _NOON,
    f"{_DEBEZIUM}IsoTime": _NOON,
    f"{_DEBEZIUM}IsoDate": _DAY,
}
_CONNECT_TIMES = "set time.precision.mode=connect on the source connector"


class TimestampConverter:
    def __init__(self, settings: TransformOptions) -> None:
        settings.required("target.type")
        self._settings = settings
        self._target = settings.choice("target.type", _TARGETS, "", fold=False)
        self._precision = settings.choice(_PRECISION, _EPOCHS, "milliseconds", fold=False)
        pattern = (settings.required if self._target == "string" else settings.text)("format")
        try:
            self._format = DateFormat(pattern) if pattern else None
        except ValueError as error:
            fix = "correct the pattern, as in yyyy-MM-dd'T'HH:mm:ss"
            raise settings.rejected("format", f"cannot read its format: {error}", fix) from None
        self._name = settings.text("field")
        self._step = settings.step(f"converts it to {self._target}", key="field")
        self._converts = on_fields(settings, "field", {self._name} - {""}, self._convert)

    def __call__(self, message: Message) -> None:
        root = message.side(self._settings.side)
        field = root.schema.field(self._name) if root and self._name else root
        self._converts(message)
        if field and field.origin and field.availability is not Availability.NULL:
            settings, origin = self._settings, field.origin
            column = f"{origin.table}.{origin.column.name}"
            for key, problem, fix in self._problems(message, field, column):
                text = f"The {settings.name} {problem}"
                message.report([settings.fault(key, text, fix, FaultKind.VALUE_CORRUPTED, origin)])

    def _is_long(self, message: Message, field: Field) -> bool:
        """Whether the value is a Java long, as is every integer in JSON without a schema."""
        if not message.has_schema(self._settings.side):
            return field.schema.kind.integer_bits is not None
        return field.schema.kind is ConnectType.INT64 and field.schema != TIMESTAMP

    def _convert(self, message: Message, field: Field) -> Field:
        settings, schema = self._settings, field.schema
        shown, is_long = field.name or f"the {settings.side}", self._is_long(message, field)
        if schema.kind is ConnectType.STRING:
            if field.availability is not Availability.NULL and self._format is None:
                problem = f"has no format by which to read {shown}, which is text"
                raise settings.rejected("field", problem, f"set {settings.spelt('format')}")
            texts = [] if field.availability is Availability.NULL else _texts(field)
            if self._format and texts and not any(map(self._format.parses, texts)):
                problem = f"has a format that cannot parse {shown}, which is text like {texts[0]}"
                raise settings.rejected("format", problem, self._reading_fix(texts))
        elif not (is_long or schema in _TARGETS.values() or schema.kind is ConnectType.UNKNOWN):
            problem = f"cannot read {shown}, of type {schema.logical or schema.kind}, as a time"
            raise settings.rejected("field", problem, _CONNECT_TIMES)
        meaning = None
        if self._target == "unix":
            # A long is read and written in the same unit, so it stays what it was.
            meaning = field.meaning if is_long else _EPOCHS[self._precision]
        elif self._target == "string" and _WRITES_ZONED.fullmatch(settings.text("format")):
            meaning = _ZONED
        return replace(
            field,
            schema=_TARGETS[self._target],
            constant=None,
            history=traced(field, self._step),
            former_logical=meaning,
        )

    def _problems(
        self, message: Message, field: Field, column: str
    ) -> Iterator[tuple[str, str, str]]:
        """Each option that makes the column's values wrong, with how, and the fix."""
        settings, precision = self._settings, self._precision
        unit = _UNITS.get(field.meaning or "", precision)
        if unit != precision and self._target != "unix" and self._is_long(message, field):
            yield (
                _PRECISION,
                f"ignores the unit of {column}, which is in {unit}, and reads it as {precision}."
                "\nEvery value is wrong, with no error.",
                _CONNECT_TIMES if unit == "days" else f"set {settings.spelt(_PRECISION)}={unit}",
            )
        if self._format is None:
            return
        if (texts := _texts(field)) and (problem := self._misreading(self._format, texts, column)):
            yield "format", problem, self._reading_fix(texts)
        elif self._target == "string" and (why := self._format.miswriting()):
            problem = (
                f"writes {column} by a format in which {why}.\nTimes are wrong, with no error."
            )
            fix = f"write {settings.spelt('format')} with the letters of yyyy-MM-dd HH:mm:ss.SSS"
            yield "format", problem, fix

    def _misreading(self, pattern: DateFormat, texts: list[str], column: str) -> str | None:
        for text in texts:
            gets = f"gets {column} as text like {text}"
            if not pattern.parses(text):
                return f"{gets} on some rows, which its format cannot parse.\nThe connector fails."
            keeps_time = self._target in ("Timestamp", "unix", "Time") and _NOON in text
            why = pattern.misreading(text)
            if why or (keeps_time and not pattern.has("HkKh")):
                why = why or "nothing reads the time of day"
                return f"{gets}, and in its format {why}.\nTimes are wrong, with no error."
        return None

    def _reading_fix(self, texts: list[str]) -> str:
        start, _, fraction = texts[0].removesuffix("Z").partition(".")
        pattern = start.replace("T", "'T'").replace(_DAY, "yyyy-MM-dd").replace(_NOON, "HH:mm:ss")
        if len(texts) == 1 and len(fraction) == 3:
            pattern += ".SSS"
        elif fraction:
            pattern += ", which drops the fraction of a second"
        instead = "remove the transform, or " if self._target == "string" else ""
        return f"{instead}set {self._settings.spelt('format')}={pattern}"


def _texts(field: Field) -> list[str]:
    """A value of the field in each form that Debezium gives it, if that is ISO 8601 text."""
    start = _TEXTS.get(field.schema.logical or "")
    source = field.origin.column.type if field.origin else None
    if start is None or source is None:
        return []
    is_zoned = field.schema.logical == _ZONED
    # MySQL's times have no fraction unless they ask for one.
    is_mysql = source.name == ("timestamp" if is_zoned else "datetime")
    places = (*source.arguments, 0 if start == _DAY or is_mysql else 6)[0]
    # Only a zoned timestamp keeps the zeros at the end of its fraction.
    lengths = [places] if is_zoned else range(places, -1, -1)
    return [f"{start}{'.123456'[: length + 1] if length else ''}Z" for length in lengths]
