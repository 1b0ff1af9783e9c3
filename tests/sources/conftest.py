import pytest

from tests.support.java import class_path, java_process
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server
from tests.support.systems import require


@pytest.fixture(scope="package")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="package")
def jvm():
    with java_process([*class_path("flyway", "drivers"), *class_path("liquibase")]) as pool:
        yield pool


@pytest.fixture(scope="package")
def mysql():
    with mysql_server() as server:
        yield require(
            not server.mariadb and server, "MySQL 8, whose type names these tests expect,"
        )
