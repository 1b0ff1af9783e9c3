"""Follows an update into the engines that do not replace a row with its next version."""

from collections.abc import Sequence

from cdclint.contracts.flags import signals
from cdclint.model.contract import ColumnLineage, LostUpdate, key_of_source_columns
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Event, Image
from cdclint.model.warehouse import Deduplication, Merging


def lost_update(
    mapping: SinkMapping, key: Deduplication, lineages: Sequence[ColumnLineage]
) -> LostUpdate | None:
    """Such an engine needs the old row taken back, which only an update's `before` can do."""
    if key.merging is Merging.REPLACING or Event.UPDATE not in mapping.stream.records:
        return None
    taken = [each for each in lineages if Event.UPDATE in each.events]
    values = [each for each in taken if each.carries_value and each.resolved.origin]
    if not values or not key_of_source_columns(key, lineages):
        return None
    table, source_key = values[0].destination.table, set(mapping.stream.table.primary_key)
    if any(
        _is_old_value(each) and each.resolved.source_column not in source_key for each in values
    ):
        return None
    if key.collapses:
        return LostUpdate(table, key, ())
    changing = {
        each.destination.column or "": each.destination.type
        for each in values
        if each.resolved.source_column not in source_key
        and each.destination.column not in key.columns
    }
    if _may_skip_updates(taken):
        return None
    if summed := tuple(name for name in changing if name in key.summed):
        return LostUpdate(table, key, summed, summed=True)
    keyed = {
        each.resolved.source_column for each in values if each.destination.column in key.columns
    }
    plain = tuple(name for name, to in changing.items() if to and "AggregateFunction" not in to.sql)
    return LostUpdate(table, key, plain) if plain and source_key and keyed >= source_key else None


def _is_old_value(lineage: ColumnLineage) -> bool:
    origin = lineage.resolved.origin
    return origin is not None and origin.image is Image.BEFORE and not lineage.destination.fallback


def _may_skip_updates(lineages: Sequence[ColumnLineage]) -> bool:
    """Whether a test of the operation that is not followed, as in `sumIf`, decides a value."""
    return any(
        each.destination.tested
        and signals(each.resolved)
        and each.resolved.read.path[-1] != "__deleted"
        and not each.destination.cases
        and not each.destination.when
        for each in lineages
    )
