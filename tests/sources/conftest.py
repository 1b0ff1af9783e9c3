import pytest

from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server


@pytest.fixture(scope="package")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="package")
def mysql():
    with mysql_server() as server:
        if server.mariadb:
            pytest.skip("these tests spell types as MySQL 8 does, and this server is MariaDB")
        yield server
