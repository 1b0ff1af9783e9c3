"""The checks of running systems and of rows, with Postgres as both source and warehouse."""

import json
import re
import socket
import uuid

import dagster as dg
import pytest

from cdclint import Project
from cdclint_dagster import CdcLintResource, with_cdc_contracts
from tests.dagster_integration.shop import execute, failures, materialize, unwrapped
from tests.support.postgres import postgres_server

PASSWORD = "Zq9-secret"
TABLES = """\
CREATE TABLE orders (id bigint PRIMARY KEY, total bigint NOT NULL);
CREATE TABLE customers (id bigint PRIMARY KEY, age bigint NOT NULL);
"""
ROWS = "INSERT INTO orders VALUES (1, 10), (2, 20); INSERT INTO customers VALUES (1, 30);"
JSON = "org.apache.kafka.connect.json.JsonConverter"
CONVERTERS = {"key.converter": JSON, "value.converter": JSON}
SOURCE = CONVERTERS | {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "plugin.name": "pgoutput",
    "topic.prefix": "shop",
}
SINK = CONVERTERS | {
    "connector.class": "io.debezium.connector.jdbc.JdbcSinkConnector",
    "topics": "shop.public.orders,shop.public.customers",
    "collection.name.format": "${source.table}",
    "insert.mode": "upsert",
    "primary.key.mode": "record_key",
    "delete.enabled": "true",
}
SETTINGS = """\
migrations = "tables.sql"
connector = "source.json"
sink = "postgres:tables.sql"
sink-connector = "sink.json"
debezium-version = "3.7"
settle = 0
"""
EVERY_ASSET = ["ages", "cohorts", "forecast", "revenue"]
BY_HAND = "ALTER TABLE orders RENAME total TO amount"


@pytest.fixture(scope="module")
def server():
    with postgres_server() as started:
        yield started


class Deployment:
    def __init__(self, shop, server):
        self.shop, self._server, self._name = shop, server, uuid.uuid4().hex
        for path, text in (("cdclint.toml", SETTINGS), ("tables.sql", TABLES)):
            shop.write(path, text)
        for path, config in (("source.json", SOURCE), ("sink.json", SINK)):
            shop.write(path, json.dumps(config))
        for part in ("source", "warehouse"):
            server.create_database(f"{part}_{self._name}")
            self.run(part, TABLES + ROWS)

    def url(self, part):
        return self._server.dsn(f"{part}_{self._name}").replace("@", f":{PASSWORD}@")

    def run(self, part, sql):
        with self._server.connect(f"{part}_{self._name}") as connection:
            connection.execute(sql)

    def resource(self, **options):
        urls = {f"{part}_url": self.url(part) for part in ("source", "warehouse")}
        return self.shop.resource(**urls | options)

    def defs(self, **options):
        return self.shop.gated(*self.shop.assets(), cdc=self.resource(**options))


@pytest.fixture
def deployed(shop, server):
    return Deployment(shop, server)


@pytest.fixture
def nowhere():
    """An address on a port that is taken here, and accepts no connection."""
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        yield f"postgresql://cdc:{PASSWORD}@127.0.0.1:{taken.getsockname()[1]}/shop"


@pytest.fixture
def calls(monkeypatch):
    """The name of each method of `Project` that was called and connects."""
    called = []

    def count(name):
        method = getattr(Project, name)
        monkeypatch.setattr(Project, name, lambda *a, **k: called.append(name) or method(*a, **k))

    for name in ("live", "reconcile"):
        count(name)
    return called


def checks(result, name):
    found = result.get_asset_check_evaluations()
    return {each.asset_key.to_user_string(): each for each in found if each.check_name == name}


def run_job(defs, name, instance):
    return execute(defs.resolve_job_def(name), instance)


def test_a_column_changed_by_hand_pauses_only_its_table(deployed, instance, calls):
    defs = deployed.defs()
    assert calls == []
    assert materialize(defs, instance).success
    assert calls == ["live"]
    deployed.shop.write("ran.log", "")
    deployed.run("source", BY_HAND)

    result = materialize(defs, instance)

    assert deployed.shop.ran() == ["ages", "cohorts"]
    assert all(each.passed for each in checks(result, "cdc_contract").values())
    live = checks(result, "cdc_live")
    assert (live["revenue"].passed, live["revenue"].severity, live["ages"].passed) == (
        False,
        dg.AssetCheckSeverity.ERROR,
        True,
    )
    assert "The running pipeline is broken. Blocked: revenue." in failures(result)["revenue"]
    assert "amount" in failures(result)["revenue"]
    assert PASSWORD not in str(instance.all_logs(result.run_id))
    assert not run_job(defs, "cdclint_live", instance).success
    assert run_job(defs, "cdclint_checks", instance).success

    deployed.run("source", "ALTER TABLE orders RENAME amount TO total")
    assert materialize(defs, instance).success


def test_a_slots_lag_is_a_number_that_plots(deployed, instance):
    slot = f"slot_{uuid.uuid4().hex}"
    deployed.shop.write("source.json", json.dumps(SOURCE | {"slot.name": slot}))
    deployed.run("source", "CREATE PUBLICATION dbz_publication FOR ALL TABLES")
    deployed.run("source", f"SELECT pg_create_logical_replication_slot('{slot}', 'pgoutput')")
    lags = []
    for _ in range(2):
        deployed.run("source", "UPDATE orders SET total = total + 1")
        check = checks(run_job(deployed.defs(), "cdclint_live", instance), "cdc_live")["revenue"]
        lags.append(check.metadata["slot_lag_bytes"].value)
    assert 0 < lags[0] < lags[1]


def test_the_gate_holds_in_a_job_that_leaves_the_checks_out(deployed, instance):
    job = dg.define_asset_job("bare", dg.AssetSelection.assets("revenue").without_checks())
    defs = deployed.shop.gated(*deployed.shop.assets(), cdc=deployed.resource(), jobs=[job])
    deployed.run("source", BY_HAND)

    result = run_job(defs, "bare", instance)

    assert (result.success, deployed.shop.ran()) == (False, [])
    assert not checks(result, "cdc_live")["revenue"].passed


@pytest.mark.parametrize(("asked", "ran"), [(False, EVERY_ASSET), (True, [])])
def test_a_system_out_of_reach_blocks_only_if_asked(deployed, nowhere, instance, asked, ran):
    result = materialize(deployed.defs(source_url=nowhere, block_unreachable=asked), instance)

    assert deployed.shop.ran() == ran
    check = checks(result, "cdc_live")["revenue"]
    assert (check.passed, check.severity.value) == (False, "ERROR" if asked else "WARN")
    assert "refused" in unwrapped(check.description)
    assert PASSWORD not in str(instance.all_logs(result.run_id))


def test_an_env_var_is_read_in_the_run_and_not_at_load(deployed, instance, monkeypatch):
    defs = deployed.defs(source_url=dg.EnvVar("SHOP_SOURCE"))
    dg.Definitions.validate_loadable(defs)
    monkeypatch.setenv("SHOP_SOURCE", deployed.url("source"))
    deployed.run("source", BY_HAND)

    materialize(defs, instance)

    assert deployed.shop.ran() == ["ages", "cohorts"]


@pytest.mark.parametrize("migrations", [None, "tables.sql"])
def test_with_no_sink_ddl_the_feeds_name_the_tables(deployed, instance, migrations):
    shop = deployed.shop
    cdc = deployed.resource(
        migrations=migrations, connector="source.json", sink_connectors="sink.json"
    )
    with pytest.raises(dg.DagsterInvalidDefinitionError, match="name the tables in `feeds`"):
        shop.gated(*shop.assets(), cdc=cdc)
    feeds = {"orders": ["revenue"], "customers": ["ages"]}
    defs = with_cdc_contracts(dg.Definitions(assets=shop.assets()), cdc, feeds=feeds)
    deployed.run("source", BY_HAND)

    result = materialize(defs, instance)

    assert shop.ran() == ["ages", "cohorts"]
    evaluated = {each.check_name for each in result.get_asset_check_evaluations()}
    assert evaluated == {"cdc_live", "cdc_rows"}


def test_require_asks_the_running_systems_too(deployed, instance):
    @dg.asset(deps=["orders"])
    def revenue(context: dg.AssetExecutionContext, cdc: CdcLintResource):
        cdc.require(context)

    defs = dg.Definitions(assets=[revenue], resources={"cdc": deployed.resource()})
    assert materialize(defs, instance).success
    deployed.run("source", BY_HAND)
    assert "The running pipeline is broken" in failures(materialize(defs, instance))["revenue"]


def test_each_job_can_have_a_schedule(deployed):
    plain = dg.Definitions(assets=deployed.shop.assets())
    crons = {"live_schedule": "*/5 * * * *", "rows_schedule": "0 3 * * *"}
    defs = with_cdc_contracts(plain, deployed.resource(), **crons)

    schedules = defs.get_repository_def().schedule_defs
    assert {each.job_name: each.cron_schedule for each in schedules} == {
        "cdclint_live": "*/5 * * * *",
        "cdclint_rows": "0 3 * * *",
    }
    with pytest.raises(dg.DagsterInvalidDefinitionError, match="`live_schedule` needs an address"):
        with_cdc_contracts(plain, deployed.shop.resource(), **crons)


def test_the_addresses_are_secrets_to_dagster(deployed):
    cdc = deployed.resource()
    assert cdc.to_config_schema().as_field().config_type.fields["source_url"].is_secret
    assert PASSWORD not in repr(cdc)


def test_rows_are_compared_only_in_their_own_job(deployed, instance, calls):
    defs = deployed.defs()
    deployed.run("warehouse", "DELETE FROM orders WHERE id = 1; UPDATE orders SET total = 0")

    result = run_job(defs, "cdclint_rows", instance)

    rows = checks(result, "cdc_rows")
    counts = {name: value.value for name, value in rows["revenue"].metadata.items()}
    assert counts.items() >= {"source_rows": 2, "rows_missing": 1, "rows_differing": 1}.items()
    assert (result.success, rows["revenue"].passed, rows["ages"].passed) == (True, False, True)
    assert rows["ages"].metadata["rows_missing"].value == 0
    assert "holds back" not in rows["revenue"].description
    assert re.search(r"\n``` INSERT INTO .*execute-snapshot.*; ```\n", rows["revenue"].description)
    assert materialize(defs, instance).success
    assert (deployed.shop.ran(), calls) == (EVERY_ASSET, ["reconcile", "live"])


def test_an_ordinary_run_repeats_the_last_comparison(deployed, instance):
    defs = deployed.defs()
    first = checks(materialize(defs, instance), "cdc_rows")["revenue"]
    assert (first.passed, "not been compared yet" in first.description) == (True, True)
    deployed.run("warehouse", "DELETE FROM orders WHERE id = 1")
    run_job(defs, "cdclint_rows", instance)
    deployed.run("source", BY_HAND)

    for _ in range(2):
        rows = checks(materialize(defs, instance), "cdc_rows")

    assert (rows["revenue"].passed, rows["ages"].passed) == (False, True)
    assert "rows-missing" in rows["revenue"].description
    assert rows["ages"].description.count("repeats the result of 20") == 1
    assert "source_rows" not in rows["ages"].metadata


def test_if_asked_a_difference_blocks_until_a_comparison_is_clean(deployed, nowhere, instance):
    defs = deployed.defs(block_on_rows=True)
    deployed.run("warehouse", "DELETE FROM orders WHERE id = 1")
    assert not run_job(defs, "cdclint_rows", instance).success
    run_job(deployed.defs(source_url=nowhere), "cdclint_rows", instance)

    for _ in range(2):
        assert "rows-missing" in failures(materialize(defs, instance))["revenue"]
    assert set(deployed.shop.ran()) == {"ages", "cohorts"}

    deployed.run("warehouse", "INSERT INTO orders VALUES (1, 10)")
    assert run_job(defs, "cdclint_rows", instance).success
    assert materialize(defs, instance).success
