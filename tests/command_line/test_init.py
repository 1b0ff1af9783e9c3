import json
import shutil
import tomllib

import pytest
import yaml

from tests.command_line.shop import ERROR, MIGRATION, OPTIONS, WAREHOUSE, queue
from tests.support.corpus import CORPUS

COMPOSE = """\
services:
  connect:
    # image: quay.io/debezium/connect:1.9
    image: quay.io/debezium/connect:${DEBEZIUM_VERSION:-2.7}
  postgres:
    image: quay.io/debezium/postgres:16.1
  clickhouse:
    image: clickhouse/clickhouse-server:25.10.2-alpine
"""


@pytest.fixture
def repository(empty):
    empty.write("app/migrations/001_orders.sql", MIGRATION)
    empty.write("analytics/001_orders.sql", WAREHOUSE)
    empty.connector({}, "infra/source.json")
    return empty


def initialised(shop):
    outcome = shop.run("init")
    assert outcome.status == 0
    return tomllib.loads(shop.read("cdclint.toml")), outcome.out


def test_writes_settings_that_run(repository):
    repository.write("compose.yaml", COMPOSE)
    settings, out = initialised(repository)
    assert settings == {
        "migrations": "app/migrations",
        "connector": ["infra/source.json"],
        "sink": ["clickhouse:analytics"],
        "debezium-version": "2.7",
        "clickhouse-version": "25.10",
    }
    assert "from compose.yaml:4" in out
    assert repository.run().out.startswith("ok: ")


def test_says_what_it_left_and_why(repository):
    repository.connector({}, "infra/source.local.json")
    repository.connector({"connector.class": "io.debezium.connector.db2.Db2Connector"}, "o.json")
    repository.write("tests/fixtures/schema.sql", MIGRATION)
    repository.write("node_modules/x/schema.sql", MIGRATION)
    repository.write("infra/signal.sql", "CREATE TABLE debezium_signal (id text PRIMARY KEY);")
    repository.write("old/all.sql", WAREHOUSE)
    settings, out = initialised(repository)
    assert (settings["migrations"], settings["connector"]) == (
        "app/migrations",
        ["infra/source.json"],
    )
    assert "alternative to infra/source.json\n  infra/source.local.json" in out
    assert "alternative to analytics\n  old/all.sql" in out
    assert "Db2 is not supported" in out
    assert "for tests\n  tests/fixtures/schema.sql" in out
    assert "node_modules" not in out


def test_versions_that_disagree_are_not_guessed(repository):
    repository.write("compose.yaml", COMPOSE)
    repository.write("Dockerfile", "FROM debezium/connect:3.0.0.Final\n")
    settings, out = initialised(repository)
    assert "debezium-version" not in settings
    assert "set debezium-version" in out


def test_a_broken_list_still_finds_its_migrations(repository):
    repository.connector({"table.include.list": "orders"}, "infra/source.json")
    assert initialised(repository)[0]["migrations"] == "app/migrations"


def test_each_service_becomes_a_pipeline(empty):
    for name in ("billing", "shop"):
        empty.write(f"{name}/prisma/migrations/20240101000000_a/migration.sql", MIGRATION)
        empty.write(f"{name}/clickhouse.sql", WAREHOUSE.replace("'shop.", f"'{name}."))
        empty.connector({"topic.prefix": name}, f"{name}/connector.json", name)
    pipelines = initialised(empty)[0]["pipeline"]
    assert [(each["migrations"], each["sink"]) for each in pipelines] == [
        ("billing/prisma/migrations", ["clickhouse:billing/clickhouse.sql"]),
        ("shop/prisma/migrations", ["clickhouse:shop/clickhouse.sql"]),
    ]
    assert empty.run().status == 0


def test_tells_source_from_warehouse_in_one_folder(empty):
    empty.write("sql/a.sql", MIGRATION)
    empty.write(
        "sql/b.sql", "CREATE TABLE orders (RECORD_METADATA VARIANT, RECORD_CONTENT VARIANT);"
    )
    loader = {"connector.class": "com.snowflake.kafka.connector.SnowflakeSinkConnector"}
    empty.write("load.json", json.dumps(loader | {"topics": "shop.public.orders"}))
    empty.connector({})
    settings = initialised(empty)[0]
    assert (settings["migrations"], settings["sink"]) == ("sql/a.sql", ["snowflake:sql/b.sql"])
    assert settings["sink-connector"] == ["load.json"]


def test_plain_sql_takes_the_dialect_of_its_sink_connector(empty):
    empty.write("source/schema.sql", MIGRATION)
    empty.write("target/schema.sql", MIGRATION)
    loader = {
        "connector.class": "io.debezium.connector.jdbc.JdbcSinkConnector",
        "connection.url": "jdbc:mysql://replica/shop",
        "topics": "shop.public.orders",
    }
    empty.write("load.json", json.dumps(loader))
    empty.connector({})
    settings = initialised(empty)[0]
    assert settings["migrations"] == "source/schema.sql"
    assert settings["sink"] == ["mysql:target/schema.sql"]


@pytest.mark.parametrize("name", ["cdclint.toml", "pyproject.toml"])
def test_overwrites_nothing(repository, name):
    repository.write(name, "[tool.cdclint]\n")
    repository.run("init").assert_refused(name, "overwrites nothing")
    assert repository.read(name) == "[tool.cdclint]\n"


def test_with_migrations_that_it_cannot_read_it_checks_the_rest(repository):
    (repository.root / "app/migrations/001_orders.sql").unlink()
    repository.write("app/migrations/1_orders.exs", "use Ecto.Migration\n")
    repository.connector({"column.exclude.list": "public.orders.quantity"}, "infra/source.json")
    settings, out = initialised(repository)
    assert "migrations" not in settings
    assert "mix ecto.dump" in out
    assert repository.rules() == [ERROR]


def test_with_no_connector_it_writes_nothing(empty):
    empty.write("db/001_orders.sql", MIGRATION)
    empty.run("init").assert_refused("nothing was written")
    assert not (empty.root / "cdclint.toml").exists()


def test_takes_nothing_that_belongs_to_another_product(repository):
    agent = "connector.name=a\nvalue.converter=org.apache.kafka.connect.json.JsonConverter\n"
    repository.write("agent/config.properties", agent)
    repository.write(
        "agent/Dockerfile", "ENV DEBEZIUM_VERSION=1.9\nADD debezium-connector-cassandra"
    )
    repository.write("vitess/migrations/001_orders.sql", MIGRATION)
    repository.write("ops/log.sql", "CREATE TABLE loads (orders Int64) ENGINE = MergeTree;")
    settings, out = initialised(repository)
    assert settings == {
        "migrations": "app/migrations",
        "connector": ["infra/source.json"],
        "sink": ["clickhouse:analytics"],
    }
    assert "topics reach\n  ops/log.sql" in out


def test_a_folder_of_alternative_scripts_is_not_one_history(repository):
    (repository.root / "analytics/001_orders.sql").rename(repository.root / "analytics/setup.sql")
    repository.write("analytics/draft.sql", "CREATE TABLE lake.orders (id Int64) ENGINE = Null;")
    assert initialised(repository)[0]["sink"] == ["clickhouse:analytics/setup.sql"]


def test_finds_the_migrations_of_an_orm(empty):
    empty.connector({})
    table = 'ActiveRecord::Schema.define do\n  create_table "orders" do |t|\n  end\nend\n'
    empty.write("db/schema.rb", table)
    assert initialised(empty)[0]["migrations"] == "db/schema.rb"


def test_finds_a_root_changelog_in_any_folder(empty):
    empty.connector({})
    change = "<changeSet><sql>CREATE TABLE orders (id int)</sql></changeSet>"
    empty.write("config/liquibase/master.xml", f"<databaseChangeLog>{change}</databaseChangeLog>")
    assert initialised(empty)[0]["migrations"] == "config/liquibase/master.xml"


def test_prefers_the_connector_that_is_deployed_to_a_copy(repository):
    manifest = {"kind": "KafkaConnector", "metadata": {"name": "shop"}, "spec": {"config": OPTIONS}}
    repository.write("kubernetes/shop/connector.yaml", yaml.safe_dump(manifest))
    repository.connector({}, "source.json.bak")
    repository.write("infra/plugins/debezium-connector-postgres-3.3.1.Final.jar", "")
    settings = initialised(repository)[0]
    assert settings["connector"] == ["kubernetes/shop/connector.yaml"]
    assert settings["debezium-version"] == "3.3"


def test_connectors_with_a_compose_file_each_do_not_share_a_slot(empty):
    for name in ("flink", "spark"):
        empty.write(f"compose-{name}.yaml", "services: {}\n")
        options = {"topic.prefix": name, "database.hostname": "db", "database.dbname": "shop"}
        empty.connector(options, f"register-{name}.json", name)
    assert len(initialised(empty)[0]["pipeline"]) == 2
    assert empty.rules() == []


def test_finds_what_else_produces_the_sinks_topics(repository):
    mongo = {"connector.class": "io.debezium.connector.mongodb.MongoDbConnector"}
    repository.write("infra/docs.json", json.dumps(mongo | {"topic.prefix": "docs"}))
    repository.write("infra/idle.json", json.dumps(mongo | {"topic.prefix": "idle"}))
    repository.write("jobs/totals.sql", "CREATE STREAM totals AS SELECT * FROM o EMIT CHANGES;")
    others = queue("totals", "id").replace("shop.public.totals", "TOTALS")
    others += queue("reviews", "id").replace("shop.", "docs.")
    repository.write("analytics/002_others.sql", others)
    settings = initialised(repository)[0]
    assert settings["connector"] == ["infra/source.json", "infra/docs.json"]
    assert settings["external-topics"] == ["TOTALS"]
    assert repository.rules() == []


def test_takes_the_env_file_that_names_the_tables(repository):
    repository.connector({"table.include.list": "${TABLES}"}, "infra/source.json")
    repository.write(".env.example", "TABLES=public.orders\n")
    assert initialised(repository)[0]["env-file"] == [".env.example"]
    assert repository.run().out.startswith("ok: ")


def test_takes_a_dbt_manifest_or_says_how_to_make_one(empty):
    shutil.copytree(CORPUS / "dbt-model-reads-an-excluded-column", empty.root, dirs_exist_ok=True)
    shutil.rmtree(empty.root / "repaired")
    (empty.root / "cdclint.toml").unlink()
    empty.write("dbt/dbt_project.yml", "name: shop\n")
    manifest = next(empty.root.rglob("manifest.json"))
    text = manifest.read_text()
    manifest.unlink()
    assert 'run `dbt parse` there and set dbt = "dbt/target/manifest.json"' in initialised(empty)[1]
    (empty.root / "cdclint.toml").unlink()
    empty.write("dbt/target/manifest.json", text)
    assert initialised(empty)[0]["dbt"] == "dbt/target/manifest.json"
    assert empty.rules() == [ERROR]


def test_takes_a_worker_that_names_only_its_converter(repository):
    converter = "value.converter=org.apache.kafka.connect.json.JsonConverter"
    repository.write("infra/worker.properties", converter)
    assert initialised(repository)[0]["worker"] == "infra/worker.properties"


def test_takes_a_django_project_whole(empty):
    shutil.copytree(CORPUS.parent / "tests/sources/orms/django", empty.root / "app")
    empty.connector({"table.include.list": r"public\.store_purchase"})
    assert initialised(empty)[0]["migrations"] == "app"
