"""How ClickHouse should read each encoding so as to lose nothing, on every release."""

from enum import Enum, auto

from cdclint.model.message import ConnectType
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import DECIMALS_AS_STRINGS
from cdclint.sinks.types.wire import DECIMALS, ENCODED_DECIMALS, EPOCHS, Wire, WireValue


class Stage(Enum):
    """What reads a value: an input format, the sink connector, or a view."""

    JSON = auto()
    AVRO = auto()
    ROW_BINARY = auto()
    VIEW = auto()


_FROM_EPOCH = {Wire.MILLIS: ("Milli", 3), Wire.MICROS: ("Micro", 6), Wire.NANOS: ("Nano", 9)}
_CONVERTED = {
    Wire.DAYS: ("Int32", "toDate32(x)"),
    Wire.ISO_TIMESTAMP: ("String", "parseDateTime64BestEffort(x, 6)"),
    Wire.ISO_DATE: ("String", "toDate32(left(x, 10))"),
}
_TYPES = {
    **{each: each.title() for each in ConnectType if each.is_number},
    ConnectType.BOOLEAN: "Bool",
    ConnectType.ARRAY: "an Array",
    ConnectType.MAP: "a Map",
    ConnectType.STRUCT: "a Tuple with named members",
}


def fix_for(value: WireValue, stage: Stage, failed: SinkType | None) -> str:
    """How to read `value`, which went wrong in the type `failed`."""
    if value.element is not None:
        each = fix_for(value.element, stage, failed.element if failed else None)
        return f"use an Array, and for each element: {each}"
    if value.wire in ENCODED_DECIMALS:
        return _for_encoded_decimal(value, stage, failed)
    if value.wire in EPOCHS:
        unit, digits = _FROM_EPOCH[value.wire]
        if stage in (Stage.AVRO, Stage.ROW_BINARY):
            return f"declare it DateTime64({digits})"
        return _through_a_view("Int64", f"fromUnixTimestamp64{unit}(x, 'UTC')")
    if value.wire is Wire.DAYS and stage in (Stage.AVRO, Stage.ROW_BINARY):
        return "declare it Date32"
    if value.wire is Wire.ISO_TIMESTAMP and stage is Stage.ROW_BINARY:
        return "declare it DateTime64(6)"
    if value.wire in _CONVERTED:
        return _through_a_view(*_CONVERTED[value.wire])
    if value.wire in DECIMALS:
        return _for_decimal(value, stage)
    if value.wire is Wire.BOOLEAN and stage is Stage.VIEW:
        return "read it as Bool, or extract it with JSONExtractBool"
    if value.is_flag:
        return _through_a_view("String", "x = 'true'")
    return f"read it as {_TYPES.get(value.field.schema.kind, 'String')}"


def _through_a_view(read_as: str, expression: str) -> str:
    return f"read it as {read_as}, and convert that in a view with {expression}"


def _for_encoded_decimal(value: WireValue, stage: Stage, failed: SinkType | None) -> str:
    if value.source_name == "bigint":
        return "set bigint.unsigned.handling.mode=long on the source connector"
    fix = DECIMALS_AS_STRINGS
    if stage in (Stage.AVRO, Stage.ROW_BINARY):
        return f"{fix}, {_through_a_view('String', f'toDecimal128(x, {_scale(value)})')}"
    if failed is None or family_of(failed) in (TypeFamily.DECIMAL, TypeFamily.TEXT):
        return fix
    return f"{fix}, and read it as {_decimal_type(value)}"


def _for_decimal(value: WireValue, stage: Stage) -> str:
    if value.wire is Wire.DECIMAL_TEXT and stage in (Stage.AVRO, Stage.ROW_BINARY):
        return _through_a_view("String", f"toDecimal128(x, {_scale(value)})")
    return f"read it as {_decimal_type(value)}"


def _decimal_type(value: WireValue) -> str:
    return f"Decimal({value.precision or 38}, {_scale(value)})"


def _scale(value: WireValue) -> int | str:
    return "scale" if value.scale is None else value.scale
