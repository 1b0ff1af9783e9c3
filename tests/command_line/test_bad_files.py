"""Files that cannot be read, and processes that end early."""

import json
import os
import signal
import subprocess
import sys

import pytest

from cdclint.project.options import parse_sql_input
from cdclint.project.text import SIZE_LIMIT
from tests.command_line.shop import ERROR, FLAGS, MIGRATION, PASSWORD, WAREHOUSE

INPUTS = ["db/001_orders.sql", "connector.json", "warehouse/001_orders.sql", "cdclint.toml"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and signals")


@pytest.mark.parametrize("path", INPUTS)
@pytest.mark.parametrize("encoding", ["utf-16-le", "binary"])
def test_what_is_not_text_is_named(shop, path, encoding):
    shop.write(
        path, bytes(range(256)) if encoding == "binary" else shop.read(path).encode(encoding)
    )
    shop.run().assert_refused(path, "UTF-8")


@pytest.mark.parametrize("path", INPUTS)
def test_a_bom_and_crlf_change_nothing(broken, path):
    clean = broken.run()
    broken.write(path, "\ufeff" + broken.read(path).replace("\n", "\r\n"))
    assert broken.run() == clean


@pytest.mark.parametrize("path", INPUTS)
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_changes_nothing(broken, path, encoding):
    clean = broken.run()
    broken.write(path, ("\ufeff" + broken.read(path)).encode(encoding))
    assert broken.run() == clean


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_accents_are_read_whatever_charset_the_sql_names(shop, encoding):
    sql = "-- créé par René, CHARSET=latin1\nALTER TABLE orders ADD größe int;"
    shop.write("db/002.sql", sql.encode(encoding))
    assert "größe" in shop.run("trace", "orders.größe").out


@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "latin-1"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]
)
def test_a_fix_keeps_the_encoding(broken, mark, encoding):
    text = mark + broken.read("connector.json").replace("{", '{"note": "René", ', 1)
    broken.write("connector.json", text)
    broken.run("--fix")
    fixed = broken.read("connector.json")
    broken.write("connector.json", text.encode(encoding))
    broken.run("--fix")
    assert fixed != text
    assert (broken.root / "connector.json").read_bytes() == fixed.encode(encoding)


def test_a_fix_that_the_encoding_cannot_hold_changes_nothing(broken):
    broken.write("db/001_orders.sql", MIGRATION.replace("quantity", '"名"'))
    broken.write("warehouse/001_orders.sql", WAREHOUSE.replace("quantity", "`名`"))
    saved = broken.read("connector.json").replace("{", '{"note": "René", ', 1).encode("latin-1")
    broken.write("connector.json", saved)
    broken.run("--fix").assert_refused("connector.json", "save it as UTF-8")
    assert (broken.root / "connector.json").read_bytes() == saved


def test_a_file_over_the_limit_is_not_read(shop):
    os.truncate("db/001_orders.sql", SIZE_LIMIT + 1)
    shop.run().assert_refused("db/001_orders.sql", "128 MB")


@pytest.mark.parametrize(("link", "target"), [("db/again", "."), ("db/002.sql", "002.sql")])
def test_a_loop_of_links_is_named(shop, link, target):
    (shop.root / link).symlink_to(target)
    shop.run().assert_refused(link, "loop")


@pytest.mark.parametrize("flag", ["--migrations", "--sink", "--connector"])
def test_an_empty_folder_or_a_missing_path_is_named(shop, flag):
    (shop.root / "hollow").mkdir()
    shop.run(*FLAGS, flag, "hollow").assert_refused("hollow: ")
    shop.run(*FLAGS, flag, "gone").assert_refused("gone: no such file")


def test_cut_json_is_named_without_its_password(shop):
    shop.write("connector.json", shop.read("connector.json").partition('"plugin')[0][:-7])
    shop.run().assert_refused("connector.json")


def test_a_database_url_is_not_echoed(shop):
    shop.run(*FLAGS, "--migrations", f"postgres://u:{PASSWORD}@db/x").assert_refused("URL")


def test_paths_with_spaces_and_accents(broken):
    (broken.root / "warehouse").rename(broken.root / "entrepôt de données")
    (finding,) = broken.findings(*FLAGS[:4], "--sink", "clickhouse:entrepôt de données")
    assert finding["file"] == "entrepôt de données/001_orders.sql"


@pytest.mark.parametrize(
    ("written", "dialect", "path"),
    [
        (r"C:\db", None, r"C:\db"),
        ("C:/db", None, "C:/db"),
        ("mysql:D:/db", "mysql", "D:/db"),
        ("./a:b", None, "a:b"),
    ],
)
def test_a_drive_letter_is_no_dialect(written, dialect, path):
    parsed = parse_sql_input(written)
    assert (parsed.dialect, parsed.path) == (dialect, path.replace(os.sep, "/"))


def test_migrations_from_standard_input(broken):
    process = broken.start(*FLAGS, "--migrations", "-", "--format=json", stdin=subprocess.PIPE)
    out, _ = process.communicate(MIGRATION)
    assert (process.returncode, json.loads(out)[0]["rule"]) == (1, ERROR)


@posix_only
def test_a_closed_pipe_is_quiet_and_keeps_the_exit_code(broken):
    reader, writer = os.pipe()
    os.close(reader)
    process = broken.start(stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 1)


@posix_only
def test_ctrl_c_is_quiet(shop):
    os.mkfifo("slow.sql")
    process = shop.start(
        *FLAGS,
        "--migrations=slow.sql",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with (shop.root / "slow.sql").open("w"):  # Opens once cdclint is waiting to read.
        process.send_signal(signal.SIGINT)
    assert (process.communicate(), process.returncode) == (("", ""), 130)


def test_ctrl_c_during_the_imports_is_quiet(shop):
    shop.write("dataclasses.py", "raise KeyboardInterrupt")  # `python -m` finds this one first.
    process = shop.start()
    assert (process.communicate(), process.returncode) == (("", ""), 130)


@pytest.mark.parametrize("line", ["--help", "--version", "trace -h", "schema --migrations db"])
def test_light_commands_import_nothing_heavy(shop, line):
    process = shop.start(*line.split(), python=["-X", "importtime"])
    out, err = process.communicate()
    imported = {each.rpartition("|")[2].strip() for each in err.splitlines()}
    assert (process.returncode, bool(out)) == (0, True)
    assert "cdclint.cli.main" in imported
    assert imported.isdisjoint({"sqlglot", "pydantic", "git", "dagster", "yaml", "regex"})


def test_an_empty_migration_leaves_no_file_open(shop):
    shop.write("db/002_empty.sql", "")
    process = shop.start(python=("-W", "always::ResourceWarning"))
    assert (process.communicate()[1], process.returncode) == ("", 0)
