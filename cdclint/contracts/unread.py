"""Finds the fields that a sink table has no column for."""

from collections.abc import Iterator, Sequence

from cdclint.contracts.layout import Slot
from cdclint.model.contract import Link, Outcome, Path


def unread_fields(root: Slot, links: Sequence[Link]) -> tuple[Path, ...]:
    whole = {
        link.path
        for link in links
        if link.outcome is not Outcome.ABSENT and not link.read.extracted
    }
    entered = {link.path[:depth] for link in links for depth in range(1, len(link.path) + 1)}
    taken = {link.path[:1] for link in links if link.read.extracted}
    return tuple(_unread(root, whole | taken, entered))


def _unread(parent: Slot, whole: set[Path], entered: set[Path]) -> Iterator[Path]:
    for slot in parent.members.values():
        if slot.path in whole or not slot.variants:
            continue
        if slot.path in entered and slot.members:
            yield from _unread(slot, whole, entered)
        else:
            yield slot.path
