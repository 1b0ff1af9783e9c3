"""The command's arguments and output, on two Postgres databases."""

import json
import os
import subprocess
import sys

import pytest

from cdclint.cli.main import main
from tests.reconcile.pipelines import errors, statements_in

TABLES = """
    CREATE TABLE orders (id int PRIMARY KEY, email text);
    CREATE TABLE items (id int PRIMARY KEY);"""


@pytest.fixture
def shop(databases, monkeypatch):
    source = TABLES + "INSERT INTO orders VALUES (1, 'ann@example.com'), (2, 'b'), (3, 'c')"
    sink = TABLES + "INSERT INTO orders VALUES (1, 'old@example.com'), (3, 'c'), (4, 'd')"
    pair = databases("postgres", "postgres", source, sink)
    monkeypatch.chdir(pair.folder)
    return pair


def run(capsys, *arguments):
    status = main(["reconcile", *arguments])
    return status, *capsys.readouterr()


def test_json_has_the_address_the_count_and_the_keys(shop, capsys):
    status, out, _ = run(capsys, "--format", "json")
    found = [(f["rule"], f.get("column"), f["count"], f["keys"]) for f in json.loads(out)]
    assert status == 1
    assert found == [
        ("rows-extra", None, 1, [[4]]),
        ("rows-missing", None, 1, [[2]]),
        ("values-differ", "email", 1, [[1]]),
    ]
    address = shop.sink_database.server.dsn(shop.sink_database.name).replace("postgres@", "")
    assert {each["file"] for each in json.loads(out)} == {address}


def test_values_are_shown_only_on_request(shop, capsys):
    assert "example.com" not in "".join(run(capsys)[1:])
    assert '1: source "ann@example.com", sink "old@example.com"' in run(capsys, "--show-values")[1]


def test_counts_are_there_for_a_sound_table_too(shop):
    counts = {
        each.sink_table: (each.source_rows, each.missing, each.extra, each.differing, each.columns)
        for each in shop.reconcile().rows
    }
    assert counts == {"public.orders": (3, 1, 1, 1, {"email": 1}), "public.items": (0, 0, 0, 0, {})}


def test_tables_are_chosen_by_name_and_keys_can_be_compared_alone(shop, capsys):
    status, out, _ = run(capsys, "ITEMS", "public.items")
    assert (status, out.splitlines()[0][:3]) == (0, "ok:")
    assert list(errors(shop.reconcile("orders", keys_only=True))) == ["rows-extra", "rows-missing"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ordres"], "did you mean orders?"),
        (["--where", "id > 1; DROP TABLE orders"], "--where: write one condition"),
        (["--where", "id IN (SELECT 1)"], "--where: a subquery"),
        (["--where", "id = 1 AND pg_sleep(9) IS NULL"], "--where: a subquery"),
        (["--where", "'"], "--where: write one condition"),
        (["--where", "nothing = 1"], "it has no copy of nothing"),
        (["--settle", "soon"], "'soon' is not a time"),
        (["--warehouse-url", ""], "--warehouse-url is missing"),
    ],
)
def test_a_bad_request_is_one_line(shop, capsys, arguments, cause):
    status, out, err = run(capsys, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_waiver_of_rows_holds_here_and_is_not_stale_in_other_commands(shop, capsys):
    waivers = (f'[[waiver]]\nrule = "{r}"\nreason = "x"\n' for r in ("rows-extra", "deletes-lost"))
    with (shop.folder / "cdclint.toml").open("a") as settings:
        settings.write(next(waivers))
        settings.flush()
        main(["live"])
        assert "ignore-marker" not in capsys.readouterr().out
        settings.write(next(waivers))
    assert list(errors(shop.reconcile())) == ["rows-missing", "values-differ email"]


def test_a_user_who_can_only_read_is_enough(shop, capsys):
    role = f"{shop.source_database.name}_reader"
    shop.source(f"CREATE ROLE {role} LOGIN; GRANT SELECT ON orders TO {role}")
    url = shop.source_database.server.dsn(shop.source_database.name).replace(
        "postgres@", f"{role}@"
    )
    assert run(capsys, "orders", "--source-url", url)[0] == 1
    status, _, err = run(capsys, "items", "--source-url", url)
    shop.source(f"DROP OWNED BY {role}; DROP ROLE {role}")
    assert (status, "permission denied for table items" in err) == (2, True)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_progress_goes_to_a_terminal_and_not_to_a_log(shop, capsys, monkeypatch):
    assert run(capsys)[2] == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "cdclint", "reconcile", "orders"]
    subprocess.run(command, stderr=terminal, stdout=subprocess.DEVNULL)
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert "public.orders (1 of 1): summing all rows" in shown
    assert shown.endswith("\r\x1b[K")


@pytest.mark.parametrize(
    ("channel", "where"),
    [
        (
            {"signal.enabled.channels": "kafka", "signal.kafka.topic": "s"},
            "key shop on the topic s:",
        ),
        ({"signal.enabled.channels": "file"}, "a line added to file-signals.txt:"),
    ],
)
def test_the_signal_is_for_the_channel_that_the_connector_has(databases, channel, where):
    source = TABLES + "INSERT INTO items VALUES (7)"
    pair = databases("postgres", "postgres", source, TABLES, channel | {"read.only": "true"})
    (finding,) = pair.reconcile().findings
    assert where in finding.fix
    assert json.loads(statements_in(finding, "{"))["data"] == {
        "data-collections": ["public.items"],
        "type": "incremental",
        "additional-conditions": [{"data-collection": "public.items", "filter": '("id" IN (7))'}],
    }
