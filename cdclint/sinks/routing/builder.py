"""Gathers a delivery, and knows which tables it has accounted for."""

from collections.abc import Iterable

from cdclint.model.capture import ConfigFault
from cdclint.model.location import Location
from cdclint.model.mapping import Misroute, Routing, SinkMapping
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable
from cdclint.sinks.routing.topics import is_silent


class RoutingBuilder:
    def __init__(self) -> None:
        self._mappings: dict[tuple[str, str, Location, str, str], SinkMapping] = {}
        self._notes: dict[Misroute | ConfigFault | Unknown, None] = {}
        self._fed: set[tuple[str, str]] = set()
        self._flowing: set[tuple[str, str]] = set()
        self._explained: set[str] = set()

    def add_mapping(self, mapping: SinkMapping) -> None:
        stream, table = mapping.stream, (mapping.table.dialect, mapping.table.name)
        source = (stream.connector, stream.table.qualified_name, stream.topic)
        self._mappings.setdefault((*table, *source), mapping)
        self._fed.add(table)
        if not is_silent(stream):
            self._flowing.add(table)

    def note(self, notes: Iterable[Misroute | ConfigFault | Unknown]) -> None:
        for note in notes:
            self._notes[note] = None
            if not isinstance(note, ConfigFault):
                self._explained.add(note.sink_table)

    def gets_rows(self, table: SinkTable) -> bool:
        return (table.dialect, table.name) in self._flowing

    def accounts_for(self, table: SinkTable) -> bool:
        return (table.dialect, table.name) in self._fed or table.name in self._explained

    def routing(self) -> Routing:
        return Routing(
            mappings=tuple(self._mappings.values()),
            misroutes=tuple(note for note in self._notes if isinstance(note, Misroute)),
            faults=tuple(note for note in self._notes if isinstance(note, ConfigFault)),
            unknowns=tuple(note for note in self._notes if isinstance(note, Unknown)),
        )
