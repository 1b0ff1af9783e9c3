"""Where several source tables share a sink table, the tests by which each query picks its own."""

import re
from collections.abc import Sequence

from cdclint.model.message import Stream
from cdclint.model.warehouse import Condition, Query

_ORIGIN = re.compile(r"(?:.*[._])?(?:topic|table)(?:_name)?", re.IGNORECASE)


class Selectors:
    def __init__(self, queries: Sequence[Query]) -> None:
        self._conditions: set[Condition] = set()
        self._by_pattern: list[Query] = []
        """Those that test the topic or table with `LIKE` or a function, which is not followed."""
        for query in queries:
            uses = (*query.filters, *[use for output in query.outputs for use in output.uses])
            tests = {condition for use in uses if use.when for condition in use.when}
            found = {each for each in tests if _ORIGIN.fullmatch(each.path[-1])}
            self._conditions |= found
            tested = ((use.column, *use.path)[-1] for use in query.filters)
            if not found and any(map(_ORIGIN.fullmatch, tested)):
                self._by_pattern.append(query)

    def failed_by(self, stream: Stream) -> frozenset[Condition]:
        table = stream.table
        names = {stream.topic, table.name, table.qualified_name}
        own_columns = {column.name.lower() for column in table.columns}
        return frozenset(
            condition
            for condition in (() if "*" in stream.topic else self._conditions)
            if condition.path[-1].lower() not in own_columns
            and names.isdisjoint(condition.values) != condition.negated
        )

    def meant_for_others(self, stream: Stream, peers: Sequence[Stream]) -> frozenset[str]:
        """The queries with a test that is not followed, and the name of another table."""
        return frozenset(
            query.name
            for query in self._by_pattern
            if (named := [peer.table.name for peer in peers if _is_named_for(query, peer)])
            and max(named, key=len) != stream.table.name
        )


def _is_named_for(query: Query, stream: Stream) -> bool:
    return stream.table.name.lower() in f"{query.name} {query.target}".lower()
