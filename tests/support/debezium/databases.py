"""Prepares a server for one run, and tells when the connector has caught up with it."""

import re
import subprocess
import time
import uuid

from tests.support.postgres import Postgres


def database_for(server, config):
    kind = _Postgres if isinstance(server, Postgres) else _Mysql
    return kind(server, config)


class _Database:
    """Scripts go through the server's own client, which splits them into statements."""

    def query(self, script):
        done = self._run(script, self.strict)
        if done.returncode:
            raise RuntimeError(done.stderr.strip())
        return done.stdout.strip()

    def attempt(self, script):
        """Runs every statement, and gives what the server said to those that it rejected."""
        return re.findall(r"ERROR[^:]*: +(.*)", self._run(script, self.lenient).stderr)

    def _run(self, script, flag):
        command = [*self.client(), flag]
        return subprocess.run(command, input=script, encoding="utf-8", capture_output=True)


class _Postgres(_Database):
    strict, lenient = "-vON_ERROR_STOP=1", "-vON_ERROR_STOP=0"

    def __init__(self, server, config):
        self._server, self._name = server, "template1"
        name = config.get("database.dbname", "postgres")
        busy = "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE active"
        while self.query(busy):
            time.sleep(0.1)
        self.query(
            "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots;"
            f' DROP DATABASE IF EXISTS "{name}" WITH (FORCE); CREATE DATABASE "{name}";'
        )
        self._name = name
        self.settings = {"database.dbname": name, "database.sslmode": "disable"}
        self.version = "PostgreSQL " + self.query("SHOW server_version").split()[0]

    def client(self):
        return ["psql", "-XqAt", self._server.dsn(self._name)]

    def mark(self):
        token = uuid.uuid4().hex
        self.query(f"SELECT pg_logical_emit_message(true, '{token}', '')")
        return token

    def passed(self, record, marks):
        return any(mark in str(record.key()) for mark in marks)


class _Mysql(_Database):
    """A script creates and USEs its own databases."""

    strict, lenient = "--force=0", "--force"

    def __init__(self, server, _config):
        self._server = server
        own = {"mysql", "sys", "information_schema", "performance_schema"}
        names = set(self.query("SHOW DATABASES").splitlines()) - own
        self.query("".join(f"DROP DATABASE `{name}`;" for name in names))
        self.settings = {
            "schema.history.internal": "io.debezium.relational.history.MemorySchemaHistory",
            "heartbeat.interval.ms": "1",  # Heartbeats carry the offsets that `passed` reads.
        }
        self.version = "MySQL " + self.query("SELECT VERSION()")

    def client(self):
        server = self._server
        login = [f"-h{server.host}", f"-P{server.port}", f"-u{server.user}"]
        return ["mysql", "--no-defaults", "-NB", "--default-character-set=utf8mb4", *login]

    def mark(self):
        return self.query("FLUSH BINARY LOGS; SHOW BINARY LOG STATUS").split()[0]

    def passed(self, record, marks):
        offset = record.sourceOffset()
        return not offset.containsKey("snapshot") and str(offset.get("file")) >= marks[0]
