"""The README's commands, run on a copy of the example. `.ci/run` runs the one that installs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cdclint.rules import RULES

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "example_project", tmp_path / "example_project")
    return tmp_path


def shell(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path}
    return subprocess.run(
        command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
    )


def test_the_example_blocks_one_asset_and_builds_the_others(clone):
    command = re.search(r"'\.\[example\]' && (.+)", README)[1]
    outcomes = re.findall(r"^(built|BLOCKED) +(\w+)", shell(command, clone).stdout, re.M)
    assert sorted(outcomes) == [
        ("BLOCKED", "daily_revenue"),
        ("built", "customers_by_country"),
        ("built", "low_stock"),
    ]


def test_the_finding_is_what_the_command_prints(clone):
    command, output = re.search(r"```console\n\$ (.*?)\n(.*?)```", README, re.S).groups()
    run = shell(command, clone)
    assert (run.returncode, run.stdout) == (1, output)


def test_the_first_steps_take_a_repository_from_nothing_to_green(clone):
    repository = clone / "example_project"
    (repository / "cdclint.toml").unlink()
    commands = re.findall(r"^(cdclint.*?) +#", README, re.M)
    assert [shell(command, repository).returncode for command in commands] == [0, 1, 0, 0, 0, 0]


def test_the_symptoms_name_real_rules():
    table = (ROOT / "docs/symptoms.md").read_text("utf-8")
    assert set(re.findall(r"`([a-z-]+)`", table)) < {rule.name for rule in RULES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")
    ):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((path, anchor))
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
