"""CdcLintComponent, through `dg` and with no Python that names cdclint."""

import json
import os
import subprocess
import sys
from inspect import signature

import dagster as dg
import pytest

from tests.dagster_integration.dbt_project import tool
from tests.dagster_integration.shop import RULE, checked_keys, execute, materialize

COMPONENT = "cdclint_dagster.CdcLintComponent"
DG_TOML = """\
directory_type = "project"

[project]
root_module = "site_defs"
"""
DEFINITIONS = """\
from pathlib import Path

import dagster as dg


@dg.definitions
def defs():
    loaded = dg.load_from_defs_folder(path_within_project=Path(__file__).parent)
    return dg.Definitions.merge(loaded, dg.Definitions(executor=dg.in_process_executor))
"""
ASSETS = """\
import dagster as dg


def note(name):
    with open({log!r}, "a") as log:
        print(name, file=log)


@dg.asset(deps=["clock"])
def sales():
    note("sales")


@dg.asset(deps=["customers"])
def cohorts():
    note("cohorts")


daily = dg.ScheduleDefinition(name="daily", cron_schedule="@daily", target=sales)
"""


@pytest.fixture(autouse=True)
def project(shop):
    shop.write("dg.toml", DG_TOML)
    shop.write("site_defs/__init__.py", "")
    shop.write("site_defs/definitions.py", DEFINITIONS)
    shop.write("site_defs/defs/__init__.py", "")
    shop.write("site_defs/defs/marts/assets.py", ASSETS.format(log=str(shop.root / "ran.log")))


@pytest.fixture
def load(shop, monkeypatch):
    """Loads the project in this process, with the given attributes on the component."""
    monkeypatch.syspath_prepend(shop.root)

    def loaded(**attributes):
        component = {"type": COMPONENT, "attributes": attributes}
        shop.write("site_defs/defs/cdc/defs.yaml", json.dumps(component))
        # The argument is project_root in the oldest releases, and path_within_project later.
        argument = next(iter(signature(dg.load_from_defs_folder).parameters))
        return dg.load_from_defs_folder(**{argument: shop.root})

    yield loaded
    for name in [name for name in sys.modules if name.startswith("site_defs")]:
        del sys.modules[name]


@pytest.fixture
def dg_command(shop, monkeypatch):
    shop.write("user.toml", "[cli.telemetry]\nenabled = false\n")
    monkeypatch.setenv("DG_CLI_CONFIG", str(shop.root / "user.toml"))
    monkeypatch.setenv("PYTHONPATH", str(shop.root), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments, status=0):
        done = subprocess.run(
            [tool("dg"), *arguments], cwd=shop.root, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def test_the_component_gates_its_siblings_and_their_schedules(shop, load, instance):
    defs = load(feeds={"orders": ["sales"]}, sensor=True)

    materialize(defs, instance)
    execute(defs.resolve_job_def(defs.resolve_schedule_def("daily").job_name), instance)

    assert shop.ran() == ["cohorts"]
    assert len(defs.resolve_asset_graph().get(dg.AssetKey("sales")).parent_keys) == 2
    assert defs.resolve_sensor_def("cdclint_files_changed").job_name == "cdclint_checks"


@pytest.mark.parametrize("folder", ["defs", "defs/marts"])
def test_an_asset_made_eager_by_post_processing_is_requested_and_gated(
    shop, load, instance, folder
):
    eager = {"attributes": {"automation_condition": "{{ automation_condition.eager() }}"}}
    settings = {"type": "dagster.DefsFolderComponent", "post_processing": {"assets": [eager]}}
    shop.write(f"site_defs/{folder}/defs.yaml", json.dumps(settings))
    defs = load(feeds={"orders": ["sales"]})
    cursor = dg.evaluate_automation_conditions(defs, instance).cursor
    instance.report_runless_asset_event(dg.AssetMaterialization("clock"))

    tick = dg.evaluate_automation_conditions(defs, instance, cursor=cursor)
    materialize(defs, instance)

    assert tick.total_requested == tick.get_num_requested(dg.AssetKey("sales")) == 1
    assert shop.ran() == ["cohorts"]


@pytest.mark.filterwarnings("ignore:These sink tables feed no asset")
def test_gate_limits_the_component_to_some_folders(shop, load):
    other = "import dagster as dg\n\norders = dg.asset(name='orders')(lambda: 1)\n"
    shop.write("site_defs/defs/other/assets.py", other)

    assert checked_keys(load(gate=["../marts"])) == {"cohorts"}
    with pytest.raises(Exception, match="Error while building") as refusal:
        load(gate=["../mart"])
    assert "../mart is none" in str(refusal.value.__cause__)


def test_a_second_component_is_refused(shop, load):
    shop.write("site_defs/defs/more/defs.yaml", f"type: {COMPONENT}\n")

    with pytest.raises(Exception, match="Error while building") as refusal:
        load()

    assert "takes one CdcLintComponent" in str(refusal.value.__cause__)


def test_dg_lists_scaffolds_and_checks_the_component(shop, dg_command):
    assert COMPONENT in dg_command("list", "components")
    dg_command("scaffold", "defs", COMPONENT, "cdc")
    dg_command("check", "defs")


def test_a_misspelt_attribute_is_refused(load):
    with pytest.raises(Exception, match="Error while loading") as refusal:
        load(snks=[])

    assert "snks" in str(refusal.value.__cause__)


def test_dg_launch_is_blocked_for_python_assets_and_dbt_models(
    shop, dg_command, dbt_project, built
):
    shop.write(
        "site_defs/defs/models/defs.yaml",
        json.dumps(
            {"type": "dagster_dbt.DbtProjectComponent", "attributes": {"project": str(dbt_project)}}
        ),
    )
    shop.write(
        "site_defs/defs/ingest/cdc/defs.yaml",
        f"type: {COMPONENT}\n"
        "attributes:\n"
        "  migrations: migrations\n"
        "  connector: connector.json\n"
        "  sinks: ['clickhouse:sink']\n"
        "  feeds: {orders: [sales, raw/orders]}\n",
    )

    output = dg_command("launch", "--assets", "*", status=1)

    assert RULE in output
    assert shop.ran() == ["cohorts"]
    assert built() == {"stg_customers", "ages"}
