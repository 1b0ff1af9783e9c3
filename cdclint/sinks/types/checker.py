"""Follows one field into its first column, and on through the views that read it."""

from collections.abc import Iterable

from cdclint.model.location import Location
from cdclint.model.mapping import Read, TypeFault
from cdclint.model.message import Field, Stream
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.types import functions
from cdclint.sinks.types.families import NESTED, NUMBERS, SCALARS, TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.mismatches import DECIMALS_AS_STRINGS, TypeMismatch, on_some_rows
from cdclint.sinks.types.ranges import NumberTypes
from cdclint.sinks.types.wire import (
    COUNTS,
    ENCODED_DECIMALS,
    Wire,
    WireValue,
    encoded_as,
    wire_value,
)

_DECODED = TEMPORAL | NESTED | {TypeFamily.BOOLEAN, TypeFamily.BYTES}
"""Once in a column of these families, a value has no encoding left for a view to misread."""


class TypeChecker:
    """A `SinkMapping.check_type`. Each sink connector has a subclass, except ClickHouse's."""

    numbers = NumberTypes({})

    def __init__(self, stream: Stream) -> None:
        self.stream = stream

    def sends(self, value: WireValue) -> Wire:
        """The encoding that the connector gives a value whose logical type it has been told."""
        return value.wire

    def stores(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        """What goes wrong when the connector writes such a value to `column`."""
        raise NotImplementedError

    def misreads(self, value: WireValue, conversion: Conversion, is_number: bool) -> str | None:
        """What a view's function does to a count of time, if it assumes another unit."""
        unit = functions.UNITS.get(conversion.function, value.wire)
        return None if unit is value.wire else f"takes it for {unit}"

    def conversion_of(self, wire: Wire) -> str:
        """How a view should convert a count of time, to follow `convert it`."""
        return f"as {wire}"

    def __call__(self, read: Read, field: Field) -> TypeFault | None:
        value = wire_value(field, self.stream)
        if self.stream.has_schema and field.schema.logical:
            value = encoded_as(self.sends(value), field, self.stream)
        column = None if read.extracted else read.type
        in_column = None
        if column and (mismatch := self._in_column(value, column)):
            in_column = _fault(read.location, value, column.sql, mismatch)
        if in_column and in_column.loud:
            return in_column
        return self._in_views(read, value, column) or in_column

    def _in_column(self, value: WireValue, column: SinkType) -> TypeMismatch | None:
        if mismatch := self.stores(value, column):
            if value.wire in COUNTS and not value.field.schema.logical:
                # No option of the source connector changes the encoding of `ts_ms`.
                fix = "make the column a 64-bit integer, and convert it in a view"
                return TypeMismatch(mismatch.effect, fix, mismatch.loud, mismatch.certainty)
            return mismatch
        if value.wire is Wire.TEXT and value.field.origin and family_of(column) in SCALARS:
            return on_some_rows("needs every value to spell one", "use a text column")
        if self.numbers.outgrown_by(value, column):
            return TypeMismatch("refuses a number that large", "make the column a bigint", True)
        if loss := self.numbers.loss(value, column):
            kept = "range" if value.wire is Wire.INTEGER else "precision and scale"
            return on_some_rows(loss, f"give the column the source's {kept}")
        return None

    def _in_views(self, read: Read, value: WireValue, column: SinkType | None) -> TypeFault | None:
        family = family_of(column) if column else TypeFamily.OTHER
        for destination in () if family in _DECODED else read.destinations:
            steps = destination.conversions
            is_first = column is not None and destination.table == read.table
            if destination.type is not None and not (destination.tested or is_first):
                steps = (*steps, Conversion("cast", destination.type))
            if found := self._converted(value, steps, family in NUMBERS):
                return _fault(destination.location, value, *found)
        return None

    def _converted(
        self, value: WireValue, conversions: Iterable[Conversion], is_number: bool
    ) -> tuple[str, TypeMismatch] | None:
        """The first conversion that goes wrong. One that is not modelled ends the search."""
        for conversion in conversions:
            gives, subject = functions.result_of(conversion), functions.subject(conversion)
            if value.wire in ENCODED_DECIMALS and gives in NUMBERS:
                return subject, TypeMismatch(functions.failure(conversion), DECIMALS_AS_STRINGS)
            if value.wire in COUNTS and (effect := self.misreads(value, conversion, is_number)):
                return subject, TypeMismatch(effect, f"convert it {self.conversion_of(value.wire)}")
            if gives in (*NUMBERS, TypeFamily.TEXT):
                is_number = gives is not TypeFamily.TEXT
            elif gives in _DECODED or not (conversion.extracts or conversion.transparent):
                break
        return None


def _fault(location: Location, value: WireValue, subject: str, mismatch: TypeMismatch) -> TypeFault:
    like = f"like the source's {value.source_name}" if value.source else "that can hold it"
    fix = mismatch.fix or f"give the column a type {like}"
    outcome = f"{subject} {mismatch.effect}"
    return TypeFault(location, value.wire, outcome, fix, mismatch.loud, mismatch.certainty)
