"""The manual's examples work as they are printed."""

import re
from pathlib import Path

import pytest

from cdclint.cli.flags import COMMANDS
from cdclint.project.settings_schema import SettingsTable
from tests.command_line.shop import SETTINGS
from tests.support.corpus import CORPUS, lay_out

DOCS = Path(__file__).parents[2] / "docs"
CLI_PAGE, SETTINGS_PAGE = ((DOCS / name).read_text("utf-8") for name in ("cli.md", "settings.md"))


def test_every_flag_and_key_is_described():
    flags = {f"--{flag.name}" for command in COMMANDS.values() for flag in command.flags}
    keys = {f"`{field.alias}`" for field in SettingsTable.model_fields.values()} - {"`pipeline`"}
    assert flags <= set(re.findall(r"--[a-z-]+", CLI_PAGE))
    assert keys <= set(re.findall(r"`[a-z-]+`", SETTINGS_PAGE))


def test_the_trace_is_what_the_command_prints(empty):
    command, output = re.search(r"```console\n\$ cdclint (.*?)\n(.*?)```", CLI_PAGE, re.S).groups()
    lay_out(CORPUS / "include-list-typo", empty.root)
    assert empty.run(*command.split()).out == output


@pytest.mark.parametrize("text", re.findall(r"```toml\n(.*?)```", SETTINGS_PAGE, re.S))
def test_each_example_of_settings_runs(shop, text):
    shop.write("cdclint.toml", text if "migrations" in text else SETTINGS + text)
    chosen = ["--pipeline", "shop"] if "[[pipeline]]" in text else []
    assert shop.run(*chosen).status == 0
