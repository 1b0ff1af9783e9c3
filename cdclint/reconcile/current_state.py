"""Reads from the lineage what identifies a sink table's rows, and which of them count."""

from collections import defaultdict
from collections.abc import Sequence

from cdclint.contracts.flags import meaning
from cdclint.model.contract import ColumnLineage, Contract, UpsertTable
from cdclint.model.message import Event, Image
from cdclint.model.warehouse import (
    RANKED,
    UNUSED,
    Deduplication,
    SinkColumn,
    SinkTable,
)
from cdclint.reconcile.columns import ValueRoute
from cdclint.reconcile.comparison import (
    ColumnPair,
    NotComparableError,
    RowTest,
    ValueKind,
)

_WRITES = frozenset({Event.SNAPSHOT, Event.INSERT, Event.UPDATE})
_UNFIT_FOR_KEYS = (ValueKind.FLOAT, ValueKind.JSON, ValueKind.ARRAY)


def column_inputs(contract: Contract, table: SinkTable) -> dict[str, list[ColumnLineage]]:
    """What reaches each column of a table. Under the empty name, what decides its rows."""
    names = {column.name.lower(): column.name for column in table.columns}
    names |= {column.name: column.name for column in table.columns}
    inputs = defaultdict(list)
    for lineage in contract.lineages:
        if lineage.destination.table == table.name:
            name = lineage.destination.column or ""
            inputs[names.get(name, name)].append(lineage)
    return inputs


def is_copy(lineage: ColumnLineage) -> bool:
    origin = lineage.resolved.origin
    is_new = origin is not None and origin.image is not Image.BEFORE
    return is_new and lineage.carries_value and bool(lineage.events & _WRITES)


def _tested_columns(lineages: Sequence[ColumnLineage]) -> set[str]:
    return {
        origin.column.name
        for each in lineages
        if (origin := each.resolved.origin) and origin.image is not Image.BEFORE
        if not each.carries_value and each.events & _WRITES
        if not each.destination.key_part
        if RANKED not in each.destination.conversions and UNUSED not in each.destination.conversions
    }


def is_chosen(lineages: Sequence[ColumnLineage]) -> bool:
    """Whether source values decide what it holds, besides a choice between `after` and `before`."""
    origins = (each.resolved.origin for each in lineages if each.carries_value)
    falls_back = any(origin and origin.image is Image.BEFORE for origin in origins)
    # Decoding a decimal takes a test of the sign in its bytes.
    tests = [each for each in lineages if not _is_bytes_of_a_number(each)]
    return not falls_back and bool(_tested_columns(tests))


def _is_bytes_of_a_number(lineage: ColumnLineage) -> bool:
    decoded = any(each.function == "base64decode" for each in lineage.destination.conversions)
    return decoded and lineage.destination.tested


def matching_key(
    contract: Contract, key: Deduplication, pairs: Sequence[ColumnPair]
) -> tuple[ColumnPair, ...]:
    """The source's own key, even where the sink merges by another, which is a fault to size."""
    table, keyed = contract.mapping.stream.table, {name.lower() for name in key.columns}
    exact = [
        pair
        for pair in sorted(pairs, key=lambda pair: pair.sink.name.lower() in keyed)
        if pair.kind not in _UNFIT_FOR_KEYS and not (pair.places is not None and pair.rounds)
    ]
    by_source = {pair.source.name: pair for pair in exact}
    required = {column.name for column in table.columns if not column.nullable}
    candidates = [each for each in table.candidate_keys if required.issuperset(each)]
    own = tuple(name for name, pair in by_source.items() if pair.sink.name.lower() in keyed)
    for names in candidates or [own] * (len(own) == len(keyed) > 0):
        if by_source.keys() >= set(names):
            return tuple(by_source[name] for name in names)
    raise NotComparableError(f"it holds no exact copy of a key of {contract.source}")


def source_selector(
    key: Deduplication, metadata: Sequence[SinkColumn], inputs: dict[str, list[ColumnLineage]]
) -> tuple[RowTest, ...]:
    """A key column that holds no source value either names the source or makes a changelog."""
    tests, keyed = [], {name.lower() for name in key.columns if name not in key.partition}
    for column in (each for each in metadata if each.name.lower() in keyed and inputs[each.name]):
        fields = (each.resolved.variants.items() for each in inputs[column.name])
        constants = {f.constant for each in fields for event, f in each if event in _WRITES}
        if len(constants) > 1 or None in constants:
            raise NotComparableError(f"it keeps every change, as {column.name} is in its key")
        tests += [RowTest(column.name, (text.lower(),)) for text in constants if text]
    return tuple(tests)


def filtering_columns(
    contract: Contract,
    route: ValueRoute,
    upstream: frozenset[str],
    inputs: dict[str, list[ColumnLineage]],
    flags: Sequence[RowTest],
    state: UpsertTable,
) -> frozenset[str] | None:
    deciding = [
        each
        for each in contract.lineages
        if each.destination.column is None and each.destination.table in upstream
    ]
    deciding += (each for flag in flags for each in inputs[flag.column])
    copies = (each.resolved.origin for each in deciding if is_copy(each))
    names = _tested_columns(deciding) | {origin.column.name for origin in copies if origin}
    if state.by_query:  # It joins or groups by the key.
        names -= set(contract.mapping.stream.table.primary_key)
    tested = frozenset(map(str.lower, names))
    scripted = route.has_transform("Filter") or route.has_transform("ContentBasedRouter")
    return tested if tested or scripted else None


def delete_flags(state: UpsertTable, metadata: Sequence[SinkColumn]) -> tuple[RowTest, ...]:
    """A flag that no delete reaches still hides the rows that were flagged in another way."""
    if state.flag:
        deleted = sorted(text.lower() for text in state.flag.deleted)
        return (RowTest(state.flag.column, tuple(deleted), negated=True),)
    named = ((each.name, meaning(each.name, None)) for each in metadata)
    return tuple(
        RowTest(name, tuple(sorted(meant[1])), negated=True)
        for name, meant in named
        if meant and "0" not in meant[1]  # A column that nothing fills holds 0.
    )


def unread_flag(contract: Contract, state: UpsertTable) -> str:
    """The lint sees that deletes are marked somehow, and no constant says how."""
    applied = state.by_query or contract.mapping.applies_deletes or not state.lineages
    return "" if applied or state.lost_delete else "it marks deleted rows in an unknown way"
