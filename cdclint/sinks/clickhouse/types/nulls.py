"""Where ClickHouse fails on a NULL. Only an input format turns one into the type's default."""

from collections.abc import Container

from cdclint.model.mapping import Certainty, Read, TypeFault
from cdclint.model.warehouse import SinkType, Warehouse
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.wire import WireValue


def nullable_outputs(warehouse: Warehouse) -> frozenset[tuple[str, str]]:
    """The tables and columns to which a streaming view writes a Nullable value, unfiltered."""
    found = set()
    for query in warehouse.queries:
        filtered = {(use.column, use.path) for use in query.filters}
        for output in () if query.refreshable else query.outputs:
            unguarded = filtered.isdisjoint((use.column, use.path) for use in output.uses)
            if output.type and output.type.nullable and len(output.uses) == 1 and unguarded:
                found.add((query.target, output.name))
    return frozenset(found)


def in_row_binary(read: Read, column: SinkType, value: WireValue) -> TypeFault | None:
    if (
        column.nullable
        or read.defaulted
        or family_of(column) in (TypeFamily.ARRAY, TypeFamily.OTHER)
    ):
        return None
    outcome = f"{column.sql} cannot take a NULL, on which the task fails"
    fix = "make the column Nullable, or give it a DEFAULT"
    return TypeFault(read.location, value.wire, outcome, fix, True, Certainty.DEPENDS_ON_DATA)


def in_views(
    read: Read, value: WireValue, nullable: Container[tuple[str, str]]
) -> TypeFault | None:
    for to in read.destinations:
        strict = to.type and not to.type.nullable and family_of(to.type) is not TypeFamily.OTHER
        if strict and (to.table, to.column) in nullable:
            outcome = f"{to.table}.{to.column} cannot take a NULL, on which the insert fails"
            fix = "make that column Nullable, or use ifNull in the view"
            return TypeFault(
                to.location, value.wire, outcome, fix, False, Certainty.DEPENDS_ON_DATA
            )
    return None
