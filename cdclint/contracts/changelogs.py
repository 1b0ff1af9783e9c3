"""Follows a delete into the tables that keep every change."""

from collections.abc import Mapping, Sequence

from cdclint.contracts.deletes import removes_rows, sends_deletes
from cdclint.contracts.flags import faulty_flag, may_filter_deletes, signals
from cdclint.contracts.resolution import searches_every_depth
from cdclint.model.contract import ColumnLineage, LostDelete, Obstacle, Outcome, UpsertTable
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Event
from cdclint.model.warehouse import SinkTable


def misread_delete(
    mapping: SinkMapping,
    by_table: Mapping[str, Sequence[ColumnLineage]],
    upsert_tables: Sequence[UpsertTable],
    stored: Mapping[str, SinkTable],
) -> LostDelete | None:
    """The first flag that is set wrongly, or row that a delete adds with nothing in it.

    Such a row counts only in a `stored` table. Below a view, the changes are still whole.
    """
    if removes_rows(mapping) or not sends_deletes(mapping):
        return None
    if any(each.lost_delete for each in upsert_tables):
        return None
    keyed = {each.table for each in upsert_tables}
    logs = [lineages for table, lineages in by_table.items() if table not in keyed]
    if lost := next(filter(None, (faulty_flag(lineages, None) for lineages in logs)), None):
        return lost
    # What decides a rollup's rows is its GROUP BY, which keeps no row out.
    keys = {name: stored[name].deduplication for name in by_table if name in stored}
    rollups = {name for name, key in keys.items() if key and key.aggregates}
    everywhere = [each for name in by_table.keys() - rollups for each in by_table[name]]
    if any(map(may_filter_deletes, everywhere)):
        return None
    tables = (lineages for lineages in logs if lineages[0].destination.table in stored)
    # A flag that is read and goes nowhere shows that deletes were meant to be told apart.
    drops_flag = any(
        read.path[-1] == "__deleted" and not read.destinations for read in mapping.reads
    )
    return next(filter(None, (_empty_row(each, drops_flag) for each in tables)), None)


def _empty_row(lineages: Sequence[ColumnLineage], drops_flag: bool) -> LostDelete | None:
    taken = [each for each in lineages if Event.DELETE in each.events and each.destination.column]
    if any(signals(each.resolved) or each.resolved.outcome is Outcome.UNKNOWN for each in taken):
        return None
    values = [each for each in taken if each.carries_value and each.resolved.field]
    if any(each.resolved.field and each.resolved.field.schema.fields for each in values):
        # It keeps a whole struct, in which a reader can still see the delete.
        return None
    if any(searches_every_depth(each.resolved.read) for each in values):
        return None
    columns = [each for each in values if each.resolved.origin]
    if columns and all(Event.DELETE not in each.resolved.variants for each in columns):
        return LostDelete(Obstacle.EMPTY_ROW, columns[0])
    filler = next((each for each in columns if each.resolved.is_filler_in(Event.DELETE)), None)
    return LostDelete(Obstacle.EMPTY_ROW, filler) if filler and drops_flag else None
