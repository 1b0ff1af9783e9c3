"""The tables that sink connectors write to. Postgres is real; Snowflake and BigQuery cannot run."""

import pytest
import sqlglot

from tests.generate.commands import UNWRAPPED, cdclint
from tests.reconcile.pipelines import converters, sink_connector
from tests.support.clickhouse import statements
from tests.support.debezium.databases import PostgresDatabase
from tests.support.debezium.scenarios import RECORDINGS
from tests.support.postgres import postgres_server

_EVERY_TYPE = (RECORDINGS / "pg-types-default/migrations/001_init.sql").read_text("utf-8")
_SNOWFLAKE = "com.snowflake.kafka.connector.Snowflake"
_BIGQUERY = {
    "connector.class": "com.wepay.kafka.connect.bigquery.BigQuerySinkConnector",
    "defaultDataset": "raw",
    "sanitizeTopics": "true",
    "kafkaDataFieldName": "kafka",
    "kafkaKeyFieldName": "key",
}
_SINKS = {
    "snowflake assumed": None,
    "snowflake 3": {"connector.class": f"{_SNOWFLAKE}SinkConnector"},
    "snowflake 4": {
        "connector.class": f"{_SNOWFLAKE}StreamingSinkConnector",
        "snowflake.streaming.validate.compatibility.with.classic": "false",
    },
    "bigquery appending": _BIGQUERY,
}


@pytest.mark.parametrize("schemas", [False, True])
@pytest.mark.parametrize("options", [{"decimal.handling.mode": "string"}, UNWRAPPED], ids=len)
@pytest.mark.parametrize("name", _SINKS)
def test_a_cloud_warehouse_gets_ddl_that_parses_and_lints_clean(shop, name, options, schemas):
    dialect, sink = name.split()[0], _SINKS[name]
    sink = sink and sink | converters(schemas) | {"topics": "shop.public.samples"}
    shop.add("db", _EVERY_TYPE)
    shop.connect(options | converters(schemas), sink)
    trees = sqlglot.parse(shop.apply(dialect), dialect)
    assert [each.kind for each in trees] == ["TABLE", "VIEW"]
    assert len(trees[1].expression.selects) >= 49
    assert shop.findings(dialect) == []


@pytest.mark.parametrize("name", _SINKS)
def test_a_new_column_reaches_the_landing_table_and_then_the_view(shop, name):
    dialect, sink = name.split()[0], _SINKS[name]
    shop.add("db", "CREATE TABLE orders (id int PRIMARY KEY, n int);")
    shop.connect(UNWRAPPED, sink and sink | converters(False) | {"topics": "shop.public.orders"})
    shop.apply(dialect)
    shop.add("db", "ALTER TABLE orders ADD due date;")
    update = statements(shop.apply(dialect))
    has_columns = name in ("snowflake 4", "bigquery appending")
    assert [each.split()[0] for each in update] == ["ALTER"] * has_columns + ["CREATE"]
    assert "due" in update[-1].lower()
    assert shop.findings(dialect) == []


def test_a_new_member_of_a_bigquery_struct_is_left_to_the_user(shop):
    shop.add("db", "CREATE TABLE orders (id int PRIMARY KEY);")
    shop.apply("bigquery")
    shop.add("db", "ALTER TABLE orders ADD due date;")
    printed = shop.generate("bigquery")
    assert (printed.status, printed.out) == (1, "")
    assert "cdc.orders.before needs another type" in printed.err


def test_postgres_is_brought_up_to_date_and_keeps_its_rows(shop):
    table = (
        "orders (id int PRIMARY KEY, a varchar(5), b int NOT NULL, c int NOT NULL,"
        " d int NOT NULL, e int)"
    )
    shop.connect(converters(True), sink_connector())
    shop.add("db", f"CREATE TABLE {table};")
    shop.add("sink", f"CREATE TABLE {table};")
    words = {
        word.lower() for word in sqlglot.dialects.Postgres.Tokenizer.KEYWORDS if word.isalpha()
    }
    odd = ", ".join(f'"{name}" int' for name in (*sorted(words), 'a""b', "x\n--"))
    shop.add(
        "db",
        f"""ALTER TABLE orders ALTER id TYPE bigint, ALTER a TYPE text, ALTER b DROP NOT NULL,
            ALTER c TYPE uuid USING NULL, DROP d, ADD due date;
        ALTER TABLE orders RENAME e TO f;
        CREATE TABLE "Odd" (id int PRIMARY KEY, {odd});""",
    )
    with postgres_server() as server:
        database = PostgresDatabase(server, "copy")
        database.query(f"CREATE TABLE {table}; INSERT INTO orders VALUES (1, 'a', 2, 3, 4, 5);")
        database.query(shop.apply("postgres"))
        database.query("INSERT INTO orders (id, a) VALUES (5000000000, 'longer than five')")
        old = {"id": 1, "a": "a", "b": 2, "c_old": 3, "d": 4, "f": 5, "c": None, "due": None}
        assert old in database.rows()["orders"]
        again = shop.generate("postgres", "--warehouse-url", server.dsn("copy"))
    assert (again.status, again.out) == (0, "")
    assert [rule for rule, _ in shop.findings("postgres")] == ["sink-column-unknown"] * 2


def test_the_source_schema_is_asked_for(shop):
    printed = cdclint("generate", "--for", "postgres", "--connector", "connector.json")
    assert (printed.status, printed.out) == (2, "")
    assert "give --migrations or --source-url" in printed.err


def test_a_row_that_the_jdbc_sink_cannot_reach_gets_no_table(shop):
    hoist = "org.apache.kafka.connect.transforms.HoistField$Value"
    wrapped = {"transforms": "h", "transforms.h.type": hoist, "transforms.h.field": "change"}
    shop.connect(converters(True) | wrapped, sink_connector())
    shop.add("db", "CREATE TABLE orders (id int PRIMARY KEY);")
    printed = shop.generate("postgres")
    assert (printed.status, printed.out) == (1, "")
    assert "No DDL is written for public.orders" in printed.err
    assert "Nothing could be checked" not in printed.err
