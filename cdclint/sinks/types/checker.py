"""Follows one field into its first column, and on through the views that read it."""

from collections.abc import Callable
from dataclasses import dataclass

from cdclint.model.location import Location
from cdclint.model.mapping import Read, TypeFault
from cdclint.model.message import Field, Stream
from cdclint.model.warehouse import Conversion, SinkType
from cdclint.sinks.types.conversions import converted
from cdclint.sinks.types.families import NUMBERS, TypeFamily, family_of
from cdclint.sinks.types.mismatches import TypeMismatch
from cdclint.sinks.types.risks import risk
from cdclint.sinks.wire import Wire, source_type, wire_of


@dataclass(frozen=True, slots=True)
class TypeChecker:
    """A `Feed.judge`."""

    stream: Stream
    dialect: str
    stores: Callable[[Field, Wire, SinkType], TypeMismatch | None]
    """What a column of that type does to the value."""
    sends: Callable[[Field, Wire], Wire] = lambda field, wire: wire
    """What the connector makes of a value that still has its schema."""

    def __call__(self, read: Read, field: Field) -> TypeFault | None:
        wire = wire_of(field, self.stream)
        if self.stream.has_schema:
            wire = self.sends(field, wire)
        column = None if read.extracted else read.type
        in_column = None
        if column and (mismatch := self.stores(field, wire, column) or risk(field, wire, column)):
            in_column = _fault(read.location, field, wire, column.sql, mismatch)
        if in_column and in_column.loud:
            return in_column
        return self._in_views(read, field, wire, column) or in_column

    def _in_views(
        self, read: Read, field: Field, wire: Wire, column: SinkType | None
    ) -> TypeFault | None:
        kind = family_of(column) if column else TypeFamily.OTHER
        if kind not in (*NUMBERS, TypeFamily.TEXT, TypeFamily.OTHER):
            return None
        for destination in read.destinations:
            steps = destination.conversions
            is_first = column is not None and destination.table == read.table
            if destination.type is not None and not (destination.tested or is_first):
                steps = (*steps, Conversion("cast", destination.type))
            if found := converted(wire, steps, self.dialect, kind in NUMBERS):
                return _fault(destination.location, field, wire, *found)
        return None


def _fault(
    location: Location, field: Field, wire: Wire, subject: str, mismatch: TypeMismatch
) -> TypeFault:
    like = f" like the source's {name}" if (name := source_type(field)) else " that can hold it"
    fix = mismatch.fix or f"give the column a type{like}"
    return TypeFault(
        location, wire, f"{subject} {mismatch.effect}", fix, mismatch.loud, mismatch.certainty
    )
