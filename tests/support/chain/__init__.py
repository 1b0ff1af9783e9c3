"""Whole pipelines on real systems: a database, Debezium, Kafka, and a sink.

    with real_chain() as chain:
        landing = chain.run(Deployment(source, migrations, workload, "postgres", ddl, sink))

`run` may be called from several threads. `deploy` keeps the pipeline up for more writes.
"""

import itertools
import threading
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass

from tests.support.chain.configs import source_config
from tests.support.chain.runnable import NotRunnableError, check_runnable
from tests.support.chain.warehouses import WAREHOUSES
from tests.support.clickhouse import clickhouse
from tests.support.connect import ConfigRefusedError, connect_worker
from tests.support.debezium.databases import MysqlDatabase, PostgresDatabase
from tests.support.java import class_path, java_process
from tests.support.kafka import kafka_broker
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server
from tests.support.systems import wait_for

__all__ = ["IN_FLIGHT", "Deployment", "Landing", "NotRunnableError", "real_chain"]

IN_FLIGHT = 6
"""How many runs at once keep two cores busy."""
_SYSTEMS = {
    "broker": lambda _: kafka_broker(),
    "worker": lambda chain: connect_worker(chain.broker),
    "postgres": lambda _: postgres_server(),
    "mysql": lambda _: mysql_server(),
    "clickhouse": lambda _: clickhouse(),
    "iceberg": lambda _: java_process(class_path("iceberg-sink")),
}


@dataclass(frozen=True)
class Deployment:
    """Addresses and logins in the configs and the DDL are replaced with the chain's own."""

    source: dict[str, str]
    migrations: str
    """Runs before the connector starts, so the rows that it inserts reach the snapshot."""
    workload: str
    dialect: str
    """Of the warehouse: `clickhouse`, `postgres`, `mysql` or `iceberg`."""
    ddl: str
    sink: dict[str, str] | None = None
    """None for ClickHouse, whose Kafka tables consume."""


@dataclass(frozen=True)
class Landing:
    source: dict[str, list[dict[str, object]]]
    """Each table's last rows, by its bare name."""
    keys: dict[str, list[str]]
    landed: dict[str, list[dict[str, str | None]]]
    """Each warehouse table's rows, as text. A struct's members are named `struct.member`."""
    logs: set[str]
    """The warehouse tables that keep every change, and not each key's last row."""
    stops: dict[str, str]
    """What the `database`, the `source` connector or the `sink` said when it refused to go on."""


class Chain:
    """Each of `_SYSTEMS` is an attribute, and starts when it is first used."""

    def __init__(self, stack):
        self._stack, self._starting, self._numbers = stack, threading.RLock(), itertools.count(1)
        self._binlog = threading.Lock()

    def __getattr__(self, name):
        if name not in _SYSTEMS:
            raise AttributeError(name)
        with self._starting:
            if name not in vars(self):
                setattr(self, name, self._stack.enter_context(_SYSTEMS[name](self)))
        return vars(self)[name]

    def run(self, deployment):
        with self.deploy(deployment) as running:
            running.write(deployment.workload)
            return running.landing()

    @contextmanager
    def deploy(self, deployment):
        """Gives a `Running` pipeline whose snapshot is in Kafka."""
        check_runnable(deployment)
        name = f"run{next(self._numbers)}"
        is_mysql = "MySql" in deployment.source["connector.class"]
        # Migrations for MySQL name their own databases, so they take turns.
        with self._binlog if is_mysql else nullcontext(), ExitStack() as stack:
            stack.callback(self._delete_topics, name)
            kind = MysqlDatabase if is_mysql else PostgresDatabase
            database = kind(self.mysql if is_mysql else self.postgres, name)
            stack.callback(database.drop)
            config = source_config(deployment.source, database, self.broker, name)
            warehouse = WAREHOUSES[deployment.dialect](self, deployment, name)
            stack.callback(warehouse.close)
            database.query(deployment.migrations)
            running = Running(self, name, database, warehouse)
            stack.callback(self.worker.delete, name)
            running.start(config)
            yield running

    def topics_of(self, name):
        """A run's topics have its name and a dot before their own."""
        return [topic for topic in self.broker.topics() if topic.startswith(f"{name}.")]

    def _delete_topics(self, name):
        self.broker.delete_topics(
            [t for t in self.broker.topics() if t.startswith((f"{name}.", f"{name}-"))]
        )


class Running:
    """`name` is that of the source connector, and of its slot and database on Postgres."""

    def __init__(self, chain, name, database, warehouse):
        self.name, self.database, self.warehouse = name, database, warehouse
        self._worker, self._stops = chain.worker, {}

    def start(self, config):
        self.warehouse.create()
        try:
            self._worker.submit(self.name, config)
        except ConfigRefusedError as error:
            self._stops["source"] = str(error)
        self._drain()

    def write(self, script):
        """Runs SQL on the source, and waits until its changes are in Kafka."""
        if rejected := self.database.attempt(script):
            self._stops["database"] = "\n".join(rejected)
        self._drain()

    def landing(self):
        """Waits until the sink has taken all that Kafka holds, or has stopped."""
        stop = self.warehouse.settle()
        stops = self._stops | ({"sink": stop} if stop else {})
        source, sink = self.database, self.warehouse
        return Landing(source.rows(), source.keys(), sink.rows(), sink.logs(), stops)

    def _drain(self):
        marks = []

        def done():
            if failure := self._worker.failure(self.name):
                self._stops["source"] = failure
                return True
            marks.append(self.database.mark())  # The last one may predate the connector's start.
            return any(self.database.passed(at, marks[0]) for at in self._worker.offsets(self.name))

        if "source" not in self._stops:
            wait_for(done, f"connector {self.name} to catch up")


@contextmanager
def real_chain():
    with ExitStack() as stack:
        yield Chain(stack)
