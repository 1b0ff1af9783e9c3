"""Works out which kinds of record reach each warehouse column, and with which constants."""

from collections.abc import Mapping, Sequence

from cdclint.model.contract import ColumnLineage, Path, ResolvedField
from cdclint.model.mapping import Destination
from cdclint.model.message import Event
from cdclint.model.warehouse import Condition

_ROW_EVENTS = frozenset(Event) - {Event.TOMBSTONE}

_Fields = Mapping[Path, ResolvedField]


def follow(resolved_fields: Sequence[ResolvedField]) -> tuple[ColumnLineage, ...]:
    by_path = {resolved.read.path: resolved for resolved in resolved_fields}
    taken: dict[tuple[Condition, ...], frozenset[Event]] = {(): _ROW_EVENTS}
    lineages = []
    for resolved in resolved_fields:
        for to in resolved.read.destinations:
            if to.when not in taken:
                taken[to.when] = frozenset(
                    event for event in _ROW_EVENTS if _may_hold(to.when, by_path, event)
                )
            on_insert = _constants(resolved, to, by_path, Event.INSERT)
            on_delete = _constants(resolved, to, by_path, Event.DELETE)
            lineages.append(ColumnLineage(resolved, to, taken[to.when], on_insert, on_delete))
    return tuple(lineages)


def _constants(
    resolved: ResolvedField, to: Destination, by_path: _Fields, event: Event
) -> frozenset[str] | None:
    if to.cases:
        return frozenset(text for text, when in to.cases if _may_hold(when, by_path, event))
    field = resolved.variants.get(event)
    if field is None or field.constant is None or to.tested or to.fallback:
        return None
    if not all(each.transparent for each in to.conversions):
        return None
    return frozenset({field.constant})


def _may_hold(when: Sequence[Condition], by_path: _Fields, event: Event) -> bool:
    for condition in when:
        resolved = by_path.get(condition.path)
        field = resolved.variants.get(event) if resolved else None
        if field is None or field.constant is None:
            continue
        if (field.constant in condition.values) == condition.negated:
            return False
    return True
