import os

import pytest

from tests.command_line.conftest import empty, shop
from tests.live.deployment import ClickHouseServer, MysqlServer, PostgresServer
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server
from tests.support.stand_ins import connect_stand_in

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
