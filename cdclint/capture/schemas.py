"""The Connect types that every connector gives to decimals, times and bytes, by mode."""

from cdclint.capture.options import SourceOptions
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Field, Schema

BOOLEAN = Schema(ConnectType.BOOLEAN)
INT8 = Schema(ConnectType.INT8)
INT16 = Schema(ConnectType.INT16)
INT32 = Schema(ConnectType.INT32)
INT64 = Schema(ConnectType.INT64)
FLOAT32 = Schema(ConnectType.FLOAT32)
FLOAT64 = Schema(ConnectType.FLOAT64)
STRING = Schema(ConnectType.STRING)
BYTES = Schema(ConnectType.BYTES)

BITS = Schema(ConnectType.BYTES, "io.debezium.data.Bits")
ENUM = Schema(ConnectType.STRING, "io.debezium.data.Enum")
JSON = Schema(ConnectType.STRING, "io.debezium.data.Json")
UUID = Schema(ConnectType.STRING, "io.debezium.data.Uuid")
XML = Schema(ConnectType.STRING, "io.debezium.data.Xml")
ZONED_TIMESTAMP = Schema(ConnectType.STRING, "io.debezium.time.ZonedTimestamp")
FLOAT_VECTOR = Schema(ConnectType.ARRAY, "io.debezium.data.FloatVector", elements=(FLOAT32,))

_SRID = Field("srid", INT32)
GEOMETRY = Schema(
    ConnectType.STRUCT,
    "io.debezium.data.geometry.Geometry",
    (Field("wkb", BYTES, optional=False), _SRID),
)
POINT = Schema(
    ConnectType.STRUCT,
    "io.debezium.data.geometry.Point",
    (
        Field("x", FLOAT64, optional=False),
        Field("y", FLOAT64, optional=False),
        Field("wkb", BYTES),
        _SRID,
    ),
)
_VARIABLE_SCALE = Schema(
    ConnectType.STRUCT,
    "io.debezium.data.VariableScaleDecimal",
    (Field("scale", INT32, optional=False), Field("value", BYTES, optional=False)),
)


def _debezium(kind: ConnectType, name: str) -> Schema:
    return Schema(kind, f"io.debezium.time.{name}")


def _connect(kind: ConnectType, name: str, scale: int | None = None) -> Schema:
    return Schema(kind, f"org.apache.kafka.connect.data.{name}", scale=scale)


_DATE = _debezium(ConnectType.INT32, "Date")
_MILLI_TIMESTAMP = _debezium(ConnectType.INT64, "Timestamp")
MICRO_TIME = _debezium(ConnectType.INT64, "MicroTime")
_NANO_TIME = _debezium(ConnectType.INT64, "NanoTime")
_NANO_TIMESTAMP = _debezium(ConnectType.INT64, "NanoTimestamp")
_MICROS = (_DATE, MICRO_TIME, _debezium(ConnectType.INT64, "MicroTimestamp"))
CONNECT_TEMPORAL = (
    _connect(ConnectType.INT32, "Date"),
    _connect(ConnectType.INT32, "Time"),
    _connect(ConnectType.INT64, "Timestamp"),
)

_INTERVALS = {
    "numeric": _debezium(ConnectType.INT64, "MicroDuration"),
    "string": _debezium(ConnectType.STRING, "Interval"),
    None: UNKNOWN_TYPE,
}
_TEMPORAL: dict[str | None, tuple[Schema, Schema, Schema]] = {
    "adaptive": _MICROS,
    "adaptive_time_microseconds": _MICROS,
    "microseconds": _MICROS,
    "nanoseconds": (_DATE, _NANO_TIME, _NANO_TIMESTAMP),
    "connect": CONNECT_TEMPORAL,
    "isostring": (
        _debezium(ConnectType.STRING, "IsoDate"),
        _debezium(ConnectType.STRING, "IsoTime"),
        _debezium(ConnectType.STRING, "IsoTimestamp"),
    ),
}
"""By `time.precision.mode`: a date, and a time and a timestamp with six decimal places."""


def array(element: Schema) -> Schema:
    return Schema(ConnectType.ARRAY, elements=(element,))


def integer(digits: int) -> Schema | None:
    """The narrowest integer type that holds so many digits."""
    widths = ((2, INT8), (4, INT16), (9, INT32), (18, INT64))
    return next((schema for most, schema in widths if digits <= most), None)


def precise_decimal(scale: int | None) -> Schema:
    return _VARIABLE_SCALE if scale is None else _connect(ConnectType.BYTES, "Decimal", scale)


class ModalTypes:
    """The types that depend on a handling mode. They are unknown if that is hidden or invalid."""

    def __init__(self, options: SourceOptions) -> None:
        self._decimals = options.mode("decimal.handling.mode")
        self._times = options.mode("time.precision.mode")
        if self._times == "structured":
            options.unknown("time.precision.mode", "the types of dates and times are not checked")
        unknown = (UNKNOWN_TYPE,) * 3
        self.date, self._time, self._timestamp = _TEMPORAL.get(self._times, unknown)
        binary = options.mode("binary.handling.mode")
        self.zoned_timestamp = self.unless_structured(ZONED_TIMESTAMP)
        self.binary = {"bytes": BYTES, None: UNKNOWN_TYPE}.get(binary, STRING)

    def decimal(self, scale: int | None) -> Schema:
        if self._decimals == "precise":
            return precise_decimal(scale)
        return {"string": STRING, "double": FLOAT64, None: UNKNOWN_TYPE}[self._decimals]

    def unless_structured(self, schema: Schema) -> Schema:
        """`schema`, for a time type that only `time.precision.mode=structured` changes."""
        return UNKNOWN_TYPE if self._times == "structured" else schema

    def interval(self, options: SourceOptions) -> Schema:
        return self.unless_structured(_INTERVALS[options.mode("interval.handling.mode")])

    def time(self, places: int) -> Schema:
        if places > 6 and self._times == "adaptive":
            return _NANO_TIME
        coarse = places <= 3 and self._times == "adaptive"
        return _debezium(ConnectType.INT32, "Time") if coarse else self._time

    def timestamp(self, places: int) -> Schema:
        if self._times not in ("adaptive", "adaptive_time_microseconds") or 3 < places <= 6:
            return self._timestamp
        return _MILLI_TIMESTAMP if places <= 3 else _NANO_TIMESTAMP
