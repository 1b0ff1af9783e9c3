"""`--fix` and `--diff`."""

import json
import re
import stat

import pytest

from tests.command_line.shop import ERROR, FLAGS, OPTIONS, PASSWORD, queue
from tests.support.corpus import CORPUS, lay_out

LISTED = OPTIONS | {"column.include.list": r"public\.orders\.id"}
CUSTOMERS = "CREATE TABLE customers (id bigint PRIMARY KEY, age int NOT NULL, pin int, tan int);"


def as_properties(options):
    lines = (f"{key} = {value}".replace("\\", "\\\\") for key, value in options.items())
    return "# The shop.\n" + "\n".join(lines) + "\n"


def as_strimzi(options):
    head = "apiVersion: kafka.strimzi.io/v1\nkind: KafkaConnector\nspec:\n  config:  # The shop.\n"
    return head + "".join(f"    {key}: '{value}'\n" for key, value in options.items())


FORMS = {
    "c.json": lambda options: json.dumps(options, indent="\t"),
    "c.properties": as_properties,
    "c.yaml": as_strimzi,
}


def streamed(shop, topic, *arguments):
    return list(shop.findings("topics", *arguments)["topics"][f"shop.public.{topic}"]["value"])


@pytest.fixture
def with_customers(shop):
    shop.write("db/002_customers.sql", CUSTOMERS)
    shop.write("warehouse/002_customers.sql", queue("customers", "id", "age"))
    return shop


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_adds_a_column_that_a_sink_reads_and_changes_nothing_else(shop, name, start, end):
    shop.write(name, start + FORMS[name](LISTED).replace("\n", end))
    (shop.root / name).chmod(0o640)
    outcome = shop.run("--fix", "--migrations", "db", "--connector", name, "--sink", "warehouse")
    mended = LISTED | {"column.include.list": r"public\.orders\.id,public\.orders\.quantity"}
    assert outcome.status == 0
    assert shop.read(name) == start + FORMS[name](mended).replace("\n", end)
    assert stat.S_IMODE((shop.root / name).stat().st_mode) == 0o640


@pytest.mark.parametrize("name", FORMS)
def test_adds_a_table_without_the_columns_that_nothing_reads(with_customers, name):
    with_customers.write(name, FORMS[name](OPTIONS))
    flags = ("--migrations", "db", "--connector", name, "--sink", "warehouse")
    assert with_customers.run("--fix", *flags).status == 0
    assert streamed(with_customers, "customers", *flags) == ["id", "age"]
    assert streamed(with_customers, "orders", *flags) == ["id", "quantity", "note"]


def test_keeps_what_is_read_by_name_behind_an_unknown_transform(with_customers):
    with_customers.connector({"transforms": "unwrap,own", "transforms.own.type": "com.example.Own"})
    assert with_customers.run("--fix").status == 0
    assert (
        with_customers.config()["column.exclude.list"]
        == r"public\.customers\.pin,public\.customers\.tan"
    )


@pytest.mark.parametrize("ddl", [[], ["--sink", "snowflake:raw.sql"]])
def test_a_sink_that_keeps_whole_messages_reads_every_column(with_customers, ddl):
    with_customers.write("raw.sql", "CREATE TABLE customers (RECORD_CONTENT VARIANT);")
    loader = {
        "connector.class": "com.snowflake.kafka.connector.SnowflakeSinkConnector",
        "topics": "shop.public.customers",
        "snowflake.topic2table.map": "shop.public.customers:customers",
    }
    with_customers.write("load.json", json.dumps(loader))
    with_customers.run("--fix", *FLAGS[:4], *ddl, "--sink-connector", "load.json")
    assert streamed(with_customers, "customers") == ["id", "age", "pin", "tan"]


def test_adds_a_table_and_then_its_columns(with_customers):
    with_customers.connector({"column.include.list": r"public\.orders\..*"})
    assert with_customers.run("--fix").status == 0
    assert streamed(with_customers, "customers") == ["id", "age"]


def test_leaves_a_table_whose_unread_columns_cannot_be_kept_out(with_customers):
    with_customers.connector({"column.include.list": r"public\.\w+\.(id|age|pin|quantity)"})
    before = with_customers.read("connector.json")
    outcome = with_customers.run("--fix")
    assert (outcome.status, with_customers.read("connector.json")) == (1, before)
    assert "exposes public.customers.pin" in outcome.err


def test_never_undoes_an_exclusion(shop):
    shop.connector({"column.exclude.list": r"public\.orders\.quantity"})
    before = shop.read("connector.json")
    assert shop.rules("--fix") == [ERROR]
    assert shop.read("connector.json") == before


@pytest.mark.parametrize(
    "lists",
    [
        {"table.exclude.list": "public.customers"},
        {"column.exclude.list": "public.customers.id"},  # The key would carry it.
    ],
)
def test_leaves_a_table_that_would_bring_what_an_exclude_list_names(with_customers, lists):
    with_customers.connector(lists)
    before = with_customers.read("connector.json")
    assert "which an exclude list names" in with_customers.run("--fix").err
    assert with_customers.read("connector.json") == before


def test_honours_an_exclusion_that_lacks_its_schema(with_customers):
    with_customers.connector({"column.exclude.list": "customers.age"})
    with_customers.run("--fix")
    assert streamed(with_customers, "customers") == ["id"]


@pytest.mark.parametrize("entry", ["orders", "public.ord*"])
def test_corrects_an_entry_in_place_of_adding_one(shop, entry):
    shop.write("warehouse/001_orders.sql", queue("orders", "id", "quantity", "note"))
    shop.connector({"table.include.list": entry})
    assert shop.findings("--fix") == []
    assert "," not in shop.config()["table.include.list"]


def test_makes_the_safe_edit_beside_one_that_would_expose_a_column(shop):
    shop.connector({"column.include.list": r"public\.orders\.id,orders\.note,orders\.quantity"})
    outcome = shop.run("--fix")
    assert streamed(shop, "orders") == ["id", "quantity"]
    assert "exposes public.orders.note" in outcome.err


def test_corrects_a_glob_that_debezium_refuses(with_customers):
    with_customers.connector({"table.include.list": r"public\.orders,*.customers,*.x"})
    assert with_customers.run("--fix").status == 0
    assert with_customers.config()["table.include.list"] == r"public\.orders,.*\.customers,.*\.x"
    assert streamed(with_customers, "customers") == ["id", "age"]
    assert streamed(with_customers, "orders") == ["id", "quantity", "note"]


def test_corrects_an_exclusion_unless_a_sink_reads_the_column(shop):
    shop.connector({"column.exclude.list": "orders.note,orders.quantity"})
    assert "a sink reads public.orders.quantity" in shop.run("--fix").err
    assert streamed(shop, "orders") == ["id", "quantity"]


def test_an_entry_from_a_variable_is_left(shop):
    shop.connector({"column.include.list": r"public\.orders\.(id|quantity),${MORE}"})
    before = shop.read("connector.json")
    outcome = shop.run("--fix", "--var", "MORE=orders.id")
    assert shop.read("connector.json") == before
    assert "left for you" in outcome.err


def test_an_entry_in_a_default_is_not_said_to_be_corrected(shop):
    shop.connector({"table.include.list": "${TABLES:-orders}"})
    outcome = shop.run("--fix")
    assert "left for you: change orders" in outcome.err
    assert shop.config()["table.include.list"] == r"${TABLES:-orders},public\.orders"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_diff_changes_nothing_and_git_applies_it(broken, end):
    broken.write("connector.json", before := broken.read("connector.json").replace("\n", end))
    outcome = broken.run("--diff")
    assert (outcome.status, broken.read("connector.json")) == (1, before)
    broken.write("fix.patch", outcome.out)
    broken.git("apply", "fix.patch")
    assert broken.run().status == 0


@pytest.mark.parametrize("indent", [None, 2])
def test_diff_shows_no_password(shop, indent):
    options = {**LISTED, "database.sslpassword": PASSWORD}
    shop.write("connector.json", json.dumps(options, indent=indent))
    out = shop.run("--diff", *FLAGS).out
    assert "quantity" in out
    assert PASSWORD not in out


def test_diff_keeps_comments_unless_they_speak_of_a_secret(shop):
    text = as_strimzi(LISTED).replace("'\n", "'  # Why.\n") + f"# Nothing.\n# password {PASSWORD}\n"
    shop.write("c.yaml", text)
    flags = ("--migrations", "db", "--connector", str(shop.root / "c.yaml"), "--sink", "warehouse")
    shop.write("fix.patch", patch := shop.run("--diff", *flags).out)
    shop.git("apply", "fix.patch")
    assert PASSWORD not in patch
    assert shop.run(*flags).status == 0


def test_a_table_whose_columns_are_not_known_is_not_added(shop):
    shop.write("cdclint.toml", shop.read("cdclint.toml").replace('migrations = "db"', ""))
    shop.write("warehouse/002_customers.sql", queue("customers", "id"))
    assert "public.customers.*, which no migration spells out" in shop.run("--fix").err
    assert shop.config() == OPTIONS


@pytest.mark.parametrize("flag", ["--fix", "--diff"])
@pytest.mark.parametrize(
    ("key", "options", "carried"),
    [
        ("id", {}, None),
        ("pin", {}, "pin"),
        ("id", {"message.key.columns": "public.customers:tan"}, "tan"),
    ],
)
def test_says_when_a_key_starts_to_carry_an_unread_column(shop, flag, key, options, carried):
    columns = "id bigint NOT NULL, pin int NOT NULL, tan int NOT NULL"
    shop.write("db/002_customers.sql", f"CREATE TABLE customers ({columns}, PRIMARY KEY ({key}));")
    shop.write("warehouse/002_customers.sql", queue("customers", "id"))
    shop.connector(options)
    said = re.findall(r"now carries public\.customers\.(\w+) in each", shop.run(flag).err)
    assert said == ([carried] if carried else [])


@pytest.mark.parametrize(
    ("case", "origin"),
    [
        ("terraform-tfvars-lack-a-column", "infra/terraform.tfvars:3"),
        ("helm-values-lack-a-column", "chart/values.yaml:2"),
        ("openshift-parameter-lacks-a-column", "template.yaml:7"),
    ],
)
def test_a_list_that_a_template_fills_is_left_with_its_place(shop, case, origin):
    lay_out(CORPUS / case, shop.root)
    outcome = shop.run("--fix")
    assert (outcome.status, f"the list comes from {origin}" in outcome.err) == (1, True)


@pytest.mark.parametrize(
    ("case", "path", "filled"),
    [
        ("terraform-tfvars-lack-a-column", "infra/main.tf", 'join(",", var.columns)'),
        (
            "helm-values-lack-a-column",
            "chart/templates/connector.yaml",
            "{{ .Values.cdc.columns | quote }}",
        ),
        ("openshift-parameter-lacks-a-column", "template.yaml", "${COLUMNS}"),
    ],
)
def test_a_list_that_is_written_out_in_a_template_is_edited(shop, case, path, filled):
    lay_out(CORPUS / case, shop.root)
    shop.write(path, before := shop.read(path).replace(filled, '"public.orders.(id|customer_id)"'))
    assert "+" in shop.run("--diff").out
    assert shop.run("--fix").status == 0
    assert shop.read(path) == before.replace('_id)"', r'_id),public\\.orders\\.quantity"')


def test_leaves_a_table_whose_exclude_list_lies_in_a_charts_values(with_customers):
    shop, template = with_customers, "chart/templates/c.yaml"
    values = "config:\n  plugin.name: pgoutput\n  column.exclude.list: public.orders.note\n"
    shop.write("chart/values.yaml", values)
    before = as_strimzi(OPTIONS) + "    {{- toYaml .Values.config | nindent 4 }}\n"
    shop.write(template, before)
    outcome = shop.run("--fix", "--connector", template)
    assert (outcome.status, shop.read(template)) == (1, before)
    assert "exposes public.customers.pin" in outcome.err


@pytest.mark.parametrize("sign", "!&")
def test_diff_shows_no_password_that_yaml_takes_for_a_tag_or_an_anchor(shop, sign):
    shop.write("c.yaml", as_strimzi(LISTED) + f"    database.sslpassword: {sign}{PASSWORD}\n")
    out = shop.run("--diff", *FLAGS[:3], "c.yaml", *FLAGS[4:]).out
    assert "quantity" in out
    assert PASSWORD not in out
