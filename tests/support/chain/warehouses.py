"""The far end of a run. Each warehouse is created, settles, and gives its rows as text."""

import json
import re
import tempfile
import threading
import time

from tests.support.chain.configs import sink_config, subscribed
from tests.support.clickhouse import Queue, RefusedError, statements
from tests.support.connect import ConfigRefusedError
from tests.support.debezium.databases import MysqlDatabase, PostgresDatabase
from tests.support.systems import wait_for

_IDLE_SECONDS = 12


class ClickHouseWarehouse:
    """The real Kafka engine. Its tables exist before the first record, so every view sees it."""

    def __init__(self, chain, deployment, run):
        self._broker, self._deployment, self._run = chain.broker, deployment, run
        self.database = chain.clickhouse.another_database()
        self._topics, self._refusal = {}, None

    def create(self):
        try:
            for statement in statements(self._deployment.ddl):
                if queue := Queue.of(statement):
                    self._create_queue(queue)
                else:
                    self.database.run(statement)
        except RefusedError as error:
            self._refusal = str(error)

    def _create_queue(self, queue):
        topics = self._topics[queue.name] = [f"{self._run}.{topic}" for topic in queue.topics]
        partitions = int(self._deployment.source.get("topic.creation.default.partitions", 1))
        for topic in topics:
            self._broker.create_topic(topic, partitions)
        settings = queue.parsing | {
            "kafka_broker_list": self._broker.address,
            "kafka_topic_list": ",".join(topics),
            "kafka_group_name": f"{self._run}-{queue.name}",
            "kafka_format": queue.format,
            "kafka_max_block_size": 1,  # As when changes trickle in.
            "kafka_poll_max_batch_size": 1,
            "kafka_poll_timeout_ms": 200,
            "kafka_flush_interval_ms": 500,
        }
        listed = ", ".join(f"{name} = '{value}'" for name, value in settings.items())
        self.database.run(f"{queue.head} ENGINE = Kafka SETTINGS {listed}")

    def settle(self):
        if self._refusal:
            return self._refusal
        names = [name for name in self._tables("engine = 'Kafka'") if name in self._topics]
        return "\n".join(filter(None, map(self._settle, names))) or None

    def _settle(self, name):
        ends, start = self._broker.end_offsets(self._topics[name]), time.time()
        consumers = (
            "SELECT exceptions.text AS errors, toUnixTimestamp(last_poll_time) AS polled"
            f" FROM system.kafka_consumers WHERE database = currentDatabase() AND table = '{name}'"
        )

        def outcome():
            if not self._broker.lag(f"{self._run}-{name}", ends):
                return [None]
            rows = self.database.rows(consumers)
            if errors := [text for row in rows for text in row["errors"] if "Code: " in text]:
                return [errors[0].partition(", Stack trace")[0]]
            polled = max([start, *(row["polled"] for row in rows)])
            return time.time() - polled > _IDLE_SECONDS and [f"nothing reads {name}"]

        return wait_for(outcome, f"the Kafka table {name} of {self._run}")[0]

    def _tables(self, condition):
        query = f"SELECT name FROM system.tables WHERE database = currentDatabase() AND {condition}"
        return [row["name"] for row in self.database.rows(query)]

    def rows(self):
        """As a query with FINAL, or one of a view, gives them."""
        merging = self._tables("engine LIKE '%_MergeTree'")
        found = {}
        for name in self._tables("(engine LIKE '%MergeTree' OR engine = 'View')"):
            final = "FINAL" if name in merging else ""
            query = f"SELECT * APPLY toString FROM (SELECT * FROM `{name}` {final})"
            try:
                rows = self.database.rows(query)
            except RefusedError:  # A view can fail on the values that it meets.
                rows = []
            found[name] = [{key[9:-1].strip("`"): row[key] for key in row} for row in rows]
        return found

    def logs(self):
        return set(self._tables("engine = 'MergeTree'"))

    def close(self):
        self.database.drop()


class _ConnectorWarehouse:
    """The connector starts once its topics exist, which is when it first settles."""

    def __init__(self, chain, deployment, run):
        self._chain, self._deployment, self._run = chain, deployment, run
        self.name, self.config = f"{run}-sink", sink_config(deployment.sink, run)

    def settle(self):
        worker, broker = self._chain.worker, self._chain.broker
        ends = broker.end_offsets(subscribed(self.config, self._chain.topics_of(self._run)))
        try:
            if self.name not in worker.call("GET", "/connectors"):
                worker.submit(self.name, self.config)
        except ConfigRefusedError as error:
            return str(error)

        def started():
            status = worker.call("GET", f"/connectors/{self.name}/status")
            return status["tasks"] or worker.failure(self.name)

        wait_for(started, f"{self.name} to start")
        return self._reach(f"connect-{self.name}", ends) or self._commit(ends)

    def _reach(self, group, ends):
        """Waits for `group` to commit `ends`. Gives the connector's failure, if it comes first."""
        worker, broker = self._chain.worker, self._chain.broker
        wait_for(lambda: worker.failure(self.name) or not broker.lag(group, ends), group)
        return worker.failure(self.name)

    def _commit(self, ends):
        return None

    def close(self):
        self._chain.worker.delete(self.name)


class JdbcWarehouse(_ConnectorWarehouse):
    _turn = threading.Lock()
    """The sink's types are singletons, which take the dialect of the last task to start."""

    def __init__(self, chain, deployment, run):
        super().__init__(chain, deployment, run)
        if deployment.dialect == "mysql":
            self.database = MysqlDatabase(chain.mysql, f"{run}_copy", own=True)
        else:
            self.database = PostgresDatabase(chain.postgres, f"{run}_copy")
        kept = re.findall(
            r"(?:stringtype|currentSchema)=\w+", deployment.sink.get("connection.url", "")
        )
        self.config |= {
            "connection.url": "&".join([self.database.jdbc_url, *kept]),
            "connection.username": self.database.server.user,
            "connection.password": "",
            "connection.pool.min_size": "1",
            "flush.max.retries": "0",
        }

    def create(self):
        self.database.query(self._deployment.ddl)

    def settle(self):
        with self._turn:
            return super().settle()

    def rows(self):
        return {
            table: [{name: _text(value) for name, value in row.items()} for row in rows]
            for table, rows in self.database.rows().items()
        }

    def logs(self):
        return self.database.rows().keys() - self.database.keys().keys()

    def close(self):
        super().close()
        self.database.drop()


def _text(value):
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    if isinstance(value, dict | list):
        return json.dumps(value)
    return None if value is None else str(value)


class IcebergWarehouse(_ConnectorWarehouse):
    def __init__(self, chain, deployment, run):
        super().__init__(chain, deployment, run)
        self._folder = tempfile.TemporaryDirectory(prefix="cdclint-iceberg-")
        self._control = f"{run}-control"
        self.config |= {
            "iceberg.catalog.type": "hadoop",
            "iceberg.catalog.warehouse": f"file://{self._folder.name}",
            "iceberg.kafka.bootstrap.servers": chain.broker.address,
            "iceberg.kafka.auto.offset.reset": "earliest",
            "iceberg.control.topic": self._control,
            "iceberg.control.commit.interval-ms": "1000",
        }

    def _call(self, function, *arguments):
        from tests.support.chain import iceberg

        warehouse = self.config["iceberg.catalog.warehouse"]
        return self._chain.iceberg.submit(
            getattr(iceberg, function), warehouse, *arguments
        ).result()

    def create(self):
        self._chain.broker.create_topic(self._control)
        self._call("create_tables", self._deployment.ddl)

    def _commit(self, ends):
        """The files are written by now. They join the table when the coordinator hears of them."""
        if not any(ends.values()):
            return None
        control = self._chain.broker.end_offsets([self._control])
        return self._reach(f"connect-{self.name}-coord", control)

    def rows(self):
        return self._call("read_tables")

    def logs(self):
        return set(self.rows())

    def close(self):
        super().close()
        self._folder.cleanup()


WAREHOUSES = {
    "clickhouse": ClickHouseWarehouse,
    "postgres": JdbcWarehouse,
    "mysql": JdbcWarehouse,
    "iceberg": IcebergWarehouse,
}
