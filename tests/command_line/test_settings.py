import pytest

from tests.command_line.shop import ERROR, FLAGS, PASSWORD, SETTINGS, queue


def test_found_upward_with_paths_from_the_current_folder(broken, monkeypatch):
    monkeypatch.chdir(broken.root / "warehouse")
    assert [each["file"] for each in broken.findings()] == ["001_orders.sql"]


def test_in_pyproject_and_past_one_that_has_no_table(broken, monkeypatch):
    (broken.root / "cdclint.toml").unlink()
    broken.write("pyproject.toml", f'[project]\nname = "x"\n\n[tool.cdclint]\n{SETTINGS}')
    broken.write("app/pyproject.toml", '[project]\ndependencies = ["cdclint"]\n')
    monkeypatch.chdir(broken.root / "app")
    assert broken.rules() == [ERROR]


def test_saved_on_windows(broken):
    broken.write("cdclint.toml", "\ufeff" + SETTINGS.replace("\n", "\r\n"))
    assert broken.rules() == [ERROR]


def test_with_none_the_message_says_how_to_begin(empty):
    empty.run().assert_refused("cdclint init", "--migrations")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('fail_on = "info"', ["cdclint.toml:6", "fail_on", "did you mean fail-on"]),
        ('fail-on = "warn"', ["cdclint.toml:6", "did you mean warning"]),
        ('[severity]\ndelete-lost = "error"', ["cdclint.toml:7", "did you mean deletes-lost"]),
        ('[[waiver]]\nrule = "deletes-lost"', ["waiver.reason", "required"]),
        ('[[waiver]]\nrule = "deletes-lost"\nreason = " "', ["cdclint.toml:8", "empty"]),
        ('[[waiver]]\nreason = "all of it"', ["name a rule, a table or a column"]),
        ('[waiver]\nreason = "x"', ["double brackets"]),
        ('[[consumer]]\nname = "a"\ntopic = "b"\ncolums = []', ["did you mean columns"]),
        ('[[waiver]]\nreason = "x"\nfail-on = "info"', ["belongs at the top"]),
        (f'[var]\nPASSWORD = ["{PASSWORD}"]', ["var.PASSWORD"]),
        ("sink = [", ["not valid TOML"]),
        ("x = " + "[" * 5000, ["cdclint.toml"]),
    ],
)
def test_a_mistake_names_its_key_and_line(shop, text, words):
    shop.append("cdclint.toml", text)
    shop.run().assert_refused(*words)


def test_flags_override_settings_and_named_inputs_replace_them(broken):
    broken.append("cdclint.toml", f'fail-on = "warning"\n[severity]\n{ERROR} = "warning"\n')
    assert broken.run().status == 1
    assert broken.run("--fail-on", "error").status == 0
    assert broken.findings(*FLAGS)[0]["severity"] == "error"


@pytest.mark.parametrize(
    "subject",
    [
        f'rule = "{ERROR}"',
        'table = "orders"',
        'column = "public.orders.quantity"',
        'column = "kafka_orders.quantity"',
    ],
)
def test_a_waiver_accepts_a_finding_and_is_reported_once_stale(broken, subject):
    broken.append("cdclint.toml", f'[[waiver]]\n{subject}\nreason = "filled by a job"\n')
    outcome = broken.run()
    assert outcome.status == 0
    assert "acknowledged (waiver)" in outcome.out
    broken.connector({})
    (stale,) = broken.findings()
    assert (stale["rule"], stale["file"], stale["line"]) == ("ignore-marker", "cdclint.toml", 6)


def test_a_declared_consumer_is_checked_like_a_sink(shop):
    shop.connector({"column.exclude.list": r"public\.orders\.note"})
    consumer = 'name = "mailer"\ntopic = "shop.public.orders"\ncolumns = ["id", "note"]'
    shop.append("cdclint.toml", f"[[consumer]]\n{consumer}\n")
    (finding,) = shop.findings()
    assert (finding["rule"], finding["file"], finding["column"]) == (ERROR, "cdclint.toml", "note")
    shop.append("cdclint.toml", '[[waiver]]\ncolumn = "other.note"\nreason = "unused"\n')
    assert ERROR in shop.rules()
    shop.write("cdclint.toml", shop.read("cdclint.toml").replace("other.note", "mailer.note"))
    assert shop.rules() == []


def test_pipelines_share_the_defaults_above_them(broken):
    broken.connector({}, "healthy.json")
    pipelines = '[[pipeline]]\nname = "a"\n[[pipeline]]\nname = "b"\nconnector = "healthy.json"\n'
    broken.append("cdclint.toml", pipelines)
    assert broken.rules() == [ERROR]
    assert broken.rules("--pipeline", "b") == []
    broken.run("--pipeline", "c").assert_refused("a, b")
    broken.run("schema").assert_refused("--pipeline")


def test_variables_come_from_settings_and_flags(shop):
    shop.connector({"topic.prefix": "${PREFIX}"})
    shop.append("cdclint.toml", '[var]\nPREFIX = "shop"\n')
    assert shop.findings() == []
    assert shop.rules("--var", "PREFIX=other") == ["topic-table-mapping"]


@pytest.mark.parametrize("text", ["a = " + "[" * 100_000, "a." * 20_000 + "a = 1"], ids=len)
def test_settings_nested_without_end_are_refused(shop, text):
    shop.write("cdclint.toml", text)
    shop.run().assert_refused("cdclint.toml: this is nested too deeply")


def test_one_named_input_overrides_its_setting_alone(shop):
    shop.connector({"column.exclude.list": "public.orders.quantity"}, "next.json")
    assert shop.rules("--connector", "next.json") == [ERROR]
    assert shop.rules("--connector", "next.json", "--config", "cdclint.toml") == [ERROR]
    # These two make a whole run, which takes no sink from the settings.
    assert shop.rules("--connector", "next.json", "--migrations", "db") == []


def test_pipelines_that_share_a_sink_know_each_others_topics(shop):
    shop.connector({"topic.prefix": "outlet"}, "outlet.json", "outlet")
    theirs = queue("orders", "id").replace("shop.", "outlet.").replace("kafka_", "outlet_")
    shop.write("warehouse/002_outlet.sql", theirs)
    shop.append("cdclint.toml", '[[pipeline]]\n[[pipeline]]\nconnector = "outlet.json"\n')
    assert "reads the topic" not in shop.run().out
    shop.run("--sink", "warehouse").assert_refused("--pipeline")
