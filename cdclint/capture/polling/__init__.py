"""Confluent's JDBC source connector and Aiven's fork, which poll tables with SELECT."""

from cdclint.capture.polling.offsets import OffsetColumns, lost_events
from cdclint.capture.polling.options import PollingOptions, database_name, source_dialect
from cdclint.capture.polling.tables import PolledTables
from cdclint.capture.polling.types import PolledTypes
from cdclint.connect.converters import Converter, converter_faults
from cdclint.connect.transforms import apply_transforms
from cdclint.connect.variables import wildcarded
from cdclint.model import advice
from cdclint.model.capture import Capture
from cdclint.model.catalog import Catalog, Table
from cdclint.model.config import Connector
from cdclint.model.message import Event, Field, Record, Stream
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version

__all__ = ["FIXES", "PHRASES", "capture", "default_database", "source_dialect"]

FIXES = {
    advice.DECIMAL_MODE: "set value.converter.decimal.format=NUMERIC on a source connector that"
    " writes JSON, or poll a query that casts it to text",
    advice.FLAG_DELETES: "remove it: polling shows no delete",
    advice.ADD_FIELDS: "remove it, or add it with the transform InsertField",
    advice.CHOOSE_A_KEY: "make one with ValueToKey",
}
PHRASES: dict[str, str] = {}


def default_database(connector: Connector) -> str | None:
    dialect = source_dialect(connector)
    if dialect == "oracle":
        owner = connector.text("schema.pattern") or connector.text("connection.user").upper()
        return owner if owner.isidentifier() else None
    return database_name(connector) if dialect == "mysql" else None


def capture(
    catalog: Catalog, connector: Connector, worker: Connector | None, version: Version
) -> Capture:
    options = PollingOptions(connector, version)
    types, tables = PolledTypes(options, catalog.dialect), PolledTables(options, catalog)
    prefix, offsets = options.text("topic.prefix"), OffsetColumns(options, catalog.dialect)
    start, lost = wildcarded(connector.text("topic.prefix")), lost_events(options)
    keys, values = Converter(connector, worker, "key"), Converter(connector, worker, "value")
    queried, unknown = None, tables.unknown
    if options.query_key:
        from cdclint.capture.polling.query import read_query

        found = read_query(options, catalog, types)
        queried, unknown = (None, found) if isinstance(found, Unknown) else (found, None)
    hidden = options.unknown("topic.prefix", "") if prefix is None else None

    def stream(table: Table) -> Stream:
        topic, row, excluded = start + table.name, types.row(table), tables.exclusion(table)
        if queried and table is queried[0]:
            topic, row, excluded = start, queried[1], None
        elif queried:
            fix = "poll it with a connector of its own"
            excluded = options.step(options.query_key, "selects from another table", fix)
        if excluded is None and unknown is None:
            offsets.check(table, tables.names(table), row)
            types.check(row)
        record = Record(None, Field("", row, optional=False))
        return Stream(
            topic,
            table,
            connector.id,
            {event: record for event in Event if event not in lost},
            lost,
            excluded,
            unmodelled=unknown if options.query_key else None,
            topic_unknown=unknown if options.query_key else None,
            key_encoding=keys.encoding,
            value_encoding=values.encoding,
            polled=True,
        )

    streams = list(map(stream, catalog.tables.values()))
    sent = apply_transforms(streams, connector, version, catalog.tables if unknown else ())
    if hidden:
        sent = replace(sent, streams=tuple(replace(s, topic_unknown=hidden) for s in sent.streams))
    shared = None if prefix is None or tables.has_views else prefix.rstrip(".-_")
    made = options.capture(shared, sent, *converter_faults(connector, worker))
    return replace(made, awaited=frozenset(start + name for name in tables.awaited))
