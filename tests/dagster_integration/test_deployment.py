"""The launch paths that need a workspace: the UI's API, backfills, re-execution and the CLI."""

import logging
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest
from dagster._core.remote_origin import InProcessCodeLocationOrigin
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import InProcessWorkspaceLoadTarget
from dagster._daemon.backfill import execute_backfill_iteration
from dagster_graphql.test.utils import execute_dagster_graphql, infer_repository_selector

from tests.dagster_integration.shop import RULE, Shop, check_of

LOCATION = "tests.dagster_integration.location"
ROOT = Path(__file__).parents[2]
AT_ONCE = {
    "telemetry": {"enabled": False},
    "run_coordinator": {"module": "dagster.core.run_coordinator", "class": "DefaultRunCoordinator"},
    "run_launcher": {
        "module": "dagster._core.launcher.sync_in_memory_run_launcher",
        "class": "SyncInMemoryRunLauncher",
    },
}


class Deployment:
    def __init__(self, workspace):
        self.workspace = workspace
        self.instance = workspace.instance

    def mutate(self, name, argument, kind, value):
        query = f"mutation($value: {kind}!) {{ {name}({argument}: $value) {{ __typename }} }}"
        context = self.workspace.create_request_context()
        outcome = execute_dagster_graphql(context, query, {"value": value}).data[name]
        assert outcome["__typename"].endswith("Success")
        return self.instance.get_runs(limit=1)

    def launch(self, job, config=None, **selection):
        repository = infer_repository_selector(self.workspace.create_request_context())
        value = {"selector": {**repository, "jobName": job, **selection}, "runConfigData": config}
        [run] = self.mutate("launchRun", "executionParams", "ExecutionParams", value)
        return run

    def reexecute(self, run, strategy):
        value = {"parentRunId": run.run_id, "strategy": strategy}
        [run] = self.mutate("launchRunReexecution", "reexecutionParams", "ReexecutionParams", value)
        return run

    def backfill(self, *names):
        value = {"assetSelection": keys(*names), "partitionNames": ["north", "south"]}
        self.mutate("launchPartitionBackfill", "backfillParams", "LaunchBackfillParams", value)
        assert not any(execute_backfill_iteration(self.workspace, logging.getLogger()))


def keys(*names):
    return [{"path": [name]} for name in names]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """Dagster loads a location once a process, so its shop lasts for all of these tests."""
    shop = Shop(tmp_path_factory.mktemp("shop")).create()
    target = LoadableTargetOrigin(module_name=LOCATION, working_directory=str(ROOT))
    with pytest.MonkeyPatch.context() as patch, dg.instance_for_test(AT_ONCE) as instance:
        patch.setenv("SHOP", str(shop.root))
        origin = InProcessWorkspaceLoadTarget(InProcessCodeLocationOrigin(target))
        with WorkspaceProcessContext(instance, origin) as workspace:
            yield shop, Deployment(workspace)


@pytest.fixture
def shop(loaded):
    return loaded[0].create()


@pytest.fixture
def deployment(loaded):
    loaded[1].instance.wipe()
    return loaded[1]


@pytest.mark.parametrize("strategy", ["FROM_FAILURE", "FROM_ASSET_FAILURE", "ALL_STEPS"])
def test_reexecution_is_blocked_until_the_fix(shop, deployment, strategy):
    run = deployment.launch("__ASSET_JOB", assetSelection=keys("revenue", "forecast"))
    again = deployment.reexecute(run, strategy)
    assert (run.is_failure, again.is_failure, shop.ran()) == (True, True, [])

    shop.mend()

    assert deployment.reexecute(again, strategy).is_success
    assert shop.ran() == ["forecast", "revenue"]
    assert check_of(deployment.instance, "revenue").passed


def test_a_run_that_goes_on_after_a_failed_step_builds_only_what_is_healthy(shop, deployment):
    lenient = {"step_dependency_config": {"require_upstream_step_success": False}}
    names = "revenue", "forecast", "stg_orders", "stg_customers", "order_report", "customer_report"

    deployment.launch(
        "__ASSET_JOB", {"execution": {"config": lenient}}, assetSelection=keys(*names)
    )

    assert shop.ran() == ["customer_report"]


def test_a_backfill(shop, deployment):
    deployment.backfill("regional_revenue", "regional_ages")

    assert shop.ran() == ["regional_ages", "regional_ages"]
    assert not check_of(deployment.instance, "regional_revenue").passed


def test_a_backfill_in_one_run(shop, deployment):
    deployment.backfill("revenue_at_once")

    assert shop.ran() == []
    assert not check_of(deployment.instance, "revenue_at_once").passed


def test_the_multiprocess_executor(shop, deployment):
    assert deployment.launch("in_processes").is_failure

    assert shop.ran() == ["ages"]
    assert not check_of(deployment.instance, "revenue").passed


def test_dagster_asset_materialize(shop, deployment):
    command = ["-m", "dagster", "asset", "materialize", "-m", LOCATION, "--select", "+revenue"]

    done = subprocess.run([sys.executable, *command], cwd=ROOT, capture_output=True, text=True)

    assert done.returncode == 1
    assert RULE in done.stderr
    assert shop.ran() == []
