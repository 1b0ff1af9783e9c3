"""The states that a worker reports, and the passwords in its traces."""

import json
import shlex

import pytest

from cdclint.inputs.live.health import connect
from tests.health.pipeline import JDBC_SINK, POSTGRES, TABLES, commands, impacted


@pytest.fixture(autouse=True)
def _deployment(pipeline, worker, monkeypatch):
    """Two source connectors and two sinks, each with one table."""
    monkeypatch.setattr(connect, "_SETTLING_WAITS", (0,))
    for table in ("orders", "users"):
        own = {"table.include.list": f"public.{table}", "slot.name": table, "topic.prefix": table}
        worker.configs[f"{table}-source"] = POSTGRES | own
        own = {"topics": f"{table}.public.{table}", "collection.name.format": table}
        worker.configs[f"{table}-sink"] = JDBC_SINK | own
    file = pipeline.file("tables.sql", TABLES)
    pipeline.arguments = {
        "migrations": file,
        "sinks": f"postgres:{file}",
        "connect_url": worker.url,
    }


def status(state, *tasks, trace=""):
    listed = [{"id": at, "state": each, "trace": trace} for at, each in enumerate(tasks)]
    return {"connector": {"state": state}, "tasks": listed}


@pytest.mark.parametrize(
    ("states", "severity", "said", "action"),
    [
        (("RUNNING", "RUNNING", "FAILED"), "error", "task 1 is FAILED", "onlyFailed=true"),
        (("FAILED",), "error", "the connector is FAILED", "onlyFailed=true"),
        (("RUNNING",), "error", "it has no tasks", "includeTasks=true"),
        (("RUNNING", "UNASSIGNED"), "error", "task 0 is UNASSIGNED", "includeTasks=true"),
        (("STOPPED",), "error", "the connector is STOPPED", "resume"),
        (("PAUSED", "PAUSED"), "warning", "the connector is PAUSED", "resume"),
        (("PAUSED", "FAILED"), "error", "task 0 is FAILED", "onlyFailed=true"),
    ],
)
@pytest.mark.parametrize("connector", ["orders-source", "orders-sink"])
def test_each_state(pipeline, worker, connector, states, severity, said, action):
    assert pipeline.findings() == []
    worker.statuses[connector] = status(*states)
    finding = pipeline.only("connector-stopped", severity)
    assert said in finding.message
    assert shlex.split(commands(finding)[0])[-1].endswith(action)
    assert (finding.file, impacted(finding)) == (worker.url, {"public.orders"})


@pytest.mark.parametrize("brief", [status("RUNNING"), status("UNASSIGNED", "RESTARTING")])
def test_a_state_that_passes_is_no_finding(pipeline, worker, brief):
    usual = worker.status
    worker.status = lambda name: usual(name) if "/status" in worker.requests[-1] else brief
    assert pipeline.findings() == []


def test_a_sink_of_another_warehouse_blocks_nothing_here(pipeline, worker):
    worker.configs["other"] = JDBC_SINK | {"topics": "clicks"}
    worker.statuses["other"] = status("RUNNING", "FAILED")
    assert impacted(pipeline.only("connector-stopped", "error")) == set()


def test_a_connector_of_the_files_is_not_on_the_worker(pipeline, worker):
    config = worker.configs["orders-source"]
    file = pipeline.file("orders.json", json.dumps({"name": "orders-source", "config": config}))
    worker.statuses["users-source"] = status("FAILED")  # The files do not name it.
    assert pipeline.findings(connectors=file) == []
    del worker.configs["orders-source"]
    finding = pipeline.only("connector-stopped", "error", connectors=file)
    assert "(orders.json:1) and not on the worker" in finding.message
    assert impacted(finding) == {"public.orders"}


@pytest.mark.parametrize("reply", [{}, [], {"connector": None, "tasks": 3}])
def test_no_status_is_a_note(pipeline, worker, reply):
    worker.statuses["orders-sink"] = reply
    assert pipeline.findings() == []
    assert pipeline.notes("no status for orders-sink")


def test_a_command_quotes_the_name_and_holds_no_login(pipeline, worker):
    worker.login, name = "admin:hunter22", "a b/$(c)'"
    worker.configs[name], worker.statuses[name] = JDBC_SINK | {"topics": "x"}, status("PAUSED")
    url = worker.url.replace("//", f"//{worker.login}@")
    (command,) = commands(pipeline.only("connector-stopped", "warning", connect_url=url))
    assert command == f"curl -X PUT {worker.url}/connectors/a%20b%2F%24%28c%29%27/resume"


@pytest.mark.parametrize(
    ("options", "leak"),
    [
        ({"connection.password": "hunter 22"}, "could not use hunter 22"),
        ({"connection.password": "hunter/22"}, "bad login hunter%2F22"),
        ({"connection.url": "jdbc:postgresql://db/x?password=hunter22"}, "not hunter22"),
        ({"connection.url": "postgresql://app:hunter22@db/x"}, "not hunter22"),
        ({"consumer.override.sasl.jaas.config": 'M required password="hunter22";'}, "hunter22?"),
        ({"snowflake.private.key": "BEGIN\nhunter22\nEND"}, "bad key BEGIN\nhunter22\nEND"),
        ({}, "No driver for jdbc:mysql://app:hunter22@db/x"),
        ({}, "config {database.password=hunter22, x=1}"),
        ({}, 'config {"database.password": "hunter22"}'),
        ({}, "login with password 'hunter22'"),
    ],
)
def test_the_root_cause_is_shown_without_passwords(pipeline, worker, options, leak):
    worker.configs["orders-sink"] |= options
    trace = (
        f"Outer: gave up\n\tat A.b\nCaused by: Middle\n\tat C.d\nCaused by: Root: {leak}\n\tat E"
    )
    worker.statuses["orders-sink"] = status("RUNNING", "FAILED", trace=trace)
    finding = pipeline.only("connector-stopped", "error")
    assert finding.message.splitlines()[1].startswith("Root: ")
    assert "hunter" not in repr(finding)
