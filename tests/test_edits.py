"""Small edits of healthy corpus pipelines: each must raise its finding, or else nothing."""

import pytest

from cdclint import Project
from tests.support.corpus import CORPUS, lay_out

SINK, LATER, CONNECTOR = "sink/0001_orders.sql", "sink/0002_later.sql", "connector.json"
MIGRATION, MANIFEST = "migrations/0002_later.sql", "dbt/manifest.json"
FLAG, ENGINE = "__deleted = 'true'", "ReplacingMergeTree(version, is_deleted)"
FROM, VIEW = "FROM kafka_orders", "CREATE MATERIALIZED VIEW"
RENAME = "ALTER TABLE orders RENAME quantity TO units"
DROP = "ALTER TABLE orders DROP quantity"
HAVING = "GROUP BY id\nHAVING argMax(is_deleted, version) = 0"
ARG_MAX = f"argMax(quantity, version) AS quantity\nFROM order_log\n{HAVING}"
DELETE = "WHEN MATCHED AND s.op = 'd' THEN DELETE"
LIVE = "\\n    and record_content:op::string <> 'd'"
INCREMENTAL = ('"table"', '"incremental", "unique_key": ["id"]')
LOST, REFUSED, MERGED = "warning deletes-lost", "error mv-column-match", "warning sink-key-mismatch"
NOTE, OK = "info not-checked", ""


def sink(*replacements):
    return {SINK: replacements}


def option(key, value):
    return {CONNECTOR: ('"plugin.name"', f'"{key}": "{value}", "plugin.name"')}


def quantity_as(expression):
    return sink("quantity, __lsn", f"{expression} AS quantity, __lsn")


def rollup(columns, select, engine="SummingMergeTree"):
    return {
        LATER: f"CREATE TABLE totals ({columns}) ENGINE = {engine} ORDER BY customer_id;"
        f" {VIEW} totals_mv TO totals AS SELECT customer_id, {select} {FROM} GROUP BY customer_id"
    }


def signed(sign, engine="CollapsingMergeTree(is_deleted)"):
    return sink(ENGINE, engine, "is_deleted UInt8", "is_deleted Int8", FLAG, sign)


def extracted(flag):
    queue = "CREATE TABLE kafka_orders (raw String) ENGINE ="
    return {
        LATER: f"DROP TABLE orders_mv; DROP TABLE kafka_orders; {queue}"
        " Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONAsString');"
        f" {VIEW} orders_mv TO orders AS SELECT JSONExtractInt(raw, 'id') AS id,"
        " JSONExtractInt(raw, 'customer_id') AS customer_id,"
        " JSONExtractInt(raw, 'quantity') AS quantity, JSONExtractInt(raw, '__lsn') AS version,"
        f" {flag} AS is_deleted {FROM}"
    }


NO_UPDATES = option("skipped.operations", "u")
EDITS = {
    "engine-names-a-missing-column": {
        "flag cast": (sink(FLAG, "toBool(__deleted)"), OK),
        "flag of unknown function": (sink(FLAG, "lower(__deleted) = 'true'"), OK),
        "flag always set": (sink(FLAG, "__deleted != '0'"), "error deletes-lost"),
        "flag swapped": (sink(FLAG, f"if({FLAG}, 0, 1)"), "error deletes-lost"),
        "flag negated": (sink(FLAG, f"NOT ({FLAG})"), "error deletes-lost"),
        "flag out of range": (sink(FLAG, f"if({FLAG}, 2, 0)"), "error deletes-lost"),
        "flag in capitals": (sink(FLAG, "CASE __deleted WHEN 'TRUE' THEN 1 ELSE 0 END"), LOST),
        "flag a literal": (sink(FLAG, "0"), LOST),
        "flag parsed as a number": (
            sink(FLAG, "toUInt8OrZero(__deleted)"),
            "error sink-column-type",
        ),
        "flag swapped, and not the engine's": (
            sink(FLAG, "__deleted = 'false'", ", is_deleted)", ")"),
            LOST,
        ),
        "flag of live rows": (
            sink(FLAG, "__deleted = 'false'", ", is_deleted)", ")", "is_deleted", "is_active"),
            OK,
        ),
        "flag beside the engine's": (
            sink(FLAG, "__deleted AS gone, 0", "version UInt64", "version UInt64, gone String"),
            LOST,
        ),
        "flag stuck in a changelog": (sink(FLAG, "__deleted = '1'", ENGINE, "MergeTree"), LOST),
        "flag extracted as text": (extracted("JSONExtractString(raw, '__deleted') = 'true'"), OK),
        "flag extracted as a boolean": (
            extracted("JSONExtractBool(raw, '__deleted')"),
            "error sink-column-type",
        ),
        "only deletes pass": (sink(FROM, f"{FROM} WHERE {FLAG}"), "warning snapshot-only"),
        "nothing passes": (sink(FROM, f"{FROM} WHERE __deleted = '0'"), "warning snapshot-only"),
        "renamed": ({MIGRATION: RENAME}, "error sink-column-unknown"),
        "renamed and back": (
            {MIGRATION: f"{RENAME}; ALTER TABLE orders RENAME units TO quantity"},
            OK,
        ),
        "renamed, and the new name only declared": (
            {MIGRATION: RENAME} | sink("__lsn Int64", "units Int32, __lsn Int64"),
            "error sink-column-unknown",
        ),
        "renamed, and the old name only declared": (
            {MIGRATION: RENAME}
            | sink(
                "__lsn Int64", "units Int32, __lsn Int64", "quantity, __l", "units AS quantity, __l"
            ),
            "warning sink-column-unknown",
        ),
        "dropped and converted": (
            {MIGRATION: DROP} | quantity_as("toInt32(coalesce(quantity, 0))"),
            "warning sink-column-unknown",
        ),
        "dropped under DISTINCT": (
            {MIGRATION: DROP} | sink("SELECT", "SELECT DISTINCT"),
            "warning sink-column-unknown",
        ),
        "dropped from a product": (
            {MIGRATION: DROP} | quantity_as("quantity * customer_id"),
            "error sink-column-unknown",
        ),
        "dropped from a filter": (
            {MIGRATION: DROP} | sink(FROM, f"{FROM} WHERE quantity > 0"),
            "error sink-column-unknown",
        ),
        "dropped from the key": (
            {MIGRATION: DROP} | sink("ORDER BY id", "ORDER BY (quantity, id)"),
            "error sink-column-unknown",
        ),
        "source dropped": ({LATER: "DROP TABLE kafka_orders"}, REFUSED),
        "source and target dropped": (
            {LATER: "DROP TABLE kafka_orders, orders"},
            "warning not-checked",
        ),
        "source renamed": ({LATER: "RENAME TABLE kafka_orders TO orders_queue"}, REFUSED),
        "source of another name": (sink(FROM, "FROM changes"), "warning mv-column-match"),
        "source of another version": (sink(FROM, f"{FROM}2"), "warning mv-column-match"),
        "joined table made elsewhere": (
            sink(FROM, f"{FROM} AS k LEFT JOIN tiers AS t ON k.customer_id = t.customer"),
            OK,
        ),
        "target renamed": ({LATER: "RENAME TABLE orders TO old"}, f"{REFUSED}, {NOTE}"),
        "target misspelt": (sink("TO orders", "TO order"), f"{REFUSED}, {NOTE}"),
        "target made elsewhere": (sink("TO orders", "TO sales"), NOTE),
        "view dropped": ({LATER: "DROP VIEW orders_mv"}, f"warning mv-column-match, {NOTE}"),
        "target keeps no rows": (sink(f"{ENGINE} ORDER BY id", "Null"), NOTE),
        "flag left out of a changelog": (
            sink(ENGINE, "MergeTree", f", {FLAG} AS is_deleted", ""),
            LOST,
        ),
        "flag computed by the table": (
            sink(
                "is_deleted UInt8",
                "gone String, is_deleted UInt8 MATERIALIZED gone = '1'",
                f"{FLAG} AS is_deleted",
                "__deleted AS gone",
            ),
            LOST,
        ),
        "flag computed well by the table": (
            sink(
                "is_deleted UInt8",
                "gone String, is_deleted UInt8 DEFAULT gone = 'true'",
                f"{FLAG} AS is_deleted",
                "__deleted AS gone",
            ),
            OK,
        ),
        "summed": (sink(ENGINE, "ReplicatedSummingMergeTree('/t', '{replica}')"), MERGED),
        "aggregated": (sink(ENGINE, "AggregatingMergeTree"), MERGED),
        "latest states with no flag": (
            sink(
                ENGINE,
                "AggregatingMergeTree",
                "    is_deleted UInt8",
                "    n UInt8",
                "customer_id Int64,\n    quantity Int32,\n    version UInt64",
                "quantity AggregateFunction(argMax, Int32, Int64)",
                f"customer_id, quantity, __lsn AS version, {FLAG} AS is_deleted",
                "argMaxState(quantity, __lsn) AS quantity",
                FROM,
                f"{FROM} GROUP BY id",
            ),
            LOST,
        ),
        "summed without updates": (
            sink(ENGINE, "SummingMergeTree") | NO_UPDATES,
            "info snapshot-only",
        ),
        "rollup of values": (rollup("customer_id Int64, n Int64", "sum(quantity) AS n"), MERGED),
        "rollup of changes": (rollup("customer_id Int64, n UInt64", "count() AS n"), OK),
        "rollup of a maximum": (
            rollup(
                "customer_id Int64, n SimpleAggregateFunction(max, Int32)",
                "max(quantity) AS n",
                "AggregatingMergeTree",
            ),
            OK,
        ),
        "collapsed": (signed(f"if({FLAG}, -1, 1)"), MERGED),
        "collapsed by version": (
            signed(f"if({FLAG}, -1, 1)", "VersionedCollapsingMergeTree(is_deleted, version)"),
            MERGED,
        ),
        "collapsed by a truth value": (signed(FLAG), f"error deletes-lost, {MERGED}"),
        "record key with a version": (option("message.key.columns", "public.orders:quantity"), OK),
        "record key with no version": (
            option("message.key.columns", "public.orders:id,quantity")
            | sink(ENGINE, "ReplacingMergeTree"),
            MERGED,
        ),
        "record key that stays": (
            option("message.key.columns", "public.orders:id") | sink(ENGINE, "ReplacingMergeTree"),
            OK,
        ),
        "inserts unpublished": (
            {
                MIGRATION: "CREATE PUBLICATION dbz_publication FOR TABLE orders"
                " WITH (publish = 'update, delete')"
            },
            "error snapshot-only",
        ),
    },
    "view-leaves-out-the-snapshot": {
        "updates left out": (sink("'c', 'u'", "'c'"), "warning snapshot-only"),
        "operation spelt out": (sink("op = 'd'", "op = 'delete'"), LOST),
    },
    "delete-lands-as-a-row-of-zeros": {
        "empty key left out": (sink("op != 'd'", "after.id != 0"), OK),
        "operation kept": (
            sink(
                " WHERE op != 'd'",
                "",
                "AS quantity",
                "AS quantity, op",
                "Int32) E",
                "Int32, op String) E",
            ),
            OK,
        ),
        "test that never fails": (sink("op != 'd'", "op != 'D'"), LOST),
        "test inverted": (sink("op != 'd'", "op = 'd'"), LOST),
        "no deletes": (sink(" WHERE op != 'd'", "") | option("skipped.operations", "d"), OK),
    },
    "deletes-filtered-before-argmax": {
        "no test": (sink(HAVING, "GROUP BY id"), LOST),
        "flag kept": (
            sink(
                HAVING,
                "GROUP BY 1",
                "AS quantity\nFROM o",
                "AS quantity, argMax(is_deleted, version) AS gone\nFROM o",
            ),
            OK,
        ),
        "group by all": (sink(HAVING, "WHERE NOT is_deleted GROUP BY ALL"), LOST),
        "any delete": (sink(HAVING, "GROUP BY id HAVING max(is_deleted) = 0"), OK),
        "a report": (
            sink(
                HAVING,
                "WHERE NOT is_deleted GROUP BY customer_id",
                "SELECT id, arg",
                "SELECT customer_id, arg",
            ),
            OK,
        ),
        "by a column that a delete lacks": (sink(", version) ", ", customer_id) "), LOST),
        "limit by": (
            sink(
                ARG_MAX,
                "quantity FROM order_log WHERE NOT is_deleted ORDER BY version DESC LIMIT 1 BY id",
            ),
            LOST,
        ),
        "limit by, flagged": (
            sink(
                ARG_MAX, "quantity, is_deleted FROM order_log ORDER BY version DESC LIMIT 1 BY id"
            ),
            OK,
        ),
    },
    "merge-has-no-delete-clause": {
        "delete never chosen": (sink("s.op = 'd'", "s.op = 'D'"), LOST),
        "delete inverted": (sink("s.op = 'd'", "s.op <> 'd'"), LOST),
        "delete by a function": (sink("s.op = 'd'", "upper(s.op) = 'D'"), OK),
        "key only from after": (sink(", record_content:before:id", ", NULL"), LOST),
        "deletes filtered first": (
            sink("    QUALIFY", "    WHERE record_content:op::string <> 'd' QUALIFY"),
            LOST,
        ),
        "key cast in ON": (sink("t.id = s.id", "(s.id::number = t.id::number)", DELETE, ""), LOST),
        "whole source": (sink(DELETE, "WHEN NOT MATCHED BY SOURCE THEN DELETE"), OK),
        "deletes overwrite": (sink(DELETE, ""), LOST),
        "deletes flagged": (
            sink(
                "THEN DELETE",
                "THEN UPDATE SET gone = TRUE",
                "quantity NUMBER",
                "quantity NUMBER, gone BOOLEAN",
            ),
            OK,
        ),
        "deletes apart": (
            sink(DELETE, "") | {LATER: "DELETE FROM raw.cdc.orders WHERE quantity IS NULL"},
            NOTE,
        ),
        "renamed": ({MIGRATION: RENAME}, "error sink-column-unknown"),
        "source misspelt": (
            sink("FROM raw.cdc.order_changes", "FROM raw.cdc.order_change"),
            "warning mv-column-match",
        ),
    },
    "dbt-merge-keeps-deleted-rows": {
        "merged": ({MANIFEST: INCREMENTAL}, LOST),
        "merged with a grant": (
            {
                MANIFEST: (
                    *INCREMENTAL,
                    '["id"]',
                    '"id", "post-hook": [{"sql": "grant select on {{ this }} to bi"}]',
                )
            },
            LOST,
        ),
        "merged with the operation": (
            {
                MANIFEST: (
                    *INCREMENTAL,
                    LIVE,
                    "",
                    " as quantity",
                    " as quantity, record_content:op as op",
                )
            },
            OK,
        ),
        "merged with no flag": ({MANIFEST: (*INCREMENTAL, LIVE, "")}, LOST),
        "test inverted": ({MANIFEST: ("<> 'd'", "= 'd'")}, "warning snapshot-only"),
        "filtered before a rank": (
            {
                MANIFEST: (
                    LIVE,
                    "",
                    "qualify row_number",
                    "where record_content:op <> 'd' qualify rank",
                )
            },
            LOST,
        ),
        "merged by a hash of the key": (
            {MANIFEST: (*INCREMENTAL, '["id"]', '"sk"', " as id,", " as id, md5(id) as sk,")},
            LOST,
        ),
        "merged past its own last row": (
            {
                MANIFEST: (
                    *INCREMENTAL,
                    "qualify",
                    "{% if is_incremental() %} where id >"
                    " (select min(id) from {{ this }}) {% endif %} qualify",
                )
            },
            LOST,
        ),
        "ranked beside a join": (
            {
                MANIFEST: (
                    LIVE,
                    "",
                    "qualify",
                    "join lateral flatten(record_content:after) f"
                    " where record_content:op <> 'd' qualify",
                )
            },
            NOTE,
        ),
        "merged by another key": ({MANIFEST: (*INCREMENTAL, '["id"]', '"quantity"')}, OK),
        "test that never fails": ({MANIFEST: ("<> 'd'", "<> 'delete'")}, LOST),
    },
}
RUNS = [
    pytest.param(case, *run, id=f"{case}: {name}")
    for case, runs in EDITS.items()
    for name, run in runs.items()
]


def edit(folder, edits):
    """Each is a new file's text, or pairs of old and new text."""
    for name, change in edits.items():
        text = change if isinstance(change, str) else (folder / name).read_text("utf-8")
        pairs = () if isinstance(change, str) else zip(change[::2], change[1::2], strict=True)
        for old, new in pairs:
            assert old in text
            text = text.replace(old, new)
        (folder / name).write_text(text, "utf-8")


def verdict(folder):
    findings = Project(folder).lint().findings
    return {(f"{each.severity} {each.rule}", each.message) for each in findings}


@pytest.mark.parametrize(("case", "edits", "expected"), RUNS)
def test_an_edit_raises_just_its_finding(tmp_path, case, edits, expected):
    lay_out(CORPUS / case, tmp_path, repaired=True)
    healthy = verdict(tmp_path)
    edit(tmp_path, edits)
    raised = verdict(tmp_path) - healthy
    kinds = {kind for kind, _ in raised} - {"info source-column-not-captured"}
    assert ", ".join(sorted(kinds, key=_most_severe_first)) == expected, raised


def _most_severe_first(kind):
    return "ewi".index(kind[0]), kind
