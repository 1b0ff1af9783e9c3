"""A value of each source type as Debezium sends it, and how to tell that a column has kept it."""

import re
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

_DAY, _TIME = "2024-06-15", "12:30:45"
_MOMENT = f"{_DAY} {_TIME}"
_TIMES, _DATA = "io.debezium.time.", "io.debezium.data."
ENUM = "CREATE TYPE mood AS ENUM ('glad', 'words');"
_CONNECT = "org.apache.kafka.connect.data."


@dataclass(frozen=True)
class Sample:
    source_type: str
    kind: str
    value: object
    logical: str | None = None
    means: str | None = None
    """As a number, a date or a time, where `value` is not written so."""

    def message(self, with_schema):
        field = {"field": "v", "type": self.kind, "name": self.logical, "optional": True}
        field |= {"parameters": {"scale": "2"}, "items": {"type": "int32"}}
        field["fields"] = [{"field": "scale", "type": "int32"}, {"field": "value", "type": "bytes"}]
        row = {"v": self.value}
        return (
            {"schema": {"type": "struct", "fields": [field]}, "payload": row}
            if with_schema
            else row
        )

    def is_kept_by(self, column, text):
        """Whether a column of dates, times or numbers holds what the source has. Others do."""
        means, text = self.means or str(self.value), text.replace("T", " ")
        if text == "False":
            return False
        if re.match("date|time", column):
            wanted = means.partition(" ")[2] or means if column == "time" else means
            return bool(re.match(r"\d+[-:]", means)) and text.startswith(wanted)
        if (
            not re.match("numeric|decimal|double|(small|big)?int$", column)
            or self.kind == "boolean"
        ):
            return True
        try:
            return Decimal(text) == Decimal(means)
        except InvalidOperation:
            return text.partition(".")[0] == str(self.value) or float(text) == self.value


BY_MODES = {
    ("adaptive", "precise"): [
        Sample("integer", "int32", 12),
        Sample("bigint", "int64", 12),
        Sample("boolean", "boolean", True),
        Sample("double precision", "double", 1.5),
        Sample("text", "string", "words"),
        Sample("mood", "string", "glad", _DATA + "Enum"),
        Sample("bytea", "bytes", "3q0="),
        Sample("integer[]", "array", [1, 2]),
        Sample("uuid", "string", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", _DATA + "Uuid"),
        Sample("jsonb", "string", '{"a": 1}', _DATA + "Json"),
        Sample("numeric(10,2)", "bytes", "MDk=", _CONNECT + "Decimal", "123.45"),
        Sample(
            "numeric",
            "struct",
            {"scale": 2, "value": "MDk="},
            _DATA + "VariableScaleDecimal",
            "123.45",
        ),
        Sample("date", "int32", 19889, _TIMES + "Date", _DAY),
        Sample("time(3)", "int32", 45045000, _TIMES + "Time", _TIME),
        Sample("time", "int64", 45045000000, _TIMES + "MicroTime", _TIME),
        Sample("timetz", "string", f"{_TIME}Z", _TIMES + "ZonedTime", _TIME),
        Sample("timestamp(3)", "int64", 1718454645000, _TIMES + "Timestamp", _MOMENT),
        Sample("timestamp", "int64", 1718454645000000, _TIMES + "MicroTimestamp", _MOMENT),
        Sample(
            "timestamptz", "string", f"{_DAY}T{_TIME}.000000Z", _TIMES + "ZonedTimestamp", _MOMENT
        ),
    ],
    ("connect", "string"): [
        Sample("date", "int32", 19889, _CONNECT + "Date", _DAY),
        Sample("time", "int32", 45045000, _CONNECT + "Time", _TIME),
        Sample("timestamp", "int64", 1718454645000, _CONNECT + "Timestamp", _MOMENT),
        Sample("numeric(10,2)", "string", "123.45"),
    ],
    ("isostring", "double"): [
        Sample("date", "string", f"{_DAY}Z", _TIMES + "IsoDate", _DAY),
        Sample("time", "string", f"{_TIME}Z", _TIMES + "IsoTime", _TIME),
        Sample("timestamp", "string", f"{_DAY}T{_TIME}Z", _TIMES + "IsoTimestamp", _MOMENT),
        Sample("numeric(10,2)", "double", 123.45),
    ],
}
"""By `time.precision.mode` and `decimal.handling.mode`."""
