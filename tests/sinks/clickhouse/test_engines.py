"""What cdclint says of engines and of missing tables, against embedded ClickHouse."""

import pytest

from tests.sinks.clickhouse.pipeline import KAFKA, lint, verdicts
from tests.support.clickhouse import RefusedError

TABLE = (
    "CREATE TABLE t (id Int64, v UInt64, d UInt8, b Bool, s Int8, x String, n Nullable(Int64),"
    " m Decimal(9, 0), at DateTime, p Tuple(a Int8)) ENGINE ="
)
ENGINES = [
    *(f"ReplacingMergeTree({each}) ORDER BY id" for each in ("v", "V", "at", "x", "n", "m", "z")),
    *(f"ReplacingMergeTree(v, {each}) ORDER BY id" for each in "dbsxz"),
    *(f"CollapsingMergeTree({each}) ORDER BY id" for each in "sdz"),
    *(f"VersionedCollapsingMergeTree({each}) ORDER BY id" for each in ("s, v", "v, s", "s, z")),
    *(f"SummingMergeTree({each}) ORDER BY id" for each in ("v", "(v, m)", "(v, z)")),
    *(f"MergeTree ORDER BY {each}" for each in ("z", "(id, `z`)", "n", "tuple()", "(id, p.a)")),
    "MergeTree ORDER BY n SETTINGS allow_nullable_key = 1",
    "MergeTree ORDER BY (id, ifNull(n, 0), CAST(at AS Date))",
    "MergeTree ORDER BY (toStartOfInterval(at, INTERVAL 1 DAY), dateDiff(day, at, at))",
    "MergeTree ORDER BY arrayMap(e -> e, [id])",
    "MergeTree PARTITION BY toYYYYMM(z) ORDER BY id",
    "MergeTree PARTITION BY toYYYYMM(at) ORDER BY id",
    "ReplacingMergeTree(v) ORDER BY id; ALTER TABLE t DROP COLUMN v",
    "ReplacingMergeTree(v) ORDER BY id; ALTER TABLE t RENAME COLUMN id TO k",
    "ReplacingMergeTree(v) ORDER BY id; ALTER TABLE t RENAME COLUMN x TO y",
]

PIPELINE = f"""
CREATE TABLE queue (id Int64, quantity Int32, __deleted String) {KAFKA};
CREATE TABLE orders (id Int64, quantity Int32, __deleted String) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO orders AS SELECT * FROM queue;
"""
LATER = [
    "DROP TABLE orders",
    "RENAME TABLE orders TO old",
    "DROP TABLE queue",
    "RENAME TABLE queue TO old",
    "CREATE TABLE new AS orders; EXCHANGE TABLES new AND orders; DROP TABLE new",
    "CREATE TABLE new AS orders; RENAME TABLE orders TO old, new TO orders",
    f"DROP TABLE queue; {PIPELINE.split(';')[0]}",
    f"DROP TABLE queue; {PIPELINE.split(';')[0].replace('queue', 'queue_2')};"
    " CREATE MATERIALIZED VIEW mv_2 TO orders AS SELECT * FROM queue_2",
]


def is_reported(folder, ddl):
    return any("mv-column-match" in each for each in verdicts(lint(folder, ddl)))


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_is_reported_just_where_it_is_refused(tmp_path, warehouse, engine):
    try:
        warehouse.migrate(f"{TABLE} {engine}")
        refused = False
    except RefusedError:
        refused = True
    assert is_reported(tmp_path, f"{TABLE} {engine}") == refused


@pytest.mark.parametrize("later", LATER)
def test_a_missing_table_is_reported_just_where_no_row_lands(tmp_path, warehouse, later):
    warehouse.migrate(PIPELINE + later)
    queue = warehouse.rows(
        "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine = 'Null'"
    )
    try:
        for table in queue:
            warehouse.run(f"INSERT INTO {table['name']} VALUES (1, 2, 'false')")
        landed = warehouse.rows("SELECT id FROM orders")
    except RefusedError:
        landed = []
    assert is_reported(tmp_path, PIPELINE + later) == (not landed)


@pytest.mark.parametrize(
    ("target", "definition"),
    [
        ("raw", "AS raw ENGINE = Merge(currentDatabase(), '^raw')"),
        ("default.raw", "ENGINE = Merge(currentDatabase(), '^raw')"),
        ("shard_1.raw", "ENGINE = Merge(REGEXP('^shard_'), '^raw')"),
        ("raw", "AS merge('^raw')"),
        ("shard_1.raw", "AS SELECT m.quantity FROM merge(REGEXP('^shard_'), '^raw') AS m FINAL"),
    ],
)
def test_a_finding_reaches_a_merge_table_over_its_target(tmp_path, target, definition):
    ddl = PIPELINE.replace(" orders (", f" {target} (").replace("TO orders", f"TO {target}")
    ddl += f"CREATE {'VIEW' if 'SELECT' in definition else 'TABLE'} orders {definition};"

    findings = lint(tmp_path, ddl, source={"column.exclude.list": "public.orders.quantity"})

    [finding] = [each for each in findings if each.rule == "sink-column-not-captured"]
    assert {each.table: each.columns for each in finding.impacts}["orders"] == ("quantity",)


@pytest.mark.parametrize("pattern", ["(", "r{99999999999999999999}"])
def test_a_merge_whose_pattern_is_invalid_is_not_followed(tmp_path, pattern):
    ddl = f"{PIPELINE}CREATE VIEW everything AS SELECT quantity FROM merge('{pattern}');"

    findings = lint(tmp_path, ddl, source={"column.exclude.list": "public.orders.quantity"})

    [finding] = [each for each in findings if each.rule == "sink-column-not-captured"]
    assert "everything" not in {each.table for each in finding.impacts}
