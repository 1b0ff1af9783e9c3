"""Decides how a source column and the sink column that copies it become comparable."""

import re
from collections.abc import Sequence
from fractions import Fraction

from cdclint.model.catalog import Column, ColumnType, TypeKind
from cdclint.model.config import Connector
from cdclint.model.contract import ColumnLineage
from cdclint.model.message import Stream
from cdclint.model.record import record, replace
from cdclint.model.warehouse import Conversion, DefaultKind, SinkColumn, SinkType
from cdclint.reconcile.comparison import ColumnPair, NotComparableError, Operand, ValueKind
from cdclint.reconcile.dialects import SqlWriter
from cdclint.sinks.types.families import NUMBERS, TypeFamily, family_of, precision_and_scale
from cdclint.sinks.types.wire import COUNTS, DIGITS, ENCODED_DECIMALS, ISO, Wire, wire_value

_SOURCE_TYPES = {
    (ValueKind.NUMBER, "integer"): "int2 int4 int8 oid tinyint smallint mediumint int bigint",
    (ValueKind.NUMBER, "ordinal"): "year",
    (ValueKind.NUMBER, "decimal"): "numeric decimal money",
    (ValueKind.FLOAT, "single"): "float4 float",
    (ValueKind.FLOAT, "double"): "float8 double",
    (ValueKind.BOOLEAN, "boolean"): "bool",
    (ValueKind.TEXT, "text"): "text varchar tinytext mediumtext longtext",
    (ValueKind.TEXT, "padded"): "bpchar char",
    (ValueKind.TEXT, "uuid"): "uuid",
    (ValueKind.TEXT, "label"): "enum set citext name inet cidr macaddr macaddr8 xml ltree",
    (ValueKind.JSON, "label"): "json jsonb",
    (ValueKind.BYTES, "hex"): "bytea binary varbinary tinyblob blob mediumblob longblob",
    (ValueKind.DATE, "date"): "date",
    (ValueKind.TIME, "time"): "time",
    (ValueKind.TIMESTAMP, "datetime"): "datetime",
    (ValueKind.TIMESTAMP, "timestamp"): "timestamp",
    (ValueKind.TIMESTAMP, "timestamptz"): "timestamptz",
}
_LABELS = _SOURCE_TYPES[ValueKind.TEXT, "label"].split()
_BY_TYPE = {name: form for form, names in _SOURCE_TYPES.items() for name in names.split()}
_TEMPORAL = {
    TypeFamily.DATE: ValueKind.DATE,
    TypeFamily.TIME: ValueKind.TIME,
    TypeFamily.TIMESTAMP: ValueKind.TIMESTAMP,
}
_STRINGS = (TypeFamily.TEXT, TypeFamily.FIXED_STRING)
_ZEROS = {ValueKind.TEXT: "", ValueKind.JSON: "", ValueKind.BYTES: "", ValueKind.ARRAY: "[]"}
_DAY = 86400 * 10**6

_CHANGES_THE_VALUE = re.compile(r"jsonextract\w*raw|(simplejson|visitparam)\w*raw|argmin|min_by")
_DECODES = re.compile(r"(try)?base64decode|from_?base64|base64_decode_binary|unhex|from_hex")
_DECODES_A_DECIMAL = re.compile(rf"{_DECODES.pattern}|reverse|concat|negate|reinterpret\w*")
_PARSES = re.compile(
    r"(try_)?(to_(number|decimal|numeric|double)|parse_(big)?numeric)|(lax_)?(int|float)64"
)
_MAKES_A_TIME = re.compile(
    r"from_?unix\w+|parsedatetime\w*besteffort\w*|totimezone|timestamp(_\w+s)?|date_from_unix_date"
    r"|(try_)?to_(date|timestamp\w*)|floor|round|trunc"
)
_SCALES = ("divide", "intdiv", "multiply")
_ADDS = re.compile(r"plus|adddays|date_?add")
_LOSES_NULL = re.compile(r"assumenotnull|coalesce|nullif|\w+or(zero|default)")
_PLAIN_FILLERS = ("", "0", "false", "__debezium_unavailable_value")
_ZONE_OPTIONS = ("use.time.zone", "database.time_zone", "db.timezone")


@record
class ValueRoute:
    """What a value passes through between two databases."""

    stream: Stream
    source: SqlWriter
    sink: SqlWriter
    connector: Connector
    sink_connector: Connector | None

    def has_transform(self, name: str) -> bool:
        """Whether either connector lists that one of Debezium's transforms."""
        return any(
            each.text(f"transforms.{alias}.type") == f"io.debezium.transforms.{name}"
            for each in filter(None, (self.connector, self.sink_connector))
            for alias in each.items("transforms")
        )


def _source_form(column: ColumnType | None) -> tuple[ValueKind, str]:
    if column is None:
        raise NotComparableError("its source column's type is not known")
    form = _BY_TYPE.get("enum" if column.kind is TypeKind.ENUM else column.name)
    if column.name == "bit" and column.arguments in ((), (1,)):
        form = ValueKind.BOOLEAN, "bit"
    if column.dimensions:
        plain = form and form[1] in ("integer", "boolean", "text", "uuid")
        form = (ValueKind.ARRAY, "array") if plain or column.kind is TypeKind.ENUM else None
    if form is None:
        raise NotComparableError(f"values of {column.sql} have no form that both sides share")
    return form


def _passed_on(lineages: Sequence[ColumnLineage]) -> SinkType | None:
    """The type of a view's column that hands on a value, as `argMax` does."""
    for lineage in lineages:
        for step in reversed(lineage.destination.conversions):
            if step.type or step.extracts or not step.transparent:
                return step.type
        return lineage.resolved.read.type
    return None


class Pairing:
    """A column in which the lint finds a fault is compared as it was meant, to size the damage."""

    def __init__(
        self, source: Column, sink: SinkColumn, lineages: Sequence[ColumnLineage], route: ValueRoute
    ) -> None:
        self._kind, self._step = _source_form(source.type)
        if (held := sink.type or _passed_on(lineages)) is None:
            raise NotComparableError("its type is not known")
        self._source, self._sink, self._route = source, sink, route
        self._faulty = any(each.resolved.type_fault for each in lineages)
        self._type, self._family, self._lineages = held, family_of(held), lineages
        fields = [each.resolved.field for each in lineages if each.resolved.field]
        self._history = [step for field in fields for step in field.history]
        wires = [wire_value(field, route.stream).wire for field in fields]
        self._wire = next(iter(wires), None)
        if self._step == "decimal" and Wire.BYTES in wires:  # The `value` beside a `scale`.
            self._wire = Wire.VARIABLE_DECIMAL
        self._conversions = [step for each in lineages for step in each.destination.conversions]
        stored = (each.resolved.read.type for each in lineages)
        self._stored = [*filter(None, stored), held]
        self._types = [*self._stored, *filter(None, (each.type for each in self._conversions))]

    def pair(self) -> ColumnPair:
        for step in self._history:
            if step.masks or step.effect.startswith("truncates"):
                raise NotComparableError(f"{step.name} {step.effect}")
        if self._wire is Wire.UNKNOWN:
            raise NotComparableError("what the connector sends for it is not known")
        for conversion in self._conversions:
            if not self._keeps_value(conversion):
                raise NotComparableError(f"a query computes it with {conversion.function}")
        pair = self._temporal() if self._kind.is_temporal else self._by_kind()
        if pair is None:
            sent = f", sent as {self._wire}," if self._wire else ""
            held = self._source.type.sql if self._source.type else ""
            raise NotComparableError(f"it holds {held}{sent} as {self._type.sql}")
        return self._with_nulls(pair)

    def _by_kind(self) -> ColumnPair | None:
        kind, family = self._kind, self._family
        as_truth = family is TypeFamily.BOOLEAN or self._wire is Wire.BOOLEAN
        if kind is ValueKind.BOOLEAN or (self._step == "integer" and as_truth):
            fits = family in (TypeFamily.BOOLEAN, TypeFamily.INTEGER, *_STRINGS)
            own = "nonzero" if self._step == "integer" else self._step
            return self._pair([own], ["text", "truth"], kind=ValueKind.BOOLEAN) if fits else None
        if kind in (ValueKind.NUMBER, ValueKind.FLOAT):
            return self._number()
        if kind is ValueKind.BYTES:
            return self._bytes()
        if kind is ValueKind.ARRAY and family is TypeFamily.ARRAY:
            return self._pair(["array"], ["array"])
        keeps_json = family is TypeFamily.JSON and not self._route.sink.rewrites_json
        if kind is ValueKind.JSON and keeps_json:
            return self._pair(["label"], ["label"])
        return self._text()

    def _text(self) -> ColumnPair | None:
        family, own = self._family, self._step
        if family is TypeFamily.UUID and self._kind is ValueKind.TEXT:
            return self._pair([own] if own == "uuid" else [own, "lower"], ["uuid"])
        if family not in (*_STRINGS, TypeFamily.ENUM) and self._type.name not in _LABELS:
            return None
        if own == "padded" or self._type.name in ("bpchar", "char"):
            return self._pair([own, "unpadded"], ["text", "unpadded"])
        return self._pair([own], ["text" if family is TypeFamily.TEXT else "label"])

    def _number(self) -> ColumnPair | None:
        family, whole = self._family, self._step in ("integer", "ordinal")
        encoded = self._wire in ENCODED_DECIMALS and family in _STRINGS and not self._faulty
        if family not in (*NUMBERS, *_STRINGS) or encoded:
            return None
        if self._wire in (Wire.INTEGER, Wire.BOOLEAN) and not whole:
            return None  # A Cast transform drops the fraction on purpose.
        floats = [each.name for each in self._types if family_of(each) is TypeFamily.FLOAT]
        if self._kind is ValueKind.FLOAT or (family is TypeFamily.FLOAT and not whole):
            return self._float(floats)
        own = {TypeFamily.INTEGER: ["integer"], TypeFamily.DECIMAL: ["decimal"]}
        steps = own.get(family, ["double"] if family is TypeFamily.FLOAT else ["text", "trimmed"])
        places = None if whole or self._faulty else self._scale()
        return self._pair([self._step], steps, places=places)

    def _float(self, floats: Sequence[str]) -> ColumnPair:
        single = self._step == "single" or any(name in self._route.sink.singles for name in floats)
        tolerance = 2**-23 if single else 1e-15  # ClickHouse parses to the nearest few bits.
        if self._step == "single":
            tolerance = self._route.source.single_tolerance
        step = "single" if single else "double"
        sink = ["text"] if self._family in _STRINGS else [step]
        places = None if self._faulty else self._scale()
        return self._pair([step], sink, kind=ValueKind.FLOAT, tolerance=tolerance, places=places)

    def _scale(self) -> int | None:
        scales = [found[1] for found in map(precision_and_scale, self._types) if found]
        scales += (0 for each in self._types if family_of(each) is TypeFamily.INTEGER)
        declared = self._source.type.arguments if self._source.type else ()
        own = (*declared, 0)[1] if declared and self._kind is ValueKind.NUMBER else None
        return min((scale for scale in scales if own is None or scale < own), default=None)

    def _bytes(self) -> ColumnPair | None:
        mode = self._route.connector.text("binary.handling.mode", "bytes").lower()
        stream = self._route.stream
        decoded = any(_DECODES.fullmatch(each.function) for each in self._conversions)
        as_bytes = stream.has_schema or stream.value_encoding.format in ("avro", "protobuf")
        if self._family is TypeFamily.BYTES or self._type.name.endswith("blob"):
            return self._pair(["hex"], ["hex"])
        if self._family not in _STRINGS or mode not in ("bytes", "base64", "hex"):
            return None
        if decoded or (mode == "bytes" and as_bytes):
            return None if self._route.sink.rounds else self._pair(["hex"], ["hex"])
        return self._pair(["hex" if mode == "hex" else "base64"], ["text"])

    def _temporal(self) -> ColumnPair | None:
        kind, family, wire = self._kind, self._family, self._wire
        if wire is None:
            wire = Wire.DAYS if kind is ValueKind.DATE else Wire.MICROS
        elif wire not in (*COUNTS, *ISO):
            return None
        shifted = self._route.has_transform("TimezoneConverter") and wire in COUNTS
        if shifted and kind is ValueKind.TIMESTAMP:
            raise NotComparableError("a TimezoneConverter shifts it")
        digits = [6, *(self._digits(each) for each in self._types if family_of(each) in _TEMPORAL)]
        if kind is not ValueKind.DATE and wire in COUNTS:
            divisors = (each.arguments for each in self._conversions if each.function == "intdiv")
            digits.append(int(DIGITS[wire]) - sum("".join(each).count("0") for each in divisors))
        places = None if kind is ValueKind.DATE or min(digits) == 6 else min(digits) - 6
        if family in _TEMPORAL:
            return self._native_time(places)
        if self._is_made_a_time() or family not in (*NUMBERS, *_STRINGS):
            return None
        if wire in ISO:
            parsed = self._pair([self._step], ["text", f"iso_{kind}"], places=places)
            return parsed if family in _STRINGS else None
        unit = Fraction(_DAY) if wire is Wire.DAYS else Fraction(10) ** (6 - int(DIGITS[wire]))
        step = "text" if family in _STRINGS else "integer"
        return self._pair([self._step], [step], places=places, unit=unit, rounds=False)

    def _native_time(self, places: int | None) -> ColumnPair | None:
        held, name = _TEMPORAL[self._family], self._type.name
        passed = {_TEMPORAL.get(family_of(each), self._kind) for each in self._types}
        # Which day an instant falls on, and when a day begins, depend on a time zone.
        if (passed != {self._kind} and not self._faulty) or name == "timetz":
            return None
        writer = self._route.sink_connector
        zones = {writer.text(key).upper() for key in _ZONE_OPTIONS if writer} - {"", "UTC", "GMT"}
        if zones:
            raise NotComparableError("the sink connector writes it in a time zone of its own")
        step = "datetime" if name in self._route.sink.wall_clocks else held.value
        # A count that is divided as a float may come out one short in the last place.
        divided = any(each.function == "divide" for each in self._conversions)
        return self._pair([self._step], [step], places=places, tolerance=2**-52 * divided)

    def _digits(self, held: SinkType) -> int:
        if held.arguments or family_of(held) is TypeFamily.DATE:
            return (*held.arguments, 6)[0]
        return 3 if held.name.endswith("64") else self._route.sink.time_digits

    def _is_made_a_time(self) -> bool:
        names = (each.function for each in self._conversions)
        made = any(family_of(each) in _TEMPORAL for each in self._types)
        return made or any(name in _SCALES or _MAKES_A_TIME.fullmatch(name) for name in names)

    def _keeps_value(self, conversion: Conversion) -> bool:
        name, constants = conversion.function, conversion.arguments
        if _CHANGES_THE_VALUE.fullmatch(name):
            return self._kind in (ValueKind.NUMBER, ValueKind.ARRAY) and "raw" in name
        if name == "nullif":
            return set(constants) <= set(_PLAIN_FILLERS)
        if conversion.transparent or conversion.extracts:
            return "json" not in name or not name.startswith("to") or self._kind is ValueKind.ARRAY
        if self._wire in ENCODED_DECIMALS and _DECODES_A_DECIMAL.fullmatch(name):
            return self._family in NUMBERS
        if not self._kind.is_temporal:
            return bool((_DECODES if self._kind is ValueKind.BYTES else _PARSES).fullmatch(name))
        if name == "left":  # The date without its Z.
            return self._wire is Wire.ISO_DATE and constants == ("10",)
        if _ADDS.fullmatch(name):
            return set(constants) - {"day"} in ({"1970-01-01"}, {"0"})
        scales = name in _SCALES and re.fullmatch(r"10*(\.0*)?|1e\d|86400", "".join(constants))
        return bool(scales or _MAKES_A_TIME.fullmatch(name) or _PARSES.fullmatch(name))

    def _with_nulls(self, pair: ColumnPair) -> ColumnPair:
        """ClickHouse gives a column that is not Nullable the default of its type."""
        steps, reads = self._conversions, [each.resolved.read for each in self._lineages]
        typed = (each.type for each in steps if each.function == "cast" or each.extracts)
        types = (*self._stored, *filter(None, typed))
        strict = self._source.nullable and not all(each.nullable for each in types)
        defaulted = self._sink.default_kind is DefaultKind.DEFAULTED
        defaulted |= any(read.defaulted for read in reads)
        fillers = [each.arguments for each in steps if each.function == "coalesce"]
        filled = (strict and (defaulted or self._family is TypeFamily.ENUM)) or any(
            not each or each[0] not in _PLAIN_FILLERS for each in fillers
        )
        if not (strict or any(_LOSES_NULL.fullmatch(each.function) for each in steps)):
            # Debezium sends the epoch for one of MySQL's zero dates that cannot be NULL.
            zeroed = self._kind.is_temporal and self._route.source.has_zero_dates
            return replace(pair, null_as="0") if zeroed and not self._source.nullable else pair
        zero = _ZEROS.get(pair.kind, "0")
        if any(family_of(each) is TypeFamily.UUID for each in self._types):
            zero = "00000000-0000-0000-0000-000000000000"
        return replace(pair, null_as=zero, null_is_filled=filled and self._source.nullable)

    def _pair(self, source: Sequence[str], sink: Sequence[str], **how: object) -> ColumnPair:
        operands = Operand(self._source.name, tuple(source)), Operand(self._sink.name, tuple(sink))
        at, rounds = self._sink.location, self._route.sink.rounds
        pair = ColumnPair(self._kind, *operands, at, rounds=rounds)
        return replace(pair, **how)  # type: ignore[arg-type]
