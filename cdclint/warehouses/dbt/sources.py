"""Finds the sink table that each dbt source stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cdclint.model.warehouse import Warehouse
from cdclint.warehouses.dbt.manifest import DbtNode
from cdclint.warehouses.queries.names import Name


class Match(NamedTuple):
    table: Name
    loose: bool
    """Their schemas differ, so it may be a namesake that something else loads."""


def match_sources(sources: Iterable[DbtNode], warehouse: Warehouse) -> dict[str, Match]:
    """By unique id. Qualifiers may differ, since a manifest is often built for another target."""
    tables: dict[str, list[Name]] = defaultdict(list)
    for table in warehouse.tables:
        tables[table.bare_name.lower()].append(table.parts)
    bids: dict[Name, list[tuple[int, DbtNode]]] = defaultdict(list)
    for source in sources:
        namesakes = tables.get(source.relation[-1].lower(), ())
        scores = Counter({name: _likeness(source.relation, name) for name in namesakes})
        best = scores.most_common(2)
        if len(best) == 1 or (best and best[0][1] > best[1][1]):
            bids[best[0][0]].append((best[0][1], source))
    matches = {}
    for name, bidders in bids.items():
        top = max(score for score, _ in bidders)
        winners = [source for score, source in bidders if score == top]
        loose = top <= 0 and (top < 0 or len({each.relation for each in winners}) > 1)
        matches.update({source.unique_id: Match(name, loose) for source in winners})
    return matches


def _likeness(relation: Name, table: Name) -> int:
    """How many qualifiers agree, from the schema outward. Below zero if the schemas differ."""
    pairs = zip(reversed(relation[:-1]), reversed(table[:-1]), strict=False)
    agreeing = 0
    for wanted, given in pairs:
        if "${" not in given and wanted.lower() != given.lower():
            return agreeing or -1
        agreeing += "${" not in given
    return agreeing
