"""Finds the view that turns a changelog into current state by keeping each key's latest row."""

from collections.abc import Sequence
from dataclasses import replace

from cdclint.contracts.deletes import lost_delete
from cdclint.model.contract import ColumnLineage, LostDelete, Obstacle, UpsertTable
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Event
from cdclint.model.warehouse import RANKED, Deduplication

_DECIDES_DELETES = "deleted"


def latest_row_views(
    mapping: SinkMapping, lineages: Sequence[ColumnLineage]
) -> tuple[UpsertTable, ...]:
    """Only a view that ranks by the source's very key. Other rankings are reports."""
    ranked: dict[str, list[ColumnLineage]] = {}
    for lineage in lineages:
        if lineage.destination.ranks_by:
            ranked.setdefault(lineage.destination.table, []).append(lineage)
    if not ranked or any(map(_picks_deletes, lineages)):
        return ()
    upsert_tables = (
        _upsert_table(mapping, parts, lineages)
        for parts in ranked.values()
        if _is_key(mapping, parts)
    )
    found = tuple(upsert_tables)
    # One that is sound may feed the others, which then rightly see no delete.
    return () if any(upsert_table.lost_delete is None for upsert_table in found) else found[:1]


def _picks_deletes(lineage: ColumnLineage) -> bool:
    """A query that selects the deletes alone is taken to apply them."""
    return (
        lineage.destination.column is None
        and not lineage.destination.ranks_by
        and (lineage.events == {Event.DELETE})
    )


def _is_key(mapping: SinkMapping, parts: Sequence[ColumnLineage]) -> bool:
    columns = {part.resolved.origin.column.name if part.resolved.origin else None for part in parts}
    return columns == set(mapping.stream.table.primary_key)


def _upsert_table(
    mapping: SinkMapping, parts: Sequence[ColumnLineage], lineages: Sequence[ColumnLineage]
) -> UpsertTable:
    """The rows as they are ranked. What filters them afterwards counts as their flag."""
    first = parts[0].destination
    names = tuple(dict.fromkeys(part.destination.ranks_by for part in parts))
    key = Deduplication(names, first.location, "PARTITION BY")
    events = frozenset().union(*(part.events for part in parts))
    ranked = [_in_column(part, part.destination.ranks_by, tested=False) for part in parts]
    for lineage in lineages:
        to = lineage.destination
        in_key = to.ranks_by or (to.column or "").lower() in map(str.lower, names)
        if to.table == first.table and not in_key and RANKED not in to.conversions:
            moved = _in_column(lineage, to.column or _DECIDES_DELETES, to.tested)
            ranked.append(replace(moved, events=events))
    lost = lost_delete(mapping, key, ranked)
    if lost is not None and lost.obstacle is Obstacle.FILTERED:
        lost = LostDelete(Obstacle.FILTERED_BEFORE_RANKING)
    return UpsertTable(first.table, key, tuple(ranked), lost)


def _in_column(lineage: ColumnLineage, column: str, tested: bool) -> ColumnLineage:
    return replace(lineage, destination=replace(lineage.destination, column=column, tested=tested))
