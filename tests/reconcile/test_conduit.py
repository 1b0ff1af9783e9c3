"""`live` and `reconcile` on a Conduit pipeline between two Postgres databases."""

import json

import pytest

from tests.command_line.test_conduit import TABLE, pipeline
from tests.generate.commands import cdclint


@pytest.fixture
def pair(databases, monkeypatch):
    pair = databases("postgres", "postgres", f"{TABLE} INSERT INTO claims VALUES (1, 'a')", TABLE)
    monkeypatch.chdir(pair.folder)
    (pair.folder / "pipeline.yaml").write_text(pipeline({"logrepl.slotName": "cover"}))
    return pair


def found(command, rule):
    printed = cdclint(command, "--connector", "pipeline.yaml", "--format", "json")
    return [each for each in json.loads(printed.out) if each["rule"] == rule]


def test_live_looks_for_its_slot(pair):
    assert any("no slot cover" in each["message"] for each in found("live", "not-checked"))


def test_the_repair_is_no_signal(pair):
    (missing,) = found("reconcile", "rows-missing")
    assert "update them at the source" in missing["fix"]
