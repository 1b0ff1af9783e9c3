"""The Iceberg connector's conversions, which go by a value's Java class and not its schema."""

from cdclint.model.mapping import Certainty
from cdclint.model.message import ConnectType, Field, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import CLOCKS, NUMBERS, TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    COUNTS,
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    mismatches,
    refusal,
)
from cdclint.sinks.wire import EPOCHS, Wire, is_connect_type

_AS_MILLIS = (
    "set time.precision.mode=connect on the source connector, which keeps milliseconds only,"
    " or make the column a bigint and convert it in a view"
)
_DEFAULT_TIMES = "set time.precision.mode=adaptive or connect on the source connector"
_MISMATCHES: MismatchTable = {
    **EVERYWHERE,
    **mismatches(
        [Wire.MICROS, Wire.NANOS],
        [TypeFamily.TIMESTAMP],
        TypeMismatch(
            "takes any number for milliseconds, so the moment is wrong, with no error", _AS_MILLIS
        ),
    ),
    **mismatches(
        [Wire.TIME_MICROS, Wire.TIME_NANOS],
        [TypeFamily.TIME],
        TypeMismatch(
            "takes any number for milliseconds, which is out of range", _AS_MILLIS, loud=True
        ),
    ),
    **mismatches(
        EPOCHS, [TypeFamily.DATE], TypeMismatch("takes any number for days, with no error")
    ),
    **mismatches(
        [Wire.INTEGER, Wire.FLOAT, Wire.DECIMAL, *COUNTS], [TypeFamily.BOOLEAN], refusal()
    ),
    **mismatches([Wire.BOOLEAN], [*NUMBERS, *CLOCKS], refusal()),
    **mismatches(
        [Wire.JSON_TEXT, Wire.TEXT],
        [TypeFamily.STRUCT, TypeFamily.ARRAY],
        refusal("use a string column"),
    ),
    (Wire.DAYS, TypeFamily.TIMESTAMP): TypeMismatch(
        "takes it for milliseconds: 1970-01-01, with no error"
    ),
    (Wire.ISO_TIMESTAMP, TypeFamily.DATE): refusal(),
    # Debezium ends these two with an offset, which Java's local date and time do not parse.
    (Wire.ISO_DATE, TypeFamily.DATE): refusal(_DEFAULT_TIMES),
    (Wire.ISO_TIME, TypeFamily.TIME): refusal("use a string column"),
}
_WIDEN = "make the column a bigint"
_WRAPS = TypeMismatch("keeps only the low 32 bits, with no error", _WIDEN)
_MAY_WRAP = TypeMismatch(_WRAPS.effect, _WIDEN, certainty=Certainty.DEPENDS_ON_DATA)


def check_type(stream: Stream, widens: bool) -> TypeChecker:
    def stores(field: Field, wire: Wire, column: SinkType) -> TypeMismatch | None:
        kind = family_of(column)
        if stream.has_schema and is_connect_type(field) and wire in COUNTS:
            return None if kind in (*CLOCKS, TypeFamily.OTHER) else refusal()
        if stream.has_schema and wire is Wire.BYTES and kind is TypeFamily.TEXT:
            return refusal("use a binary column")
        narrow = kind is TypeFamily.INTEGER and column.name not in ("bigint", "long")
        if narrow and field.schema.kind is ConnectType.INT64 and not widens:
            return _WRAPS if wire in EPOCHS else _MAY_WRAP
        return _MISMATCHES.get((wire, kind))

    return TypeChecker(stream, "iceberg", stores)
