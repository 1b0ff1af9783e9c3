"""Embedded ClickHouse, with Null tables standing in for Kafka tables."""

import importlib.util
import json
import re
import uuid
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.systems import require

_KAFKA = re.compile(r"ENGINE = Kafka\b.*", re.DOTALL)
_CLUSTER = re.compile(r" ON CLUSTER [^\s;]+")


class RefusedError(Exception):
    pass


@dataclass(frozen=True)
class Queue:
    """A Kafka table. Its DDL is read here, apart from the code under test."""

    name: str
    topics: list[str]
    format: str
    settings: dict[str, str]

    @classmethod
    def of(cls, statement, engine):
        settings = dict(re.findall(r"(\w+) = '?([^',\s]+)", engine))
        arguments = re.findall(r"'([^']*)'", engine.partition("SETTINGS")[0])
        topics = settings.get("kafka_topic_list") or arguments[1]
        name = re.search(r"CREATE TABLE (\S+)", statement)[1]
        return cls(name, topics.split(","), settings.get("kafka_format") or arguments[3], settings)


class ClickHouse:
    def __init__(self, session):
        self._session = session
        self.queues = {}
        self.version = self.rows("SELECT version() AS v")[0]["v"]
        self.run("SET session_timezone = 'UTC'")

    def reset(self):
        """Moves to an empty database."""
        self.queues, database = {}, f"shop_{uuid.uuid4().hex}"
        self.run(f"CREATE DATABASE {database} ENGINE = Atomic")
        self.run(f"USE {database}")

    def run(self, statement):
        try:
            return self._session.query(statement)
        except RuntimeError as error:
            self._session.query("SELECT 1")  # Before 25.8, chdb garbles the result after an error.
            raise RefusedError(str(error)) from None

    def rows(self, query):
        text = self.run(f"{query} FORMAT JSONEachRow").bytes().decode(errors="replace")
        return [json.loads(line) for line in text.split("\n") if line]

    def migrate(self, script):
        for statement in filter(str.strip, _CLUSTER.sub("", script).split(";")):
            if engine := _KAFKA.search(statement):
                queue = Queue.of(statement, engine[0])
                self.queues[queue.name] = queue
            self.run(_KAFKA.sub("ENGINE = Null", statement))

    def consume(self, queue, message):
        formats = (item for item in queue.settings.items() if "input_format" in item[0])
        settings = "".join(f", {name} = '{value}'" for name, value in formats)
        self.run(
            f"INSERT INTO {queue.name} SETTINGS async_insert = 0{settings}"
            f" FORMAT {queue.format} {message}"
        )


@contextmanager
def clickhouse():
    require(importlib.util.find_spec("chdb"), "chdb")
    from chdb.session import Session

    session = Session()
    try:
        yield ClickHouse(session)
    finally:
        session.close()
