"""How ClickHouse should read each encoding so as to lose nothing, on every release."""

import re
from enum import Enum, auto

from cdclint.model.mapping import Read
from cdclint.model.message import Availability, ConnectType, Event, Field, Image, Schema, Stream
from cdclint.model.record import replace
from cdclint.sinks.types.choice import ColumnChoice
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import DECIMALS_AS_STRINGS
from cdclint.sinks.types.wire import (
    DIGITS,
    ENCODED_DECIMALS,
    EPOCHS,
    TIMES,
    Wire,
    WireValue,
    wire_value,
)
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.quoting import identifier


class Stage(Enum):
    """What reads a value: an input format, the sink connector, or a view."""

    JSON = auto()
    AVRO = auto()
    ROW_BINARY = auto()
    VIEW = auto()


_MOST_DIGITS = 76
_ANY_SCALE = 38
_UNITS = {Wire.MILLIS: "Milli", Wire.MICROS: "Micro", Wire.NANOS: "Nano"}
# By whether the column can be NULL. A strict parser would stop at the blanks of a delete.
_LENIENT = {True: "OrNull", False: "OrZero"}
_CONTAINERS = ("Array(", "Map(", "Tuple(")
# A decimal is big-endian two's complement, so its bytes are reversed and its sign is extended.
_LITTLE_ENDIAN = "concat(reverse(BYTES), repeat(char(255 * (reinterpretAsInt8(BYTES) < 0)), 32))"


def column_for(field: Field, stream: Stream, stage: Stage) -> ColumnChoice:
    """`Flatten` makes every field optional, so the source column says whether it can be NULL."""
    nullable = field.optional and (field.origin is None or field.origin.column.nullable)
    return _choice(wire_value(field, stream), stream, stage, nullable)


def fix_for(read: Read, value: WireValue, stream: Stream, stage: Stage) -> str:
    """`stage` is what first reads the value. Text is simpler than decoding a decimal in a view."""
    field, element = value.field, value.element or value
    if element.wire not in ENCODED_DECIMALS or value.source_name == "bigint":
        return column_for(field, stream, stage).fix(read)
    text = Schema(ConnectType.STRING)
    as_text = replace(field.schema, elements=(text,)) if value.element else text
    choice = column_for(replace(field, schema=as_text), stream, stage)
    is_ready = read.type and family_of(read.type) in (TypeFamily.DECIMAL, TypeFamily.TEXT)
    if is_ready and stage in (Stage.JSON, Stage.VIEW):
        return DECIMALS_AS_STRINGS
    return f"{DECIMALS_AS_STRINGS}, and {choice.fix(read)}"


def as_nullable(name: str) -> str:
    """An Array, a Map or a Tuple cannot be, and holds a NULL as an empty one."""
    if name.startswith(_CONTAINERS) or "Nullable(" in name:
        return name
    return re.sub(r"^(LowCardinality\()?(.+)(?(1)(\)))$", r"\1Nullable(\2)\3", name)


def _choice(value: WireValue, stream: Stream, stage: Stage, nullable: bool) -> ColumnChoice:
    if value.element is not None:
        each = _choice(value.element, stream, stage, nullable=True)
        if not each.converted_to:
            return ColumnChoice(f"Array({each.read_as})", remark=each.remark)
        mapped = f"arrayMap(item -> {each.conversion.format('item')}, {{0}})"
        return ColumnChoice(f"Array({each.read_as})", mapped, f"Array({each.converted_to})")
    typed = stage in (Stage.AVRO, Stage.ROW_BINARY)
    if value.wire is Wire.OBJECT:
        return _object(value, stream, stage, typed)
    choice = (
        _decimal(value, typed, nullable)
        or _temporal(value, stage, typed, _LENIENT[nullable])
        or _plain(value, stream, typed, nullable)
    )
    if not nullable:
        return choice
    converted = choice.converted_to and as_nullable(choice.converted_to)
    return replace(choice, read_as=as_nullable(choice.read_as), converted_to=converted)


def _object(value: WireValue, stream: Stream, stage: Stage, typed: bool) -> ColumnChoice:
    schema = value.field.schema
    if schema.kind is ConnectType.MAP:
        parts = (Field("", each, optional=bool(at)) for at, each in enumerate(schema.elements))
        types = [column_for(each, stream, stage).read_as for each in parts]
        # JsonConverter writes a map whose keys are not text as an array of pairs.
        is_object = typed or types[:1] == ["String"]
        return ColumnChoice(f"Map({', '.join(types)})" if is_object else "String")
    members = (
        f"{identifier(each.name, CLICKHOUSE)} "
        + column_for(replace(each, optional=True), stream, stage).read_as
        for each in schema.fields
    )
    return ColumnChoice(f"Tuple({', '.join(members)})")


def _decimal(value: WireValue, typed: bool, nullable: bool) -> ColumnChoice | None:
    if not value.is_decimal:
        return None
    digits = value.decimal_digits(_MOST_DIGITS)
    name = "Decimal({}, {})".format(*digits or (_MOST_DIGITS, _ANY_SCALE))
    remark = "" if digits else "the source's numbers may have any scale"
    parsed = f"toDecimal256{_LENIENT[nullable]}({{}}, {digits[1] if digits else _ANY_SCALE})"
    if value.wire is Wire.DECIMAL or (
        digits and value.wire is not Wire.BASE64_DECIMAL and not typed
    ):
        return ColumnChoice(name, remark=remark)
    if value.wire not in (Wire.BASE64_DECIMAL, Wire.VARIABLE_DECIMAL):
        return ColumnChoice("String", parsed.format("{0}"), name, remark)
    read_as, text, exponent = "String", "{0}", f"'{-(value.scale or 0)}'"
    if value.wire is Wire.VARIABLE_DECIMAL:
        text, exponent = "{0}.value", "toString(-{0}.scale)"
        read_as = f"Tuple(scale Int32, value {as_nullable(read_as) if nullable else read_as})"
    number = _LITTLE_ENDIAN.replace("BYTES", text if typed else f"base64Decode({text})")
    if digits and value.wire is Wire.BASE64_DECIMAL:
        return ColumnChoice(read_as, f"reinterpret({number}, '{name}')", name)
    scientific = f"concat(toString(reinterpretAsInt256({number})), 'e', {exponent})"
    return ColumnChoice(read_as, parsed.format(scientific), name, remark)


def _temporal(value: WireValue, stage: Stage, typed: bool, lenient: str) -> ColumnChoice | None:
    wire = value.wire
    if wire in EPOCHS:
        name = f"DateTime64({DIGITS[wire]}, 'UTC')"
        conversion = f"fromUnixTimestamp64{_UNITS[wire]}({{0}}, 'UTC')"
        return ColumnChoice(name) if typed else ColumnChoice("Int64", conversion, name)
    if wire is Wire.SECONDS:
        return ColumnChoice("Int64", "toDateTime64({0}, 0, 'UTC')", "DateTime64(0, 'UTC')")
    if wire is Wire.DAYS:
        return ColumnChoice("Date32") if typed else ColumnChoice("Int32", "toDate32({0})", "Date32")
    if wire is Wire.ISO_DATE:
        return ColumnChoice("String", f"toDate32{lenient}(left({{0}}, 10))", "Date32")
    if wire is not Wire.ISO_TIMESTAMP:
        return None
    places = min(max((6, *value.source.arguments)), 9) if value.source else 6
    name = f"DateTime64({places}, 'UTC')"
    if stage is Stage.ROW_BINARY:
        return ColumnChoice(name)
    return ColumnChoice(
        "String", f"parseDateTime64BestEffort{lenient}({{0}}, {places}, 'UTC')", name
    )


def _plain(value: WireValue, stream: Stream, typed: bool, nullable: bool) -> ColumnChoice:
    wire, schema = value.wire, value.field.schema
    if schema.kind is ConnectType.INT64 and value.source_name == "bigint" and value.is_unsigned:
        return ColumnChoice("Int64", "toUInt64({0})", "UInt64")
    if schema.kind.is_number:
        return ColumnChoice(schema.kind.title(), remark=str(wire) if wire in TIMES else "")
    if wire is Wire.BOOLEAN:
        return ColumnChoice("Bool")
    if wire is Wire.UUID:
        is_whole = nullable or not _may_be_filler(value.field, stream)
        parsed = ColumnChoice("String", "toUUIDOrZero({0})", "UUID")
        return ColumnChoice("UUID") if is_whole else parsed
    if wire is Wire.BYTES and not typed:
        return ColumnChoice("String", "base64Decode({0})", "String")
    if value.is_flag:
        return ColumnChoice("String", "{0} = 'true'", "Bool")
    if schema.logical == "io.debezium.data.Enum":
        return ColumnChoice("LowCardinality(String)")
    return ColumnChoice("String", remark="its type is not known" if wire is Wire.UNKNOWN else "")


def _may_be_filler(field: Field, stream: Stream) -> bool:
    """Whether a delete may have the empty string in the field's place."""
    if field.origin and field.origin.image is Image.BEFORE:
        return field.origin.column.name not in stream.table.primary_key
    delete = stream.records.get(Event.DELETE)
    row = delete.value if delete else None
    old = (row.schema.field("payload") or row).schema.field(field.name) if row else None
    return old is not None and old.availability is Availability.FILLER
