from tests.sinks.connectors.pipeline import ENVELOPE, PLAIN, SCHEMAS, TOPIC, Case, check, each

CONNECTOR = {
    "connector.class": "org.apache.iceberg.connect.IcebergSinkConnector",
    "iceberg.tables": "lake.orders",
}
CDC = {
    "transforms": "cdc",
    "transforms.cdc.type": "org.apache.iceberg.connect.transforms.DebeziumTransform",
}
TABULAR = {
    **CDC,
    "connector.class": "io.tabular.iceberg.connect.IcebergSinkConnector",
    "transforms.cdc.type": "io.tabular.iceberg.connect.transforms.DebeziumTransform",
    "iceberg.tables.default-id-columns": "id",
}
FIELD = "iceberg.tables.route-field"
REGEX = "iceberg.table.lake.orders.route-regex"
CDC_FIELD = "iceberg.tables.cdc-field"
DYNAMIC = {
    **CDC,
    "iceberg.tables": None,
    "iceberg.tables.dynamic-enabled": "true",
    FIELD: "_cdc.target",
}
BOTH = {"topics": f"{TOPIC},shop.public.users", "iceberg.tables": "lake.orders,lake.users"}
USERS = "CREATE TABLE users (id bigint PRIMARY KEY);"
MAPPING = "error topic-table-mapping: "
INVALID = "error connector-invalid: "
TYPE = "error sink-column-type: "


def table(columns="qty int", tail=""):
    return f"CREATE TABLE lake.orders (id bigint, {columns}) USING iceberg {tail};"


def routed(name, sink, *expected):
    return Case(name, table(), sink, expected, ENVELOPE)


@each(
    [
        routed("regex", {**CDC, FIELD: "_cdc.source", REGEX: ".*orders"}),
        routed(
            "part", {**CDC, FIELD: "_cdc.source", REGEX: "orders"}, rf"{MAPPING}public\\.orders"
        ),
        routed("topic", {**CDC, FIELD: "_cdc.source", REGEX: TOPIC}, f"{MAPPING}drops"),
        routed("no regex", {**CDC, FIELD: "_cdc.source"}, f"{MAPPING}route-regex="),
        routed("no such field", {**CDC, FIELD: "table", REGEX: ".*"}, f"{MAPPING}no field table"),
        routed(
            "data decides",
            {**CDC, FIELD: "qty", REGEX: "1"},
            "info not-checked: do not settle",
            "info not-checked: leave open",
            "warning not-checked: Nothing could be checked",
        ),
        routed("dynamic", {**DYNAMIC, "transforms.cdc.cdc.target.pattern": "lake.{table}"}),
        routed("dynamic by schema", DYNAMIC, f"{MAPPING}dropped with no error"),
        routed(
            "both ways",
            {**DYNAMIC, **CONNECTOR, "transforms.cdc.cdc.target.pattern": "lake.{table}"},
            f"{INVALID}excludes",
        ),
        routed("other namespace", {**CDC, "iceberg.tables": "db.orders"}, f"{MAPPING}change db."),
        routed("envelope", {}, "error sink-envelope-mismatch: after.id"),
        Case(
            "no route field",
            table() + "CREATE TABLE lake.users (id bigint) USING iceberg;",
            BOTH,
            [f"{MAPPING}public.users to lake.orders", f"{MAPPING}public.orders to lake.users"],
            more=USERS,
        ),
        Case(
            "routed by topic",
            table(),
            {
                "transforms": "meta",
                "transforms.meta.type": "org.apache.kafka.connect.transforms.InsertField$Value",
                "transforms.meta.topic.field": "t",
                FIELD: "t",
                REGEX: TOPIC,
            },
        ),
        Case("extra field", table(), columns="qty int, n int"),
        Case("case", table("QTY int"), {}, ["warning sink-column-unknown: letter case"]),
        Case("any case", table("QTY int"), {"iceberg.tables.schema-case-insensitive": "true"}),
        Case(
            "name mapping",
            table("n int", "TBLPROPERTIES ('schema.name-mapping.default' = '[]')"),
            expected=["info not-checked: name mapping"],
        ),
        routed("apache", {**CDC, CDC_FIELD: "_cdc.op"}, "warning connector-option-ignored: append"),
        routed("tabular", {**TABULAR, CDC_FIELD: "_cdc.op"}),
        routed(
            "upsert mode",
            {**TABULAR, "iceberg.tables.upsert-mode-enabled": "true"},
            "warning deletes-lost: cdc-field",
        ),
        routed(
            "absent operation",
            {**TABULAR, CDC_FIELD: "op"},
            "warning connector-option-ignored: for an insert",
            "warning deletes-lost: ",
        ),
        Case(
            "key merges rows",
            table(),
            {**TABULAR, CDC_FIELD: "_cdc.op", "iceberg.table.lake.orders.id-columns": "qty"},
            ["warning sink-key-mismatch: merged"],
            ENVELOPE,
            more="ALTER TABLE orders REPLICA IDENTITY FULL;",
        ),
    ]
)
def test_routes_fields_and_keys(case, tmp_path):
    check(case, tmp_path, "iceberg", CONNECTOR)


def typed(source, column, expected="", mode="adaptive", converters=SCHEMAS, sink=()):
    return Case(
        f"{source} {column} {mode}",
        table(f"v {column}"),
        dict(sink),
        [expected] * bool(expected),
        {"time.precision.mode": mode},
        f"v {source}",
        converters=converters,
    )


@each(
    [
        typed("timestamp", "timestamp", f"{TYPE}for milliseconds"),
        typed("timestamp", "timestamp_ntz", f"{TYPE}for milliseconds", converters=PLAIN),
        typed("timestamp(3)", "timestamp"),
        typed("timestamp", "timestamp", mode="connect"),
        typed("timestamp", "timestamp", mode="isostring"),
        typed("timestamp", "bigint"),
        typed("timestamp", "bigint", f"{TYPE}refuses", mode="connect"),
        typed("timestamp", "int", f"{TYPE}32 bits"),
        typed("timestamp", "date", f"{TYPE}for days"),
        typed("date", "date"),
        typed("date", "date", f"{TYPE}refuses", mode="isostring"),
        typed("date", "timestamp", f"{TYPE}1970"),
        typed("bigint", "int", "info sink-column-type: 32 bits"),
        typed("numeric(10,2)", "decimal(10,2)"),
        typed("numeric(10,2)", "decimal(10,2)", f"{TYPE}base64", converters=PLAIN),
        typed("numeric", "decimal(10,2)", f"{TYPE}scale, value"),
        typed("smallint", "boolean", f"{TYPE}refuses"),
        typed("jsonb", "map<string,string>", f"{TYPE}string column"),
        typed("bytea", "string", f"{TYPE}binary column"),
        typed("int[]", "array<int>"),
    ]
)
def test_types(case, tmp_path):
    check(case, tmp_path, "iceberg", CONNECTOR)


UPSERTS = {**TABULAR, CDC_FIELD: "_cdc.op"}
SPLIT = "warning sink-key-mismatch: qty"
BY_QTY = table(tail="PARTITIONED BY (truncate(10, qty))")
ALTER = "ALTER TABLE lake.orders"


def partitioned(name, ddl, *expected, sink=()):
    full = "ALTER TABLE orders REPLICA IDENTITY FULL;"
    return Case(name, ddl, {**UPSERTS, **dict(sink)}, expected, ENVELOPE, more=full)


@each(
    [
        partitioned("by a column", BY_QTY, SPLIT),
        partitioned("by the key", table(tail="PARTITIONED BY (bucket(8, id))")),
        partitioned("appends", BY_QTY, sink={CDC_FIELD: None}),
        partitioned("dropped", f"{BY_QTY} {ALTER} DROP PARTITION FIELD truncate(10, qty);"),
        partitioned("replaced", f"{BY_QTY} {ALTER} REPLACE PARTITION FIELD qty_trunc WITH id;"),
        partitioned("added", f"{table()} {ALTER} ADD PARTITION FIELD qty AS q;", SPLIT),
        partitioned("set", f"{table()} {ALTER} SET PROPERTIES partitioning = ARRAY['qty'];", SPLIT),
        partitioned(
            "renamed",
            f"{table('n int', 'PARTITIONED BY (n)')} {ALTER} RENAME COLUMN n TO qty;",
            SPLIT,
        ),
        partitioned("declared", table(), sink={"iceberg.tables.default-partition-by": "qty"}),
        partitioned(
            "created",
            "",
            SPLIT,
            "info not-checked: no DDL",
            sink={
                "iceberg.tables.auto-create-enabled": "true",
                "iceberg.table.lake.orders.partition-by": "bucket(id, 8), truncate(qty, 10)",
            },
        ),
        partitioned(
            "format 1", table(tail="TBLPROPERTIES ('format-version' = '1')"), f"{INVALID}version 2"
        ),
        Case(
            "flag for an operation",
            table(),
            {**UPSERTS, **dict.fromkeys(CDC), CDC_FIELD: "__deleted"},
            ["warning connector-option-ignored: start with U", "warning deletes-lost: "],
            {"transforms.unwrap.delete.tombstone.handling.mode": "rewrite"},
        ),
    ]
)
def test_partitions_and_equality_deletes(case, tmp_path):
    check(case, tmp_path, "iceberg", CONNECTOR)
