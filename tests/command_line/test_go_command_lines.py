"""The flags, layout and exit codes that command lines written for the Go tool rely on."""

import json

import pytest

from cdclint import __version__
from tests.command_line.shop import ERROR, FLAGS


@pytest.mark.parametrize(
    "line",
    [
        "--migrations db --connector connector.json --sink warehouse",
        "-migrations db -connector connector.json -sink warehouse",
        "--migrations=PostgreSQL:db -connector=connector.json --sink=ClickHouse:./warehouse/",
        "--migrations nowhere --migrations db --connector connector.json --sink warehouse",
        "check --migrations db --connector connector.json --sink warehouse",
        "--migrations db --connector connector.json --sink warehouse --base= --disable=",
        "--migrations db --connector connector.json --sink warehouse a bare word",
    ],
)
def test_every_spelling_gives_the_same_finding(broken, line):
    outcome = broken.run(*line.split())
    header, *body, tally = outcome.out.splitlines()
    assert outcome.status == 1
    assert header == f"error {ERROR} warehouse/001_orders.sql:3"
    assert all(each.startswith("  ") for each in body)
    assert body[-1].startswith("  fix: ")
    assert tally == "1 error(s), 0 warning(s), 0 info"


@pytest.mark.parametrize("word", ["--version", "-version", "version"])
def test_version_needs_no_other_flag(empty, word):
    assert empty.run(word) == (0, f"cdclint {__version__}\n", "")


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (["--conn", "x"], ["unknown flag --conn"]),
        (["--fail-on", "warn"], ["--fail-on", "did you mean warning"]),
        (["--format", "xml"], ["--format", "sarif"]),
        (["--disable", "replica-identiy"], ["did you mean replica-identity"]),
        (["--debezium-version", "new"], ["--debezium-version"]),
        (["--sink", "redshift:warehouse"], ["redshift"]),
        (["--migrations", "oracle:db"], ["oracle"]),
        (["--var", "NAME"], ["NAME=VALUE"]),
        (["--sinc", "x"], ["did you mean --sink?"]),
        (["fix", "--base=x"], ["did you mean --fix?"]),
        (["--base"], ["--base needs a value"]),
        (["stray", "--fail-on", "info"], ["'stray'"]),
    ],
)
def test_a_mistyped_flag_is_refused(shop, extra, words):
    shop.run(*FLAGS, *extra).assert_refused(*words)


def test_with_no_settings_only_the_connector_is_needed(shop):
    (shop.root / "cdclint.toml").unlink()
    assert "No migrations were given" in shop.run("--connector", "connector.json").out
    shop.run("--migrations", "db").assert_refused("--connector")


def test_a_healthy_pipeline_is_one_ok_line(shop):
    assert shop.run(*FLAGS) == (0, "ok: the source, the connector and the sink agree\n", "")
    assert shop.run(*FLAGS, "--format", "json") == (0, "[]\n", "")


def test_without_a_sink_the_source_is_checked_but_never_called_ok(shop):
    outcome = shop.run(*FLAGS[:4])
    assert outcome.status == 0
    assert "ok:" not in outcome.out
    assert "nothing was checked against a sink" in outcome.out


def test_fail_on_sets_the_threshold(shop):
    shop.connector({"table.include.list": r"public\.orders,public\.gone"})
    statuses = [shop.run("--fail-on", level).status for level in ("error", "warning", "info")]
    assert statuses == [0, 1, 1]


def test_json_keeps_the_keys_in_order_and_escapes_html(shop):
    shop.connector({"table.include.list": r"public\.orders,public\.a&b"})
    text = shop.run("--format", "json").out
    (finding,) = json.loads(text)
    assert list(finding)[:6] == ["rule", "severity", "file", "line", "message", "fix"]
    assert text.startswith('[\n  {\n    "rule"')
    assert "a\\u0026b" in text


def test_hidden_findings_are_noted_and_stay_out_of_json(broken):
    note = f"not shown (--disable): {ERROR} 1\n"
    assert broken.run("--disable", ERROR, "--format", "json") == (0, "[]\n", f"cdclint: {note}")
    text = broken.run("--disable", f"replica-identity,{ERROR}").out
    assert text == f"ok: no findings but those of disabled rules\n{note}"


def test_a_marker_acknowledges_its_line(broken):
    path = "warehouse/001_orders.sql"
    marked = f"quantity Int64 -- cdclint:ignore {ERROR}: filled later"
    broken.write(path, broken.read(path).replace("quantity Int64", marked))
    outcome = broken.run()
    assert outcome.status == 0
    assert outcome.out.endswith(f"acknowledged (cdclint:ignore): {ERROR} {path}:3: filled later\n")
