"""Compares a pipeline with itself at the base commit, the sinks being today's in both."""

import re
from collections import defaultdict
from collections.abc import Iterator

from cdclint.model.analysis import Addition, Analysis, Break, Change
from cdclint.model.catalog import Catalog, Column, Table
from cdclint.model.contract import Contract, Coverage, Outcome, ResolvedField, blocker
from cdclint.model.message import Field

_TIME_UNIT = re.compile(r".*\.(?:(Micro|Nano)?(Timestamp|Time|Duration)|Date)")


def additions(now: Analysis, past: Analysis, commit: str) -> Iterator[Addition]:
    before: dict[tuple[str, str], dict[str, Coverage]] = defaultdict(dict)
    for coverage in past.coverages:
        connector, table = coverage.stream.connector, coverage.stream.table.qualified_name
        before[connector.file, table][connector.name] = coverage
    for coverage in now.coverages:
        connector, table = coverage.stream.connector, coverage.stream.table.qualified_name
        # The change may move the connector in its file, or rename it.
        alike = before[connector.file, table]
        old = alike.get(connector.name) or next(iter(alike.values()), None)
        if old is None or not coverage.losses:
            continue
        known = {column.name for column in old.stream.table.columns}
        for loss in coverage.losses:
            if not (loss.cause.chosen or loss.in_snapshot or loss.column.name in known):
                yield Addition(coverage, loss, commit)


def breaks(now: Analysis, past: Analysis, commit: str) -> Iterator[Break]:
    misrouted = {misroute.sink_table for misroute in now.misroutes}
    fed = {(contract.stream.topic, contract.sink) for contract in now.contracts}
    current = {(contract.source, contract.sink): contract for contract in now.contracts}
    for old in past.contracts:
        if blocker(old.stream) is not None:
            continue
        if (new := current.get((old.source, old.sink))) is not None:
            yield from _column_breaks(old, new, commit)
        elif old.source not in now.catalog.tables and (
            old.sink in misrouted or (old.stream.topic, old.sink) not in fed
        ):
            yield from _table_break(old, now.catalog, commit)


def _table_break(old: Contract, catalog: Catalog, commit: str) -> Iterator[Break]:
    renamed = next((t for t in catalog.tables.values() if old.source in t.former_names), None)
    if renamed is not None:
        where = renamed.renamed_at or renamed.location
        yield Break(Change.RENAMED, where, old, commit, now=renamed.qualified_name)
    elif old.stream.table.partition_of is None:
        where = catalog.dropped_tables.get(old.source, old.mapping.table.location)
        yield Break(Change.DROPPED, where, old, commit)


def _column_breaks(old: Contract, new: Contract, commit: str) -> Iterator[Break]:
    table = new.stream.table
    columns = {column.name: column for column in table.columns}
    earlier = {resolved.read.path: resolved for resolved in old.resolved_fields}
    for resolved in new.resolved_fields:
        was = earlier.get(resolved.read.path)
        if was is None or was.field is None or was.origin is None:
            continue
        name = was.origin.column.name
        column = columns.get(name)
        if column is None and resolved.outcome is not Outcome.FOUND:
            yield from _removal(table, name, resolved, old, commit)
        elif column is not None and _retyped(was, resolved, column):
            where = column.typed_at
            sql = column.type.sql if column.type else ""
            yield Break(Change.RETYPED, where, old, commit, name, sql, resolved)


def _removal(
    table: Table, name: str, resolved: ResolvedField, old: Contract, commit: str
) -> Iterator[Break]:
    renamed = next((column for column in table.columns if name in column.former_names), None)
    if renamed is not None:
        yield Break(Change.RENAMED, renamed.location, old, commit, name, renamed.name, resolved)
    elif name in table.dropped_columns or table.incomplete is None:
        where = table.dropped_columns.get(name, table.location)
        yield Break(Change.DROPPED, where, old, commit, name, resolved=resolved)


def _retyped(was: ResolvedField, resolved: ResolvedField, column: Column) -> bool:
    if was.origin is None or was.origin.column.type == column.type:
        return False
    if resolved.type_fault is not None:
        return was.type_fault is None or was.type_fault.certainty != resolved.type_fault.certainty
    if was.field is None or resolved.field is None or was.type_fault is not None:
        return False
    return _keeps_raw_number(resolved) and _unit(was.field) != _unit(resolved.field)


def _keeps_raw_number(resolved: ResolvedField) -> bool:
    """Whether an epoch is stored as the number it is, so that a new unit mixes with the old."""
    declared = resolved.read.type
    if declared is None or not re.match(r"u?int|bigint|long|number", declared.name):
        return False
    return all(not destination.conversions for destination in resolved.read.destinations)


def _unit(field: Field) -> tuple[str | None, ...] | None:
    unit = _TIME_UNIT.fullmatch(field.schema.logical or "")
    return unit.groups() if unit else None
