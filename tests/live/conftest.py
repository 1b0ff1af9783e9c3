import os
import shutil
import ssl
import subprocess

import pytest

from tests.command_line.conftest import empty, shop
from tests.live.deployment import ClickHouseServer, MysqlServer, PostgresServer
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server
from tests.support.stand_ins import connect_stand_in
from tests.support.systems import require

__all__ = ["empty", "shop"]


@pytest.fixture(autouse=True)
def no_addresses_from_outside(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("CDCLINT_", "PG")) and name != "CDCLINT_REQUIRE_SYSTEMS":
            monkeypatch.delenv(name)


@pytest.fixture(scope="package")
def postgres():
    with postgres_server() as server:
        yield PostgresServer(server)


@pytest.fixture(scope="package")
def mysql():
    with mysql_server() as server:
        yield MysqlServer(server)


@pytest.fixture(scope="module")
def house():
    with ClickHouseServer() as server:
        yield server


@pytest.fixture
def worker():
    with connect_stand_in() as stand_in:
        yield stand_in


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", path, "-out", path]
    program = require(shutil.which("openssl"), "openssl")
    subprocess.run([program, *command.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return path, context
