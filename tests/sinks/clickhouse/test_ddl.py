"""Histories of DDL, and the tables that they leave."""

import pytest

from cdclint.model.warehouse import DefaultKind
from tests.support import warehouses

T = "CREATE TABLE t (a Int8, b String) ENGINE = MergeTree ORDER BY a;"
U = "CREATE TABLE u (c Date) ENGINE = MergeTree ORDER BY c;"
AB = "a Int8, b String"

# ClickHouse itself runs each of these too.
HISTORIES = {
    "keywords as names": (
        "CREATE TABLE t (`index` UInt8, comment String COMMENT 'a, b', key Int8 CODEC(ZSTD(1)),"
        " `after.id` Int64, INDEX i comment TYPE bloom_filter GRANULARITY 1,"
        " PROJECTION p (SELECT key ORDER BY key), CONSTRAINT c CHECK key > 0)"
        " ENGINE = MergeTree ORDER BY (key, comment) SETTINGS index_granularity = 8 COMMENT 'x'",
        {"t": "index UInt8, comment String, key Int8, after.id Int64"},
    ),
    "fillings": (
        "create table t (a Int8, b Int8 default a + 1, c Int8 materialized a, d Int8 alias a,"
        " e Int8 ephemeral, f String null, g Date ttl g + interval 1 day,)"
        " engine = MergeTree order by a",
        {
            "t": "a Int8, b Int8 defaulted, c Int8 computed, d Int8 computed, e Int8 ephemeral,"
            " f Nullable(String), g Date"
        },
    ),
    "mixed actions": (
        f"{T} ALTER TABLE t ADD COLUMN c Date FIRST, ADD COLUMN IF NOT EXISTS b Int8,"
        " DROP COLUMN IF EXISTS z, ADD INDEX i b TYPE minmax, ADD COLUMN d UUID AFTER a",
        {"t": "c Date, a Int8, d UUID, b String"},
    ),
    "modify": (
        f"{T} ALTER TABLE t MODIFY COLUMN b DEFAULT 'x';"
        " ALTER TABLE t MODIFY COLUMN b LowCardinality(String) CODEC(LZ4) FIRST",
        {"t": "b LowCardinality(String) defaulted, a Int8"},
    ),
    "remove a default": (
        f"{T} ALTER TABLE t MODIFY COLUMN b DEFAULT 'x';"
        " ALTER TABLE t MODIFY COLUMN b REMOVE DEFAULT; ALTER TABLE t COMMENT COLUMN b 'y'",
        {"t": AB},
    ),
    "alter column type": (
        f"{T} ALTER TABLE t ALTER COLUMN b TYPE Nullable(String)",
        {"t": "a Int8, b Nullable(String)"},
    ),
    "actions in brackets": (
        f"{T} ALTER TABLE t (RENAME COLUMN b TO c), (ADD COLUMN d Int8)",
        {"t": "a Int8, c String, d Int8"},
    ),
    "rename": (f"{T}{U} RENAME TABLE t TO old, u TO t", {"old": AB, "t": "c Date"}),
    "exchange": (f"{T}{U} EXCHANGE TABLES t AND u", {"u": AB, "t": "c Date"}),
    "drop": (f"{T}{U} DROP TABLE IF EXISTS t, z", {"u": "c Date"}),
    "if not exists": (f"{T} CREATE TABLE IF NOT EXISTS t (z Int8) ENGINE = Log", {"t": AB}),
    "replace": (f"{T} REPLACE TABLE t (z Int8) ENGINE = Log", {"t": "z Int8"}),
    "copy": (
        f"{T} CREATE TABLE u AS t ENGINE = Log; ALTER TABLE t DROP COLUMN b",
        {"t": "a Int8", "u": AB},
    ),
    "from a query": (
        f"{T} CREATE TABLE u ENGINE = Log AS SELECT b AS c FROM t",
        {"t": AB, "u": "c String"},
    ),
    "detach and attach": (
        f"{T}{U} DETACH TABLE t PERMANENTLY; DETACH TABLE u PERMANENTLY; ATTACH TABLE t",
        {"t": AB},
    ),
    "view with its own table": (
        f"{T} CREATE MATERIALIZED VIEW v ENGINE = MergeTree ORDER BY x POPULATE"
        " AS (SELECT a AS x, b FROM t) COMMENT 'y'",
        {"t": AB, "v": "x Int8, b String"},
    ),
    "plain view": (
        f"{T} CREATE VIEW v AS SELECT a FROM t; CREATE OR REPLACE VIEW v AS (SELECT b FROM t)",
        {"t": AB, "v": "b String"},
    ),
}
_FILLINGS = {
    "DEFAULT": " defaulted",
    "MATERIALIZED": " computed",
    "ALIAS": " computed",
    "EPHEMERAL": " ephemeral",
}


def read(*scripts, **variables):
    return warehouses.warehouse("clickhouse", *scripts, **variables)


def tables(store):
    return {
        table.name: ", ".join(
            f"{column.name} {column.type and column.type.sql}"
            + ("" if column.default_kind is DefaultKind.WRITTEN else f" {column.default_kind}")
            for column in table.columns
        )
        for table in store.tables
    }


def flows(store):
    return [(*query.sources, query.target) for query in store.queries]


@pytest.mark.parametrize(("script", "expected"), HISTORIES.values(), ids=HISTORIES)
def test_a_history_leaves_these_tables(script, expected):
    store = read(script)
    assert tables(store) == expected
    assert not store.unknowns


@pytest.mark.parametrize(("script", "expected"), HISTORIES.values(), ids=HISTORIES)
def test_clickhouse_agrees(warehouse, script, expected):
    warehouse.migrate(script)
    found = {}
    for row in warehouse.rows(
        "SELECT table, name, type, default_kind FROM system.columns"
        " WHERE database = currentDatabase() AND table NOT LIKE '.inner%' ORDER BY position"
    ):
        column = f"{row['name']} {row['type']}{_FILLINGS.get(row['default_kind'], '')}"
        found.setdefault(row["table"], []).append(column)
    assert {table: ", ".join(columns) for table, columns in found.items()} == expected


@pytest.mark.parametrize(
    "cluster",
    ["ON CLUSTER c", "ON CLUSTER '{cluster}'", "ON CLUSTER {cluster}", "${ON_CLUSTER}"],
)
@pytest.mark.parametrize("database", ["${DB}", "${DB}_raw", "{db:Identifier}", "{{ db }}", "$DB"])
def test_placeholders_are_names(cluster, database):
    store = read(
        f"CREATE TABLE {database}.t {cluster} (a Int8) ENGINE = ${{ENGINE}} ORDER BY a;"
        f"ALTER TABLE {database}.t {cluster} ADD COLUMN b String;"
        f"CREATE VIEW {database}.v {cluster} AS SELECT * FROM {database}.t"
    )
    assert list(tables(store).values()) == [AB, AB]
    assert not store.unknowns


def test_variables_are_filled():
    store = read("CREATE TABLE ${DB}.t (a ${TYPE:-Int8}) ENGINE = Log", DB="raw")
    assert tables(store) == {"raw.t": "a Int8"}


def test_use_lasts_to_the_end_of_its_file():
    assert list(tables(read(f"USE raw; {T}", U))) == ["raw.t", "u"]


def test_a_database_takes_its_tables_with_it():
    store = read(f"USE a; {T} USE b; {U}", "DROP DATABASE a; RENAME DATABASE b TO c")
    assert list(tables(store)) == ["c.u"]


def test_the_default_database_need_not_be_named():
    store = read(T, "CREATE TABLE IF NOT EXISTS default.t (z Int8) ENGINE = Log")
    assert tables(store) == {"t": AB}


@pytest.mark.parametrize(
    ("written", "forwarded"), [("front", ("front", "t")), ("t", ("t", "front"))]
)
@pytest.mark.parametrize(
    "engine", ["Distributed('c', currentDatabase(), t, a)", "Buffer('', 't', 1, 1, 9, 1, 9, 1, 9)"]
)
def test_rows_pass_through_a_forwarding_table(engine, written, forwarded):
    store = read(
        f"{T}{U} CREATE TABLE front AS t ENGINE = {engine};"
        f" CREATE MATERIALIZED VIEW v TO {written} AS SELECT 1 AS a FROM u"
    )
    assert flows(store) == [("u", written), forwarded]


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("merge('^[tu]')", ["t", "u"]),
        ("merge(currentDatabase(), '^t$') AS m", ["t"]),
        (r"merge('', '^\w$')", ["t", "u"]),
        ("(SELECT * FROM merge('^u'))", ["u"]),
    ],
)
def test_a_view_reads_the_tables_that_merge_finds(warehouse, source, found):
    script = f"{T}{U} CREATE VIEW merged AS SELECT * FROM {source}"
    store = read(script)
    assert flows(store) == [(*found, "merged")]
    assert not store.unknowns

    warehouse.migrate(script)
    columns = [row["name"] for row in warehouse.rows("DESCRIBE merged")]
    assert [each.name for each in store.tables[-1].columns] == columns


@pytest.mark.parametrize(
    "header",
    [
        "TO t (a Int8)",
        "TO t DEFINER = alice SQL SECURITY DEFINER",
        "REFRESH EVERY 1 HOUR OFFSET 5 MINUTE DEPENDS ON x, y SETTINGS refresh_retries = 2 TO t",
        "REFRESH AFTER 1 DAY APPEND TO t EMPTY",
    ],
)
def test_a_view_finds_its_target(header):
    store = read(f"{T}{U} CREATE MATERIALIZED VIEW v {header} AS SELECT 1 AS a FROM u")
    assert flows(store) == [("u", "t")]
    assert not store.unknowns


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("FROB TABLE t", "could not be read"),
        ("CREATE TABLE u (a Int8", "is never closed"),
        ("CREATE TABLE u AS s3('x')", "do not list its columns"),
        ("ALTER TABLE t RENAME COLUMN a b", "expected TO"),
        ("ALTER TABLE v MODIFY QUERY SELECT 1", "No file creates the view"),
        ("CREATE VIEW v AS SELECT a FROM merge('^z')", "through merge()"),
        ("CREATE VIEW v AS SELECT FROM WHERE", "not checked"),
        ("CREATE TABLE k (a Int8) ENGINE = Kafka; ALTER TABLE k DROP COLUMN a", "refuses to alter"),
    ],
)
def test_what_cannot_be_followed_is_noted(statement, reason):
    [unknown] = read(f"{T}\n{statement}").unknowns
    assert reason in unknown.reason
    assert unknown.location.line == 2


@pytest.mark.parametrize(
    ("ending", "key"),
    [
        (") ENGINE = MergeTree ORDER BY a", None),
        (") ENGINE = SummingMergeTree ORDER BY a", ("a",)),
        (") ENGINE = ReplacingMergeTree(b) ORDER BY (intHash32(a), `b`)", ("a", "b")),
        (") ENGINE = ReplicatedCollapsingMergeTree('/p', '{r}', b) PRIMARY KEY a", ("a",)),
        (", PRIMARY KEY (a)) ENGINE = ReplacingMergeTree", ("a",)),
        (", c Int8 PRIMARY KEY) ENGINE = ReplacingMergeTree", ("c",)),
        (") ENGINE = ReplacingMergeTree PARTITION BY b % 2 ORDER BY a", ("a", "b")),
        (", c Int8 MATERIALIZED b + 1) ENGINE = ReplacingMergeTree ORDER BY c", ("b",)),
        (") ENGINE = ReplacingMergeTree ORDER BY a; ALTER TABLE t MODIFY ORDER BY (b)", ("b",)),
    ],
)
def test_the_key_that_merges_rows(ending, key):
    store = read(f"CREATE TABLE t (a Int8, b Int8{ending}")
    found = store.tables[0].deduplication
    assert (found and found.columns) == key


@pytest.mark.parametrize(
    ("engine", "version"),
    [
        ("ReplacingMergeTree()", None),
        ("ReplicatedReplacingMergeTree('/p', '{replica}', b, a)", "b"),
        ("CollapsingMergeTree(b)", None),
    ],
)
def test_the_version_that_picks_the_row(engine, version):
    store = read(f"CREATE TABLE t (a Int8, b Int8) ENGINE = {engine} ORDER BY a")
    found = store.tables[0].deduplication
    assert (found.version or None) == version


def test_statements_without_semicolons():
    script = f"{T}\nSELECT 'x\nDROP TABLE t'\n{U}\nGRANT\nDROP TABLE ON *.* TO x"
    store = read(script.replace(";", ""))
    assert tables(store) == {"t": AB, "u": "c Date"}
    assert store.tables[1].location.line == 4
