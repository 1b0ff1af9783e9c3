"""Wraps a row's `before` and `after` in Debezium's change event envelope."""

from collections.abc import Callable

from cdclint.capture.releases import ALWAYS, since
from cdclint.capture.schemas import ENUM, INT64, STRING
from cdclint.capture.source_connector import SourceConnector
from cdclint.model.catalog import Table
from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Field, Schema
from cdclint.model.record import replace

_FINER_TIMES = since(2, 6)
_SOURCE = (
    ("version connector name", STRING, ALWAYS),
    ("ts_ms", INT64, ALWAYS),
    ("snapshot", ENUM, ALWAYS),
    ("db", STRING, ALWAYS),
    ("sequence", STRING, since(1, 5)),
    ("ts_us ts_ns", INT64, _FINER_TIMES),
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
    return tuple(
        name for names, _, _ in (*_SOURCE, *connector.source_fields) for name in names.split()
    )


class Envelopes:
    def __init__(self, connector: SourceConnector, prefix: str | None) -> None:
        options, release = connector.options, connector.options.release
        self._connector = connector
        constants = {"connector": connector.name, "name": prefix}
        self._source = [
            Field(
                name,
                schema,
                optional=name not in _REQUIRED,
                constant=constants.get(name),
                has_default=name == "snapshot",
            )
            for names, schema, span in (*_SOURCE, *connector.source_fields)
            if span.covers(release)
            for name in names.split()
        ]
        maker = options.text("sourceinfo.struct.maker")
        self._source_is_custom = maker != "" and not (maker or "").startswith("io.debezium.")
        if self._source_is_custom:
            options.unknown("sourceinfo.struct.maker", "the fields of source are not checked")
        times = ("ts_ms", "ts_us", "ts_ns") if _FINER_TIMES.covers(release) else ("ts_ms",)
        filled = options.mode("provide.transaction.metadata") != "false"
        availability = Availability.REAL if filled else Availability.NULL
        transaction = Field("transaction", _TRANSACTION, availability=availability)
        self._endings = {
            code: (
                *([transaction] if since(1, 1).covers(release) else []),
                Field("op", STRING, optional=False, constant=code),
                *(Field(name, INT64) for name in times),
            )
            for code in "rcud"
        }

    def of(self, topic: str, table: Table) -> Callable[[str, Field, Field], Field]:
        """What makes a table's envelope of an `op`, a `before` and an `after`."""
        name, source = f"{topic}.Envelope", Field("source", self._source_of(table), optional=False)

        def wrap(code: str, before: Field, after: Field) -> Field:
            fields = (before, after, source, *self._endings[code])
            return Field("", Schema(ConnectType.STRUCT, name, fields), optional=False)

        return wrap

    def _source_of(self, table: Table) -> Schema:
        if self._source_is_custom:
            return UNKNOWN_TYPE
        database = self._connector.source_database(table)
        constants = {"db": database, "schema": table.schema, "table": table.name}
        fields = [
            replace(field, constant=constants[field.name]) if field.name in constants else field
            for field in self._source
        ]
        name = f"io.debezium.connector.{self._connector.name}.Source"
        return Schema(ConnectType.STRUCT, name, tuple(fields))
