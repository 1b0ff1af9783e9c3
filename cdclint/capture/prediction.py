"""Predicts what one connector puts on its topics."""

from collections.abc import Iterator

from cdclint.capture.classes import SOURCE_CONNECTORS, refuse_misspelt_class
from cdclint.capture.envelope import Envelopes, source_field_names
from cdclint.capture.events import Events
from cdclint.capture.ignored import report_ignored
from cdclint.capture.leaks import Leaks
from cdclint.capture.lists.names import CatalogNames
from cdclint.capture.lists.unmatched import report_unmatched
from cdclint.capture.options import SourceOptions
from cdclint.capture.post_processors import PostProcessors
from cdclint.capture.records import records_of
from cdclint.capture.refusals import refuse_bad_values, refuse_for_release
from cdclint.capture.rows import RowFields, Rows
from cdclint.capture.server import store_faults
from cdclint.capture.source_connector import Selection, SourceConnector, TableLog
from cdclint.capture.table_filter import TableFilter
from cdclint.capture.topics import TopicNames
from cdclint.capture.tuning import refuse_bad_tuning, refuse_past_guardrail
from cdclint.connect.converters import Converter, converter_faults
from cdclint.connect.transforms import apply_transforms
from cdclint.model.capture import Capture, FaultKind
from cdclint.model.catalog import Catalog, Table
from cdclint.model.config import Connector
from cdclint.model.message import Event, Step, Stream
from cdclint.model.record import replace
from cdclint.model.version import Version


def capture(
    catalog: Catalog, connector: Connector, worker: Connector | None, version: Version
) -> Capture:
    """A stream for each table, captured or not, after the connector's transforms."""
    connector_type = SOURCE_CONNECTORS[catalog.dialect]
    options = SourceOptions(connector, version, connector_type.modes)
    refuse_misspelt_class(options, connector_type)
    refuse_for_release(options)
    level = connector_type.level
    refuse_bad_values(options, level if connector_type.validates_level_lists else "table")
    refuse_bad_tuning(options, connector_type.choices)
    report_ignored(options)

    tables = TableFilter(options, catalog, connector_type)
    exclusions = {name: tables.exclusion(table) for name, table in catalog.tables.items()}
    captured = {
        name: table
        for name, table in catalog.tables.items()
        if exclusions[name] is None and name not in tables.undecided
    }
    refuse_past_guardrail(options, len(captured))
    selection = Selection(captured, tables.exclusion, frozenset(tables.undecided))
    source = connector_type(options, catalog, selection)
    streams = _Streams(source, worker)
    sent = [
        streams.of(each, exclusions[name])
        for name, table in catalog.tables.items()
        for each in source.copies(table)
    ]
    transformed = apply_transforms(sent, connector, version, selection.undecided)
    tables.report()
    rows = streams.rows
    if rows.columns.include is not None:
        report_unmatched(options, rows.columns.include, CatalogNames.of_columns(catalog), level)
    rows.keys.report()
    Leaks(source, rows).report(
        [s for s in transformed.streams if s.table.qualified_name in captured]
    )
    faults = (*converter_faults(connector, worker), *store_faults(connector, worker))
    return replace(
        options.capture(streams.topics.prefix, transformed, *faults),
        row_filtered=frozenset(streams.row_filtered),
        awaited=frozenset(map(streams.topics.name, _awaited(source))),
        source_fields=source_field_names(source),
    )


def _awaited(source: SourceConnector) -> Iterator[Table]:
    """The tables that a list names and no migration ever had."""
    faults = source.options.faults
    unmatched = {each.table for each in faults if each.kind is FaultKind.TABLE_ENTRY_UNMATCHED}
    for entry in unmatched.difference(CatalogNames.of_tables(source.catalog).past):
        schema, dot, name = entry.partition(".")
        if dot:
            yield from source.copies(Table(schema, name, (), source.options.connector.location))


class _Streams:
    """Builds each table's stream, before the connector's transforms."""

    def __init__(self, connector: SourceConnector, worker: Connector | None) -> None:
        options = connector.options
        self._connector = connector
        self._key_encoding = Converter(options.connector, worker, "key").encoding
        self._value_encoding = Converter(options.connector, worker, "value").encoding
        self._id = options.connector.id
        self._events = Events(options)
        self._processors = PostProcessors(options)
        self.rows = Rows(connector)
        self.topics = TopicNames(connector)
        self._envelopes = Envelopes(connector, self.topics.prefix)
        self.row_filtered: set[str] = set()

    def of(self, table: Table, excluded: Step | None) -> Stream:
        row = self.rows.row(table, table.qualified_name in self._connector.selection.captured)
        log, topic = self._log(table, row), self.topics.name(table)
        lost = {**log.lost, **self._events.lost(table)}
        if Event.DELETE in lost:
            lost[Event.TOMBSTONE] = lost[Event.DELETE]
        if excluded is None and Event.DELETE not in lost:
            self._connector.check_deletes(log, row.fields)
        if log.row_filtered:
            self.row_filtered.add(table.qualified_name)
        records = records_of(topic, row, log, self._envelopes, self.topics.key_fields())
        return Stream(
            topic,
            log.table,
            self._id,
            {event: each for event, each in records.items() if event not in lost},
            lost,
            excluded,
            unmodelled=self._processors.unmodelled,
            topic_unknown=self.topics.unknown,
            key_encoding=self._key_encoding,
            value_encoding=self._value_encoding,
        )

    def _log(self, table: Table, row: RowFields) -> TableLog:
        log = self._connector.log(table)
        # A mask or a second read of the row replaces what the log failed to give.
        lacking = {*log.toastable, *log.nulled, *log.valueless} & row.fields.keys()
        replaced = {
            each for each in lacking for step in row.fields[each].history if step.overwrites
        }
        replaced.update(self._processors.reselected(table.qualified_name, lacking))
        if not replaced:
            return log
        nulled, valueless = (
            {column: step for column, step in causes.items() if column not in replaced}
            for causes in (log.nulled, log.valueless)
        )
        return replace(log, toastable=log.toastable - replaced, nulled=nulled, valueless=valueless)
