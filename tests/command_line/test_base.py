"""Reading `--base` from git."""

import shutil
import subprocess

from tests.command_line.shop import FLAGS

RULE = "schema-before-connector"


def test_the_finding_cites_the_commit(shop):
    commit = shop.add_undecided_column()
    (finding,) = shop.findings("--base", "main")
    assert (finding["rule"], finding["file"]) == (RULE, "db/002_coupon.sql")
    assert commit[:12] in finding["message"]
    assert shop.rules() == []


def test_from_a_subfolder_of_a_monorepo(shop, monkeypatch):
    folder = "services/café shop"
    shutil.copytree(shop.root, shop.root / folder, ignore=shutil.ignore_patterns("services"))
    shop.add_undecided_column(folder)
    monkeypatch.chdir(shop.root / folder)
    assert shop.rules(*FLAGS, "--base", "HEAD") == [RULE]
    monkeypatch.chdir(shop.root / folder / "warehouse")
    assert [each["file"] for each in shop.findings("--base", "HEAD")] == ["../db/002_coupon.sql"]


def test_in_a_linked_worktree(shop, monkeypatch):
    shop.add_undecided_column()
    shop.commit()
    shop.git("worktree", "add", "-q", "../linked")
    monkeypatch.chdir(shop.root.parent / "linked")
    assert shop.rules("--base", "HEAD~1") == [RULE]


def test_migrations_behind_a_link(shop):
    (shop.root / "db").rename(shop.root / "real")
    (shop.root / "db").symlink_to("real")
    shop.add_undecided_column()
    assert shop.rules("--base", "HEAD") == [RULE]


def test_a_pipeline_that_is_new_since_the_base_is_quiet(empty):
    empty.write("README", "")
    empty.commit()
    empty.lay_out()
    assert empty.run("--base", "HEAD").out.startswith("ok: ")


def test_a_shallow_clone_is_told_a_fetch_that_works(shop, monkeypatch):
    shop.add_undecided_column()
    shop.git("switch", "-qc", "feature")
    shop.commit()
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), "../clone")
    monkeypatch.chdir(shop.root.parent / "clone")
    outcome = shop.run("--base", "origin/main")
    outcome.assert_refused("shallow clone", "git fetch --depth=1")
    subprocess.run(outcome.err.split("`")[1].split(), check=True, capture_output=True)
    assert shop.rules("--base", "origin/main") == [RULE]


def test_a_bad_base_is_refused_unless_the_rule_is_disabled(shop):
    shop.run("--base", "main").assert_refused("not in a git repository")
    shop.commit()
    shop.run("--base", "--output=x").assert_refused("name a commit")
    shop.run("--base", "a;b").assert_refused("git fetch origin 'a;b:a;b'")
    assert shop.run("--base", "nope", "--disable", RULE).status == 0


def test_the_number_of_processes_does_not_grow_with_the_files(shop, monkeypatch):
    for number in range(3, 60):
        shop.write(f"db/{number:03}_more.sql", f"CREATE TABLE t{number} (id int PRIMARY KEY);")
    shop.add_undecided_column()
    started = []
    start = subprocess.Popen.__init__

    def counted(process, command, **options):
        started.append(command)
        start(process, command, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", counted)
    assert shop.rules("--base", "HEAD") == [RULE]
    assert 0 < len(started) <= 6
