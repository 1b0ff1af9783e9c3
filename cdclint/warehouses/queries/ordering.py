"""Orders tables that fill one another, without recursion and despite cycles."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def postorder(starts: Iterable[_Node], edges: Callable[[_Node], Iterable[_Node]]) -> list[_Node]:
    """All that `starts` lead to, each after all that it leads to. A cycle is cut where it closes.

    `graphlib` refuses cycles, and sink DDL may hold them.
    """
    order: list[_Node] = []
    seen: set[_Node] = set()
    for start in starts:
        if start in seen:
            continue
        seen.add(start)
        stack = [(start, iter(edges(start)))]
        while stack:
            following = next((node for node in stack[-1][1] if node not in seen), None)
            if following is None:
                order.append(stack.pop()[0])
            else:
                seen.add(following)
                stack.append((following, iter(edges(following))))
    return order
