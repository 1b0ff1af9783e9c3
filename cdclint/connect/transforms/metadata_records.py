"""The records that Debezium sends besides rows, which meet the same transforms."""

from collections.abc import Iterator

from cdclint.connect.transforms.message import Message
from cdclint.connect.transforms.structs import INT64, STRING
from cdclint.connect.variables import wildcarded
from cdclint.model.config import Connector
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Event, Field, Schema
from cdclint.model.version import Version

_ARRAY = Schema(ConnectType.ARRAY)
KEEPS_A_HISTORY = ("MySqlConnector", "MariaDbConnector", "SqlServerConnector", "OracleConnector")
"""The connectors that keep a schema history, and from Debezium 1.2 all send schema changes."""


def _struct(**schemas: Schema) -> Field:
    fields = tuple(Field(name, schema) for name, schema in schemas.items())
    return Field("", Schema(ConnectType.STRUCT, fields=fields))


_SCHEMA_CHANGE = _struct(
    source=UNKNOWN_TYPE,
    ts_ms=INT64,
    databaseName=STRING,
    schemaName=STRING,
    ddl=STRING,
    tableChanges=_ARRAY,
)
_TRANSACTION = _struct(
    status=STRING, id=STRING, event_count=INT64, data_collections=_ARRAY, ts_ms=INT64
)


def metadata_records(connector: Connector, version: Version) -> Iterator[Message]:
    if connector.managed:
        return
    prefix = wildcarded(connector.topic_prefix)
    changes = connector.text("include.schema.changes", "true").lower() == "true"
    senders = KEEPS_A_HISTORY if version >= Version(1, 2) else "MySqlConnector"
    if changes and connector.class_name.endswith(senders):
        subject = "the schema changes (include.schema.changes=false turns those off)"
        yield Message(prefix, Event.INSERT, _struct(databaseName=STRING), _SCHEMA_CHANGE, subject)
    if connector.text("heartbeat.interval.ms").lstrip("0").isdecimal():
        head = connector.text("heartbeat.topics.prefix", "__debezium-heartbeat")
        topic = f"{wildcarded(connector.text('topic.heartbeat.prefix', head))}.{prefix}"
        key, value = _struct(serverName=STRING), _struct(ts_ms=INT64)
        yield Message(topic, Event.INSERT, key, value, "the heartbeats")
    if connector.flag("provide.transaction.metadata"):
        topic = f"{prefix}.{wildcarded(connector.text('topic.transaction', 'transaction'))}"
        subject = "the transaction metadata"
        yield Message(topic, Event.INSERT, _struct(id=STRING), _TRANSACTION, subject)
