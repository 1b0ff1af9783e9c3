"""What is changed by hand on a real server is named with both values and the file's line."""

import json
import re

import pytest

from cdclint import Project
from tests.command_line.shop import MIGRATION, WAREHOUSE
from tests.live.deployment import deploy

MODIFY = "ALTER TABLE orders_mv MODIFY QUERY SELECT id,"
PUBLISHED = MIGRATION + "CREATE PUBLICATION dbz_publication FOR TABLE orders;\n"


@pytest.fixture
def running(shop, worker, request):
    """Deploys the shop's files on the servers that are named."""

    def start(**fixtures):
        servers = {name: request.getfixturevalue(each) for name, each in fixtures.items()}
        shop.urls = deploy(shop.root, servers.get, worker)
        shop.flags = [f"--{name.replace('_', '-')}={url}" for name, url in shop.urls.items()]
        shop.database = shop.urls.get("source_url", "").rpartition("/")[2]
        assert drift(shop) == []

    return start


def drift(shop):
    found = [each for each in shop.findings("live", *shop.flags) if "drift" in each["rule"]]
    assert all(each["severity"] == "warning" for each in found)
    return [
        (
            each["rule"],
            f"{each['file']}:{each.get('line')}",
            each["message"].split("\n")[0].removeprefix("The ").partition(" differs")[0],
            *(line.partition(":")[2].strip() for line in each["message"].split("\n")[1:]),
        )
        for each in found
    ]


@pytest.mark.parametrize(
    ("change", "line", "subject", "in_files", "live"),
    [
        (
            "ALTER quantity TYPE bigint",
            3,
            "column public.orders.quantity",
            "integer NOT NULL",
            "bigint NOT NULL",
        ),
        ("DROP note", 4, "column public.orders.note", "integer NOT NULL", "absent"),
        ("ADD coupon text", 1, "column public.orders.coupon", "absent", "text"),
        ("ALTER note DROP NOT NULL", 4, "column public.orders.note", "integer NOT NULL", "integer"),
        (
            "ALTER note SET DEFAULT 7",
            4,
            "column public.orders.note",
            "integer NOT NULL",
            "integer NOT NULL DEFAULT 7",
        ),
        ("REPLICA IDENTITY FULL", 1, "replica identity of public.orders", "DEFAULT", "FULL"),
        ("DROP CONSTRAINT orders_pkey", 1, "primary key of public.orders", "(id)", "none"),
        ("SET UNLOGGED", 1, "logging of public.orders", "LOGGED", "UNLOGGED"),
        ("RENAME TO purchases", 1, "table public.orders", "present", "absent"),
    ],
)
def test_a_postgres_table(shop, running, postgres, change, line, subject, in_files, live):
    running(postgres="postgres")
    postgres.run(shop.database, f"ALTER TABLE orders {change}")
    assert drift(shop) == [("source-drift", f"db/001_orders.sql:{line}", subject, in_files, live)]


@pytest.mark.parametrize(
    ("change", "in_files", "live"),
    [
        ("DROP TABLE orders", "listed", "not listed"),
        ("SET TABLE orders (id, note)", "listed", "listed with the columns (id, note)"),
        ("SET TABLE orders WHERE (id > 5)", "listed", "listed, under a row filter"),
        ("SET (publish = 'insert')", "(delete, insert, truncate, update)", "(insert)"),
    ],
)
def test_a_publication(shop, running, postgres, change, in_files, live):
    shop.write("db/001_orders.sql", PUBLISHED)
    running(postgres="postgres")
    postgres.run(shop.database, f"ALTER PUBLICATION dbz_publication {change}")
    ((_, where, _, *values),) = drift(shop)
    assert (where, values) == ("db/001_orders.sql:6", [in_files, live])


def test_what_no_topic_carries_is_no_drift(shop, running, postgres, house, worker):
    shop.append("db/001_orders.sql", "CREATE TABLE audit (id int);")
    running(postgres="postgres", clickhouse="house")
    postgres.run(
        shop.database,
        "ALTER TABLE audit ADD what text; CREATE TABLE scratch (id int)",
        "CREATE INDEX ON orders (note); ALTER TABLE orders ALTER note SET DEFAULT random()",
        "CREATE PUBLICATION dbz_publication FOR ALL TABLES",
    )
    house.run(
        "warehouse",
        "CREATE TABLE scratch (id Int8) ENGINE = Memory",
        "CREATE VIEW totals AS SELECT sum(units) AS units FROM orders",
        "ALTER TABLE orders COMMENT COLUMN id 'the key'",
    )
    worker.configs["shop"] |= {
        "database.hostname": "replica",
        "database.password": "another-secret",
        "max.batch.size": "9",
        "value.converter.schemas.enable": "FALSE",
    }
    assert drift(shop) == []


def test_the_defaults_that_a_bundle_left_out_are_no_drift(shop, running):
    added = "ADD pin text DEFAULT 'swordfish', ADD code integer DEFAULT 48151623"
    shop.append("db/001_orders.sql", f"ALTER TABLE orders {added};\n")
    running(postgres="postgres")
    shop.run("bundle", "--out", ".")
    assert not re.search("swordfish|48151623", shop.read("cdclint-bundle.json"))
    assert drift(shop) == []


def test_the_arguments_that_a_bundle_left_out_are_no_drift(shop, running):
    shop.write("warehouse/001_orders.sql", WAREHOUSE.replace("quantity AS", "quantity + 4815 AS"))
    running(clickhouse="house")
    shop.run("bundle", "--out", ".")
    assert "4815" not in shop.read("cdclint-bundle.json")
    assert drift(shop) == []


def test_a_mysql_table(shop, running, mysql):
    shop.write("db/001_orders.sql", MIGRATION.replace("note integer", "note enum('a', 'b')"))
    shop.connector(
        {
            "connector.class": "io.debezium.connector.mysql.MySqlConnector",
            "table.include.list": "public.orders",
        }
    )
    running(mysql="mysql")
    mysql.run("public", "ALTER TABLE orders MODIFY note enum('a', 'b', 'c') NOT NULL DEFAULT 'c'")
    values = "enum('a','b') NOT NULL", "enum('a','b','c') NOT NULL DEFAULT 'c'"
    assert drift(shop) == [
        ("source-drift", "db/001_orders.sql:4", "column public.orders.note", *values)
    ]


@pytest.mark.parametrize(
    ("key", "value", "line", "in_files", "live"),
    [
        ("topic.prefix", "store", 7, "shop", "store"),
        ("column.exclude.list", "public.orders.note", 4, "not set", "public.orders.note"),
        ("table.include.list", None, 13, r"public\.orders", "not set"),
    ],
)
def test_a_connector(shop, running, worker, key, value, line, in_files, live):
    running()
    worker.configs["shop"][key] = value
    subject = f"option {key} of connector shop"
    assert drift(shop) == [("connector-drift", f"connector.json:{line}", subject, in_files, live)]


def test_no_secret_is_shown_as_drift(shop, running, worker):
    running()
    worker.configs["shop"] |= {
        "database.password": "swordfish-1",
        "value.converter.basic.auth.user.info": "me:swordfish-2",
        "column.mask.hash.SHA-256.with.salt.swordfish-3": "public.orders.note",
        "some.plugin.endpoint": "https://me:swordfish-4@example.invalid/?token=swordfish-5",
    }
    assert len(drift(shop)) == 2
    assert "swordfish" not in "".join(shop.run("live", *shop.flags)[1:])


@pytest.mark.parametrize(
    ("change", "line", "subject", "in_files", "live"),
    [
        (
            "ALTER TABLE orders MODIFY COLUMN units Int32",
            5,
            "column warehouse.orders.units",
            "Int64",
            "Int32",
        ),
        (
            "ALTER TABLE orders ADD COLUMN extra Nullable(String)",
            5,
            "column warehouse.orders.extra",
            "absent",
            "Nullable(String)",
        ),
        ("DROP VIEW orders_mv", 6, "view orders_mv", "present", "absent"),
        (
            f"{MODIFY} toInt8(quantity) AS units FROM kafka_orders",
            6,
            "output warehouse.orders_mv.units",
            "quantity",
            "toint8(quantity)",
        ),
        (
            f"{MODIFY} quantity AS units FROM kafka_orders WHERE id > 9",
            6,
            "filter of view warehouse.orders_mv",
            "none",
            "on id",
        ),
        (
            "CREATE OR REPLACE TABLE orders (id Int64, units Int64) ENGINE = Null",
            5,
            "engine of warehouse.orders",
            "MergeTree",
            "Null",
        ),
    ],
)
def test_clickhouse(shop, running, house, change, line, subject, in_files, live):
    running(clickhouse="house")
    house.run("warehouse", change)
    at = f"warehouse/001_orders.sql:{line}"
    assert drift(shop) == [("sink-drift", at, subject, in_files, live)]


def test_a_kafka_table_on_another_topic(shop, running, house):
    running(clickhouse="house")
    queue = WAREHOUSE.partition(";")[0].replace("shop.public.orders", "old.public.orders")
    house.run("warehouse", "DROP TABLE kafka_orders SYNC", queue)
    values = "shop.public.orders", "old.public.orders"
    subject = "kafka_topic_list of warehouse.kafka_orders"
    assert drift(shop) == [("sink-drift", "warehouse/001_orders.sql:4", subject, *values)]


def test_a_column_dropped_by_hand_is_an_error_where_the_sink_needs_it(shop, running, postgres):
    shop.write("warehouse/001_orders.sql", WAREHOUSE.replace("quantity AS", "id * quantity AS"))
    running(postgres="postgres", clickhouse="house")
    postgres.run(shop.database, "ALTER TABLE orders DROP quantity")
    report = Project(**shop.urls).live()
    (error,) = (each for each in report.findings if each.severity == "error")
    assert (error.rule, error.sink_table) == ("sink-column-unknown", "kafka_orders")
    assert {each.table: each.columns for each in error.impacts}["orders"] == ("units",)


def test_markers_waivers_and_the_baseline_hold_for_the_running_object(shop, running, postgres):
    shop.connector({"column.include.list": r"public\.orders\.(id|note)"})
    running(postgres="postgres", clickhouse="house")

    def standing():
        return [each for each in shop.rules("live", *shop.flags) if each.startswith(("sink", "ig"))]

    assert standing() == ["sink-column-not-captured"]
    shop.run("--write-baseline", "accepted.json")
    assert "sink-column-not-captured" not in shop.rules(
        "live", *shop.flags, "--baseline=accepted.json"
    )
    marker = "quantity Int64 -- cdclint:ignore sink-column-not-captured: backfilled\n"
    shop.write("warehouse/001_orders.sql", WAREHOUSE.replace("quantity Int64\n", marker))
    assert standing() == []
    assert "acknowledged (cdclint:ignore)" in shop.run("live", *shop.flags).out


def test_accepted_drift_is_not_stale_for_the_files_alone(shop, running, postgres):
    marked = MIGRATION.replace("NULL,", "NULL, -- cdclint:ignore source-drift: widened at night")
    shop.write("db/001_orders.sql", marked)
    shop.append("cdclint.toml", '[[waiver]]\nrule = "sink-drift"\nreason = "evolves"\n')
    running(postgres="postgres")
    postgres.run(shop.database, "ALTER TABLE orders ALTER quantity TYPE bigint")
    assert drift(shop) == []
    assert json.loads(shop.run("--format=json").out) == []
