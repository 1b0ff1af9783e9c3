"""What blocks, what does not, and what the check says."""

from unittest import mock

import dagster as dg
import pytest

from cdclint import Project
from cdclint_dagster import with_cdc_contracts
from cdclint_dagster.contracts import Contracts
from tests.dagster_integration.shop import (
    RULE,
    check_of,
    execute,
    failures,
    materialize,
    outcomes,
    unwrapped,
)

EVERY_ASSET = ["ages", "cohorts", "forecast", "revenue"]


def test_a_broken_table_stops_its_asset_and_no_other(shop, instance):
    result = materialize(shop.gated(*shop.assets()), instance)

    assert shop.ran() == ["ages", "cohorts"]
    assert list(failures(result)) == ["revenue"]
    assert outcomes(result) == [("ages", True), ("cdc/pipeline", True), ("revenue", False)]
    check = check_of(instance, "revenue")
    assert (check.blocking, check.severity) == (True, dg.AssetCheckSeverity.ERROR)


def test_the_check_and_the_failure_give_the_finding_and_its_fix(shop, instance):
    result = materialize(shop.gated(*shop.assets()), instance)

    [finding] = [each for each in Project(shop.root).lint().findings if each.rule == RULE]
    description = check_of(instance, "revenue").description
    for text in (description.split("```")[1], failures(result)["revenue"]):
        for part in (RULE, str(finding.location), finding.message, finding.fix):
            assert unwrapped(part) in unwrapped(text)
        assert "holds back: revenue" in text


def test_a_fix_turns_the_next_run_green_without_a_reload(shop, instance):
    defs = shop.gated(*shop.assets())
    assert not materialize(defs, instance, "revenue").success

    shop.mend()

    assert materialize(defs, instance, "revenue").success
    assert shop.ran() == ["revenue"]
    assert check_of(instance, "revenue").passed


def test_a_contract_that_breaks_during_a_run_turns_its_check_red(shop, instance):
    @dg.asset(deps=["ages"])
    def edit():
        shop.capture("id")

    shop.mend()
    defs = shop.gated(shop.assets()[2], edit, shop.asset("revenue", deps=["orders", edit]))
    # As with the multiprocess executor, no step takes its verdicts from an earlier one.
    with mock.patch.object(Contracts, "_latest", mock.PropertyMock(side_effect=dict), create=True):
        materialize(defs, instance)

    assert shop.ran() == ["ages"]
    assert not check_of(instance, "revenue").passed


def test_a_table_that_leaves_the_sink_ddl_after_the_load_blocks(shop, instance):
    defs = shop.gated(*shop.assets())
    (shop.root / "sink/orders.sql").unlink()

    materialize(defs, instance)

    assert shop.ran() == ["ages", "cohorts"]
    assert "no longer has orders" in check_of(instance, "revenue").description


def test_a_warning_is_amber_and_blocks_nothing(shop, instance):
    shop.warn()

    assert materialize(shop.gated(*shop.assets()), instance).success

    assert shop.ran() == EVERY_ASSET
    check = check_of(instance, "revenue")
    assert (check.passed, check.severity) == (False, dg.AssetCheckSeverity.WARN)
    assert "sink-column-unknown" in check.description
    assert "affects: revenue" in check.description


def test_a_contract_that_was_checked_only_in_part_says_so(shop, instance):
    shop.mend(**{"table.include.list": "${TABLES}"})

    assert materialize(shop.gated(*shop.assets()), instance, "revenue").success

    description = check_of(instance, "revenue").description
    assert "not everything could be checked" in description
    assert "TABLES" in description


def test_fail_on_makes_a_warning_block(shop, instance):
    shop.warn()

    materialize(shop.gated(*shop.assets(), cdc=shop.resource(fail_on="warning")), instance)

    assert shop.ran() == ["ages", "cohorts"]


def test_a_run_can_configure_the_resource(shop, instance):
    config = {"project_dir": str(shop.root), "disable": [RULE]}

    materialize(
        shop.gated(*shop.assets()), instance, run_config={"resources": {"cdc": {"config": config}}}
    )

    assert shop.ran() == EVERY_ASSET


def test_an_error_about_the_connector_blocks_all_that_it_feeds(shop, instance):
    shop.mend(**{"table.include.list": "public.(orders"})

    result = materialize(shop.gated(*shop.assets(), shop.asset("unrelated")), instance)

    assert shop.ran() == ["unrelated"]
    assert sorted(failures(result)) == ["ages", "revenue"]
    assert "connector-invalid" in check_of(instance, "ages").description


@pytest.mark.filterwarnings("ignore:cdclint could not draw")
@pytest.mark.parametrize("before_load", [True, False])
def test_a_lint_that_cannot_run_blocks_with_its_reason(shop, instance, before_load):
    shop.mend()
    defs = shop.gated(*shop.assets())
    shop.write("connector.json", '{"database.password": "hunter2",')

    materialize(shop.gated(*shop.assets()) if before_load else defs, instance)

    assert shop.ran() == []
    description = check_of(instance, "ages").description
    assert "could not be checked" in description
    assert "connector.json" in description
    assert "hunter2" not in description


@pytest.mark.filterwarnings("ignore:cdclint could not draw")
def test_a_crash_in_the_lint_blocks_without_repeating_its_text(shop, instance, monkeypatch):
    def crash(self):
        raise KeyError("hunter2")

    monkeypatch.setattr(Project, "lint", crash)

    materialize(shop.gated(*shop.assets()), instance)

    assert shop.ran() == []
    assert "KeyError" in check_of(instance, "ages").description
    assert "hunter2" not in check_of(instance, "ages").description


def test_the_checks_job_fails_only_while_a_contract_is_broken(shop, instance):
    job = shop.gated(*shop.assets()).resolve_job_def("cdclint_checks")

    assert RULE in failures(execute(job, instance))["cdclint_contracts"]
    assert check_of(instance, "ages").passed
    shop.mend()
    assert execute(job, instance).success
    assert shop.ran() == []


def test_the_checks_job_does_not_start_the_users_io_manager(shop, instance):
    unset = dg.FilesystemIOManager(base_dir=dg.EnvVar("SHOP_UNSET"))
    shop.mend()
    defs = shop.gated(*shop.assets(), resources={"io_manager": unset})

    assert execute(defs.resolve_job_def("cdclint_checks"), instance).success


def test_a_finding_that_concerns_no_asset_fails_the_checks_job_alone(shop, instance):
    with pytest.warns(UserWarning, match="feed no asset.*: orders"):
        defs = shop.gated(*shop.assets()[2:])

    assert materialize(defs, instance, "ages", "cohorts").success
    assert shop.ran() == ["ages", "cohorts"]
    description = check_of(instance, "cdc/pipeline").description
    assert RULE in description
    assert "feed no asset: orders" in description
    assert not execute(defs.resolve_job_def("cdclint_checks"), instance).success


def test_gating_no_asset_is_said_at_load_and_fails_the_checks_job(shop, instance):
    shop.mend()
    with pytest.warns(UserWarning, match="gates no asset.*customers, orders.*feeds="):
        defs = shop.gated(shop.asset("unrelated"))

    reason = failures(execute(defs.resolve_job_def("cdclint_checks"), instance))

    assert "feeds=" in reason["cdclint_contracts"]
    assert not check_of(instance, "cdc/pipeline").passed
    assert materialize(defs, instance, "unrelated").success


@pytest.mark.parametrize(
    "merge", ["(currentDatabase(), '^raw')", "('default', 'raw$')", "(REGEXP('^def'), 'raw')"]
)
def test_an_asset_on_a_merge_table_over_the_broken_one_is_blocked(shop, instance, merge):
    ddl = (shop.root / "sink/orders.sql").read_text().replace(" orders ", " raw ")
    shop.write("sink/orders.sql", f"{ddl}CREATE TABLE orders AS raw ENGINE = Merge{merge};")

    materialize(shop.gated(*shop.assets()), instance)

    assert shop.ran() == ["ages", "cohorts"]


@pytest.mark.parametrize(
    ("file", "written", "typo", "blocked"),
    [
        ("sink/orders.sql", "CREATE TABLE kafka", "CREAT TABLE kafka", False),
        ("sink/orders.sql", "CREATE TABLE kafka", "\u200bCREATE TABLE kafka", True),
        ("sink/orders.sql", "MATERIALIZED", "MATERIALISED", True),
        ("migrations/1_orders.sql", "CREATE", "CREAT", False),
    ],
)
def test_a_typo_in_the_ddl_never_turns_a_check_green(shop, instance, file, written, typo, blocked):
    shop.write(file, (shop.root / file).read_text().replace(written, typo))

    materialize(shop.gated(*shop.assets()), instance, "revenue", "ages")

    assert ("revenue" not in shop.ran()) == blocked
    assert not check_of(instance, "revenue").passed
    assert check_of(instance, "ages").passed


def test_loading_and_running_lint_once_and_check_in_one_step(shop, instance, monkeypatch):
    calls, lint = [], Project.lint
    monkeypatch.setattr(Project, "lint", lambda self: calls.append(self) or lint(self))
    monkeypatch.delattr(Project, "warehouse")  # The lint has read the sink DDL already.
    shop.mend()
    defs = shop.gated(*shop.assets())

    materialize(defs, instance)
    result = materialize(defs, instance)

    assert len(calls) == 1
    assert {each.step_key for each in result.get_step_success_events()} == {
        "cdclint_contracts",
        *EVERY_ASSET,
    }


def test_the_sensor_asks_for_the_checks_whenever_a_file_changes(shop):
    defs = with_cdc_contracts(dg.Definitions(assets=shop.assets()), shop.resource(), sensor=True)
    sensor = defs.resolve_sensor_def("cdclint_files_changed")
    cursor, requests = None, []
    for change in (None, None, shop.mend, None, (shop.root / "connector.json").unlink, shop.mend):
        if change:
            change()
        tick = sensor.evaluate_tick(dg.build_sensor_context(cursor=cursor))
        cursor = tick.cursor
        requests.append(len(tick.run_requests))

    assert requests == [1, 0, 1, 0, 1, 1]
    assert sensor.job_name == "cdclint_checks"
