"""Many rows, ranges, and rows that are on their way."""

import time

import pytest

from cdclint.systems.session import Session
from tests.reconcile.pipelines import errors, kafka, notes, statements_in

ORDERS = "CREATE TABLE orders (id {} PRIMARY KEY, n int, m int);"


def filled(key, rows):
    numbers = f"SELECT g::{key}, g, g FROM generate_series(-5, {rows - 6}) g"
    return f"{ORDERS.format(key)} INSERT INTO orders {numbers};"


@pytest.fixture
def fetched(monkeypatch):
    """The number of rows that each query of the table gave."""
    counts, rows = [], Session.rows

    def counted(session, sql, parameters=()):
        found = list(rows(session, sql, parameters))
        if "orders" in sql:
            counts.append(("sums" if "GROUP BY" in sql else "rows", len(found)))
        yield from found

    monkeypatch.setattr(Session, "rows", counted)
    return counts


@pytest.mark.parametrize("key", ["int", "text"])
def test_only_the_rows_around_a_difference_travel(databases, fetched, key):
    pair = databases("postgres", "postgres", filled(key, 150_000), filled(key, 150_000))
    assert pair.reconcile().findings == ()
    assert [kind for kind, _ in fetched] == ["sums", "sums"]
    pair.sink("UPDATE orders SET m = 0 WHERE n % 1000 = 1; DELETE FROM orders WHERE n = -3")
    found = {name: count for name, (count, _) in errors(pair.reconcile()).items()}
    assert found == {"rows-missing": 1, "values-differ m": 150}
    assert sum(count for kind, count in fetched if kind == "rows") < 2000


def test_swapped_values_do_not_cancel_out_in_a_bucket(databases):
    rows = ORDERS.format("int") + "INSERT INTO orders VALUES (1, {}, {}), (4094, {}, {})"
    pair = databases("postgres", "mysql", rows.format(1, 23, 2, 3), rows.format(2, 3, 1, 23))
    assert errors(pair.reconcile()) == {f"values-differ {c}": (2, [1, 4094]) for c in "nm"}


def test_counts_stay_exact_and_the_repair_right_when_every_row_differs(databases):
    pair = databases("postgres", "postgres", filled("int", 5000), filled("int", 6200))
    pair.sink("UPDATE orders SET n = NULL, m = m + id % 2")
    report = pair.reconcile(settle=1)
    counts = {name: (count, len(keys)) for name, (count, keys) in errors(report).items()}
    assert counts == {
        "rows-extra": (1200, 10),
        "values-differ n": (5000, 10),
        "values-differ m": (2500, 10),
    }
    extra, *changed = report.findings
    assert all("the whole table" in each.fix and "filter" not in each.fix for each in changed)
    assert "the first 1,000, and run again" in extra.fix
    pair.sink(statements_in(extra, "DELETE"))
    assert pair.reconcile(keys_only=True).findings[0].count == 200


@pytest.fixture
def meanwhile(monkeypatch):
    """Runs the given writes in the settling time."""
    pending, sleep = [], time.sleep

    def settle(seconds):
        while pending:
            pending.pop()()
        sleep(seconds)

    monkeypatch.setattr("cdclint.reconcile.search.sleep", settle)
    return pending


def test_only_what_stays_different_is_reported(databases, meanwhile):
    insert = ORDERS.format("int") + "INSERT INTO orders (id, n) VALUES "
    source = insert + "(1, 1), (2, 1), (4, 1), (5, 1), (6, 1), (7, 1)"
    sink = insert + "(2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (7, 0)"
    pair = databases("postgres", "postgres", source, sink)

    def write():
        # 1 to 3 arrive. 4 runs ahead again, 5 flips twice on both sides, 6 is stuck, 7 lands wrong.
        pair.source(
            "UPDATE orders SET n = 9 WHERE id IN (4, 6); UPDATE orders SET n = n WHERE id = 5"
        )
        pair.sink(
            "INSERT INTO orders VALUES (1, 1); DELETE FROM orders WHERE id = 3;"
            " UPDATE orders SET n = 1 WHERE id = 2; UPDATE orders SET n = 8 WHERE id IN (4, 7);"
            " UPDATE orders SET n = n WHERE id = 5"
        )

    meanwhile.append(write)
    report = pair.reconcile(settle=1)
    assert errors(report) == {"values-differ n": (2, [6, 7])}
    assert report.rows[0].unsettled == 2


def test_a_sound_table_waits_for_nothing(databases, meanwhile):
    meanwhile.append(lambda: pytest.fail("it waited"))
    pair = databases("postgres", "postgres", filled("int", 9), filled("int", 9))
    assert pair.reconcile(settle=60).findings == ()


EVENTS = """
    CREATE TABLE events (id int PRIMARY KEY, "At" timestamp, seen timestamptz, done boolean);
    INSERT INTO events SELECT n, t, t, n > 2
    FROM generate_series(1, 4) n, LATERAL (SELECT timestamp '1970-01-01' + n * interval '1 h') x(t);
    ALTER DATABASE :DBNAME SET timezone = 'America/Lima';"""
RENAMED = (
    kafka("events", "id Int32, At Int64, seen String, done Bool, __deleted String")
    + """
    CREATE TABLE events (k Int32, micros Int64, local DateTime('Asia/Tokyo'), d String,
        __deleted String)
    ENGINE = ReplacingMergeTree ORDER BY k;
    CREATE MATERIALIZED VIEW mv TO events AS SELECT id AS k, At AS micros, toString(done) AS d,
        parseDateTimeBestEffort(seen) AS local, __deleted FROM events_in;
    INSERT INTO events (k, micros, local, d) SELECT n, t * 1000000, t, toString(toBool(n > 2))
    FROM values('n Int32, t Int64', (0, 0), (2, 7200), (3, 60), (5, 18000));"""
)


def test_a_range_means_the_same_rows_on_both_sides(databases):
    """1 is missing and 0 extra out of range. 3 is in range at the source, and stale in the sink."""
    pair = databases("postgres", "clickhouse", EVENTS, RENAMED)
    for where in (
        "ID > 2",
        "\"At\" >= '1970-01-01 02:30'",
        "seen BETWEEN '1970-01-01T03:30+01:00' AND now()",
        "seen > timestamptz '1970-01-01 02:30' -- a comment",
        "done AND id::text NOT LIKE '%x%'",
    ):
        report = pair.reconcile(where=where)
        assert (errors(report), notes(report)) == (
            {
                "rows-missing": (1, [4]),
                "rows-extra": (1, [5]),
                "values-differ At": (1, [3]),
                "values-differ seen": (1, [3]),
            },
            [],
        ), where
        assert report.rows[0].source_rows == 2


@pytest.mark.parametrize("warehouse", ["mysql", "postgres"])
def test_a_range_of_a_mysql_source(databases, warehouse):
    table = "CREATE TABLE t (id int PRIMARY KEY, at {}, name varchar(9));"
    rows = "INSERT INTO t VALUES (1, '2024-01-01 10:00', 'Ann'), (2, '2024-01-01 12:00', 'ann');"
    source = f"SET time_zone = '+00:00'; {table.format('timestamp')} {rows}"
    sink = table.format("datetime" if warehouse == "mysql" else "timestamp")
    sink += "INSERT INTO t VALUES (3, '2024-01-01 12:00', 'ann'), (4, '2024-01-01 10:00', 'ann')"
    report = databases("mysql", warehouse, source, sink).reconcile(
        where="`at` > '2024-01-01 11:00' AND name LIKE \"a%\""
    )
    assert errors(report) == {"rows-missing": (1, [2]), "rows-extra": (1, [3])}
