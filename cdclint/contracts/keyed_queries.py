"""Finds the queries that turn a changelog into current state, by ranking or by merging it."""

from collections.abc import Iterable, Mapping, Sequence

from cdclint.contracts.deletes import empty_key, lost_delete, removes_rows
from cdclint.contracts.flags import delete_flag, keeps_deletes, signals
from cdclint.model.contract import ColumnLineage, LostDelete, Obstacle, UpsertTable
from cdclint.model.mapping import SinkMapping
from cdclint.model.message import Availability, Event
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import RANKED, UNUSED, Deduplication, QueryKey

_DECIDES_DELETES = "deleted"
_FILTERED = (Obstacle.FILTERED, Obstacle.FILTERED_BEFORE_RANKING)


def keyed_queries(
    mapping: SinkMapping,
    by_table: Mapping[str, Sequence[ColumnLineage]],
    keys: Mapping[str, QueryKey],
    upstream: Sequence[UpsertTable],
) -> tuple[UpsertTable, ...]:
    """Only a query whose key is the source's very key. Others are reports, or keep history.

    A MERGE that applies deletes keeps no history, so its key may be wider.

    `upstream` are the tables that already keep current state. One cause is reported once.
    """
    if any(each.lost_delete for each in upstream):
        return ()
    ranked, merged = [], []
    for table, lineages in by_table.items():
        parts = [each for each in lineages if each.destination.key_part]
        if table not in keys or not is_source_key(mapping, parts, any(map(_deletes, lineages))):
            continue
        if keys[table].incremental:
            merged.append(_merged(mapping, keys[table], parts, lineages))
        elif not upstream:
            ranked.append(_ranked(mapping, keys[table], parts, lineages))
    everywhere = (each for lineages in by_table.values() for each in lineages)
    if any(not each.lost_delete and not each.unknown for each in (*ranked, *merged)) or any(
        map(_picks_deletes, everywhere)
    ):
        # One that is sound may feed the other views, which then rightly see no delete.
        ranked = [each for each in ranked if not each.lost_delete and not each.unknown]
    faulty = [each for each in ranked if each.lost_delete] or [
        each for each in ranked if each.unknown
    ]
    return (faulty[0],) if faulty else (*ranked, *merged)


def _picks_deletes(lineage: ColumnLineage) -> bool:
    """A query that selects the deletes alone is taken to apply them."""
    to = lineage.destination
    return to.column is None and not to.key_part and lineage.events == {Event.DELETE}


def _deletes(lineage: ColumnLineage) -> bool:
    to = lineage.destination
    return to.deletes and lineage.events == {Event.DELETE} and signals(lineage.resolved)


def is_source_key(
    mapping: SinkMapping, parts: Iterable[ColumnLineage], or_wider: bool = False
) -> bool:
    columns = {part.resolved.source_column for part in parts}
    key = set(mapping.stream.table.likely_key)
    return bool(key) and (columns == key or (or_wider and columns > key and "" not in columns))


def _ranked(
    mapping: SinkMapping,
    query: QueryKey,
    parts: Sequence[ColumnLineage],
    lineages: Sequence[ColumnLineage],
) -> UpsertTable:
    """The rows as they are ranked. What filters them afterwards counts as their flag."""
    key, columns = _keyed(query, parts, lineages)
    events = frozenset().union(*(part.events for part in parts))
    filters = [
        _in_column(each, _DECIDES_DELETES, tested=True)
        for each in lineages
        if each.destination.column is None and _decides(each)
    ]
    idle = [each for each in filters if keeps_deletes(each) and Event.INSERT in each.events]
    flags = (*columns, *(each for each in filters if each not in idle))
    lost = lost_delete(mapping, key, [replace(each, events=events) for each in flags])
    if lost is not None and lost.obstacle is Obstacle.FILTERED:
        lost = LostDelete(Obstacle.FILTERED_BEFORE_RANKING)
    elif lost is not None and lost.obstacle is Obstacle.UNFLAGGED and idle:
        lost = LostDelete(Obstacle.FLAG_STUCK, idle[0])
    return _upsert_table(mapping, query, key, columns, lost or _empty_order(parts, lineages))


def _merged(
    mapping: SinkMapping,
    query: QueryKey,
    parts: Sequence[ColumnLineage],
    lineages: Sequence[ColumnLineage],
) -> UpsertTable:
    """A row stays until a delete overwrites it with a flag, or a MERGE's DELETE meets it."""
    key, columns = _keyed(query, parts, lineages)
    deleting = [each for each in lineages if each.destination.deletes and _decides(each)]
    tests = [each for each in deleting if signals(each.resolved, named_as_flag=True)]
    # A clause that takes only deletes, and updates, writes its flag as a literal.
    flagging = [each for each in lineages if _picks_deletes(each) and not each.destination.deletes]
    lost = lost_delete(mapping, key, [*columns, *flagging])
    if removes_rows(mapping):
        lost = LostDelete(Obstacle.NEVER_REMOVED)
    elif lost is not None and lost.obstacle is Obstacle.NOT_SENT:
        return _upsert_table(mapping, query, key, columns, lost)
    elif tests and any(Event.DELETE in part.events for part in parts):
        applied = any(Event.DELETE in each.events for each in tests)
        missed = LostDelete(Obstacle.FLAG_STUCK, tests[0])
        if any(each.events >= {Event.INSERT} and each.destination.when for each in tests):
            missed = LostDelete(Obstacle.FLAG_WRONG, tests[0])
        lost = empty_key(key, columns) if applied else missed
    elif lost is not None and lost.obstacle in _FILTERED:
        lost = LostDelete(Obstacle.NEVER_REMOVED)
    elif lost is not None and lost.obstacle is Obstacle.UNFLAGGED:
        filters = (each for each in lineages if each.destination.column is None and _decides(each))
        if any(signals(each.resolved, named_as_flag=True) for each in filters):
            lost = LostDelete(Obstacle.NEVER_REMOVED)
    if query.deletes and (not tests or removes_rows(mapping)):
        query = replace(query, doubt="its DELETE clause tests something else than the message")
    return _upsert_table(mapping, query, key, columns, lost or _empty_order(parts, lineages))


def _keyed(
    query: QueryKey, parts: Sequence[ColumnLineage], lineages: Sequence[ColumnLineage]
) -> tuple[Deduplication, list[ColumnLineage]]:
    """The key by its output columns, and the outputs with the key's parts in their place."""
    outputs = [each for each in lineages if each.destination.column and _decides(each)]
    names: dict[str, str] = {}
    for part in parts:
        carrying = [
            each.destination.column or ""
            for each in outputs
            if each.carries_value and each.resolved is part.resolved
        ]
        own = part.destination.key_part
        same = [name for name in carrying if name.lower() == own.lower()]
        names.setdefault(own, own if query.incremental else next(iter(same or carrying), own))
    key = Deduplication(
        tuple(dict.fromkeys(names.values())), parts[0].destination.location, query.clause
    )
    in_key = {name.lower() for name in key.columns}
    columns = [_in_column(part, names[part.destination.key_part], tested=False) for part in parts]
    columns += (each for each in outputs if (each.destination.column or "").lower() not in in_key)
    return key, columns


def _decides(lineage: ColumnLineage) -> bool:
    """Whether a value does more than group or order the rows."""
    to = lineage.destination
    return not to.key_part and RANKED not in to.conversions and UNUSED not in to.conversions


def _empty_order(
    parts: Sequence[ColumnLineage], lineages: Sequence[ColumnLineage]
) -> LostDelete | None:
    """A ranking by a NOT NULL column that a delete sends as zero. A NULL may well sort first."""
    order = [
        each
        for each in lineages
        if RANKED in each.destination.conversions
        and not signals(each.resolved)
        and not any(each.resolved.path == part.resolved.path for part in parts)
    ]
    for each in order:
        field, origin = each.resolved.variants.get(Event.DELETE), each.resolved.origin
        if field is None or origin is None or origin.column.nullable or field.has_default:
            return None
        if field.availability is not Availability.FILLER:
            return None
    return LostDelete(Obstacle.VERSION_EMPTY, order[0]) if order else None


def _upsert_table(
    mapping: SinkMapping,
    query: QueryKey,
    key: Deduplication,
    columns: Sequence[ColumnLineage],
    lost: LostDelete | None,
) -> UpsertTable:
    table, unknown = columns[0].destination.table, None
    if lost is not None and lost.obstacle is not Obstacle.NOT_SENT and query.doubt:
        reason = (
            f"Whether rows deleted from {mapping.stream.table.qualified_name} leave {table} is not"
            f" checked, because {query.doubt}."
        )
        lost, unknown = None, Unknown(key.location, reason, sink_table=table)
    flag = delete_flag(columns, key)
    return UpsertTable(table, key, tuple(columns), lost, flag, by_query=True, unknown=unknown)


def _in_column(lineage: ColumnLineage, column: str, tested: bool) -> ColumnLineage:
    return replace(lineage, destination=replace(lineage.destination, column=column, tested=tested))
