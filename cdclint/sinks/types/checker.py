"""Follows one field into its first column, and on through the views that read it."""

from collections.abc import Hashable, Iterable
from functools import partial

from cdclint.model.location import Location
from cdclint.model.mapping import Read, TypeFault
from cdclint.model.message import Field, Stream
from cdclint.model.record import replace
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.types import functions, ranges
from cdclint.sinks.types.choice import ColumnChoice
from cdclint.sinks.types.families import NESTED, NUMBERS, SCALARS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.meaning import changed_meaning, more_serious
from cdclint.sinks.types.mismatches import (
    DECIMALS_AS_STRINGS,
    EVERYWHERE,
    KEPT_ENCODED,
    TypeMismatch,
    fails,
    on_some_rows,
)
from cdclint.sinks.types.wire import (
    COUNTS,
    ENCODED_DECIMALS,
    ISO,
    Wire,
    WireValue,
    encoded_as,
    wire_value,
)

_DECODED = TEMPORAL | NESTED | {TypeFamily.BOOLEAN, TypeFamily.BYTES}
"""Once in a column of these families, a value has no encoding left for a view to misread."""
_FREE_TEXT = (Wire.TEXT, Wire.JSON_TEXT)
_PARSED = SCALARS | {TypeFamily.UUID, TypeFamily.JSON, TypeFamily.ARRAY}
_NO_NUMBERS = (Wire.UUID, *ISO)
_NEVER_PARSED = {
    *((Wire.UUID, family) for family in SCALARS),
    *((Wire.ISO_TIME, family) for family in (TypeFamily.DATE, TypeFamily.TIMESTAMP)),
}

SoundTypes = set[Hashable]
"""The types of the reads that had no fault, shared by checkers that have the same options."""


class TypeChecker:
    """A `SinkMapping.check_type`. Each sink has a subclass."""

    numbers = ranges.NumberTypes({})
    enforces_lengths = True
    as_number = "value"
    """How a fix writes a value that a view has read, where a function needs a number."""

    def __init__(self, stream: Stream, sound: SoundTypes) -> None:
        self.stream, self._sound, written = stream, sound, stream.value_encoding
        self._encoding = stream.has_schema, written.format, written.numeric_decimals

    def __call__(self, read: Read, field: Field) -> TypeFault | None:
        types = self._encoding, self.particulars(read, field), *_types(read, field)
        if types in self._sound:
            return None
        fault = self.check(read, field)
        if fault is None:
            self._sound.add(types)
        return fault

    def particulars(self, read: Read, field: Field) -> Hashable:
        """What decides whether this sink finds a fault, besides the types: a field's name, say."""
        return None

    def sends(self, value: WireValue) -> Wire:
        """The encoding that the connector gives a value whose logical type it has been told."""
        return value.wire

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        """What goes wrong when the connector writes such a value to `column`."""
        return EVERYWHERE.get((value.wire, family_of(column)))

    def decodes(self, value: WireValue) -> bool:
        """Whether a column that the connector creates for a count of time is a date or time."""
        return self.stream.has_schema and value.is_connect_type

    def creates(self, value: WireValue) -> TypeMismatch | None:
        """What goes wrong in a column that the connector creates, other than staying encoded."""
        return None

    def misreads(self, value: WireValue, conversion: Conversion, is_number: bool) -> str | None:
        """What a cast or the like, to a date or time, does to a count of time."""
        is_timestamp = functions.result_of(conversion) is TypeFamily.TIMESTAMP
        if is_timestamp and is_number:
            return functions.misread_as(value, Wire.SECONDS)
        return "does not read a number as a date or time"

    def choice(self, value: WireValue) -> ColumnChoice | None:
        """The right column for a value as it is sent, or None where this sink has no such table."""
        return None

    def sent(self, field: Field) -> WireValue:
        """The field's value as the connector hands it to the warehouse."""
        value = wire_value(field, self.stream)
        if self.stream.has_schema and field.schema.logical:
            return encoded_as(self.sends(value), field, self.stream)
        return value

    def check(self, read: Read, field: Field) -> TypeFault | None:
        value = self.sent(field)
        column = None if read.extracted else read.type
        in_column = None
        if column and (mismatch := self._in_column(value, column)):
            in_column = self._fault(read, read.location, value, column.sql, mismatch)
        if in_column and in_column.loud:
            return in_column
        fix = partial(self._fix, read, value)
        meaning = changed_meaning(read, wire_value(field, self.stream), fix)
        return more_serious(self._in_views(read, value, column), in_column, meaning)

    def _in_column(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        if mismatch := self.stores(value, column):
            if value.wire in COUNTS and not value.field.schema.logical:
                # No option of the source connector changes the encoding of `ts_ms`.
                fix = "make the column a 64-bit integer, and convert it in a view"
                return replace(mismatch, fix="" if self.choice(value) else fix)
            return mismatch
        if value.wire in _FREE_TEXT and value.field.origin and family_of(column) in _PARSED:
            is_json = value.wire is Wire.JSON_TEXT and family_of(column) is TypeFamily.JSON
            if not (is_json or value.field.history):
                return on_some_rows("needs every value to spell one", "use a text column")
        if self.numbers.outgrown_by(value, column):
            return fails("refuses a number that large", "make the column a bigint")
        short = ranges.too_short(value, column) if self.enforces_lengths else None
        loss = short or ranges.missing_labels(value, column) or self._out_of_range(value, column)
        return loss or ranges.refuses_null(value, column)

    def _out_of_range(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        loss = self.numbers.loss(value, column)
        kept = "range" if value.wire is Wire.INTEGER else "precision and scale"
        return on_some_rows(loss, f"give the column the source's {kept}") if loss else None

    def _in_views(self, read: Read, value: WireValue, column: SinkType | None) -> TypeFault | None:
        family = family_of(column) if column else TypeFamily.OTHER
        is_created = column is None and not read.extracted
        if family in _DECODED or (is_created and self.decodes(value)):
            return None
        faults = []
        for destination in read.destinations:
            steps = destination.conversions
            is_first = column is not None and destination.table == read.table
            if destination.type is not None and not (destination.tested or is_first):
                steps = (*steps, Conversion("cast", destination.type))
            if found := self._converted(value, steps, family in NUMBERS):
                faults.append(self._fault(read, destination.location, value, *found))
        if not faults and read.extracted and value.wire is Wire.BASE64_DECIMAL:
            steps = tuple(step for to in read.destinations for step in to.conversions)
            if all(step.extracts or step.transparent for step in steps):
                kept = replace(KEPT_ENCODED, fix=DECIMALS_AS_STRINGS)
                return self._fault(read, read.location, value, "the query", kept)
        return more_serious(*faults)

    def _converted(
        self, value: WireValue, conversions: Iterable[Conversion], is_number: bool
    ) -> tuple[str, TypeMismatch] | None:
        """The first conversion that goes wrong. One that is not modelled ends the search."""
        for conversion in conversions:
            if mismatch := self._in_function(value, conversion, is_number):
                return functions.subject(conversion), mismatch
            gives = functions.result_of(conversion)
            if functions.calculates(conversion):
                if (result := functions.calculated(value, conversion)) is None:
                    break
                value, is_number = result, True
            elif gives in (*NUMBERS, TypeFamily.TEXT):
                is_number = gives is not TypeFamily.TEXT
            elif gives in _DECODED or not (conversion.extracts or conversion.transparent):
                break
        return None

    def _in_function(
        self, value: WireValue, conversion: Conversion, is_number: bool
    ) -> TypeMismatch | None:
        gives = functions.result_of(conversion)
        unit = functions.UNITS.get(conversion.function) or functions.unit_added(conversion)
        needs_a_number = gives in NUMBERS or unit or functions.calculates(conversion)
        if value.wire in ENCODED_DECIMALS and needs_a_number:
            return TypeMismatch(functions.failure(conversion), DECIMALS_AS_STRINGS)
        is_refused = gives is not None and (value.wire, gives) in _NEVER_PARSED
        if is_refused or (value.wire in _NO_NUMBERS and needs_a_number):
            fix = f"convert it to a type like the source's {value.source_name or 'value'}"
            return TypeMismatch(functions.failure(conversion), "" if self.choice(value) else fix)
        if value.digits is not None and (unit or gives in TEMPORAL):
            effect = (
                functions.misread_as(value, unit)
                if unit
                else self.misreads(value, conversion, is_number)
            )
            choice = self.choice(value)
            fix = f"convert it as {value.wire}"
            if choice and choice.converted_to:
                fix = f"convert it with {choice.conversion.format(self.as_number)}"
            return TypeMismatch(effect, fix) if effect else None
        return self._out_of_range(value, conversion.type) if conversion.type else None

    def _fix(self, read: Read, value: WireValue) -> str:
        if choice := self.choice(value):
            return choice.fix(read)
        like = f"like the source's {value.source_name}" if value.source else "that can hold it"
        return f"give the column a type {like}"

    def _fault(
        self, read: Read, at: Location, value: WireValue, subject: str, mismatch: TypeMismatch
    ) -> TypeFault:
        outcome, fix = f"{subject} {mismatch.effect}", mismatch.fix or self._fix(read, value)
        return TypeFault(at, value.wire, outcome, fix, mismatch.loud, mismatch.certainty)


def _types(read: Read, field: Field) -> list[Hashable]:
    """All that a verdict depends on in every sink, which many columns have in common."""
    schema, name = field.schema, field.name
    types: list[Hashable] = [read.type, read.extracted, read.defaulted]
    types += schema.kind, schema.scale, schema.elements, schema.logical, field.former_logical
    types += field.constant, field.has_default, *[step.masks for step in field.history]
    if field.origin:
        column = field.origin.column
        is_signless = schema.kind.integer_bits and bool(ranges.NEVER_NEGATIVE.search(name))
        types += column.type, column.nullable, not column.retyped_at, is_signless
        name = column.name.lower()
    else:
        types.append(name)
    # Of the names on the way, it matters only which are the same.
    tables, columns = [read.table], []
    for to in read.destinations:
        tables.append(to.table)
        columns.append(to.column)
        types += tables.index(to.table), columns.index(to.column), (to.column or "").lower() == name
        types += to.type, to.tested
        for each in to.conversions:
            types.append((each.function, each.type, each.transparent) if each.extracts else each)
    return types
