"""Finds the fields that a sink table has no column for."""

from collections.abc import Iterator, Sequence

from cdclint.contracts.layout import FieldNode
from cdclint.model.contract import Outcome, Path, ResolvedField


def unread_fields(root: FieldNode, resolved_fields: Sequence[ResolvedField]) -> tuple[Path, ...]:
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


def _unread(parent: FieldNode, whole: set[Path], entered: set[Path]) -> Iterator[Path]:
    for node in parent.members.values():
        if node.path in whole or not node.variants:
            continue
        if node.path in entered and node.members:
            yield from _unread(node, whole, entered)
        else:
            yield node.path
