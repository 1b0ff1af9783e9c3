"""The pipeline's tables and topics in public form, for callers that draw it or gate on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.message import Field, Stream
from cdclint.model.report import Flow, Node, WarehouseTable
from cdclint.model.warehouse import SinkTable, Warehouse


def tables_of(warehouses: Iterable[Warehouse]) -> tuple[WarehouseTable, ...]:
    tables = {(table.dialect, table.name): table for each in warehouses for table in _tables(each)}
    return tuple(tables.values())


def _tables(warehouse: Warehouse) -> Iterator[WarehouseTable]:
    sources: dict[str, list[str]] = defaultdict(list)
    for query in warehouse.queries:
        sources[query.target] += query.sources
    for table in warehouse.tables:
        yield WarehouseTable(
            name=table.name,
            bare_name=table.bare_name,
            dialect=table.dialect,
            kind=table.kind.value,
            columns=_columns(table),
            location=table.location,
            filled_from=tuple(dict.fromkeys(sources[table.name])),
            topics=_topics(table),
        )


def _topics(table: SinkTable) -> tuple[str, ...]:
    if table.kafka is None:
        return ()
    from cdclint.sinks.clickhouse.kafka.topics import subscription

    named = subscription(table, table.kafka).topics
    return tuple(topic for topic in named if "*" not in topic)  # The rest hold a placeholder.


def _columns(table: SinkTable) -> dict[str, str]:
    return {column.name: column.type.sql if column.type else "" for column in table.columns}


def flows(analysis: Analysis) -> Iterator[Flow]:
    # A mapping's own stream is the sink's view of it, which is not what lies on the topic.
    sent = {
        (stream.connector, stream.table.full_name): stream
        for capture in analysis.captures
        for stream in capture.streams
    }
    for contract in analysis.contracts:
        stream = sent[contract.mapping.stream.connector, contract.mapping.stream.table.full_name]
        source, sink = stream.table, contract.mapping.table
        yield Flow(
            source=Node(
                name=contract.source,
                system=analysis.catalog.dialect,
                columns={each.name: each.type.sql if each.type else "" for each in source.columns},
                location=source.location,
            ),
            topic=Node(
                name=stream.topic,
                system=contract.mapping.transport,
                columns=_fields(stream),
                location=stream.connector.location,
            ),
            sink=Node(
                name=sink.name, system=sink.dialect, columns=_columns(sink), location=sink.location
            ),
        )


def _fields(stream: Stream) -> dict[str, str]:
    record = stream.typical
    if record is None or record.value is None:
        return {}
    return dict(_leaves(record.value, ""))


def _leaves(struct: Field, prefix: str) -> Iterator[tuple[str, str]]:
    for field in struct.schema.fields:
        schema = field.schema
        if field.origin is None and any(member.origin for member in schema.fields):
            yield from _leaves(field, f"{prefix}{field.name}.")
        else:
            logical = f" ({schema.logical.rpartition('.')[2]})" if schema.logical else ""
            yield prefix + field.name, schema.kind + logical
