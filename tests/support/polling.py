"""Records what the JDBC source sends, or how it fails, for each config in `tests/capture/polling`.

    python -m tests.support.polling CLASS_PATH

Maven Central has neither Confluent's nor Aiven's, so CLASS_PATH is a build of both from source.
"""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from tests.support.java import class_path, java_process
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server

FOLDER = Path(__file__).parents[1] / "capture" / "polling"
_SHARED = {"topic.prefix": "db-", "mode": "bulk", "poll.linger.ms": "50"}


def configs():
    """Each scenario's name, database and config, but for its address."""
    for database, scenarios in json.loads((FOLDER / "configs.json").read_text("utf-8")).items():
        for name, options in scenarios.items():
            maker = "aiven" if name.startswith("aiven") else "confluent"
            named = {"connector.class": f"io.{maker}.connect.jdbc.JdbcSourceConnector"}
            yield f"{database}-{name}", database, named | _SHARED | options


def _poll(config):
    """Each topic's fields, or the reason that nothing was sent."""
    from jpype import JClass, JException, JProxy

    from tests.support.debezium.messages import _shape
    from tests.support.jvm import root_message

    source, empty = "org.apache.kafka.connect.source.", JClass("java.util.HashMap")
    offsets = {"offsets": lambda _: empty(), "offset": lambda _: None}
    reader = JProxy("org.apache.kafka.connect.storage.OffsetStorageReader", offsets)
    methods = dict.fromkeys(("requestTaskReconfiguration", "raiseError"), lambda *_: None)
    methods |= dict.fromkeys(("configs", "pluginMetrics"), lambda: None)
    methods["offsetStorageReader"] = lambda: reader
    connector, topics = JClass(config["connector.class"])(), {}
    config = empty(config | {"query.retry.attempts": "1"})
    task = connector.taskClass().getConstructor().newInstance()
    try:
        for value in connector.validate(config).configValues():
            if value.errorMessages():
                return str(value.errorMessages()[0])
        connector.initialize(JProxy(source + "SourceConnectorContext", methods))
        connector.start(config)
        task.initialize(JProxy(source + "SourceTaskContext", methods))
        task.start(connector.taskConfigs(1)[0])
        deadline = time.monotonic() + 1
        while time.monotonic() < deadline and not (topics and "aiven" in str(connector)):
            for record in task.poll() or ():
                topics[record.topic()] = _shape(record.valueSchema())
    except JException as error:
        return root_message(error)
    finally:
        for started in (task, connector):
            with suppress(JException):
                started.stop()
    return topics or "Nothing is sent."


def record(build):
    jars = [*build.split(os.pathsep), *class_path("kafka"), *class_path("drivers")]
    with postgres_server() as postgres, mysql_server() as mysql, java_process(jars) as pool:
        for server in (postgres, mysql):
            server.create_database("shop")
        with postgres.connect("shop") as connection:
            connection.execute((FOLDER / "postgres.sql").read_text("utf-8"))
        with mysql.connect("shop") as connection, connection.cursor() as cursor:
            cursor.execute((FOLDER / "mysql.sql").read_text("utf-8"))
        urls = {
            "postgres": f"jdbc:postgresql://127.0.0.1:{postgres.port}/shop?user=postgres",
            "mysql": f"jdbc:mysql://127.0.0.1:{mysql.port}/shop?user=root",
        }
        observed = {
            name: pool.submit(_poll, config | {"connection.url": urls[database]}).result()
            for name, database, config in configs()
        }
        lines = (f" {json.dumps(name)}: {json.dumps(each)}" for name, each in observed.items())
        (FOLDER / "observed.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    record(sys.argv[1])
