"""Finds the column that marks a deleted row, and what is wrong with its values."""

import re
from collections.abc import Iterator, Sequence

from cdclint.model.contract import (
    ColumnLineage,
    DeleteFlag,
    LostDelete,
    Obstacle,
    Outcome,
    ResolvedField,
)
from cdclint.model.message import Event
from cdclint.model.warehouse import FALSE, TRUE, Deduplication, spellings

_FLAG_NAME = re.compile(r"delet|remov|sign|activ", re.IGNORECASE)
_MEANS_DELETED = re.compile(r"_*(\w*(is|cdc|row|peerdb)_?)?(deleted?|removed)(_?fla?g)?", re.I)
_MEANS_LIVE = re.compile(r"_*(is_?)?(active|alive|live)", re.IGNORECASE)
_CANCELS = frozenset({"-1"})
_BOTH = frozenset({Event.INSERT, Event.DELETE})


def signals(resolved: ResolvedField, named_as_flag: bool = False) -> bool:
    """Whether a field tells a delete from an insert."""
    if resolved.outcome is Outcome.UNKNOWN:
        return named_as_flag
    insert, delete = resolved.variants.get(Event.INSERT), resolved.variants.get(Event.DELETE)
    if insert is not None and delete is not None:
        return insert.constant != delete.constant
    # Such as `after` being null.
    return named_as_flag and insert is not delete


def is_stuck(lineage: ColumnLineage) -> bool:
    """Whether a column gets one and the same value from an insert and from a delete."""
    values, cases = lineage.on_delete, lineage.destination.cases
    if values is None or values != lineage.on_insert or not lineage.events >= _BOTH:
        return False
    # NULL is not among the cases, so a lone constant may well be set against it.
    chooses = not cases or len({text for text, _ in cases}) > 1
    return not values or (chooses and len(values) == 1)


def keeps_deletes(lineage: ColumnLineage) -> bool:
    """Whether a filter compares the very field that marks a delete, and a delete passes it."""
    to = lineage.destination
    compared = any(each.path == lineage.resolved.read.path for each in to.when)
    return compared and signals(lineage.resolved) and Event.DELETE in lineage.events


def may_filter_deletes(lineage: ColumnLineage) -> bool:
    """A test that is not followed, such as `id != 0`, may keep the row from its readers."""
    is_filter = lineage.destination.column is None and Event.DELETE in lineage.events
    return is_filter and signals(lineage.resolved, True) and not keeps_deletes(lineage)


def flagging(lineages: Sequence[ColumnLineage]) -> Iterator[ColumnLineage]:
    """Those of a table's columns that differ for a delete, and hold no source value."""
    copies = {_column(each) for each in lineages if each.carries_value and each.resolved.origin}
    for lineage in lineages:
        column = _column(lineage)
        if column in copies or Event.DELETE not in lineage.events:
            continue
        if column is None:
            # A view that takes only deletes writes its flag as a literal.
            if Event.INSERT not in lineage.events:
                yield lineage
        elif signals(lineage.resolved, bool(_FLAG_NAME.search(column))) and not is_stuck(lineage):
            yield lineage


def faulty_flag(lineages: Sequence[ColumnLineage], key: Deduplication | None) -> LostDelete | None:
    """A column that is meant as the flag, by the engine or by its name, and is not set so."""
    for lineage in lineages:
        meant = signals(lineage.resolved) and meaning(lineage.destination.column or "", key)
        if not meant or not lineage.events >= _BOTH:
            continue
        if is_stuck(lineage):
            return LostDelete(Obstacle.FLAG_STUCK, lineage)
        (live, deleted), insert, delete = meant, lineage.on_insert, lineage.on_delete
        if not insert or not delete:
            continue
        if key is not None and lineage.destination.column == key.flag:
            wrong = insert.isdisjoint(live) or delete.isdisjoint(deleted)
        else:
            wrong = insert <= deleted and delete <= live
        if wrong:
            return LostDelete(Obstacle.FLAG_WRONG, lineage)
    return None


def meaning(column: str, key: Deduplication | None) -> tuple[frozenset[str], frozenset[str]] | None:
    """What a flag column should hold in a live row, and in a deleted one."""
    if key is not None and key.flag and column == key.flag:
        return (TRUE, _CANCELS) if key.collapses else (FALSE, TRUE)
    if _MEANS_DELETED.fullmatch(column):
        return FALSE, TRUE
    if column.lower().strip("_") == "sign":
        return TRUE, _CANCELS
    return (TRUE, FALSE) if _MEANS_LIVE.fullmatch(column) else None


def delete_flag(lineages: Sequence[ColumnLineage], key: Deduplication) -> DeleteFlag | None:
    """The engine's own flag, or else the column that a reader would filter on."""
    if key.flag:
        return DeleteFlag(key.flag, _CANCELS if key.collapses else TRUE)
    live = {
        literal
        for each in lineages
        for literal in each.destination.literals
        if Event.INSERT in each.events
    }
    flags = []
    for lineage in flagging(lineages):
        column, values = lineage.destination.column, lineage.on_delete
        if column and values and values.isdisjoint(lineage.on_insert or ()):
            flags.append(DeleteFlag(column, spellings(values)))
        flags += (
            DeleteFlag(name, spellings([text]))
            for name, text in lineage.destination.literals
            if (name, text) not in live and (name in dict(live) or meaning(name, key))
        )
    return min(flags, key=lambda flag: meaning(flag.column, key) is None, default=None)


def _column(lineage: ColumnLineage) -> str | None:
    return lineage.destination.column and lineage.destination.column.lower()
