"""The Iceberg connector's conversions, which go by a value's Java class and not its schema."""

from cdclint.model.message import ConnectType, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.checker import TypeChecker
from cdclint.sinks.types.families import NESTED, NUMBERS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    EVERYWHERE,
    MismatchTable,
    TypeMismatch,
    mismatches,
    on_some_rows,
    refusal,
)
from cdclint.sinks.types.ranges import NumberTypes
from cdclint.sinks.types.wire import COUNTS, EPOCHS, Wire, WireValue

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
    **mismatches([Wire.BOOLEAN], [*NUMBERS, *TEMPORAL], refusal()),
    **mismatches(
        [Wire.JSON_TEXT, Wire.TEXT],
        NESTED,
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
_WRAPS = TypeMismatch("keeps only the low 32 bits, with no error", "make the column a bigint")
_UNTYPED = (TypeFamily.OTHER, TypeFamily.JSON, TypeFamily.UUID)


class IcebergTypes(TypeChecker):
    def __init__(self, stream: Stream, widens: bool) -> None:
        """`widens` is whether schema evolution promotes an int to a long, and a float too."""
        super().__init__(stream)
        self._widens = widens
        self.numbers = NumberTypes({"double": 64} | ({} if widens else {"float": 32, "real": 32}))

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        family, wire, has_schema = family_of(column), value.wire, self.stream.has_schema
        if has_schema and value.is_connect_type and wire in COUNTS:
            return None if family in (*TEMPORAL, *_UNTYPED) else refusal()
        if has_schema and wire is Wire.BYTES and family is TypeFamily.TEXT:
            return refusal("use a binary column")
        narrow = family is TypeFamily.INTEGER and column.name not in ("bigint", "long")
        if narrow and value.field.schema.kind is ConnectType.INT64 and not self._widens:
            return _WRAPS if wire in EPOCHS else on_some_rows(_WRAPS.effect, _WRAPS.fix)
        return _MISMATCHES.get((wire, family))
