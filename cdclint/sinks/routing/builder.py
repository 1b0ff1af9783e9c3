"""Gathers what the routing steps find, and knows which tables those have accounted for."""

from collections.abc import Iterable, Iterator

from cdclint.model.capture import ConfigFault
from cdclint.model.config import ConnectorId
from cdclint.model.mapping import MappingEvidence, Misroute, Routing, SinkMapping
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable
from cdclint.sinks.routing.tables import IndexedWarehouse
from cdclint.sinks.routing.topics import is_silent

Routed = SinkMapping | Misroute | ConfigFault | Unknown


class RoutingBuilder:
    def __init__(self) -> None:
        self._mappings: dict[tuple[str, str, ConnectorId, str, str], SinkMapping] = {}
        self._notes: dict[Misroute | ConfigFault | Unknown, None] = {}
        self._mapped: set[tuple[str, str]] = set()
        self._flowing: set[tuple[str, str]] = set()
        self._explained: set[str] = set()
        self.misrouted: set[tuple[ConnectorId | None, str]] = set()
        """Each sink connector and topic that was meant for a table, and misses it."""

    def add(self, step: Iterable[Routed]) -> None:
        """One at a time, so that a step which asks about a table sees its own results so far."""
        for found in step:
            if isinstance(found, SinkMapping):
                self._add_mapping(found)
            else:
                self._notes[found] = None
            if isinstance(found, Misroute | Unknown):
                self._explained.add(found.sink_table)

    def _add_mapping(self, mapping: SinkMapping) -> None:
        stream, table = mapping.stream, (mapping.table.dialect, mapping.table.name)
        source = (stream.connector, stream.table.qualified_name, stream.topic)
        self._mappings.setdefault((*table, *source), mapping)
        self._mapped.add(table)
        if not is_silent(stream):
            self._flowing.add(table)
        if mapping.evidence is MappingEvidence.INTENDED:
            self.misrouted.add((mapping.connector, stream.topic))

    def gets_rows(self, table: SinkTable) -> bool:
        return (table.dialect, table.name) in self._flowing

    def unaccounted(self, tables: IndexedWarehouse, name: str | None = None) -> Iterator[SinkTable]:
        """The tables, or those called `name`, that no query, mapping or finding is about yet."""
        for table in tables.stored if name is None else tables.called(name):
            explained = table.name in tables.filled or table.name in self._explained
            if not explained and (table.dialect, table.name) not in self._mapped:
                yield table

    def build(self) -> Routing:
        return Routing(
            mappings=tuple(self._mappings.values()),
            misroutes=tuple(note for note in self._notes if isinstance(note, Misroute)),
            faults=tuple(note for note in self._notes if isinstance(note, ConfigFault)),
            unknowns=tuple(note for note in self._notes if isinstance(note, Unknown)),
        )
