"""With no sink connector, maps a table to the source table of the same name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cdclint.model.mapping import MappingEvidence, NameMatch, SinkBehaviour, SinkMapping
from cdclint.model.message import Format, Stream
from cdclint.model.warehouse import SinkColumn, SinkTable
from cdclint.sinks.protocol import SinkConnector
from cdclint.sinks.routing.tables import WritableTables
from cdclint.warehouses.lineage import Lineage

_CONNECTOR_COLUMNS: dict[str, tuple[str, ...] | None] = {
    "record_content": (),
    "record_metadata": None,
}


def map_by_name(
    tables: WritableTables,
    lineage: Lineage,
    streams: Sequence[Stream],
    usual: SinkConnector,
) -> Iterator[SinkMapping]:
    """Types are checked as the warehouse's usual connector would, with its default options."""
    by_name: dict[str, list[Stream]] = defaultdict(list)
    for stream in streams:
        by_name[stream.table.name.lower()].append(stream)
    for table in tables.stored:
        namesakes = by_name.get(table.bare_name.lower())
        if namesakes and table.name not in tables.filled:
            stream = max(namesakes, key=lambda stream: _likeness(stream, table))
            decoded = replace(stream, has_schema=stream.value_encoding.format is not Format.JSON)
            check_type = usual.mapping(decoded, table, lineage).behaviour.check_type
            behaviour = SinkBehaviour(check_type, NameMatch.IGNORE_CASE)
            reads = lineage.reads(table, _path)
            yield SinkMapping(table, stream, reads, behaviour, MappingEvidence.GUESSED)


def _path(column: SinkColumn) -> tuple[str, ...] | None:
    return _CONNECTOR_COLUMNS.get(column.name.lower(), (column.name,))


def _likeness(stream: Stream, table: SinkTable) -> tuple[bool, bool, int]:
    """Which of several source tables of one name is meant."""
    same_schema = [name.lower() for name in table.qualifiers[-1:]] == [stream.table.schema.lower()]
    names = {column.name.lower() for column in table.columns}
    shared = sum(column.name.lower() in names for column in stream.table.columns)
    return same_schema, stream.excluded is None, shared
