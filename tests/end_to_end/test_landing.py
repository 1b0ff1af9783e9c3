"""Corpus cases through the real chain: is cdclint right about the rows?"""

import re

import pytest

from tests.end_to_end.cases import has_jdbc_or_iceberg_sink
from tests.end_to_end.landing import FLAGS, MISSING_ROWS, STALE_ROWS, differences, harm_of
from tests.end_to_end.verdicts import breach, findings_of
from tests.support.chain import NotRunnableError
from tests.support.corpus import CASES, CORPUS, lay_out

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
    "two-views-write-a-delete",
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

WITH_A_CONNECTOR = [
    (case.name, repaired)
    for case in filter(has_jdbc_or_iceberg_sink, CASES)
    for repaired in (False, True)
    if not repaired or (case / "repaired").is_dir()
]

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


def write_case(case, folder):
    name, repaired = case
    lay_out(CORPUS / name, folder, repaired)


@pytest.fixture
def outcome(runs, case):
    """cdclint's findings, and what landed."""
    folder, future = runs[case]
    try:
        return findings_of(folder), future.result()
    except NotRunnableError as reason:
        if case in WITH_A_CONNECTOR:
            pytest.skip(str(reason))
        raise


def each_of(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda c: c[0] + "/repaired" * c[1])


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


def said_and_seen(findings, landing):
    """What cdclint says will differ, and what does. Also holds it to which failures are loud."""
    assert "database" not in landing.stops
    is_refused = "source" in landing.stops
    assert is_refused == any(each.rule == "connector-invalid" for each in findings)
    loud = [each for each in findings if _LOUD.search(each.message) and not is_refused]
    stop = landing.stops.get("sink", "")
    stalls = [each for each in loud if "skip" not in each.message]
    assert bool(stop) == bool(stalls), stop
    assert all(each.column in stop for each in stalls)
    columns = landing.source["orders"][0].keys()
    said = set().union(*(foretold(finding, columns) for finding in findings))
    return {MISSING_ROWS} & said or said, differences(landing)


@each_of([(name, False) for name in FAULTY])
def test_rows_in_clickhouse_differ_exactly_where_cdclint_says(outcome):
    said, seen = said_and_seen(*outcome)
    assert seen
    assert said == seen


@each_of([(name, True) for name in FAULTY] + [(name, False) for name in HEALTHY])
def test_a_healthy_case_lands_right_in_clickhouse(outcome):
    assert said_and_seen(*outcome) == (set(), set())


@each_of(WITH_A_CONNECTOR)
def test_the_verdict_on_a_jdbc_or_iceberg_sink_holds(outcome):
    findings, landing = outcome
    harm = harm_of(landing)
    assert not breach(findings, harm), (findings, harm)
    if any(each.rule in ("connector-invalid", "deletes-lost") for each in findings):
        assert harm
