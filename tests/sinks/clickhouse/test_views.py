"""What a materialized view writes, against what its target has."""

import pytest

from tests.sinks.clickhouse.pipeline import lint, verdicts
from tests.support.clickhouse import RefusedError

TABLES = """
CREATE TABLE s (a Int32, b Int32) ENGINE = Memory;
CREATE TABLE t (a Int32, b Int32, c Int32 DEFAULT 9, d Int32 MATERIALIZED 9)
ENGINE = MergeTree ORDER BY a;
CREATE TABLE narrow (a Int32) ENGINE = Memory;
CREATE TABLE pair (a Int32, b Int32) ENGINE = Memory;
"""
VIEW = "CREATE MATERIALIZED VIEW v TO t AS SELECT"
REFRESHED = "CREATE MATERIALIZED VIEW v REFRESH EVERY 1 YEAR TO pair AS SELECT"

# The column that is blamed, if any. A healthy view lands the row (1, 2) in t.
STREAMING = {
    "reordered": (f"{VIEW} b, a FROM s", None),
    "star": (f"{VIEW} * FROM s", None),
    "qualified": (f"{VIEW} s.a, (b) FROM s", None),
    "helper in WITH": (f"{VIEW[:-6]} WITH 2 AS x SELECT a, x AS b FROM s", None),
    "no alias": (f"{VIEW} a, abs(b) FROM s", "b"),
    "cast with no alias": (f"{VIEW} a, b::Int32 FROM s", "b"),
    "other case": (f"{VIEW} a, b AS B FROM s", "b"),
    "computed column": (f"{VIEW} a, b, 1 AS d FROM s", "d"),
    "column of the joined table": (f"{VIEW} s.a, pair.b FROM s LEFT JOIN pair USING a", "b"),
    "modified query": (
        f"{VIEW} a, b FROM s; ALTER TABLE v MODIFY QUERY SELECT a, b AS x FROM s",
        "b",
    ),
    "mended query": (
        f"{VIEW} a FROM s; ALTER TABLE v MODIFY QUERY SELECT a, b FROM s",
        None,
    ),
    "source created again": (
        f"{VIEW} a, b FROM s; RENAME TABLE s TO o; CREATE TABLE s (a Int8, x Int8) ENGINE = Log",
        "b",
    ),
}


def faults(folder, ddl, version):
    findings = lint(folder, TABLES + ddl, version=version)
    return verdicts(each for each in findings if each.rule == "mv-column-match")


@pytest.mark.parametrize(("ddl", "column"), STREAMING.values(), ids=STREAMING)
@pytest.mark.parametrize("version", ["24.8", "26.11", None])
def test_a_streaming_view_writes_by_name(tmp_path, ddl, column, version):
    expected = [f"error mv-column-match {column}"] if column else []
    assert faults(tmp_path, ddl, version) == expected


@pytest.mark.parametrize(("ddl", "column"), STREAMING.values(), ids=STREAMING)
def test_clickhouse_lands_the_row_only_through_a_healthy_view(warehouse, ddl, column):
    try:
        warehouse.migrate(f"{TABLES}{ddl}; INSERT INTO s VALUES (1, 2)")
        landed = warehouse.rows("SELECT a, b FROM t")
    except RefusedError:
        landed = None
    assert (landed == [{"a": 1, "b": 2}]) == (column is None)


NARROW = "CREATE MATERIALIZED VIEW v TO narrow AS SELECT"
BY_VERSION = {
    "extra column": (f"{NARROW} a, b FROM s", "error", "error", "error"),
    "extra column of a star": (f"{NARROW} * FROM s", None, "error", "warning"),
    "column left out": (f"{VIEW} a FROM s", "warning", "warning", "warning"),
    "column left to another view": (
        f"{VIEW} a FROM s; CREATE MATERIALIZED VIEW w TO t AS SELECT b FROM s",
        *[None] * 3,
    ),
    "column dropped under a star": (
        f"{VIEW} * FROM s; ALTER TABLE t DROP COLUMN b",
        *("warning", "warning", "warning"),
    ),
    "refreshable, reordered": (f"{REFRESHED} b, a FROM s", "error", None, "warning"),
    "refreshable, too few": (f"{REFRESHED} a FROM s", "error", None, None),
    "refreshable, no alias": (f"{REFRESHED} a, abs(b) FROM s", None, "error", "warning"),
    "refreshable, too many": (f"{REFRESHED} a, b, 1 AS x FROM s", "error", "error", "error"),
    "appending, reordered": (f"{REFRESHED} b, a FROM s".replace("TO", "APPEND TO"), *[None] * 3),
}


@pytest.mark.parametrize("row", BY_VERSION.values(), ids=BY_VERSION)
def test_severity_follows_the_version(tmp_path, row):
    ddl, *expected = row
    found = (faults(tmp_path, ddl, version) for version in ("24.8", "26.11", None))
    assert [each[0].split()[0] if each else None for each in found] == expected


@pytest.mark.parametrize(
    "ddl",
    [
        "CREATE MATERIALIZED VIEW v TO elsewhere AS SELECT a, abs(b) FROM s",
        f"{VIEW} a, dateDiff(day, now(), now()) AS b, _offset AS c FROM s",
        f"{VIEW} a, arraySum(x -> x + b, [1]) AS b FROM s",
        f"{VIEW} a, x AS b FROM s ARRAY JOIN [1, 2] AS x",
        f"{VIEW} (a + 1 AS x) - 1 AS a, x AS b FROM s",
        "CREATE TABLE n (m Nested(x Int32)) ENGINE = Memory;"
        " CREATE MATERIALIZED VIEW v TO n AS SELECT [a] AS `m.x` FROM s",
    ],
)
def test_views_that_are_easy_to_misflag(tmp_path, ddl):
    assert faults(tmp_path, ddl, "26.11") == []
