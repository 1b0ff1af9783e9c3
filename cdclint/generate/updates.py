"""What a sink has of a source table today, set against what it should have."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from cdclint.model.analysis import Analysis
from cdclint.model.contract import ColumnLineage, Contract, Outcome
from cdclint.model.message import Image
from cdclint.model.record import record
from cdclint.model.warehouse import Query, SinkColumn, SinkTable, SinkType
from cdclint.sinks.types.families import NUMBERS, TypeFamily, family_of, precision_and_scale


class ByHand(Exception):
    """Says why no statements can bring a table up to date without losing something."""


@record
class ColumnChange:
    now: SinkColumn | None
    name: str
    """What the column is to be called, which for one that the user named is what it is called."""
    wanted: SinkColumn


@dataclass(frozen=True)
class SinkCopy:
    """One of the tables that hold a source table's rows."""

    contract: Contract
    table: SinkTable
    views: tuple[tuple[Query, SinkTable], ...] = ()
    """The queries that read it, each with the table that it fills."""

    @classmethod
    def by_source(cls, analysis: Analysis) -> dict[str, "SinkCopy"]:
        """The first table that each source table reaches."""
        warehouse = analysis.warehouses[0]
        tables, readers = {each.name: each for each in warehouse.tables}, defaultdict(list)
        for query in warehouse.queries:
            for source in query.sources if query.target in tables else ():
                readers[source].append((query, tables[query.target]))
        return {
            each.source: cls(each, tables[each.sink], tuple(readers[each.sink]))
            for each in reversed(analysis.contracts)
            if each.sink in tables
        }

    @cached_property
    def inputs(self) -> dict[str, list[ColumnLineage]]:
        return self.contract.inputs_of(self.table)

    @property
    def source_key(self) -> set[str]:
        key = self.table.deduplication
        return {self.source_of(name) or name for name in key.columns} if key else set()

    def source_of(self, column: str) -> str:
        """The source column that a column copies, under today's name."""
        for each in (each.resolved for each in self.inputs[column] if each.carries_value):
            if each.origin and each.origin.image is not Image.BEFORE:
                return each.origin.column.name
            if each.former and each.former.renamed_to:
                return each.former.renamed_to
        return ""

    def is_abandoned(self, column: str, or_misspelt: bool = True) -> bool:
        """Whether all that it reads is gone for good, and not only left off an include list."""
        reads = [each.resolved for each in self.inputs[column] if each.carries_value]
        return bool(reads) and all(
            each.dropped.cause.chosen
            if each.dropped
            else each.outcome is Outcome.ABSENT and (or_misspelt or each.former)
            for each in reads
        )

    def is_faulty(self, column: str) -> bool:
        reads = [each.resolved for each in self.inputs[column]]
        return not reads or any(each.type_fault or each.field is None for each in reads)

    def recipe(self, column: str) -> set[object]:
        """How a column is filled, in a form that the server's own spelling of the DDL shares."""
        found: set[object] = set()
        for each in self.inputs[column]:
            read, steps = each.resolved.read, each.destination.conversions
            calls = tuple((step.function, step.arguments) for step in steps)
            found.add((read.path, read.type and read.type.sql, calls))
        return found

    def outdated(self, wanted: "SinkCopy", exactly: bool) -> list[ColumnChange]:
        """Unless it is to match `exactly`, a column that the lint has nothing against stays."""
        by_name, changes = {each.name: each for each in self.table.columns}, []
        copies = {self.source_of(each.name): each for each in reversed(self.table.columns)}
        for column in wanted.table.columns:
            source = wanted.source_of(column.name)
            now = by_name.get(column.name) or (copies.get(source) if source else None)
            if now is None and (source or exactly):
                changes.append(ColumnChange(None, column.name, column))
            elif now and (exactly or (source and self.is_faulty(now.name))):
                is_same = self.recipe(now.name) == wanted.recipe(column.name)
                formers = (each.resolved.read.path[-1] for each in self.inputs[now.name])
                follows = self.is_abandoned(now.name) and now.name not in self.table.in_keys
                follows &= any(former.endswith(now.name) for former in formers)
                if not (is_same and holds(now.type, column.type)):
                    changes.append(ColumnChange(now, column.name if follows else now.name, column))
        return changes


def holds(now: SinkType | None, wanted: SinkType | None) -> bool:
    """Whether a column of the type `now` keeps every value of the type `wanted`."""
    if now is None or wanted is None or now.sql == wanted.sql:
        return True
    if family_of(now) is not family_of(wanted) or wanted.nullable > now.nullable:
        return False
    if now.element and wanted.element:
        return holds(now.element, wanted.element)
    if family_of(now) in (TypeFamily.ARRAY, TypeFamily.STRUCT) or now.unsigned != wanted.unsigned:
        return False
    return all(has >= needs for has, needs in zip(_room(now), _room(wanted), strict=True))


def _room(column: SinkType) -> tuple[float, float]:
    """A decimal's digits on each side of the point, or else the type's width and its length."""
    if family_of(column) is TypeFamily.DECIMAL:
        digits = precision_and_scale(column)
        return (digits[0] - digits[1], digits[1]) if digits else (math.inf, math.inf)
    return int(re.sub(r"\D", "", column.name) or 0), (*column.arguments, math.inf)[0]


def can_cast(now: SinkType, wanted: SinkType) -> bool:
    """Whether the stored values mean the same once they are cast."""
    if now.element and wanted.element:
        return can_cast(now.element, wanted.element)
    old, new = family_of(now), family_of(wanted)
    is_widened = old in NUMBERS and new in (TypeFamily.DECIMAL, TypeFamily.FLOAT)
    return (old is new and not now.members) or is_widened or new is TypeFamily.TEXT
