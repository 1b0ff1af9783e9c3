"""The Iceberg connector's conversions, which go by a value's Java class and not its schema."""

from cdclint.model.message import ConnectType, Stream
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.checker import SoundTypes, TypeChecker
from cdclint.sinks.types.families import NESTED, NUMBERS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.mismatches import (
    CONNECT_TIMES,
    DECIMALS_AS_STRINGS,
    EVERYWHERE,
    KEPT_ENCODED,
    MismatchTable,
    TypeMismatch,
    fails,
    mismatches,
    on_some_rows,
    refusal,
)
from cdclint.sinks.types.ranges import TEXT_TYPES, NumberTypes
from cdclint.sinks.types.wire import COUNTS, EPOCHS, ISO, OBJECTS, TIMES, Wire, WireValue

_AS_MILLIS = f"{CONNECT_TIMES}, or make the column a bigint and convert it in a view"
_DEFAULT_TIMES = "set time.precision.mode=adaptive or connect on the source connector"
_AS_STRING = refusal("use a string column")
_FOR_MILLIS = "takes any number for milliseconds"
_WRONG_MOMENT = TypeMismatch(f"{_FOR_MILLIS}, so the moment is wrong, with no error", _AS_MILLIS)
_OUT_OF_RANGE = fails(f"{_FOR_MILLIS}, which is out of range", _AS_MILLIS)
_AS_DAYS = TypeMismatch("takes any number for days, with no error")
_IN_1970 = TypeMismatch("takes it for milliseconds: 1970-01-01, with no error")
_ALL_FALSE = TypeMismatch("makes every value false, with no error")
_NOT_MILLIS = (Wire.MICROS, Wire.NANOS, Wire.TIME_MICROS, Wire.TIME_NANOS)
_NEVER_TRUE = (*ISO, Wire.UUID, Wire.DECIMAL_TEXT, Wire.BASE64_DECIMAL, Wire.BYTES)
_MISMATCHES: MismatchTable = {
    **EVERYWHERE,
    **mismatches([Wire.SECONDS, *_NOT_MILLIS], [TypeFamily.TIMESTAMP], _WRONG_MOMENT),
    **mismatches([Wire.MILLIS, *_NOT_MILLIS], [TypeFamily.TIME], _OUT_OF_RANGE),
    **mismatches([Wire.SECONDS, *EPOCHS, *TIMES], [TypeFamily.DATE], _AS_DAYS),
    (Wire.DAYS, TypeFamily.TIMESTAMP): _IN_1970,
    **mismatches(_NEVER_TRUE, [TypeFamily.BOOLEAN], _ALL_FALSE),
    **mismatches([Wire.TEXT, Wire.JSON_TEXT], NESTED, _AS_STRING),
    (Wire.BASE64_DECIMAL, TypeFamily.BYTES): on_some_rows(KEPT_ENCODED.effect, DECIMALS_AS_STRINGS),
    # Debezium ends these with an offset, which Java's local date and time do not parse.
    **mismatches([Wire.ISO_DATE], TEMPORAL, refusal(_DEFAULT_TIMES)),
    (Wire.ISO_TIME, TypeFamily.TIME): _AS_STRING,
}
_TAKERS = {
    **dict.fromkeys((Wire.INTEGER, Wire.FLOAT, Wire.DECIMAL, *COUNTS), NUMBERS | TEMPORAL),
    **dict.fromkeys(OBJECTS, frozenset({TypeFamily.STRUCT, TypeFamily.MAP})),
    **dict.fromkeys((Wire.ISO_DATE, Wire.ISO_TIME, Wire.BASE64_DECIMAL), frozenset()),
    Wire.ISO_TIMESTAMP: frozenset({TypeFamily.TIMESTAMP}),
    Wire.DECIMAL_TEXT: NUMBERS,
    Wire.BOOLEAN: frozenset({TypeFamily.BOOLEAN}),
    Wire.BYTES: frozenset({TypeFamily.BYTES}),
    Wire.UUID: frozenset({TypeFamily.UUID}),
    Wire.ARRAY: frozenset({TypeFamily.ARRAY}),
    Wire.JSON_TEXT: NUMBERS | {TypeFamily.BOOLEAN},
}
"""The families that take each encoding, besides a string column."""
_WRAPS = TypeMismatch("keeps only the low 32 bits, with no error", "make the column a bigint")
_INTS = dict.fromkeys(("tinyint", "smallint", "int", "integer"), 32)


class IcebergTypes(TypeChecker):
    enforces_lengths = False

    def __init__(self, stream: Stream, sound: SoundTypes, widens: bool) -> None:
        """`widens` is whether schema evolution promotes an int to a long, and a float too."""
        super().__init__(stream, sound)
        narrow = {} if widens else {**_INTS, "float": 32, "real": 32}
        self.numbers = NumberTypes({"double": 64, **narrow})

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        family, wire = family_of(column), value.wire
        if family in (TypeFamily.OTHER, TypeFamily.JSON):
            return None
        if self.decodes(value) and wire in COUNTS:
            fits = family in TEMPORAL and (family is not TypeFamily.TIME or wire in TIMES)
            return None if fits else refusal()
        if self.stream.has_schema and wire is Wire.BYTES and family is not TypeFamily.BYTES:
            return refusal("use a binary column")
        if mismatch := _MISMATCHES.get((wire, family)):
            return mismatch
        if family is TypeFamily.INTEGER and wire is Wire.DECIMAL_TEXT and value.scale:
            return refusal()
        if self.numbers.outgrown_by(value, column):
            return _WRAPS
        is_narrow = family is TypeFamily.INTEGER and column.name in self.numbers.bits
        if is_narrow and value.field.schema.kind is ConnectType.INT64:
            return on_some_rows(_WRAPS.effect, _WRAPS.fix)
        if wire is Wire.TEXT and family is TypeFamily.BYTES and value.source_name in TEXT_TYPES:
            return on_some_rows("decodes the text as base64", _AS_STRING.fix, loud=True)
        takes_it = family is TypeFamily.TEXT or family in _TAKERS.get(wire, (family,))
        return None if takes_it else refusal()
