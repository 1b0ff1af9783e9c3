"""Orders migrations that name the ones before them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

_Node = TypeVar("_Node")


def in_running_order(parents: Mapping[_Node, Sequence[_Node]]) -> Iterator[_Node]:
    """Head by head, and the last parent's branch first, as Alembic and Django both go."""
    earlier = {parent for each in parents.values() for parent in each}
    heads = sorted(parents, key=earlier.__contains__)
    pending, entered = [(head, False) for head in reversed(heads)], set()
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            yield node
        elif node in parents and node not in entered:
            entered.add(node)
            pending += [(node, True), *((parent, False) for parent in parents[node])]
