"""The GitHub action and the pre-commit hooks."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml

from tests.command_line.shop import ERROR
from tests.support.systems import require

PROJECT = Path(__file__).parents[2]
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text("utf-8"))
LINT = ACTION["runs"]["steps"][-1]
DIFF_RULE = "schema-before-connector"

# Stands in for `python -m venv`: its pip notes what it is asked for, and its cdclint is this one.
PYTHON = f"""\
#!/bin/sh
mkdir -p "$4/bin" && cd "$4/bin"
echo 'for last; do :; done; echo "$last" > "$RUNNER_TEMP/installed"; exit ${{PIP_STATUS:-0}}' > pip
echo 'exec "{sys.executable}" -m cdclint "$@"' > cdclint
chmod +x pip cdclint
"""


class Runner:
    """Runs the action's script as GitHub does, with each expression filled in."""

    def __init__(self, shop):
        self.temp = shop.root.parent / "runner"
        shop.write("../runner/python", PYTHON)
        shop.write("../runner/script", LINT["run"])
        (self.temp / "python").chmod(0o755)

    def run(self, inputs, pull_request_base="", **environment):
        defaults = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
        context = {f"inputs.{name}": value for name, value in (defaults | inputs).items()} | {
            "github.event.pull_request.base.sha": pull_request_base,
            "github.action_path": str(PROJECT),
            "github.server_url": "https://github.example",
            "github.action_repository || github.repository": "owner/cdclint",
            "steps.python.outputs.python-path": str(self.temp / "python"),
        }
        for name, template in LINT["env"].items():
            environment[name] = re.sub(r"\$\{\{ (.*?) }}", lambda m: context[m[1]], template)
        environment |= {
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_WORKSPACE": str(Path.cwd()),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
        }
        bash = require(shutil.which("bash"), "bash")
        command = [bash, "--noprofile", "--norc", "-eo", "pipefail", self.temp / "script"]
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
        assert self.read("output").splitlines()[-1] == f"exit-code={done.returncode}"
        return done

    def read(self, name):
        return (self.temp / name).read_text("utf-8").strip()


@pytest.fixture
def runner(shop):
    return Runner(shop)


def test_the_go_tools_inputs_give_annotations_a_summary_and_the_exit_code(runner, broken):
    broken.write("more sinks/a.sql", "CREATE TABLE other (id Int64) ENGINE = Null;")
    done = runner.run(
        {
            "migrations": "../db",
            "connector": "../connector.json",
            "sink": "\n  clickhouse:.\r\n../more sinks \n",
            "disable": "replica-identity,deletes-lost",
            "working-directory": "warehouse",
        }
    )
    assert done.returncode == 1
    assert f"::error file=warehouse/001_orders.sql,line=3,title={ERROR}::" in done.stdout
    assert "::notice file=more sinks/a.sql" in done.stdout
    assert runner.read("summary").startswith("## cdclint: 1 error(s)")
    assert runner.read("installed") == str(PROJECT)


def test_a_version_is_installed_from_its_tag(runner):
    assert runner.run({"version": "v1.2.0"}).returncode == 0
    assert runner.read("installed") == "git+https://github.example/owner/cdclint@v1.2.0"


def test_a_run_that_cannot_be_made_gives_2(runner):
    assert runner.run({}, PIP_STATUS="1").returncode == 2
    assert runner.run({"working-directory": "gone"}).returncode == 2


def test_inputs_are_data(runner, shop):
    shop.commit()
    assert "${{" not in LINT["run"]
    text = "$(touch made); `touch made`\" ' *"
    done = runner.run({"migrations": text, "connector": "connector.json", "base": text})
    assert done.returncode == 2
    assert f"cdclint: {text}: no such file" in done.stderr
    assert not (shop.root / "made").exists()


def test_the_base_is_fetched_into_a_shallow_clone(runner, shop, monkeypatch):
    base = shop.add_undecided_column()
    shop.git("switch", "-qc", "feature")
    shop.commit()
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), "../clone")
    monkeypatch.chdir(shop.root.parent / "clone")
    assert DIFF_RULE in runner.run({}, pull_request_base=base).stdout
    assert DIFF_RULE in runner.run({"base": "origin/main"}).stdout
    assert DIFF_RULE not in runner.run({"base": "none"}, pull_request_base=base).stdout
    lost = runner.run({"base": "gone"})
    assert (lost.returncode, "diff rules are skipped" in lost.stdout) == (0, True)


def test_a_base_that_origin_lacks_is_taken_from_the_clone(runner, shop):
    shop.add_undecided_column()
    assert DIFF_RULE in runner.run({"base": "main"}).stdout


def test_actionlint_accepts_the_workflow_in_the_manual(empty):
    actionlint = require(shutil.which("actionlint"), "actionlint")
    workflow = re.search(r"```yaml\n(.*?)```", (PROJECT / "docs/ci.md").read_text("utf-8"), re.S)[1]
    empty.write(".github/workflows/cdc.yml", workflow)
    empty.write("tools/cdclint/action.yml", (PROJECT / "action.yml").read_bytes())
    empty.git("init", "-q")
    done = subprocess.run([actionlint], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_hooks_are_valid_and_their_commands_run(broken):
    manifest = PROJECT / ".pre-commit-hooks.yaml"
    check, fix = (shlex.split(hook["entry"]) for hook in yaml.safe_load(manifest.read_bytes()))
    assert [broken.run(*words[1:]).status for words in (check, fix, check)] == [1, 0, 0]
    require(find_spec("pre_commit"), "pre-commit")
    command = [sys.executable, "-m", "pre_commit", "validate-manifest", manifest]
    environment = os.environ | {"PRE_COMMIT_HOME": str(broken.root.parent / "cache")}
    assert subprocess.run(command, env=environment).returncode == 0
