"""Corpus cases through real Postgres, Debezium and ClickHouse: is cdclint right about the rows?"""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from cdclint import Project
from tests.end_to_end.landing import FLAGS, MISSING_ROWS, STALE_ROWS, differences, load
from tests.support.clickhouse import clickhouse
from tests.support.corpus import CORPUS, lay_out
from tests.support.debezium import debezium
from tests.support.postgres import postgres_server

FAULTY = [
    "column-added-without-list-entry",
    "decimal-sent-as-base64",
    "delete-option-removed-in-3-2",
    "envelope-never-unwrapped",
    "epoch-cast-by-a-view",
    "extracted-decimal-is-zero",
    "extracted-path-not-captured",
    "generated-column-read",
    "include-list-typo",
    "key-read-only-from-after",
    "large-text-left-alone",
    "microseconds-read-as-seconds",
    "nested-import-refuses-deletes",
    "null-in-a-column-with-a-default",
    "pattern-cut-at-a-comma",
    "sink-column-misspelt",
    "skipped-messages-hide-a-refusal",
    "sort-key-merges-rows",
    "sort-key-missing-from-deletes",
    "sort-key-splits-a-row",
    "table-left-off-the-list",
    "table-missing-from-the-publication",
    "target-column-renamed-under-a-view",
    "topic-misspelt",
    "unwrap-discards-deletes",
    "version-empty-in-a-delete",
    "view-output-has-no-alias",
    "wrong-shape-hides-no-second-fault",
]
HEALTHY = [
    "column-neither-captured-nor-read",
    "ok-deletes-through-a-view-of-their-own",
    "ok-kafka-table-created-again",
    "ok-old-values-read-only-on-delete",
]

_PRIMARY_KEY = """
    SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY(indkey)
    WHERE indrelid = 'orders'::regclass AND indisprimary
"""
_ON_ROWS = {
    "connector-invalid": MISSING_ROWS,
    "sink-envelope-mismatch": MISSING_ROWS,
    "sink-table-not-captured": MISSING_ROWS,
    "topic-table-mapping": MISSING_ROWS,
    "deletes-lost": STALE_ROWS,
    "replica-identity": STALE_ROWS,
}
_ON_COLUMNS = {
    "mv-column-match",
    "sink-column-not-captured",
    "sink-column-type",
    "sink-column-unknown",
    "snapshot-only",
}
_LOUD = re.compile(r"\brefuse[sd]\b")


@pytest.fixture(scope="module")
def warehouse():
    with clickhouse() as embedded:
        yield embedded


@pytest.fixture(scope="module")
def record():
    """Gives a run, and the rows and key that the source ends with. Many twins share one."""
    with postgres_server() as server, debezium() as stream:

        @cache
        def recorded(connector, migrations, workload):
            before, after = workload.split("-- The connector starts here.")
            run = stream(server, json.loads(connector)["config"], migrations + before, after)
            assert not run.sql_errors
            with server.connect() as source:
                cursor = source.execute("SELECT * FROM orders")
                names = [column.name for column in cursor.description]
                rows = [dict(zip(names, row, strict=True)) for row in cursor]
                return run, rows, [name for (name,) in source.execute(_PRIMARY_KEY)]

        yield recorded


def scripts(folder):
    return [path.read_text("utf-8") for path in sorted(folder.glob("*.sql"))]


def foretold(finding, source_columns):
    """What a finding says will differ between the source and the warehouse."""
    if finding.rule in ("null-becomes-default", "toast-placeholder"):
        return set(re.findall(r"\w+", finding.message)) & source_columns
    if finding.severity == "info":
        return set()
    if finding.rule == "sink-key-mismatch":
        return {MISSING_ROWS if "merged" in finding.message else STALE_ROWS}
    if "refuses a message whose after is null" in finding.message:
        return {STALE_ROWS}
    if finding.rule in _ON_ROWS:
        return {_ON_ROWS[finding.rule]}
    if finding.rule not in _ON_COLUMNS:
        return set()
    impacts = [impact.columns for impact in finding.impacts if impact.table == "orders"]
    if _LOUD.search(finding.message) or not (finding.column or any(impacts)):
        return {MISSING_ROWS}
    names = {name for columns in impacts for name in columns or ()} or {finding.column}
    return {STALE_ROWS if name in FLAGS else name for name in names}


@pytest.fixture
def outcome(record, warehouse, tmp_path):
    """What cdclint says will differ, and what does. Also holds it to which failures are loud."""

    def of(name, repaired=False):
        lay_out(CORPUS / name, tmp_path, repaired)
        findings = Project(tmp_path, clickhouse_version=warehouse.version).lint().findings
        own = tmp_path / "workload.sql"
        run, rows, key = record(
            (tmp_path / "connector.json").read_text("utf-8"),
            "".join(scripts(tmp_path / "migrations")),
            (own if own.exists() else Path(__file__).with_name(own.name)).read_text("utf-8"),
        )
        refusals = load(warehouse, scripts(tmp_path / "sink"), run.messages)
        assert bool(run.refused) == any(each.rule == "connector-invalid" for each in findings)
        loud = [each for each in findings if _LOUD.search(each.message) and not run.refused]
        assert bool(refusals) == bool(loud), refusals
        assert all(each.column in refusals[0] for each in loud)
        said = set().union(*(foretold(finding, rows[0].keys()) for finding in findings))
        return {MISSING_ROWS} & said or said, differences(warehouse, rows, key)

    return of


@pytest.mark.parametrize("name", FAULTY)
def test_rows_differ_exactly_where_cdclint_says(outcome, name):
    said, seen = outcome(name)
    assert seen
    assert said == seen


@pytest.mark.parametrize("name", FAULTY)
def test_the_repaired_twin_lands_right(outcome, name):
    assert outcome(name, repaired=True) == (set(), set())


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_case_lands_right(outcome, name):
    assert outcome(name) == (set(), set())
