import json
import shutil

import pytest

from cdclint import Project
from cdclint.adoption.sql_secrets import scrub_sql
from tests.command_line.shop import ERROR, PASSWORD

BUNDLE = "../out/cdclint-bundle.json"


def test_gives_the_same_findings_with_the_repository_gone(shop, monkeypatch):
    commit = shop.add_undecided_column()
    shop.connector({"column.include.list": r"public\.orders\.(id|note)"})
    shop.append("cdclint.toml", '[[waiver]]\ntable = "gone"\nreason = "stale"\n')
    original = shop.run("--base", "main")
    assert shop.run("bundle", "--base", "main", "--out", "../out").status == 0
    monkeypatch.chdir(shop.root.parent / "out")
    shutil.rmtree(shop.root)
    assert shop.run()[:2] == original[:2]
    assert all(rule in original.out for rule in (ERROR, "schema-before-connector", "ignore-marker"))
    assert Project().lint().base == commit


def test_holds_no_secret_from_any_file_or_variable(shop):
    shop.append("db/001_orders.sql", f"CREATE ROLE debezium LOGIN PASSWORD '{PASSWORD}';\n")
    shop.write("db/deploy.yaml", f"anything: {PASSWORD}\n")
    shop.write("worker.properties", f"value.converter=x\nssl.key.password={PASSWORD}\n")
    shop.commit()
    shop.connector({"database.password": "${A}", "topic.prefix": "${B}"})
    variables = ("--var", f"A={PASSWORD}", "--var", "B=shop", "--var", f"UNUSED={PASSWORD}")
    shop.run("bundle", "--base=HEAD", "--out=../out", "--worker=worker.properties", *variables)
    assert PASSWORD not in shop.read(BUNDLE)
    assert shop.run("--config", "../out").out.startswith("ok: ")


def test_variables_that_fill_only_secrets_are_removed(shop):
    url = "jdbc:postgresql://${HOST}/shop?password=${WORD}"
    options = {"database.password": "${LOGIN}", "table.include.list": "${TOKEN_TABLE}"}
    shop.connector(options | {"connection.url": url, "custom.login": "${PIN}"})
    shop.append("db/001_orders.sql", "SELECT '${API_SECRET}';")
    kept = {"HOST": "db", "TOKEN_TABLE": "public.orders"}
    variables = kept | dict.fromkeys(("LOGIN", "WORD", "PIN", "API_SECRET"), "orders")
    shop.run("bundle", "--out=../out", *(f"--var={k}={v}" for k, v in variables.items()))
    assert json.loads(shop.read(BUNDLE))["settings"]["pipelines"][0]["variables"] == kept


def test_keeps_a_switch_on_which_no_finding_depends_yet(shop):
    shop.connector({"skip.messages.without.change": "${SKIP}"})
    shop.run("bundle", "--out=../out", "--var=SKIP=true")
    assert json.loads(shop.read(BUNDLE))["settings"]["pipelines"][0]["variables"] == {
        "SKIP": "true"
    }


def test_keeps_the_index_that_orders_migrations(shop):
    shop.write("db/000_later.sql", "ALTER TABLE orders DROP quantity;")
    entries = '{"idx": 0, "tag": "001_orders"}, {"idx": 1, "tag": "000_later"}'
    shop.write("db/meta/_journal.json", f'{{"entries": [{entries}]}}')
    shop.run("bundle", "--out", "../out")
    assert shop.rules("--config", "../out") == shop.rules() == ["sink-column-unknown"]


@pytest.mark.parametrize(
    "files",
    [
        {
            "flyway.conf": f"flyway.locations=filesystem:db\nflyway.url=jdbc:x:{PASSWORD}\n"
            "flyway.sqlMigrationPrefix=\nflyway.sqlMigrationSeparator=_\n"
            "flyway.sqlMigrationSuffixes=.sql,.pg\n"
            f"flyway.placeholders.gone=quantity\nflyway.placeholders.login={PASSWORD}\n",
            "db/002_b.pg": "ALTER TABLE orders DROP ${gone}; CREATE ROLE a PASSWORD '${login}';"
            f"INSERT INTO users VALUES ('{PASSWORD}');",
            "db/003_c.sql": "DROP TABLE orders;",
            "db/003_c.sql.conf": f"# {PASSWORD}\nshouldExecute=false",
        },
        {
            "sqitch.conf": "[core]\ntop_dir = db\ndeploy_dir = db\n"
            f'[engine "pg"]\ntarget = db:pg:{PASSWORD}\n[deploy "variables"]\nx = {PASSWORD}',
            "db/sqitch.plan": f"001_orders 2024\n000_b 2024 # {PASSWORD}",
            "db/000_b.sql": "ALTER TABLE orders DROP quantity;",
        },
        {
            "liquibase.properties": f"contexts=prod\nusername={PASSWORD}",
            "db/changelog.yaml": "databaseChangeLog:\n- include: {file: 001_orders.sql}\n"
            f"- property: {{name: login, value: {PASSWORD}}}\n- include: {{file: 000_b.sql}}",
            "db/000_b.sql": "--liquibase formatted sql\n--property name:gone value:quantity\n"
            f"--property name:other value:{PASSWORD}\n--changeset a:1\n"
            "ALTER TABLE orders DROP ${gone}; CREATE ROLE a PASSWORD '${login}';\n"
            "--changeset a:2 context:test\nDROP TABLE orders;",
        },
    ],
    ids=["Flyway", "Sqitch", "Liquibase"],
)
def test_keeps_only_what_the_history_needs_of_a_runners_files(shop, files):
    before = Project().fingerprint()
    shop.write(*next(iter(files.items())))
    assert Project().fingerprint() != before
    for path, text in files.items():
        shop.write(path, text)
    assert shop.run("bundle", "--out", "../out").status == 0
    assert PASSWORD not in shop.read(BUNDLE)
    assert shop.rules("--config", "../out") == shop.rules() == ["sink-column-unknown"]


def test_bundling_again_reads_the_files_and_not_the_old_bundle(broken):
    broken.run("bundle", "--out", ".")
    broken.connector({})
    stale = broken.run()
    assert (stale.status, "cdclint-bundle.json" in stale.err) == (1, True)
    broken.run("--fix").assert_refused("bundle cannot be edited")
    broken.run("bundle", "--out", ".")
    assert broken.run().status == 0


def test_nothing_is_written_for_a_run_that_cannot_be_made(shop):
    shop.run("bundle").assert_refused("--out")
    shop.write("connector.json", "{")
    shop.run("bundle", "--out", "../out").assert_refused("connector.json")
    assert not (shop.root / BUNDLE).exists()


def test_a_damaged_bundle_is_named(shop):
    shop.run("bundle", "--out", "../out")
    shop.write(BUNDLE, shop.read(BUNDLE).replace('"pipelines"', '"other"'))
    shop.run("--config", "../out").assert_refused("cdclint-bundle.json", "cdclint bundle")


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("postgres", "ALTER USER a WITH ENCRYPTED PASSWORD E'SECRET'"),
        ("postgres", "CREATE ROLE a PASSWORD $$SECRET$$"),
        ("postgres", "DO $$ BEGIN EXECUTE 'CREATE ROLE a PASSWORD ''SECRET'''; END $$"),
        ("postgres", "CREATE SUBSCRIPTION s CONNECTION 'host=h password=SECRET' PUBLICATION p"),
        ("postgres", "CREATE USER MAPPING FOR a SERVER s OPTIONS (user 'a', password 'SECRET')"),
        ("postgres", "INSERT INTO users VALUES ('C:\\', now(), 'SECRET\n')"),
        ("postgres", "UPDATE users SET password_hash = 'SECRET'"),
        ("postgres", "COPY users FROM stdin;\n1\tit's\tSECRET\n\\.\n"),
        ("postgres", "-- psql postgres://a:SECRET@host/db"),
        ("postgres", "-- CREATE ROLE a PASSWORD 'SECRET';"),
        ("postgres", "\\set password 'SECRET'"),
        ("mysql", "CREATE USER 'a'@'%' IDENTIFIED WITH mysql_native_password BY \"SECRET\""),
        ("mysql", "SET PASSWORD FOR 'a'@'%' = 'SECRET'"),
        ("clickhouse", "ENGINE = Kafka SETTINGS kafka_sasl_password =\n'SECRET'"),
        ("clickhouse", "ENGINE = PostgreSQL('h:5432', 'db', 't', 'user', 'SECRET')"),
        ("clickhouse", "SELECT * FROM s3('https://b/x', 'id', 'SECRET')"),
        ("clickhouse", "SOURCE(MYSQL(USER 'a' PASSWORD 'SECRET'))"),
        ("snowflake", "CREATE STAGE s CREDENTIALS = (AWS_KEY_ID='SECRET' AWS_SECRET_KEY='SECRET')"),
        ("spark", "TBLPROPERTIES ('s3.secret-access-key' = 'SECRET')"),
    ],
)
def test_sql_loses_its_secrets_and_keeps_its_lines(dialect, sql):
    after = ";\nCREATE TABLE t (password text DEFAULT 'kept');"
    scrubbed = scrub_sql(sql + after, dialect)
    assert "SECRET'" not in scrubbed
    assert scrubbed.count("SECRET") == sql.count("SECRET_KEY")
    assert scrubbed.count("\n") == sql.count("\n") + 1
    assert scrubbed.endswith(after[1:])


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        (
            "postgres",
            "CREATE TYPE k AS ENUM ('password', 'token', 'x'); SELECT j ->> 'secret', 'y'",
        ),
        ("mysql", "CREATE TABLE redis (state enum('a', 'b'))"),
        ("clickhouse", "CREATE TABLE s3_files (state Enum('a', 'b'))"),
    ],
)
def test_sql_keeps_what_only_sounds_secret(dialect, sql):
    assert scrub_sql(sql, dialect) == sql
