"""A bundle holds no word that the lint can do without, and gives what the files give."""

import json
import re

import pytest

from tests.command_line.shop import OPTIONS, queue
from tests.support.corpus import CASES, CORPUS, lay_out

BUNDLE = "../out/cdclint-bundle.json"
SQL = "db/002_more.sql"
YAML = "kind: KafkaConnector\nspec:\n  config:\n" + "".join(
    f"    {key}: '{value}'\n" for key, value in OPTIONS.items()
)


def config(options):
    return {"connector.json": json.dumps(OPTIONS | options, indent=1)}


PLACES = {
    "format": {SQL: "DO $$ BEGIN EXECUTE format('CREATE ROLE x PASSWORD %L', 'SECRET'); END $$;"},
    "psql variable": {SQL: "\\set login SECRET\nSELECT 1;"},
    "crypt": {SQL: "UPDATE orders SET note = crypt('SECRET', gen_salt('bf'));"},
    "default": {SQL: "ALTER TABLE orders ADD hash text DEFAULT crypt('SECRET', 'x');"},
    "constant default": {SQL: "ALTER TABLE orders ADD pin text DEFAULT 'SECRET';"},
    "comment": {SQL: "-- log in with SECRET\n/* or SECRET */ SELECT 1;"},
    "view": {
        "warehouse/002.sql": "CREATE VIEW v AS SELECT encrypt('a', id, 'SECRET') e FROM orders"
    },
    "setting": {
        "warehouse/002.sql": queue("orders", "id").replace("kafka_o", "o2")[:-2]
        + " SETTINGS kafka_login = 'SECRET'"
    },
    "unknown option": config({"custom.login": "SECRET"}),
    "unknown URL": config({"x.url": "jdbc:postgresql://h/db?password=a;SECRET"}),
    "known URL": config({"connection.url": "jdbc:postgresql://h/db?login=a;SECRET"}),
    "tag": {
        "connector.json": None,
        "c.yaml": YAML + "    my.login: !SECRET\n    my.pin: &SECRET\n",
    },
}


def packed(shop, *arguments):
    """The bundle's text, once it has given the same output as the files."""
    before = shop.run(*arguments)
    assert shop.run("bundle", "--out", "../out", *arguments)[::2] == (0, "")
    assert shop.run("--config", "../out")[:2] == before[:2]
    return shop.read(BUNDLE)


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        *((place, "Zq45") for place in PLACES),
        *((place, "cascade") for place in PLACES if "URL" not in place and place != "tag"),
        ("format", "top-secret"),
        ("crypt", "48151623"),
    ],
)
def test_a_secret_is_left_out_wherever_it_stands(shop, place, secret):
    for path, text in PLACES[place].items():
        if text is None:
            shop.write("cdclint.toml", shop.read("cdclint.toml").replace(path, "c.yaml"))
        else:
            shop.write(path, text.replace("SECRET", secret))
    assert secret not in packed(shop)


@pytest.mark.parametrize("place", ["comment", "unknown option"])
def test_a_secret_spelt_like_a_column_is_left_out(shop, place):
    before = packed(shop).count("quantity")
    for path, text in PLACES[place].items():
        shop.write(path, text.replace("SECRET", "quantity"))
    assert packed(shop).count("quantity") == before


@pytest.mark.parametrize("secret", ["Zq45", "changelog"])
@pytest.mark.parametrize(
    ("case", "path", "more"),
    [
        ("terraform-tfvars-lack-a-column", "infra/terraform.tfvars", 'password = "SECRET"'),
        ("terraform-tfvars-lack-a-column", "infra/main.tf", 'variable "a" { default = "SECRET" }'),
        ("helm-values-lack-a-column", "chart/values.yaml", "login: SECRET # was SECRET"),
        ("openshift-parameter-lacks-a-column", "template.yaml", "labels: {login: SECRET}"),
        ("openshift-parameter-lacks-a-column", "stage.env", "LOGIN=SECRET"),
    ],
)
def test_a_template_keeps_only_the_values_that_reach_its_options(shop, case, path, more, secret):
    lay_out(CORPUS / case, shop.root)
    shop.append(path, more.replace("SECRET", secret) + "\n")
    shop.commit()
    assert secret not in packed(shop, "--base", "HEAD")


@pytest.mark.parametrize("secret", ["grant all tables", "739", "customer_id"])
@pytest.mark.parametrize(
    ("case", "path", "more"),
    [
        ("helm", "chart/values.yaml", "password: SECRET"),
        ("helm", "chart/values.yaml", "secrets:\n  db: |\n    SECRET"),
        ("helm", "chart/values.yaml", "env:\n- name: DB_PASSWORD\n  value: SECRET"),
        ("helm", "chart/values.yaml", "#- SECRET"),
        (
            "helm",
            "chart/templates/connector.yaml",
            '    a.token: {{ .Values.a | default "SECRET" }}',
        ),
        ("terraform", "infra/terraform.tfvars", "password = <<EOT\nSECRET\nEOT"),
        ("terraform", "infra/variables.tf", 'variable "token" {\n  default = "SECRET"\n}'),
        ("openshift", "template.yaml", "      database.password: !SECRET"),
    ],
)
def test_a_template_loses_a_secret_that_is_spelt_like_syntax(shop, case, path, more, secret):
    lay_out(next(CORPUS.glob(f"{case}-*-lack*-a-column")), shop.root)
    before = packed(shop).count(secret)
    shop.append(path, more.replace("SECRET", secret) + "\n")
    assert packed(shop).count(secret) == before


def one_case_for_each_set_of_inputs():
    def inputs(case):
        settings = (case / "cdclint.toml").read_text("utf-8")
        named = re.findall(r'^([\w-]+) = \[?"(\w+:|)', settings, re.MULTILINE)
        suffixes = {file.suffix for file in case.rglob("*.*")}
        return frozenset({*(each for each in named if "version" not in each[0]), *suffixes})

    return list({inputs(case): case for case in CASES}.values())


@pytest.mark.parametrize("case", one_case_for_each_set_of_inputs(), ids=lambda case: case.name)
def test_a_corpus_case_gives_the_same_output_without_its_comments(shop, case, monkeypatch):
    shop.root = shop.root / "case"
    arguments = lay_out(case, shop.root)
    monkeypatch.chdir(shop.root)
    comments = {".sql": "--", ".py": "#", ".rb": "#", ".php": "//", ".yaml": "#", ".yml": "#"}
    for file in shop.root.rglob("*.*"):
        if file.suffix in comments:
            file.write_bytes(file.read_bytes() + f"\n{comments[file.suffix]} Zq45\n".encode())
    assert "Zq45" not in packed(shop, *arguments)


def test_a_word_that_only_the_history_needs_is_kept(shop):
    guard = "IF 'zebra' > 'yak' THEN ALTER TABLE orders DROP quantity; END IF;"
    shop.write(SQL, f"-- Zq45 yak\nDO $$ BEGIN IF length('zebra') = 5 THEN {guard} END IF; END $$;")
    assert "Zq45" not in packed(shop)
    assert shop.rules("--config", "../out") == ["sink-column-unknown"]


@pytest.mark.parametrize(
    ("case", "path", "old", "new"),
    [
        ("conduit-added-column", "pipeline.yaml", "cdc@db/cover", "cdc@db/cover?login=Zq45"),
        ("conduit-added-column", "pipeline.yaml", "cdc@warehouse", "cdc:Zq45@warehouse"),
        (
            "rabbitmq-default-delivery-limit",
            "definitions.json",
            '"queues"',
            '"users": [{"name": "a", "password_hash": "Zq45"}], "queues"',
        ),
        (
            "ok-oracle-logging-left-to-a-dba",
            "migrations/V1__claims.sql",
            "create table",
            "CONNECT a/Zq45@db\nCREATE USER b IDENTIFIED BY Zq45;\ncreate table",
        ),
    ],
)
def test_other_systems_files_lose_their_secrets(shop, case, path, old, new):
    lay_out(CORPUS / case, shop.root)
    assert old in shop.read(path)
    shop.write(path, shop.read(path).replace(old, new, 1))
    assert "Zq45" not in packed(shop)


@pytest.mark.parametrize(
    ("connector", "path", "text"),
    [
        (
            "postgresql.PostgresConnector",
            "source/a1_orders.py",
            "import sqlalchemy as sa\nfrom alembic import op\nrevision = 'a1'\n"
            "down_revision = None\nLOGIN = 'Zq45'\ndef upgrade():\n"
            "    op.create_table('orders', sa.Column('id', sa.BigInteger, primary_key=True))\n",
        ),
        (
            "sqlserver.SqlServerConnector",
            "source/1.sql",
            ":setvar login Zq45\nEXEC sp_addlogin 'a', N'Zq45'\nGO\n"
            "CREATE TABLE orders (id bigint PRIMARY KEY)\n",
        ),
    ],
)
def test_other_languages_migrations_lose_their_secrets(shop, connector, path, text):
    shop.write(path, text)
    shop.write("cdclint.toml", 'migrations = "source"\nconnector = "connector.json"\n')
    options = {"connector.class": f"io.debezium.connector.{connector}", "database.names": "shop"}
    shop.connector(options | {"table.include.list": ".*orders"})
    assert "Zq45" not in packed(shop)
    assert "orders" in shop.run("topics", "--config", "../out").out


def test_no_sink_is_amended_from_a_bundles_stand_ins(shop):
    packed(shop)
    arguments = ("generate", "--for", "clickhouse", "--config", "../out")
    shop.run(*arguments).assert_refused("--from-scratch")
    assert "CREATE TABLE" in shop.run(*arguments, "--from-scratch").out
