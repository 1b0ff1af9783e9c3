"""With no sink connector, maps a table to the source table of the same name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cdclint.model.config import Connector
from cdclint.model.contract import Path
from cdclint.model.location import Location
from cdclint.model.mapping import MappingEvidence, NameMatch, SinkBehaviour, SinkMapping
from cdclint.model.message import Format, Stream
from cdclint.model.record import replace
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkColumn, SinkTable
from cdclint.sinks.routing.tables import IndexedWarehouse

_NO_OPTIONS = Connector("", Location(""), {})
_SNOWFLAKE_PATHS: dict[str, Path | None] = {"record_content": (), "record_metadata": None}


def map_by_name(
    tables: IndexedWarehouse, streams: Sequence[Stream], debezium: Version
) -> Iterator[SinkMapping]:
    """Types are checked as the warehouse's usual connector would, with its default options."""
    usual, lineage = tables.sink.sink_connector(_NO_OPTIONS, debezium), tables.lineage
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


def _path(column: SinkColumn) -> Path | None:
    return _SNOWFLAKE_PATHS.get(column.name.lower(), (column.name,))


def _likeness(stream: Stream, table: SinkTable) -> tuple[bool, bool, int]:
    """Which of several source tables of one name is meant."""
    same_schema = [name.lower() for name in table.qualifiers[-1:]] == [stream.table.schema.lower()]
    names = {column.name.lower() for column in table.columns}
    shared = sum(column.name.lower() in names for column in stream.table.columns)
    return same_schema, stream.excluded is None, shared
