"""Runs one connector in Debezium's embedded engine.

One known gap from Kafka Connect: the engine hides `key.converter` and `value.converter` from the
connector, so an Avro converter does not adjust field names.
"""

import json
import queue
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from jpype import JClass, JException, JProxy

from tests.support.debezium.databases import MysqlDatabase, PostgresDatabase
from tests.support.debezium.messages import Message, Messages
from tests.support.jvm import properties, root_message
from tests.support.postgres import Postgres

_PATIENCE_SECONDS = 120
_PACING = (".Heartbeat", ".MessageValue")
"""Records that the recorder causes, to learn how far the connector has read."""
_NOT_ROWS = (".SchemaChangeValue", ".TransactionMetadataValue")


@dataclass
class Run:
    debezium: str
    server: str
    messages: list[Message] = field(default_factory=list)
    """Those of data topics, in order, after the transforms."""
    refused: str | None = None
    """Why the connector or a transform rejected the config, or failed on a record."""
    sql_errors: list[str] = field(default_factory=list)
    """What the server said to the statements of the workload that it rejected."""


class _RefusedError(Exception):
    pass


def run(server, config, migrations, workload):
    config = {key: v if isinstance(v, str) else json.dumps(v) for key, v in config.items()}
    kind = PostgresDatabase if isinstance(server, Postgres) else MysqlDatabase
    database = kind(server, config.get("database.dbname", "postgres"))
    config |= database.settings | {
        "name": "recorded",
        "offset.storage": "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
        "errors.max.retries": "0",
        "poll.interval.ms": "20",
    }
    database.query(migrations)
    release = JClass("io.debezium.connector.postgresql.Module").version()
    result = Run(release.removesuffix(".Final"), database.version())
    try:
        messages = Messages(config)
        settings = JClass("io.debezium.config.Configuration").from_(properties(config))
        transforms = JClass("io.debezium.embedded.Transformations")(settings)
        with _engine(config) as events:
            result.messages += _transformed(_drain(database, events), transforms, messages)
            result.sql_errors = database.attempt(workload)
            result.messages += _transformed(_drain(database, events), transforms, messages)
    except _RefusedError as error:
        result.refused = str(error)
    except JException as error:
        result.refused = root_message(error)
    finally:
        database.drop()
    return result


def _transformed(records, transforms, messages):
    """Transforms run here and not in the engine, so that each raw record still says what it is."""
    for raw in records:
        name = "" if raw.valueSchema() is None else str(raw.valueSchema().name())
        if not name.endswith(_PACING):
            record = transforms.transform(raw)
            if record is not None and not name.endswith(_NOT_ROWS):
                yield messages.copy(raw, record)


@contextmanager
def _engine(config):
    """Gives a queue of records, which ends with a `_RefusedError` if the connector stops."""
    events = queue.Queue()

    def finished(_ok, message, error):
        events.put(_RefusedError(message if error is None else root_message(error)))

    api = "io.debezium.engine.DebeziumEngine"
    engine = (
        JClass(api)
        .create(JClass("io.debezium.embedded.Connect"))
        .using(properties({key: config[key] for key in config if key != "transforms"}))
        .using(JProxy(f"{api}$CompletionCallback", {"handle": finished}))
        .notifying(
            JProxy("java.util.function.Consumer", {"accept": lambda e: events.put(e.value())})
        )
        .build()
    )
    thread = JClass("java.lang.Thread")(engine)
    thread.setDaemon(True)
    thread.start()
    try:
        yield events
    finally:
        with suppress(JClass("java.lang.IllegalStateException")):  # It has stopped by itself.
            engine.close()
        thread.join(_PATIENCE_SECONDS * 1000)


def _drain(database, events):
    """Records, until the connector has sent all that was committed so far."""
    deadline, marks = time.monotonic() + _PATIENCE_SECONDS, [database.mark()]
    while time.monotonic() < deadline:
        try:
            event = events.get(timeout=0.4)
        except queue.Empty:
            marks.append(database.mark())  # The last one may predate the connector's start.
            continue
        if isinstance(event, _RefusedError):
            raise event
        yield event
        if database.passed(dict(event.sourceOffset()), marks[0]):
            return
    raise TimeoutError("the connector did not catch up")
