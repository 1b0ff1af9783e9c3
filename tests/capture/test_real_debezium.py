"""Runs a few scenarios again, to show that the recordings are what Debezium does."""

import json

import pytest

from tests.support.debezium import debezium
from tests.support.debezium.scenarios import RECORDINGS, play, recording
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server
from tests.support.systems import require

SCENARIOS = {
    "pg-identity-autoset-and-keys": "postgres",
    "pg-partitions-publication-lists": "postgres",
    "pg-toast": "postgres",
    "pg-types-edges": "postgres",
    "pg-unwrap-flatten-replace": "postgres",
    "pg-option-queue-size": "postgres",
    "mysql-keys-combined": "mysql",
    "mysql-types-edges-connect": "mysql",
}


@pytest.fixture(scope="module")
def stream():
    with debezium() as function:
        yield function


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="module")
def mysql():
    with mysql_server() as server:
        require(not server.mariadb, "MySQL itself")
        yield server


@pytest.mark.parametrize(("name", "database"), SCENARIOS.items())
def test_debezium_still_does_what_was_recorded(name, database, stream, request):
    recorded = json.loads((RECORDINGS / name / "observed.json").read_text("utf-8"))
    run = play(RECORDINGS / name, stream, request.getfixturevalue(database))
    assert recording(run) == recorded | {"server": run.server}
