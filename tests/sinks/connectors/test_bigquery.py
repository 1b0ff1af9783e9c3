from tests.sinks.connectors.pipeline import DELETES, ENVELOPE, PLAIN, TOPIC, Case, check, each

CONNECTOR = {
    "connector.class": "com.wepay.kafka.connect.bigquery.BigQuerySinkConnector",
    "defaultDataset": "cdc",
    "bigQueryPartitionDecorator": "false",
    "topic2TableMap": f"{TOPIC}:orders",
}
NO_MAP = {"topic2TableMap": None}
DECORATED = {"bigQueryPartitionDecorator": None}
UPSERT = {"upsertEnabled": "true", "kafkaKeyFieldName": "k"}
DELETING = {**UPSERT, "deleteEnabled": "true"}
EVOLVES = {"allowNewBigQueryFields": "true"}
NO_DDL = "info not-checked: no DDL"
STORAGE = {"useStorageWriteApi": "true"}
CLOUD = {
    **dict.fromkeys(CONNECTOR),
    "connector.class": "BigQueryStorageSink",
    "datasets": "cdc",
    "input.data.format": "AVRO",
    "input.key.format": "AVRO",
}
AVRO = dict.fromkeys(
    ("key.converter", "value.converter"), "io.confluent.connect.avro.AvroConverter"
)
MAPPING = "error topic-table-mapping: "
INVALID = "error connector-invalid: "
TYPE = "error sink-column-type: "


def table(columns="qty INT64", name="cdc.orders", tail=""):
    return f"CREATE TABLE {name} (id INT64, {columns}) {tail};"


KEYED = table("qty INT64, k STRUCT<id INT64>")
SANITISED = table(name="cdc.shop_public_orders")
ROUTER = {
    "transforms": "route",
    "transforms.route.type": "org.apache.kafka.connect.transforms.RegexRouter",
    "transforms.route.regex": r"shop\.public\.(.*)",
}


@each(
    [
        Case("unmapped", table(), NO_MAP, [f"{MAPPING}add {TOPIC}:orders to topic2TableMap"]),
        Case("not sanitised", SANITISED, NO_MAP, [f"{MAPPING}set sanitizeTopics=true"]),
        Case("sanitised", SANITISED, {**NO_MAP, "sanitizeTopics": "true"}),
        Case(
            "a map turns sanitising off",
            SANITISED,
            {"topic2TableMap": "other:other", "sanitizeTopics": "true"},
            [f"{MAPPING}any map turns sanitising off"],
        ),
        Case("other dataset", table(name="raw.orders"), {}, [f"{MAPPING}set defaultDataset"]),
        Case("table case", table(name="cdc.Orders"), {}, [f"{MAPPING}{TOPIC}:Orders"]),
        Case(
            "router picks the dataset",
            table(name="`acme.raw.orders`"),
            {**NO_MAP, **ROUTER, "transforms.route.replacement": "raw:$1"},
        ),
        Case(
            "map keyed on the name before the router",
            table(),
            {**ROUTER, "transforms.route.replacement": "x_$1"},
            [f"{MAPPING}x_orders:orders"],
        ),
        Case("map with =", table(), {"topic2TableMap": f"{TOPIC}=orders"}, [f"{INVALID}pair"]),
        Case("map with spaces", table(), {"topic2TableMap": f" a : b , {TOPIC} : orders "}),
        Case("column case", table("QTY INT64")),
        Case(
            "extra field", table(), {}, ["error sink-field-rejected: n,"], columns="qty int, n int"
        ),
        Case("ignored field", table(), {"ignoreUnknownFields": "true"}, columns="qty int, n int"),
        Case("evolution", table(), {"allowNewBigQueryFields": "true"}, columns="qty int, n int"),
        Case(
            "no evolution without schemas",
            table(),
            {"allowNewBigQueryFields": "true"},
            ["error sink-field-rejected: has a schema"],
            columns="qty int, n int",
            converters=PLAIN,
        ),
        Case(
            "tolerance with a queue",
            table(),
            {"errors.tolerance": "all", "errors.deadletterqueue.topic.name": "dlq"},
            ["error sink-field-rejected: silently lost"],
            columns="qty int, n int",
        ),
        Case(
            "tolerance alone",
            table(),
            {"errors.tolerance": "all"},
            ["error sink-field-rejected: stops consuming, which errors.tolerance=all"],
            columns="qty int, n int",
        ),
        Case(
            "field names", table("a_b INT64"), {"sanitizeFieldNames": "true"}, columns='"a b" int'
        ),
        Case("envelope", table(), {}, ["error sink-envelope-mismatch: after.id"], ENVELOPE),
        Case("unpartitioned", table(), DECORATED, [f"{INVALID}not partitioned by day"]),
        Case("by day", table(tail="PARTITION BY _PARTITIONDATE"), DECORATED),
        Case(
            "by month",
            table(tail="PARTITION BY TIMESTAMP_TRUNC(_PARTITIONTIME, MONTH)"),
            DECORATED,
            [f"{INVALID}not partitioned by day"],
        ),
        Case("upsert and delete", KEYED, {**UPSERT, "deleteEnabled": "true"}),
        Case("upsert alone", KEYED, UPSERT, ["warning deletes-lost: deleteEnabled=true"]),
        Case(
            "no tombstones",
            KEYED,
            {**UPSERT, "deleteEnabled": "true"},
            ["warning deletes-lost: mode=tombstone"],
            {DELETES: "drop"},
        ),
        Case(
            "upsert with a flag",
            table("qty INT64, __deleted STRING, k STRUCT<id INT64>"),
            UPSERT,
            source={DELETES: "rewrite"},
        ),
        Case(
            "upsert with no key field",
            table(),
            {"upsertEnabled": "true", "deleteEnabled": "true"},
            [f"{INVALID}kafkaKeyFieldName"],
        ),
        Case(
            "upsert by storage",
            KEYED,
            {**UPSERT, **STORAGE, "deleteEnabled": "true"},
            [f"{INVALID}useStorageWriteApi"],
        ),
        Case("cloud sanitises", SANITISED, CLOUD, converters=AVRO),
        Case(
            "cloud upsert",
            table(),
            {**CLOUD, "topic2table.map": f"{TOPIC}:orders", "ingestion.mode": "UPSERT"},
            ["warning deletes-lost: UPSERT_DELETE"],
            converters=AVRO,
        ),
        Case(
            "cloud evolution",
            SANITISED,
            {**CLOUD, "auto.update.schemas": "ADD NEW FIELDS"},
            columns="qty int, n int",
            converters=AVRO,
        ),
    ]
)
def test_routes_fields_and_keys(case, tmp_path):
    check(case, tmp_path, "bigquery", CONNECTOR)


def typed(source, column, expected="", sink=(), view="", **more):
    ddl = table(f"v {column}") + (view and f"CREATE VIEW cdc.w AS SELECT {view} x FROM cdc.orders;")
    name = f"{source} {column} {view} {'plain' if more else ''}"
    return Case(name, ddl, dict(sink), [expected] * bool(expected), columns=f"v {source}", **more)


@each(
    [
        typed("timestamp", "TIMESTAMP"),
        typed("timestamp", "DATETIME"),
        typed("timestamp", "INT64", f"{TYPE}ISO 8601"),
        typed("timestamp", "TIMESTAMP", f"{TYPE}for seconds", converters=PLAIN),
        typed("timestamp", "TIMESTAMP", sink=STORAGE, converters=PLAIN),
        typed("timestamp(3)", "TIMESTAMP", f"{TYPE}1970", STORAGE, converters=PLAIN),
        typed("timestamp(3)", "INT64", sink={"convertDebeziumTimestampToInteger": "true"}),
        typed("timestamptz", "TIMESTAMP", converters=PLAIN),
        typed("date", "DATE"),
        typed("date", "DATE", f"{TYPE}epoch days", converters=PLAIN),
        typed("numeric(10,2)", "NUMERIC"),
        typed("numeric(10,2)", "NUMERIC", f"{TYPE}decimal.handling.mode=string", converters=PLAIN),
        typed("numeric(10,4)", "NUMERIC(10,2)", "info sink-column-type: 2 digits"),
        typed("numeric", "NUMERIC", f"{TYPE}scale, value"),
        typed("numeric", "BIGNUMERIC", sink={"variableScaleDecimalHandlingMode": "NUMERIC"}),
        typed("int[]", "ARRAY<INT64>"),
        typed("int[]", "STRING", f"{TYPE}an array"),
        typed("jsonb", "JSON"),
        typed("uuid", "INT64", f"{TYPE}UUID"),
        typed("numeric(10,2)", "NUMERIC", f"{TYPE}scale, value", {"decimalHandlingMode": "RECORD"}),
        typed(
            "date", "INT64", view="DATE_ADD(DATE '1970-01-01', INTERVAL v DAY)", converters=PLAIN
        ),
        typed(
            "timestamp",
            "INT64",
            f"{TYPE}epoch days",
            view="DATE_ADD(DATE '1970-01-01', INTERVAL v DAY)",
            converters=PLAIN,
        ),
        typed(
            "timestamp(3)",
            "INT64",
            f"{TYPE}TIMESTAMP_MILLIS",
            view="TIMESTAMP_MILLIS(DIV(v, 1000))",
            converters=PLAIN,
        ),
        typed(
            "date", "STRING", f"{TYPE}DATE_FROM_UNIX_DATE", view="CAST(v AS DATE)", converters=PLAIN
        ),
        typed("timestamp", "INT64", view="TIMESTAMP_MICROS(v)", converters=PLAIN),
        typed("timestamp", "INT64", view="TIMESTAMP_MILLIS(DIV(v, 1000))", converters=PLAIN),
        typed(
            "timestamp",
            "INT64",
            f"{TYPE}TIMESTAMP_MICROS",
            view="TIMESTAMP_MILLIS(v)",
            converters=PLAIN,
        ),
        typed(
            "numeric(10,2)",
            "STRING",
            f"{TYPE}NULL",
            view="SAFE_CAST(v AS NUMERIC)",
            converters=PLAIN,
        ),
    ]
)
def test_types(case, tmp_path):
    check(case, tmp_path, "bigquery", CONNECTOR)


@each(
    [
        Case(
            "hourly", "", {**DECORATED, "timePartitioningType": "HOUR"}, [f"{INVALID}DAY", NO_DDL]
        ),
        Case("batch mode", table(), {"enableBatchMode": "true"}, [f"{INVALID}useStorageWriteApi"]),
        Case("no bucket", table(), {"enableBatchLoad": TOPIC}, [f"{INVALID}gcsBucketName"]),
        Case("batch load", table(), {**DECORATED, "enableBatchLoad": TOPIC, "gcsBucketName": "b"}),
        Case("storage", table(), DECORATED | STORAGE, ["warning connector-invalid: version 2.10"]),
        Case("no merge", KEYED, {**DELETING, "mergeIntervalMs": "-1"}, [f"{INVALID}both -1"]),
        Case("merge with no schema", KEYED, DELETING, [f"{INVALID}staging"], converters=PLAIN),
        Case(
            "key as text",
            KEYED,
            {"kafkaKeyFieldName": "k", "key.converter": "StringConverter"},
            [f"{INVALID}needs a struct"],
        ),
        Case("adds a nullable field", table(), EVOLVES, columns="qty int, n int"),
        Case(
            "all nullable",
            table(),
            {**EVOLVES, "allBQFieldsNullable": "true"},
            columns="qty int, n int NOT NULL",
        ),
        Case(
            "removed option",
            table(),
            {"autoUpdateSchemas": "true"},
            ["warning connector-option-ignored: allowNewBigQueryFields"],
        ),
        Case(
            "version 1",
            "",
            {**NO_MAP, "defaultDataset": None, "datasets": ".*=cdc"},
            ["info not-checked: version 1"],
        ),
    ]
)
def test_options_that_conflict(case, tmp_path):
    check(case, tmp_path, "bigquery", CONNECTOR)
