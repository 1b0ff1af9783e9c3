from tests.sinks.connectors.pipeline import DELETES, ENVELOPE, PLAIN, TOPIC, Case, check, each

URL = "jdbc:postgresql://db/copy"
DEBEZIUM = {
    "connector.class": "io.debezium.connector.jdbc.JdbcSinkConnector",
    "connection.url": URL,
    "collection.name.format": "orders",
    "insert.mode": "upsert",
    "primary.key.mode": "record_key",
    "delete.enabled": "true",
}
CONFLUENT = {
    "connector.class": "io.confluent.connect.jdbc.JdbcSinkConnector",
    "connection.url": URL,
    "table.name.format": "orders",
    "insert.mode": "upsert",
    "pk.mode": "record_key",
    "delete.enabled": "true",
}
FORMAT = "collection.name.format"
MAPPING = "error topic-table-mapping: "
INVALID = "error connector-invalid: "
REJECTED = "error sink-field-rejected: "
TYPE = "error sink-column-type: "
BY_VALUE = {"primary.key.mode": "record_value", "primary.key.fields": "id"}
FULL = "ALTER TABLE orders REPLICA IDENTITY FULL;"


def table(columns="qty int", name="orders", key="PRIMARY KEY"):
    return f"CREATE TABLE {name} (id bigint {key}, {columns});"


def enveloped(name, ddl, sink=(), *expected, columns="qty int", source=(), **more):
    return Case(name, ddl, dict(sink), expected, {**ENVELOPE, **dict(source)}, columns, **more)


@each(
    [
        enveloped("envelope", table()),
        Case("unwrapped", table()),
        enveloped("default name", table(name="shop_public_orders"), {FORMAT: None}),
        enveloped("misses", table(), {FORMAT: None}, MAPPING + "public.${source.table}"),
        enveloped("by source", table(), {FORMAT: "${source.schema}.${source.table}"}),
        enveloped("old option", table(), {FORMAT: None, "table.name.format": "Orders"}),
        Case("no source", table(), {FORMAT: "${source.table}"}, [f"{MAPPING}only an envelope"]),
        enveloped("lower-cased", table("userid int"), columns='"userId" int'),
        enveloped(
            "quoted column",
            table('"userId" int'),
            {},
            f"{REJECTED}set quote.identifiers=true",
            columns='"userId" int',
        ),
        enveloped(
            "quoting", table('"userId" int'), {"quote.identifiers": "true"}, columns='"userId" int'
        ),
        enveloped("extra", table(), {}, f"{REJECTED}=basic", columns="qty int, n int"),
        enveloped("evolves", table(), {"schema.evolution": "basic"}, columns="qty int, n int"),
        enveloped(
            "cannot add a required column",
            table(),
            {"schema.evolution": "basic"},
            f"{REJECTED}for m, which",
            columns="qty int, n int, m int NOT NULL",
        ),
        enveloped("excluded", table(), {"field.exclude.list": "n"}, columns="qty int, n int"),
        enveloped(
            "excluded and read",
            table(),
            {"field.exclude.list": f"{TOPIC}:qty"},
            "error sink-column-not-captured: field.exclude.list",
        ),
        enveloped(
            "key not included", table(), {"field.include.list": "qty", "primary.key.fields": "id"}
        ),
        enveloped("own columns", table("qty int, n serial, at timestamp DEFAULT now()")),
        enveloped("no deletes", table(), {"delete.enabled": None}, "warning deletes-lost: =true"),
        enveloped("no tombstones", table(), source={"tombstones.on.delete": "false"}),
        enveloped(
            "no key mode",
            table(),
            {"primary.key.mode": None, "delete.enabled": None},
            f"{INVALID}an upsert needs",
        ),
        enveloped("no unique key", table(key=""), {}, f"{INVALID}unique key on (id)"),
        enveloped(
            "wrong key field",
            table(),
            {"primary.key.fields": "order_id"},
            f"{INVALID}no field order_id",
        ),
        enveloped(
            "inserts into a keyed table",
            table(),
            {"insert.mode": None},
            "warning connector-invalid: first update",
        ),
        enveloped(
            "own schema",
            f"CREATE SCHEMA a; {table('n int', 'a.orders')} {table()}",
            {},
            "info not-checked: a.orders",
        ),
        enveloped("key from the value", table(), BY_VALUE, version="3.7"),
        Case(
            "a tombstone has no value",
            table(),
            BY_VALUE,
            ["warning deletes-lost: =record_key"],
            version="3.7",
        ),
        enveloped("changelog", table(key=""), {"insert.mode": None}),
        enveloped(
            "plain json",
            table(),
            {},
            f"{INVALID}the value and the key",
            converters=PLAIN,
        ),
        enveloped(
            "types",
            table("a timestamp, b date, c timestamptz, d numeric, e uuid, f jsonb, g int[]"),
            columns="a timestamp, b date, c timestamptz, d numeric, e uuid, f jsonb, g int[]",
        ),
        enveloped(
            "own naming",
            table("n int"),
            {"column.naming.strategy": "com.acme.Snake"},
            "info not-checked: column.naming.strategy",
        ),
    ]
)
def test_debeziums_sink(case, tmp_path):
    check(case, tmp_path, "postgres", DEBEZIUM)


@each(
    [
        Case("row", table()),
        Case("envelope", table(), {}, ["error sink-envelope-mismatch: ExtractNew"], ENVELOPE),
        Case("envelope with no DDL", "", {}, ["error sink-envelope-mismatch: struct"], ENVELOPE),
        Case("topic as a name", table(), {"table.name.format": None}, [f"{MAPPING}a database"]),
        Case(
            "topic names this database",
            table(),
            {"table.name.format": None, "connection.url": "jdbc:postgresql://db/shop"},
        ),
        Case("whitelist", table(), {"fields.whitelist": "qty"}, columns="qty int, n int"),
        Case("flag", table(), {}, [f"{REJECTED}__deleted"], {DELETES: "rewrite-with-tombstone"}),
        Case("dropped", table(), {}, ["warning deletes-lost: mode=tombstone"], {DELETES: "drop"}),
        Case(
            "tombstones",
            table(),
            {"delete.enabled": None},
            ["warning connector-invalid: null value", "warning deletes-lost: delete.enabled"],
        ),
        Case(
            "deletes by value",
            table(),
            {"pk.mode": "record_value", "pk.fields": "id"},
            [INVALID],
        ),
        Case(
            "kafka key",
            table("qty int, t text, p int, o bigint, PRIMARY KEY (t, p, o)", key=""),
            {"pk.mode": "kafka", "pk.fields": "t,p,o", "delete.enabled": None},
            source={DELETES: "drop"},
        ),
        Case("micros", table("v timestamp"), {}, [f"{TYPE}connect"], columns="v timestamp"),
        Case(
            "connect times",
            table("v timestamp"),
            source={"time.precision.mode": "connect"},
            columns="v timestamp",
        ),
        Case("zoned", table("v timestamptz"), {}, [f"{TYPE}stringtype"], columns="v timestamptz"),
        Case("listed", table("v timestamp"), {"timestamp.fields.list": "v"}, columns="v timestamp"),
        Case(
            "listed text",
            table("v timestamptz"),
            {"timestamp.fields.list": "v"},
            [f"{TYPE}needs digits"],
            columns="v timestamptz",
        ),
        Case(
            "interval",
            table("v interval"),
            {},
            [f"{TYPE}interval.handling.mode"],
            columns="v interval",
        ),
        Case(
            "array of decimals",
            table("v numeric(9,2)[]"),
            {},
            [f"{TYPE}no such array"],
            columns="v numeric(9,2)[]",
        ),
        Case(
            "enum with fewer labels",
            "CREATE TYPE mood AS ENUM ('glad');" + table("v mood"),
            {"connection.url": f"{URL}?stringtype=unspecified"},
            ["info sink-column-type: refuses 'sad'"],
            columns="v mood",
            before="CREATE TYPE mood AS ENUM ('glad', 'sad');",
        ),
        Case(
            "untyped strings",
            table("v timestamptz"),
            {"connection.url": f"{URL}?stringtype=unspecified"},
            columns="v timestamptz",
        ),
        Case(
            "url unknown",
            table("v timestamptz"),
            {"connection.url": None},
            ["warning sink-column-type: stringtype"],
            columns="v timestamptz",
        ),
    ]
)
def test_confluents_sink(case, tmp_path):
    check(case, tmp_path, "postgres", CONFLUENT)


@each(
    [
        Case("any case", table("QTY int")),
        Case(
            "the table's key decides",
            "CREATE TABLE orders (id bigint, qty int PRIMARY KEY);",
            expected=["warning sink-key-mismatch: merged"],
            more=FULL,
        ),
        Case("zoned", table("v datetime"), {}, [f"{TYPE}Z"], columns="v timestamptz"),
        Case("three parts", table(), {"table.name.format": None}, [MAPPING]),
    ]
)
def test_mysql(case, tmp_path):
    check(case, tmp_path, "mysql", {**CONFLUENT, "connection.url": "jdbc:mysql://db/copy"})
