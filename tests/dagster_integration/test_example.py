"""The example, as its README tells a reader to run it."""

import json
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager

from cdclint.cli.main import main
from tests.dagster_integration.shop import RULE
from tests.support.systems import require


def run(example, *arguments):
    require(find_spec("chdb"), "chdb")
    command = [sys.executable, example / "run.py", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def apply_the_readmes_fix(example):
    readme = (example / "README.md").read_text()
    before, after = re.search(r"```diff\n-(.*)\n\+(.*)\n", readme).groups()
    connector = example / "cdc/connector.json"
    connector.write_text(connector.read_text().replace(before, after))


def test_one_asset_is_blocked_and_the_others_are_built(example):
    output = run(example)

    assert re.findall(r"^(\w+) +(\w+)$", output, re.MULTILINE) == [
        ("built", "customers_by_country"),
        ("built", "low_stock"),
        ("BLOCKED", "daily_revenue"),
    ]
    assert "country GB, customers 2" in output
    assert f"error {RULE} warehouse/orders.sql:5" in output


def test_after_the_fix_the_revenue_is_net_of_discounts(example):
    apply_the_readmes_fix(example)

    output = run(example)

    assert "BLOCKED" not in output
    assert "day 2026-03-02, revenue 149" in output


@pytest.mark.parametrize(
    "lists",
    [{}, {"column.include.list": r"PUBLIC\.orders\..*, public.(customers|products).*"}],
    ids=str,
)
def test_any_valid_column_list_builds_every_asset(example, lists):
    connector = example / "cdc/connector.json"
    config = json.loads(connector.read_text())["config"]
    del config["column.include.list"]
    connector.write_text(json.dumps({"name": "shop", "config": config | lists}))

    assert "day 2026-03-02, revenue 149" in run(example)


def test_renaming_a_column_that_the_view_reads_blocks_the_revenue(example):
    apply_the_readmes_fix(example)
    rename = "ALTER TABLE orders RENAME COLUMN total_cents TO gross_cents;"
    (example / "db/migrations/0003_rename.sql").write_text(rename)
    connector = example / "cdc/connector.json"
    connector.write_text(connector.read_text().replace("total_cents", "gross_cents"))

    output = run(example)

    assert re.findall(r"^BLOCKED +(\w+)$", output, re.MULTILINE) == ["daily_revenue"]
    assert "error sink-column-unknown warehouse/orders.sql:4" in output
    assert "db/migrations/0003_rename.sql:1 renames total_cents to gross_cents" in output


def test_the_running_shop_shows_drift_and_rows_that_differ(example):
    output = run(example, "--live")

    assert "warning sink-drift warehouse/products.sql:12" in output
    require("$ cdclint reconcile" in output, "PostgreSQL")
    assert "customers lacks 1 of the 4 rows" in output
    assert "discount_cents in 3 of the 4 rows" in output


def test_the_command_line_gives_the_same_finding(example, monkeypatch, capsys):
    monkeypatch.chdir(example)

    assert main([]) == 1
    assert f"error {RULE} warehouse/orders.sql:5" in capsys.readouterr().out
    apply_the_readmes_fix(example)
    assert main(["--fail-on", "warning"]) == 0


def test_cdclint_is_never_asked_of_a_package_index(example):
    dependencies = ProjectMetadata(str(example), PluginManager()).core.dependencies

    assert f"cdclint[dagster] @ {example.parent.as_uri()}" in dependencies


def test_the_workflow_passes_actionlint(example):
    actionlint = require(shutil.which("actionlint"), "actionlint")

    subprocess.run([actionlint, example / ".github/workflows/branch-deployment.yml"], check=True)
