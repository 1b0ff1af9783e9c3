"""A throwaway PostgreSQL server that Debezium can stream from."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.systems import free_port, require


@dataclass(frozen=True)
class Postgres:
    port: int
    host: str = "127.0.0.1"
    user: str = "postgres"

    def dsn(self, database="postgres"):
        return f"postgresql://{self.user}@{self.host}:{self.port}/{database}"

    def connect(self, database="postgres"):
        import psycopg

        return psycopg.connect(self.dsn(database), autocommit=True, prepare_threshold=None)

    def create_database(self, name):
        with self.connect() as connection:
            connection.execute(f'CREATE DATABASE "{name}"')


def _programs():
    """Debian keeps the server's programs off PATH."""
    candidates = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return next((Path(path).parent for path in candidates if path), None)


@contextmanager
def postgres_server(more_options=""):
    programs = require(_programs(), "PostgreSQL")
    # Postgres refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    server = Postgres(free_port())
    with tempfile.TemporaryDirectory(prefix="cdclint-postgres-") as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", server.user, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = (
            f"-p {server.port} -h {server.host} -k {folder} -c fsync=off -c wal_level=logical"
            " -c max_replication_slots=200 -c max_wal_senders=40 -c max_locks_per_transaction=512"
            " -c max_connections=200"
        )
        run("pg_ctl", "-o", f"{options} {more_options}", "-l", f"{folder}/log", "-w", "start")
        try:
            yield server
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
