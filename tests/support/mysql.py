"""A throwaway MySQL or MariaDB server that Debezium can stream from."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.systems import free_port, require

_START_SECONDS = 180


@dataclass(frozen=True)
class Mysql:
    port: int
    mariadb: bool
    host: str = "127.0.0.1"
    user: str = "root"

    def connect(self, database=None):
        import pymysql

        return pymysql.connect(
            host=self.host,
            port=self.port,
            user=self.user,
            database=database,
            autocommit=True,
            ssl_disabled=True,
            client_flag=pymysql.constants.CLIENT.MULTI_STATEMENTS,
        )

    def create_database(self, name):
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE `{name}`")


@contextmanager
def mysql_server(*more_options):
    path = os.pathsep.join((os.environ["PATH"], "/usr/sbin"))
    program = shutil.which("mysqld", path=path) or shutil.which("mariadbd", path=path)
    require(program, "MySQL or MariaDB")
    server = Mysql(free_port(), "MariaDB" in subprocess.getoutput(f'"{program}" --version'))
    with tempfile.TemporaryDirectory(prefix="cdclint-mysql-") as folder:
        log = Path(folder, "log")
        common = ["--no-defaults", f"--datadir={folder}/data", f"--log-error={log}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            common.append("--user=root")
        if server.mariadb:
            install = ["mariadb-install-db", *common, "--auth-root-authentication-method=normal"]
        else:
            install = [program, *common, "--initialize-insecure"]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        process = subprocess.Popen([program, *common, *_options(server, folder), *more_options])
        try:
            _wait_until_ready(server, process, log)
            yield server
        finally:
            process.kill()
            process.wait()


def _options(server, folder):
    return [
        f"--port={server.port}",
        f"--bind-address={server.host}",
        f"--socket={folder}/socket",
        "--loose-mysqlx=OFF",
        "--server-id=1",
        "--log-bin=binlog",
        "--binlog-format=ROW",
        "--log-bin-trust-function-creators=ON",
        "--sync-binlog=0",
        "--innodb-flush-log-at-trx-commit=0",
        "--default-time-zone=+00:00",
        "--character-set-server=utf8mb4",
    ]


def _wait_until_ready(server, process, log):
    import pymysql

    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            server.connect().close()
            return
        except pymysql.OperationalError:
            time.sleep(0.2)
    raise RuntimeError(f"the server did not start:\n{log.read_text()}")
