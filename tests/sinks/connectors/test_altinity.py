"""Altinity's ClickHouse sink."""

from cdclint import Project
from tests.sinks.connectors.pipeline import ENVELOPE, TOPIC, Case, check, each

CONNECTOR = {
    "connector.class": "com.altinity.clickhouse.sink.connector.ClickHouseSinkConnector",
    "clickhouse.server.url": "clickhouse",
}
MAP = "clickhouse.topic2table.map"
CREATES = {"auto.create.tables": "true"}
NO_DDL = "info not-checked: no DDL"
MAPPING = "error topic-table-mapping: "
INVALID = "error connector-invalid: "
TYPE = "error sink-column-type: "
RISK = "warning sink-column-type: "
SHORTENS = {
    "transforms": "r",
    "transforms.r.type": "org.apache.kafka.connect.transforms.RegexRouter",
    "transforms.r.regex": r".*\.(.*)",
    "transforms.r.replacement": "$1",
}


def table(columns="qty Nullable(Int32)", name="orders", own="v UInt64, gone UInt8", engine=None):
    engine = engine or "ReplacingMergeTree(v, gone)"
    return f"CREATE TABLE {name} (id Int64, {columns}, {own}) ENGINE = {engine} ORDER BY id;"


def case(name, ddl, sink=(), *expected, source=(), columns="qty int"):
    source = {**ENVELOPE, "database.dbname": "shop", **dict(source)}
    return Case(name, ddl, dict(sink), expected, source, columns)


def signed(name):
    return table(own=f"v UInt64, {name} Int8", engine="ReplacingMergeTree(v)")


@each(
    [
        case("last part", table()),
        case("simple class name", table(), {"connector.class": "ClickHouseSinkConnector"}),
        case("mapped", table(name="sales"), {MAP: f"{TOPIC}:sales"}),
        case("equals sign", table(name="sales"), {MAP: f"{TOPIC}=sales"}, f"{INVALID}pair"),
        case(
            "one table twice",
            table(),
            {MAP: f"{TOPIC}:orders,other:orders"},
            "warning connector-option-ignored: whole map",
        ),
        case("short topic", table(), SHORTENS, f"{MAPPING}three parts"),
        case("database not stated", table(name="a.orders"), source={"database.dbname": None}),
        case("older option", table(name="shop.orders"), {"clickhouse.server.database": "shop"}),
        case(
            "older option differs",
            table(name="raw.orders"),
            {"clickhouse.server.database": "raw"},
            "warning connector-option-ignored: shop:raw",
        ),
        case("default sign", signed("sign")),
        case("named sign", signed("_sign"), {"replacingmergetree.delete.column": "_sign"}),
        case(
            "sign not named",
            signed("_sign"),
            {},
            "warning deletes-lost: delete.column",
            "warning sink-column-unknown: _sign",
        ),
        case("replicated", table(engine="ReplicatedReplacingMergeTree('/p', 'r', v, gone)")),
        case(
            "collapsing",
            table(own="s Int8", engine="CollapsingMergeTree(s)"),
            {},
            "warning sink-key-mismatch: ",
        ),
        case("changelog", table(own="at DateTime DEFAULT now()", engine="MergeTree")),
        case(
            "metadata is off",
            table("qty Nullable(Int32), _topic String"),
            {},
            "warning sink-column-unknown: _topic",
        ),
        case(
            "raw data",
            table("raw String"),
            {"store.raw.data": "true", "store.raw.data.column": "raw"},
        ),
        case(
            "key as text",
            table(),
            {"key.converter": "org.apache.kafka.connect.storage.StringConverter"},
            f"{INVALID}a struct",
        ),
        case("not a boolean", table(), {"schema.evolution": "basic"}, f"{INVALID}true, false"),
        case("creates", "", CREATES, NO_DDL, columns="a date, b timestamp, c numeric, d time"),
        case("creates a float", "", CREATES, NO_DDL, f"{RISK}Float32", columns="v float8"),
        case("creates no interval", "", CREATES, NO_DDL, f"{RISK}no type", columns="v interval"),
        case(
            "name of the flag",
            "",
            CREATES,
            NO_DDL,
            "warning connector-invalid: own delete flag",
            columns="sign int",
        ),
    ]
)
def test_routes_and_columns(case, tmp_path):
    check(case, tmp_path, "clickhouse", CONNECTOR)


def typed(source, column, *expected, mode=None):
    ddl, options = table(f"x Nullable({column})"), {"time.precision.mode": mode}
    return case(
        f"{source} {column} {mode}", ddl, {}, *expected, source=options, columns=f"x {source}"
    )


@each(
    [
        typed("timestamp", "DateTime64(3)"),
        typed("timestamp(3)", "DateTime64(6)"),
        typed("timestamptz", "String"),
        typed("time", "String"),
        typed("time", "Int64", f"{TYPE}String"),
        typed("date", "Date32"),
        typed("date", "Date32", f"{RISK}Connect's Date", mode="connect"),
        typed("timestamp", "DateTime64(6)", f"{RISK}ends in Z", mode="isostring"),
        typed("numeric(10,2)", "Decimal(10,2)"),
        typed("smallint", "Int64"),
        typed("uuid", "UUID"),
        typed("uuid", "Int64", f"{TYPE}refuses"),
    ]
)
def test_types(case, tmp_path):
    check(case, tmp_path, "clickhouse", CONNECTOR)


def test_the_lightweight_connector_replays_mysqls_ddl(tmp_path):
    (tmp_path / "source.sql").write_text(
        "CREATE DATABASE shop; USE shop; CREATE TABLE orders (id bigint PRIMARY KEY, qty int);"
        "ALTER TABLE orders RENAME COLUMN qty TO units;"
    )
    (tmp_path / "sink.sql").write_text(table(name="shop.orders"))
    (tmp_path / "config.yml").write_text(
        "connector.class: io.debezium.connector.mysql.MySqlConnector\n"
        "clickhouse.server.url: clickhouse\n"
    )
    project = Project(
        tmp_path, migrations="source.sql", connectors="config.yml", sinks=["sink.sql"]
    )
    (finding,) = project.lint().findings
    assert finding.rule == "not-checked"
    assert "replays MySQL's DDL" in finding.message
