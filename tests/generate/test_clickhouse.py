"""The DDL for ClickHouse, on the real one, with Null tables in place of Kafka's."""

import json

import pytest
from sqlglot.dialects import ClickHouse

from tests.generate.commands import UNWRAPPED
from tests.reconcile.pipelines import converters
from tests.support.clickhouse import statements

_ORDERS = (
    "CREATE TABLE orders (id int PRIMARY KEY, total numeric(6,2) NOT NULL, note text, n int2);"
)
_BY_HAND = """
CREATE TABLE incoming (id Int32, total Decimal(6, 2), note String, n Int16, __deleted String,
    __ts Int64) ENGINE = Kafka('broker:9092', 'shop.public.orders', 'ours', 'JSONEachRow')
    SETTINGS kafka_sasl_password = 'hunter2', kafka_num_consumers = 2;
CREATE TABLE sales (id Int32, amount Decimal(18, 4), note String, loud String, n Int16,
    gone UInt8, at Int64) ENGINE = ReplacingMergeTree(at, gone) ORDER BY id;
CREATE MATERIALIZED VIEW load TO sales AS
SELECT id, total AS amount, note, upper(note) AS loud, n, __deleted = 'true' AS gone, __ts AS at
FROM incoming WHERE id > 0;"""


def send(warehouse, *messages):
    (queue,) = warehouse.queues.values()
    for message in messages:
        warehouse.consume(queue, json.dumps(message))


def current(warehouse, columns, table="orders"):
    rows = warehouse.rows(f"SELECT {columns} FROM {table} FINAL ORDER BY ALL")
    return [tuple(row.values()) for row in rows]


def change(op, row, at=1):
    return {"op": op, "ts_us": at, "before" if op == "d" else "after": row}


def test_a_change_that_is_read_again_does_not_undo_a_later_one(shop, warehouse):
    shop.add("db", _ORDERS)
    warehouse.migrate(shop.apply())
    old, new = (change("u", {"id": 1, "total": t}, at) for at, t in enumerate(["AeJA", "/h3A"]))
    send(warehouse, old, new, old, change("c", {"id": 2}), change("d", {"id": 2}, 2))
    assert current(warehouse, "id, total") == [(1, -1234.56)]
    assert shop.findings() == []


@pytest.mark.parametrize("options", [None, UNWRAPPED, converters(True)], ids=str)
def test_any_name_stays_a_name(shop, warehouse, options):
    odd = ["a`b", "c\\", "d'; DROP TABLE x; --", "e\nf", "{0}", "größe", "_version", "a.b"]
    odd += ["op", "after", "before", "payload", "ts_us", "item"]
    words = {word.lower() for word in ClickHouse.Tokenizer.KEYWORDS if word.isalpha()} - {"null"}
    names = [*odd, *sorted(words - set(odd))]
    columns = ", ".join(f'"{name}" int' for name in names)
    shop.add("db", f'CREATE TABLE "x\n`y" (id int PRIMARY KEY, {columns});')
    shop.connect(options)
    ddl = shop.apply()
    for statement in ddl.split(";\n\n"):  # The harness does not split such names right.
        warehouse.run(
            statement.partition("ENGINE = Kafka")[0] + " ENGINE = Null" * ("= Kafka" in statement)
        )
    row = {name: number for number, name in enumerate(["id", *names])}
    message = row if options is UNWRAPPED else change("c", row)
    message = {"payload": message} if options == converters(True) else message
    text = json.dumps(message, ensure_ascii=False)
    warehouse.run(f"INSERT INTO `x\\n\\`y_queue` SETTINGS async_insert=0 FORMAT JSONEachRow {text}")
    (landed,) = warehouse.rows("SELECT * FROM `x\\n\\`y` FINAL")
    assert list(landed.values())[: len(row)] == list(row.values())
    assert shop.findings() == []


def test_lost_deletes_are_named_and_mended_once_the_option_is_set(shop, warehouse):
    shop.add("db", _ORDERS)
    mode = "transforms.unwrap.delete.tombstone.handling.mode"
    shop.connect(UNWRAPPED | {mode: "tombstone"})
    printed = shop.generate()
    assert f"{mode}=rewrite" in printed.err
    assert any(line.startswith("--") and mode in line for line in printed.out.splitlines())
    warehouse.migrate(shop.apply())
    shop.connect(UNWRAPPED)
    update = shop.apply()
    assert "kafka_skip_broken_messages" not in update
    warehouse.migrate(update)
    send(warehouse, {"id": 1}, {"id": 2}, {"id": 1, "__deleted": "true"})
    assert current(warehouse, "id") == [(2,)]


def test_an_update_stops_the_view_first_and_keeps_every_value(shop, warehouse):
    shop.add("db", _ORDERS)
    warehouse.migrate(shop.apply())
    send(warehouse, change("c", {"id": 1, "total": "ew==", "note": "kept", "n": 7}))
    shop.add(
        "db",
        """ALTER TABLE orders RENAME note TO remark;
        ALTER TABLE orders ALTER total TYPE numeric(9,3), ALTER total DROP NOT NULL,
            ALTER n TYPE date USING NULL, ADD paid boolean;
        CREATE TABLE refunds (id int PRIMARY KEY);""",
    )
    update = shop.apply()
    assert [each.split("\n")[0] for each in statements(update)][:9] == [
        "DROP VIEW orders_mv",
        "ALTER TABLE orders MODIFY COLUMN total Nullable(Decimal(9, 3))",
        "ALTER TABLE orders RENAME COLUMN note TO remark",
        "ALTER TABLE orders RENAME COLUMN n TO n_old",
        "ALTER TABLE orders ADD COLUMN n Nullable(Date32)",
        "ALTER TABLE orders ADD COLUMN paid Nullable(Bool)",
        "DROP TABLE orders_queue",
        "CREATE TABLE orders_queue (",
        "CREATE MATERIALIZED VIEW orders_mv TO orders AS",
    ]
    warehouse.migrate(update)
    del warehouse.queues["refunds_queue"]
    send(warehouse, change("c", {"id": 2, "total": "ew==", "remark": "new", "n": 1, "paid": True}))
    assert current(warehouse, "id, total, remark, n_old, n, paid") == [
        (1, 1.23, "kept", 7, None, None),
        (2, 0.123, "new", None, "1970-01-02", True),
    ]
    assert shop.findings() == []


def test_a_new_shape_of_message_keeps_the_table(shop, warehouse):
    shop.add("db", _ORDERS)
    warehouse.migrate(shop.apply())
    send(warehouse, change("c", {"id": 1, "total": "ew=="}))
    shop.connect(UNWRAPPED)
    warehouse.migrate(shop.apply())
    send(warehouse, {"id": 1, "total": "2.50", "__deleted": "false"})
    assert current(warehouse, "id, total") == [(1, 2.5)]
    assert shop.findings() == []


def test_a_column_that_an_include_list_misses_stays_for_the_lint_to_report(shop):
    shop.add("db", _ORDERS)
    shop.apply()
    shop.connect({"column.include.list": "public.orders.(id|total|n)"})
    assert shop.generate().out == ""
    assert [rule for rule, _ in shop.findings()] == ["sink-column-not-captured"]
    shop.connect({"column.exclude.list": "public.orders.note"})
    assert "note" not in shop.apply()


def test_a_sink_written_by_hand_keeps_its_names_its_logic_and_its_group(shop, warehouse):
    shop.connect(UNWRAPPED)
    shop.add("db", _ORDERS)
    shop.add("sink", _BY_HAND)
    warehouse.migrate(_BY_HAND)
    assert shop.generate().out == ""
    shop.add("db", "ALTER TABLE orders ADD placed timestamp, DROP n;")
    update = shop.apply()
    assert "kafka_group_name = 'ours'" in update
    assert "hunter2" not in update
    warehouse.migrate(update)
    row = {"total": "1.50", "note": "a", "placed": 1, "__deleted": "false", "__ts": 5}
    send(warehouse, row | {"id": 1}, row | {"id": 0})
    assert current(warehouse, "id, amount, loud, at, placed", "sales") == [
        (1, 1.5, "A", 5, "1970-01-01 00:00:00.000001")
    ]
    assert shop.findings() == []


@pytest.mark.parametrize(
    ("column", "format_name", "keys"),
    [("after", "JSONEachRow", "'id'"), ("raw", "JSONAsString", "'after', 'id'")],
)
def test_a_message_that_is_kept_as_text_is_dug_into(shop, warehouse, column, format_name, keys):
    ddl = f"""
    CREATE TABLE q ({column} String)
    ENGINE = Kafka('broker:9092', 'shop.public.orders', 'ours', '{format_name}');
    CREATE TABLE orders (id Int32) ENGINE = MergeTree ORDER BY id;
    CREATE MATERIALIZED VIEW v TO orders AS SELECT JSONExtractInt({column}, {keys}) AS id FROM q;"""
    shop.add("db", "CREATE TABLE orders (id int PRIMARY KEY, due date);")
    shop.add("sink", ddl)
    warehouse.migrate(ddl + shop.apply())
    send(warehouse, change("c", {"id": 1, "due": 2}))
    assert warehouse.rows("SELECT * FROM orders") == [{"id": 1, "due": "1970-01-03"}]


@pytest.mark.parametrize(
    ("migration", "more", "why"),
    [
        ("ALTER TABLE orders ALTER id TYPE bigint", "", "is in the key"),
        ("ALTER TABLE orders DROP CONSTRAINT orders_pkey, ADD PRIMARY KEY (id, n)", "", "key"),
        (
            "ALTER TABLE orders ADD paid boolean",
            "CREATE MATERIALIZED VIEW ops ENGINE = Memory AS SELECT op FROM orders_queue",
            "does not fill just one table",
        ),
    ],
)
def test_what_no_statement_can_do_safely_is_left_to_the_user(shop, migration, more, why):
    shop.add("db", _ORDERS)
    shop.add("sink", shop.generate().out + more)
    shop.add("db", migration)
    printed = shop.generate()
    assert (printed.status, printed.out) == (1, "")
    assert "must be changed by hand" in printed.err
    assert why in printed.err
    assert "CREATE TABLE orders (" in shop.generate("clickhouse", "--from-scratch").out


def test_tables_on_one_topic_share_a_table_whose_key_names_them(shop, warehouse):
    shop.add("db", "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY);")
    router = {"type": "org.apache.kafka.connect.transforms.RegexRouter", "regex": ".*"}
    router |= {"replacement": "shop.orders"}
    shop.connect({"transforms": "r"} | {f"transforms.r.{k}": v for k, v in router.items()})
    warehouse.migrate(shop.apply())
    send(warehouse, *(change("c", {"id": 1}) | {"source": {"table": name}} for name in "ab"))
    assert current(warehouse, "id, source_table") == [(1, "a"), (1, "b")]
    assert shop.findings() == []


@pytest.mark.parametrize("schemas", [False, True])
def test_behind_the_sink_connector_a_null_table_takes_the_messages(shop, warehouse, schemas):
    shop.add(
        "db", "CREATE TABLE orders (id int PRIMARY KEY, placed timestamp, total numeric(6,2));"
    )
    sink = {"connector.class": "com.clickhouse.kafka.connect.ClickHouseSinkConnector"}
    sink |= {"topics": "shop.public.orders", "topic2TableMap": "shop.public.orders=orders"}
    sink |= {"database": warehouse.name}
    shop.connect(UNWRAPPED | converters(schemas), sink | converters(schemas))
    ddl = shop.apply()
    assert "ENGINE = Null" in ddl
    shop.add("db", "ALTER TABLE orders ADD due date;")
    warehouse.migrate(ddl + shop.apply())
    assert current(warehouse, "due", "orders_current") == []
    assert shop.findings() == []


@pytest.mark.parametrize("options", [{}, UNWRAPPED], ids=["envelopes", "rows"])
def test_avro_is_read_from_the_registry_without_its_password(shop, warehouse, options):
    shop.add("db", _ORDERS)
    avro = {"value.converter": "io.confluent.connect.avro.AvroConverter"}
    shop.connect(options | avro | {"value.converter.schema.registry.url": "http://u:hunter2@reg"})
    ddl = shop.apply()
    assert "'AvroConfluent'" in ddl
    assert "hunter2" not in ddl
    warehouse.migrate(ddl)
    assert shop.findings() == []


def test_only_the_named_tables_are_written(shop):
    shop.add("db", f"{_ORDERS} CREATE SCHEMA eu; CREATE TABLE eu.orders (id int PRIMARY KEY);")
    printed = shop.generate("ClickHouse", "EU.Orders", "--kafka-url", "b1:9092")
    assert [each.split()[2] for each in statements(printed.out)][:2] == [
        "eu_orders",
        "eu_orders_queue",
    ]
    assert len(statements(printed.out)) == 3
    assert "kafka_broker_list = 'b1:9092'" in printed.out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["clickhouse", "order"], "'order' is no captured table; did you mean orders?"),
        (["snowflak"], "did you mean snowflake?"),
        ([""], "name the warehouse: --for clickhouse|snowflake|bigquery|postgres"),
    ],
)
def test_a_mistake_in_the_command_is_named(shop, arguments, said):
    shop.add("db", _ORDERS)
    printed = shop.generate(*arguments)
    assert (printed.status, printed.out) == (2, "")
    assert said in printed.err
