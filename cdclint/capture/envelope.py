"""Wraps a row's `before` and `after` in Debezium's change event envelope."""

from dataclasses import replace

from cdclint.capture.events import OPERATIONS
from cdclint.capture.releases import ALWAYS, since
from cdclint.capture.schemas import ENUM, INT64, STRING
from cdclint.capture.source_connector import SourceConnector
from cdclint.model.catalog import Table
from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Event, Field, Schema

_FINER_TIMES = since(2, 6)
_SOURCE = (
    ("version", STRING, ALWAYS),
    ("connector", STRING, ALWAYS),
    ("name", STRING, ALWAYS),
    ("ts_ms", INT64, ALWAYS),
    ("snapshot", ENUM, ALWAYS),
    ("db", STRING, ALWAYS),
    ("sequence", STRING, since(1, 5)),
    ("ts_us", INT64, _FINER_TIMES),
    ("ts_ns", INT64, _FINER_TIMES),
)
_REQUIRED = {"version", "connector", "name", "ts_ms", "db", "schema", "server_id", "file", "pos"}
_TRANSACTION = Schema(
    ConnectType.STRUCT,
    "event.block",
    (
        Field("id", STRING, optional=False),
        Field("total_order", INT64, optional=False),
        Field("data_collection_order", INT64, optional=False),
    ),
)


def source_field_names(connector: SourceConnector) -> tuple[str, ...]:
    return tuple(name for name, _, _ in (*_SOURCE, *connector.source_fields))


class Envelopes:
    def __init__(self, connector: SourceConnector, prefix: str | None) -> None:
        options, release = connector.options, connector.options.release
        self._connector = connector
        self._prefix = prefix
        self._source = [
            Field(name, schema, optional=name not in _REQUIRED, has_default=name == "snapshot")
            for name, schema, span in (*_SOURCE, *connector.source_fields)
            if span.covers(release)
        ]
        maker = options.text("sourceinfo.struct.maker")
        self._source_is_custom = maker != "" and not (maker or "").startswith("io.debezium.")
        if self._source_is_custom:
            options.unknown("sourceinfo.struct.maker", "the fields of source are not checked")
        times = ("ts_ms", "ts_us", "ts_ns") if _FINER_TIMES.covers(release) else ("ts_ms",)
        self._times = tuple(Field(name, INT64) for name in times)
        filled = options.mode("provide.transaction.metadata") != "false"
        transaction = Field(
            "transaction",
            _TRANSACTION,
            availability=Availability.REAL if filled else Availability.NULL,
        )
        self._transaction = (transaction,) if since(1, 1).covers(release) else ()

    def source(self, table: Table) -> Field:
        if self._source_is_custom:
            return Field("source", UNKNOWN_TYPE, optional=False)
        connector, database = self._connector.name, self._connector.source_database(table)
        constants = {"connector": connector, "name": self._prefix, "db": database}
        constants |= {"schema": table.schema, "table": table.name}
        fields = tuple(
            replace(field, constant=constants[field.name]) if field.name in constants else field
            for field in self._source
        )
        name = f"io.debezium.connector.{connector}.Source"
        return Field("source", Schema(ConnectType.STRUCT, name, fields), optional=False)

    def wrap(self, topic: str, event: Event, before: Field, after: Field, source: Field) -> Field:
        operation = Field("op", STRING, optional=False, constant=OPERATIONS[event])
        fields = (before, after, source, *self._transaction, operation, *self._times)
        return Field("", Schema(ConnectType.STRUCT, f"{topic}.Envelope", fields), optional=False)
