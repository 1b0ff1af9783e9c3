"""CdcLintComponent, through `dg` and with no Python that names cdclint."""

import subprocess

import pytest

from tests.dagster_integration.dbt_project import new_warehouse, tool, write_project
from tests.dagster_integration.shop import RULE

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


@dg.asset
def sales():
    note("sales")


@dg.asset(deps=["customers"])
def cohorts():
    note("cohorts")


daily = dg.ScheduleDefinition(name="daily", cron_schedule="@daily", target=sales)
"""


@pytest.fixture
def dg_command(shop, monkeypatch):
    shop.write("dg.toml", DG_TOML)
    shop.write("site_defs/__init__.py", "")
    shop.write("site_defs/definitions.py", DEFINITIONS)
    shop.write("site_defs/defs/__init__.py", "")
    shop.write("user.toml", "[cli.telemetry]\nenabled = false\n")
    monkeypatch.setenv("DG_CLI_CONFIG", str(shop.root / "user.toml"))
    monkeypatch.setenv("PYTHONPATH", str(shop.root), prepend=":")
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments, status=0):
        done = subprocess.run(
            [tool("dg"), *arguments], cwd=shop.root, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def test_dg_lists_scaffolds_and_checks_the_component(shop, dg_command):
    shop.write("site_defs/defs/assets.py", ASSETS.format(log=""))

    assert COMPONENT in dg_command("list", "components")
    dg_command("scaffold", "defs", COMPONENT, "cdc")
    dg_command("check", "defs")

    shop.write("site_defs/defs/cdc/defs.yaml", f"type: {COMPONENT}\nattributes:\n  snks: []\n")
    assert "snks" in dg_command("check", "yaml", status=1)


def test_dg_launch_is_blocked_for_python_assets_and_dbt_models(shop, dg_command, monkeypatch):
    write_project(shop.root / "dbt")
    built = new_warehouse(shop, monkeypatch)
    shop.write("site_defs/defs/marts/assets.py", ASSETS.format(log=str(shop.root / "ran.log")))
    shop.write(
        "site_defs/defs/models/defs.yaml",
        "type: dagster_dbt.DbtProjectComponent\n"
        "attributes: {project: '{{ context.project_root }}/dbt'}\n",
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
