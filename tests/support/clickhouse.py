"""Embedded ClickHouse. Its `migrate` needs no broker: Null tables stand in for Kafka tables."""

import importlib.util
import json
import re
import threading
import uuid
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.systems import require

_KAFKA = re.compile(r"(.*?)\bENGINE\s*=?\s*Kafka\b(.*)", re.DOTALL | re.IGNORECASE)
_CLUSTER = re.compile(r" ON CLUSTER [^\s;]+")
_TOKEN = re.compile(r"'(?:\\.|[^'\\])*'|--[^\n]*|.", re.DOTALL)
_PARSING = re.compile(r".*input_format.*|kafka_skip_broken_messages|kafka_handle_error_mode")


class RefusedError(Exception):
    pass


def statements(script):
    tokens = (each for each in _TOKEN.findall(_CLUSTER.sub("", script)) if each[:2] != "--")
    text = "".join("\0" if token == ";" else token for token in tokens)
    return [statement.strip() for statement in text.split("\0") if statement.strip()]


@dataclass(frozen=True)
class Queue:
    """A Kafka table. Its DDL is read here, apart from the code under test."""

    name: str
    head: str
    """The statement, up to its engine."""
    topics: list[str]
    format: str
    parsing: dict[str, str]
    """The settings that decide what is made of a message."""

    @classmethod
    def of(cls, statement):
        """None for any other statement."""
        if not (parts := _KAFKA.fullmatch(statement)):
            return None
        head, engine = parts.groups()
        pairs = re.findall(r"(\w+)\s*=\s*('[^']*'|[^,\s]+)", engine)
        settings = {name: value.strip("'") for name, value in pairs}
        arguments = dict(enumerate(re.findall(r"'([^']*)'", engine.partition("SETTINGS")[0])))
        topics = settings.get("kafka_topic_list") or arguments.get(1, "")
        return cls(
            re.search(r"TABLE (?:IF NOT EXISTS )?([^\s(]+)", head, re.IGNORECASE)[1],
            head,
            re.findall(r"[^,\s]+", topics),
            settings.get("kafka_format") or arguments.get(3, ""),
            {name: value for name, value in settings.items() if _PARSING.fullmatch(name)},
        )


def run_in(session, statement):
    try:
        return session.query(statement)
    except RuntimeError as error:
        session.query("SELECT 1")  # Before 25.8, chdb garbles the next result.
        if "Shutdown was called" not in str(error):  # chdb says so of a sound Kafka table.
            raise RefusedError(str(error)) from None
    return None


class ClickHouse:
    """One database of a session. Several threads may each use their own."""

    def __init__(self, session, lock):
        self._session, self._lock = session, lock
        self.reset()
        self.version = self.rows("SELECT version() AS v")[0]["v"]
        self.run("SET session_timezone = 'UTC'")

    def another_database(self):
        return ClickHouse(self._session, self._lock)

    def reset(self):
        """Moves to an empty database."""
        self.queues, self.name, name = {}, "default", f"shop_{uuid.uuid4().hex}"
        self.run(f"CREATE DATABASE {name} ENGINE = Atomic")
        self.name = name

    def drop(self):
        self.run(f"DROP DATABASE {self.name}")

    def run(self, statement):
        with self._lock:
            self._session.query(f"USE {self.name}")
            return run_in(self._session, statement)

    def rows(self, query):
        text = self.run(f"{query} FORMAT JSONEachRow").bytes().decode(errors="replace")
        return [json.loads(line) for line in text.split("\n") if line]

    def migrate(self, script):
        for statement in statements(script):
            if queue := Queue.of(statement):
                self.queues[queue.name] = queue
            self.run(f"{queue.head} ENGINE = Null" if queue else statement)

    def consume(self, queue, message):
        formats = (item for item in queue.parsing.items() if "input_format" in item[0])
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
        yield ClickHouse(session, threading.Lock())
    finally:
        session.close()
