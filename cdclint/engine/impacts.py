"""Extends each finding to everything downstream of it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding, Impact, Severity
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.warehouse import Query

_Columns = tuple[str, ...] | None


class Downstream:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._tables = [table.name for each in analysis.warehouses for table in each.tables]
        self._readers: dict[str, list[Query]] = defaultdict(list)
        for warehouse in analysis.warehouses:
            for query in warehouse.queries:
                for source in query.sources:
                    self._readers[source].append(query)
        self._fed_by: dict[Location | str | None, list[str]] = defaultdict(list)
        for contract in analysis.contracts:
            for feeder in (contract.source, *contract.connectors):
                self._fed_by[feeder].append(contract.sink)

    def extend(self, finding: Finding) -> Finding:
        seeds = finding.impacts or [Impact(table=table) for table in self._fed(finding)]
        return replace(finding, impacts=self._spread(seeds)) if seeds else finding

    def tables(self, sinks: Iterable[str]) -> list[str]:
        """The `sinks`, and all that is filled from them."""
        return [each.table for each in self._spread(Impact(table=sink) for sink in sinks)]

    def _fed(self, finding: Finding) -> list[str]:
        if finding.connector is not None:
            if finding.connector in self._fed_by or finding.severity is not Severity.ERROR:
                return self._fed_by.get(finding.connector, [])
            return self._meant_for(finding.connector)
        return self._fed_by.get(finding.table, [])

    def _meant_for(self, connector: Location) -> list[str]:
        """A broken connector that reaches no table may be meant for any.

        If its topics are known, a table that others feed from other source tables is spared.
        """
        streams = (stream for each in self._analysis.captures for stream in each.streams)
        own = [each for each in streams if each.connector == connector and not each.excluded]
        if not own or any(each.unmodelled for each in own):
            return self._tables
        captured = {each.table.qualified_name for each in own}
        shared = {each.sink for each in self._analysis.contracts if each.source in captured}
        return [table for table in self._tables if table in shared or table not in self._filled]

    @cached_property
    def _filled(self) -> set[str]:
        """The tables that some connector reaches."""
        return set(self.tables(each.sink for each in self._analysis.contracts))

    def _spread(self, seeds: Iterable[Impact]) -> tuple[Impact, ...]:
        """Seeds that name columns already list every column that those reach."""
        reached: dict[str, _Columns] = {seed.table: seed.columns for seed in seeds}
        queue = list(reached)
        for table in queue:
            for query in self._readers.get(table, ()):
                whole = reached[table] is None or (query.unread and reached[table])
                known = reached.get(query.target, ())
                if query.target not in reached or (whole and known is not None):
                    reached[query.target] = None if whole else known
                    queue.append(query.target)
        return tuple(Impact(table=table, columns=columns) for table, columns in reached.items())
