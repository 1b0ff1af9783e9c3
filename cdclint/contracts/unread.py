"""Finds the fields that a sink table has no column for."""

from collections.abc import Iterator, Sequence

from cdclint.contracts.layout import Slot
from cdclint.model.contract import Outcome, Path, ResolvedField


def unread_fields(root: Slot, resolved_fields: Sequence[ResolvedField]) -> tuple[Path, ...]:
    whole = {
        resolved.path
        for resolved in resolved_fields
        if resolved.outcome is not Outcome.ABSENT and not resolved.read.extracted
    }
    entered = {
        resolved.path[:depth]
        for resolved in resolved_fields
        for depth in range(1, len(resolved.path) + 1)
    }
    taken = {resolved.path[:1] for resolved in resolved_fields if resolved.read.extracted}
    return tuple(_unread(root, whole | taken, entered))


def _unread(parent: Slot, whole: set[Path], entered: set[Path]) -> Iterator[Path]:
    for slot in parent.members.values():
        if slot.path in whole or not slot.variants:
            continue
        if slot.path in entered and slot.members:
            yield from _unread(slot, whole, entered)
        else:
            yield slot.path
