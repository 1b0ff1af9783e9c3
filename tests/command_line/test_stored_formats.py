"""Files that a release wrote still open. Both were made from one pipeline, and are never edited."""

import json
from pathlib import Path

import pytest

from cdclint import Project
from cdclint.rules.rule import Rule

STORED = Path(__file__).parent / "stored"
ACCEPTED = {
    "captured-column-missing",
    "connector-invalid",
    "connector-option-ignored",
    "ignore-marker",
    "migration-numbering",
    "schema-before-connector",
    "sink-column-not-captured",
}
USE = ("--base", "HEAD", "--baseline", "baseline.json", "--var", "PREFIX=shop")


@pytest.fixture
def unpacked(empty):
    """The bundle's pipeline as a repository, with the baseline of format 1."""
    bundle = json.loads(next(STORED.glob("bundle-1/*")).read_text("utf-8"))
    for path, text in bundle["base_files"]["texts"].items():
        empty.write(path, text)
    empty.commit()
    for path, text in bundle["files"]["texts"].items():
        empty.write(path, text)
    settings = 'migrations = "migrations"\nconnector = "connector.json"\nsink = "sink"\n'
    empty.write("cdclint.toml", f'{settings}debezium-version = "3.6"\n')
    empty.write("baseline.json", (STORED / "baseline-1.json").read_bytes())
    return empty


@pytest.fixture
def reword(monkeypatch):
    """Gives every message another wording, as a later release may."""
    finding = Rule.finding

    def reworded(rule, location, message, *rest, **keywords):
        return finding(rule, location, f"In other words: {message.upper()}", *rest, **keywords)

    return lambda: monkeypatch.setattr(Rule, "finding", reworded)


def test_a_bundle_of_format_1_opens_whole():
    report = Project(STORED / "bundle-1").lint()
    assert {each.rule for each in report.findings} == ACCEPTED
    assert [each.reason for each in report.acknowledged] == ["The mailer looks it up"]
    assert {each.severity for each in report.findings if each.column == "coupon"} == {"error"}
    assert (report.fail_on, len(report.base)) == ("warning", 40)


@pytest.mark.parametrize("version", [1, 2])
def test_a_baseline_outlives_a_new_wording(unpacked, reword, version):
    if version == 2:
        unpacked.run(*USE, "--write-baseline", "baseline.json")
    assert json.loads(unpacked.read("baseline.json"))["version"] == version
    assert unpacked.findings(*USE) == []
    reword()
    assert {each["rule"] for each in unpacked.findings(*USE, "--baseline=")} == ACCEPTED
    assert unpacked.findings(*USE) == []


def test_a_baseline_of_format_1_accepts_no_further_finding(unpacked):
    unpacked.connector(unpacked.config() | {"poll.interval.ms": "soon"}, name="shop-source")
    (new,) = unpacked.findings(*USE)
    assert "poll.interval.ms" in new["message"]


def test_a_fault_in_another_option_is_new_though_the_accepted_one_is_gone(unpacked):
    unpacked.run(*USE, "--write-baseline", "baseline.json")
    unpacked.connector(unpacked.config() | {"max.batch.size": "9", "poll.interval.ms": "soon"})
    assert unpacked.rules(*USE) == ["connector-invalid"]
