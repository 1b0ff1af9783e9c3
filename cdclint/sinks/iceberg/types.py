"""The Iceberg connector's conversions, which go by a value's Java class and not its schema."""

from cdclint.model.feed import Certainty
from cdclint.model.message import Field, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.verdicts.harms import COUNTS, EVERYWHERE, Harm, Harms, harms, refusal
from cdclint.sinks.verdicts.judge import Judge
from cdclint.sinks.verdicts.kinds import CLOCKS, NUMBERS, Kind, kind_of
from cdclint.sinks.wire import EPOCHS, Wire, is_connect_type

_AS_MILLIS = (
    "set time.precision.mode=connect on the source connector, which keeps milliseconds only,"
    " or make the column a bigint and convert it in a view"
)
_DEFAULT_TIMES = "set time.precision.mode=adaptive or connect on the source connector"
_HARMS: Harms = {
    **EVERYWHERE,
    **harms(
        [Wire.MICROS, Wire.NANOS],
        [Kind.TIMESTAMP],
        Harm(
            "takes any number for milliseconds, so the moment is wrong, with no error", _AS_MILLIS
        ),
    ),
    **harms(
        [Wire.TIME_MICROS, Wire.TIME_NANOS],
        [Kind.TIME],
        Harm("takes any number for milliseconds, which is out of range", _AS_MILLIS, loud=True),
    ),
    **harms(EPOCHS, [Kind.DATE], Harm("takes any number for days, with no error")),
    **harms([Wire.INTEGER, Wire.FLOAT, Wire.DECIMAL, *COUNTS], [Kind.BOOLEAN], refusal()),
    **harms([Wire.BOOLEAN], [*NUMBERS, *CLOCKS], refusal()),
    **harms([Wire.JSON_TEXT, Wire.TEXT], [Kind.STRUCT, Kind.ARRAY], refusal("use a string column")),
    (Wire.DAYS, Kind.TIMESTAMP): Harm("takes it for milliseconds: 1970-01-01, with no error"),
    (Wire.ISO_TIMESTAMP, Kind.DATE): refusal(),
    # Debezium ends these two with an offset, which Java's local date and time do not parse.
    (Wire.ISO_DATE, Kind.DATE): refusal(_DEFAULT_TIMES),
    (Wire.ISO_TIME, Kind.TIME): refusal("use a string column"),
}
_WIDEN = "make the column a bigint"
_WRAPS = Harm("keeps only the low 32 bits, with no error", _WIDEN)
_MAY_WRAP = Harm(_WRAPS.effect, _WIDEN, certainty=Certainty.DEPENDS_ON_DATA)


def judge(stream: Stream, widens: bool) -> Judge:
    def stores(field: Field, wire: Wire, column: SinkType) -> Harm | None:
        kind = kind_of(column)
        if stream.has_schema and is_connect_type(field) and wire in COUNTS:
            return None if kind in (*CLOCKS, Kind.OTHER) else refusal()
        if stream.has_schema and wire is Wire.BYTES and kind is Kind.TEXT:
            return refusal("use a binary column")
        narrow = kind is Kind.INTEGER and column.name not in ("bigint", "long")
        if narrow and field.schema.kind == "int64" and not widens:
            return _WRAPS if wire in EPOCHS else _MAY_WRAP
        return _HARMS.get((wire, kind))

    return Judge(stream, "iceberg", stores)
