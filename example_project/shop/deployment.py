"""The shop as it runs: a throwaway Postgres, a broker inside this process, and embedded ClickHouse.

The recordings take the place of Debezium.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
from chdb.session import Session
from confluent_kafka import Producer

from shop.warehouse import ROOT, ddl, messages

_PATIENCE_SECONDS = 120


def postgres_programs() -> Path | None:
    """Debian keeps the server's programs off PATH."""
    candidates = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return next((Path(path).parent for path in candidates if path), None)


@contextmanager
def source(programs: Path) -> Iterator[str]:
    """Gives the address of a database that has had the migrations and the recorded workload."""
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # Never as root.
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(program: str, *arguments: str) -> None:
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "shop", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c wal_level=logical"
        run("pg_ctl", "-o", options, "-l", f"{folder}/log", "-w", "start")
        try:
            url = f"postgresql://shop@127.0.0.1:{port}/postgres"
            for path in (*sorted(ROOT.glob("db/migrations/*")), ROOT / "recordings/workload.sql"):
                execute(url, path.read_text())
            yield url
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def execute(url: str, sql: str) -> None:
    with psycopg.connect(url) as connection:
        connection.execute(sql)


@contextmanager
def warehouse() -> Iterator[tuple[str, Session]]:
    """Gives the address and a session, once the Kafka tables have consumed the recordings."""
    producer = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    (broker,) = producer.list_topics().brokers.values()
    for topic, message in messages():
        producer.produce(topic, message, partition=0)
    producer.flush()
    with tempfile.TemporaryDirectory() as folder, Session(folder) as session:
        for statement in filter(str.strip, ddl().split(";")):
            _create(session, statement.replace("kafka:9092", f"{broker.host}:{broker.port}"))
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for table in ("customers", "orders", "products"):
            while not str(session.query(f"SELECT 1 FROM {table} LIMIT 1")):
                if time.monotonic() > deadline:
                    raise TimeoutError(f"ClickHouse consumed nothing into {table}")
                time.sleep(0.2)
        yield f"chdb://{folder}", session


def _create(session: Session, statement: str) -> None:
    try:
        session.query(statement)
    except RuntimeError as error:
        if "Shutdown was called" not in str(error):  # chdb says so of a Kafka table that it made.
            raise
