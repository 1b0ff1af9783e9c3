from tests.command_line.shop import ERROR, WAREHOUSE, queue

USE = ("--baseline", "base.json")


def test_accepts_todays_findings_and_counts_them(broken):
    assert broken.run("--write-baseline", "base.json").status == 0
    outcome = broken.run(*USE)
    assert outcome.status == 0
    assert outcome.out == "ok: no findings but those in the baseline\nnot shown (--baseline): 1\n"


def test_survives_moved_lines_renamed_files_and_another_folder(broken, monkeypatch):
    broken.connector({"column.include.list": r"public\.orders\.id,public\.orders\.quantiy"})
    broken.run("--write-baseline", "base.json")
    broken.append("cdclint.toml", 'baseline = "base.json"\nfail-on = "info"\n')
    (broken.root / "warehouse/001_orders.sql").unlink()
    broken.write("warehouse/1_all.sql", "\n\n" + WAREHOUSE)
    broken.write("connector.json", "\n\n" + broken.read("connector.json"))
    monkeypatch.chdir(broken.root / "db")
    assert broken.run().status == 0


def test_a_new_finding_of_the_same_rule_still_fails(broken):
    broken.run("--write-baseline", "base.json")
    broken.connector({"column.include.list": r"public\.orders\.id"})
    broken.write("warehouse/001_orders.sql", queue("orders", "id", "quantity", "note"))
    assert [each["column"] for each in broken.findings(*USE)] == ["note"]


def test_a_finding_that_grew_more_severe_is_new(broken):
    settings = broken.read("cdclint.toml")
    broken.append("cdclint.toml", f'[severity]\n{ERROR} = "warning"\n')
    broken.run("--write-baseline", "base.json")
    broken.write("cdclint.toml", settings)
    assert broken.rules(*USE) == [ERROR]


def test_writing_it_again_keeps_what_it_hid(broken):
    broken.append("cdclint.toml", 'baseline = "base.json"\n')
    broken.run("--write-baseline", "base.json")
    first = broken.read("base.json")
    broken.run("--write-baseline", "base.json")
    assert broken.read("base.json") == first
    assert ERROR in first


def test_no_other_file_is_overwritten_or_taken_for_one(broken):
    before = broken.read("connector.json")
    broken.run("--write-baseline", "connector.json").assert_refused("not overwritten")
    assert broken.read("connector.json") == before
    broken.run("--baseline", "connector.json").assert_refused("--write-baseline")
    broken.write("base.json", '{"cdclint": "baseline", "version": 3}')
    broken.run(*USE).assert_refused("format version")
