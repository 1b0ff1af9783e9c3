import json

import pytest

from tests.command_line.shop import WAREHOUSE, queue

FORWARD = """\
source public.orders.quantity  integer not null  db/001_orders.sql:3
├─ list table.include.list  integer not null  connector.json:13
├─ connector shop  after.quantity: int32  connector.json:4
├─ transform unwrap (ExtractNewRecordState)  quantity: int32  connector.json:11
│    replaces the envelope with the row
├─ topic shop.public.orders  quantity: int32  connector.json:7
├─ sink kafka_orders.quantity  Int64  warehouse/001_orders.sql:3
└─ sink orders.units  Int64  warehouse/001_orders.sql:6
"""
CONNECT = "org.apache.kafka.connect.transforms."


def hops(text):
    return [line.lstrip("├└─│ ") for line in text.splitlines() if ":" in line.split("  ")[-1]]


def lost_at(text):
    lines = text.splitlines()
    return [lines[at - 1].lstrip("├└─│ ") for at, line in enumerate(lines) if "LOST" in line]


def with_transform(shop, kind, **options):
    named = {f"transforms.next.{key}": value for key, value in options.items()}
    shop.connector({"transforms": "unwrap,next", "transforms.next.type": kind, **named})


@pytest.mark.parametrize("name", ["public.orders.quantity", "Orders.Quantity", "quantity"])
def test_forward_from_any_spelling(shop, name):
    assert shop.run("trace", name) == (0, FORWARD, "")


def test_backward_is_the_same_way_reversed(shop):
    assert hops(shop.run("trace", "orders.units").out) == hops(FORWARD)[::-1]


@pytest.mark.parametrize("name", ["public.orders.quantity", "orders.units"])
def test_marks_the_list_that_loses_it(broken, name):
    assert lost_at(broken.run("trace", name).out) == ["list column.include.list  connector.json:14"]


def test_shows_the_type_after_each_transform(shop):
    with_transform(shop, CONNECT + "Cast$Value", spec="quantity:string")
    text = shop.run("trace", "quantity").out
    assert "(ExtractNewRecordState)  quantity: int32" in text
    assert "(Cast$Value)  quantity: string" in text


def test_marks_the_transform_that_drops_or_renames_it(shop):
    with_transform(shop, CONNECT + "ReplaceField$Value", exclude="quantity")
    assert lost_at(shop.run("trace", "quantity").out)[0].startswith("transform next")
    with_transform(shop, CONNECT + "ReplaceField$Value", renames="quantity:count")
    text = shop.run("trace", "quantity").out
    assert "topic shop.public.orders  count: int32" in text
    assert lost_at(text)[0].startswith("sink kafka_orders.quantity")


def test_says_what_is_not_checked_behind_an_unknown_transform(shop):
    with_transform(shop, "com.example.Custom")
    text = shop.run("trace", "quantity").out
    assert "not checked from here on" in text
    assert "LOST" not in text


def test_marks_a_sink_connectors_transform(shop):
    shop.write("bq.sql", "CREATE TABLE d.orders (id INT64, quantity INT64);")
    loader = {
        "connector.class": "com.wepay.kafka.connect.bigquery.BigQuerySinkConnector",
        "topics": "shop.public.orders",
        "topic2TableMap": "shop.public.orders:orders",
        "transforms": "drop",
        "transforms.drop.type": CONNECT + "ReplaceField$Value",
        "transforms.drop.exclude": "quantity",
    }
    shop.write("bq.json", json.dumps(loader))
    inputs = "--migrations db --connector connector.json --sink bigquery:bq.sql"
    text = shop.run("trace", "quantity", *inputs.split(), "--sink-connector", "bq.json").out
    assert lost_at(text) == ["transform drop  bq.json:1"]


def test_forks_at_each_sink_column(shop):
    second = queue("orders", "quantity").replace("kafka_orders", "audit")
    shop.write("warehouse/001_orders.sql", WAREHOUSE + second)
    assert shop.run("trace", "quantity").out.splitlines()[-3:] == [
        "├─ sink kafka_orders.quantity  Int64  warehouse/001_orders.sql:3",
        "│  └─ sink orders.units  Int64  warehouse/001_orders.sql:6",
        "└─ sink audit.quantity  Int64  warehouse/001_orders.sql:8",
    ]


def test_backward_from_a_column_that_nothing_supplies(shop):
    shop.write("warehouse/001_orders.sql", queue("orders", "id", "quantty"))
    assert "did you mean quantity?" in shop.run("trace", "kafka_orders.quantty").out


def test_an_unknown_column_gets_a_near_match(shop):
    shop.run("trace", "orders.quantiy").assert_refused("did you mean orders.quantity?")
    shop.run("trace").assert_refused("name a source or sink column")


def test_says_when_no_sink_reads_a_column(shop):
    assert shop.run("trace", "note").out.endswith("no sink that was given reads it\n")


def test_with_no_migrations_it_follows_the_column_that_a_sink_reads(shop):
    shop.write("cdclint.toml", shop.read("cdclint.toml").replace('migrations = "db"', ""))
    assert shop.run("trace", "quantity").out.startswith("source public.orders.quantity")
