"""Which of a sink's rows count, and which of the source's they are held against."""

import pytest

from tests.reconcile.pipelines import errors, kafka, notes, statements_in

ORDERS = """
    CREATE TABLE orders (id int PRIMARY KEY, status text NOT NULL);
    INSERT INTO orders VALUES (1, 'paid'), (2, 'new');"""
QUEUE = kafka("orders", "id Int32, status String, __op String, __deleted String, __ts Int64")
COPY = "CREATE TABLE orders (id int PRIMARY KEY, status text);"


def target(columns, engine, *selects):
    views = (
        f"CREATE MATERIALIZED VIEW mv{number} TO orders AS SELECT id, status, {select};"
        for number, select in enumerate(selects)
    )
    table = f"CREATE TABLE orders (id Int32, status String, {columns}) ENGINE = {engine};"
    return QUEUE + table + "".join(views)


REPLACING = "ReplacingMergeTree(v) ORDER BY id"
FLAGS = {
    "the engine's": (
        "v Int64, f UInt8",
        "ReplacingMergeTree(v, f) ORDER BY id",
        ["__ts AS v, __deleted = 'true' AS f FROM orders_in"],
        (0, 1),
    ),
    "text, and no version": (
        "v Int64, __deleted String",
        "ReplacingMergeTree ORDER BY id",
        ["__ts AS v, __deleted FROM orders_in"],
        ("'false'", "'true'"),
    ),
    "the operation": (
        "v Int64, op LowCardinality(String)",
        REPLACING,
        ["__ts AS v, __op AS op FROM orders_in"],
        ("'u'", "'d'"),
    ),
    "inverted": (
        "v Int64, present Bool",
        REPLACING,
        ["__ts AS v, __op != 'd' AS present FROM orders_in"],
        ("true", "false"),
    ),
    "a view of its own": (
        "v Int64, state String",
        REPLACING,
        [
            "__ts AS v, 'here' AS state FROM orders_in WHERE __op != 'd'",
            "__ts AS v, 'Gone' AS state FROM orders_in WHERE __op = 'd'",
        ],
        ("'here'", "'Gone'"),
    ),
    "a sign": (
        "v Int64, s Int8",
        "CollapsingMergeTree(s) ORDER BY id",
        ["__ts AS v, if(__op = 'd', -1, 1) AS s FROM orders_in"],
        (1, -1),
    ),
    "across partitions": (
        "v Int64, f UInt8",
        "ReplacingMergeTree(v) PARTITION BY status ORDER BY id",
        ["__ts AS v, __deleted = 'true' AS f FROM orders_in"],
        (0, 1),
    ),
}


@pytest.mark.parametrize("flag", FLAGS)
def test_the_last_version_counts_unless_it_is_flagged_merged_or_not(databases, flag):
    columns, engine, selects, (live, deleted) = FLAGS[flag]
    pair = databases("postgres", "clickhouse", ORDERS, target(columns, engine, *selects))
    pair.sink("SYSTEM STOP MERGES orders")
    history = [(1, "new", live), (1, "paid", live), (2, "new", live), (3, "", live)]
    for version, (key, status, state) in enumerate([*history, (3, "", deleted), (4, "", live)]):
        pair.sink(f"INSERT INTO orders VALUES ({key}, '{status}', {version}, {state})")
    unmerged = pair.reconcile()
    pair.sink("SYSTEM START MERGES orders; OPTIMIZE TABLE orders FINAL")
    assert errors(unmerged) == errors(pair.reconcile()) == {"rows-extra": (1, [4])}
    assert notes(unmerged) == []


def test_a_view_that_keeps_its_own_rows_and_reads_the_envelope(databases):
    row = "Tuple(id Nullable(Int32), status Nullable(String))"
    ddl = (
        kafka("orders", f"before {row}, after {row}, op String, ts_ms Int64")
        + """
        CREATE MATERIALIZED VIEW orders ENGINE = ReplacingMergeTree(v) ORDER BY k AS
        SELECT assumeNotNull(coalesce(after.id, before.id)) AS k, ts_ms AS v, op = 'd' AS gone,
            if(op = 'd', before.status, after.status) AS state FROM orders_in;
        INSERT INTO orders VALUES (1, 1, 0, 'paid'), (2, 1, 0, 'old'), (3, 1, 1, ''),
            (4, 1, 0, '')"""
    )
    pair = databases("postgres", "clickhouse", ORDERS, ddl, {"transforms": ""})
    report = pair.reconcile()
    assert errors(report) == {"rows-extra": (1, [4]), "values-differ status": (1, [2])}
    pair.sink(statements_in(report.findings[0], "ALTER"))
    assert errors(pair.reconcile(keys_only=True)) == {}


def test_a_sort_key_that_splits_a_row_leaves_extra_copies(databases):
    engine = "ReplacingMergeTree ORDER BY (status, id)"
    ddl = target("__deleted String", engine, "__deleted FROM orders_in")
    pair = databases("postgres", "clickhouse", ORDERS, ddl)
    pair.sink("INSERT INTO orders (id, status) VALUES (1, 'new'), (1, 'paid'), (2, 'new')")
    (finding,) = (report := pair.reconcile()).findings
    assert errors(report) == {"rows-extra": (1, [1])}
    assert "Likely cause: sink-key-mismatch" in finding.message
    assert finding.fix.index("DELETE") < finding.fix.index("execute-snapshot")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT id, status AS state FROM (SELECT *, row_number() OVER"
        " (PARTITION BY id ORDER BY v DESC) AS n FROM orders) WHERE n = 1 AND op != 'd'",
        "SELECT id, argMax(status, v) AS state FROM orders GROUP BY id HAVING argMax(op, v) != 'd'",
        "SELECT id, argMax(status, v) AS state, argMax(op, v) AS last_op FROM orders GROUP BY id",
    ],
)
def test_a_view_of_the_latest_rows_is_the_current_state(databases, query):
    log = target(
        "v Int64, op String", "MergeTree ORDER BY v", "__ts AS v, __op AS op FROM orders_in"
    )
    pair = databases("postgres", "clickhouse", ORDERS, f"{log} CREATE VIEW latest AS {query}")
    pair.sink(
        "INSERT INTO orders VALUES (1, 'new', 1, 'c'), (1, 'paid', 2, 'u'), (2, 'old', 3, 'c'),"
        " (3, 'new', 4, 'c'), (3, '', 5, 'd'), (4, 'new', 6, 'c')"
    )
    report = pair.reconcile()
    assert errors(report) == {"rows-extra": (1, [4]), "values-differ status": (1, [2])}
    assert notes(report) == []
    pair.sink(statements_in(next(f for f in report.findings if f.rule == "rows-extra"), "DELETE"))
    assert errors(pair.reconcile(keys_only=True)) == {}


@pytest.mark.parametrize(
    ("engine", "why"),
    [
        ("MergeTree ORDER BY id", "it keeps no current state"),
        ("ReplacingMergeTree ORDER BY (id, v)", "it keeps every change"),
    ],
)
def test_a_changelog_is_one_note(databases, engine, why):
    ddl = target("v Int64", engine, "__ts AS v FROM orders_in")
    report = databases("postgres", "clickhouse", ORDERS, ddl).reconcile()
    (finding,) = report.findings
    assert (finding.rule, report.rows) == ("not-checked", ())
    assert why in finding.message


def test_a_filter_in_a_view_is_not_taken_for_missing_rows(databases):
    select = "__deleted FROM orders_in WHERE status = 'paid'"
    ddl = target("__deleted String", "ReplacingMergeTree ORDER BY id", select)
    pair = databases("postgres", "clickhouse", ORDERS, ddl)
    report = pair.reconcile()
    assert errors(report) == {}
    assert "a query filters them by status" in notes(report)[0]
    assert errors(pair.reconcile(where="status = 'paid'")) == {"rows-missing": (1, [1])}


def test_a_soft_delete_that_the_engine_hides_is_not_missing(databases):
    source = "CREATE TABLE orders (id int PRIMARY KEY, status text, v int, hidden boolean);"
    ddl = kafka("orders", "id Int32, status String, v Int32, hidden UInt8") + (
        "CREATE TABLE orders (id Int32, status String, v Int32, hidden UInt8)"
        " ENGINE = ReplacingMergeTree(v, hidden) ORDER BY id;"
        " CREATE MATERIALIZED VIEW mv TO orders AS SELECT * FROM orders_in"
    )
    pair = databases("postgres", "clickhouse", source, ddl)
    for side in (pair.source, pair.sink):
        side("INSERT INTO orders VALUES (1, 'a', 1, '1'), (2, 'b', 1, '0')")
    assert errors(pair.reconcile()) == {}


def test_only_the_rows_that_the_publication_streams_are_compared(databases):
    source = """
        CREATE TABLE orders (id int PRIMARY KEY, status text);
        ALTER TABLE orders REPLICA IDENTITY FULL;
        INSERT INTO orders VALUES (1, 'paid'), (2, 'draft'), (3, 'draft'), (4, 'paid');
        CREATE PUBLICATION dbz_publication FOR TABLE orders WHERE (status IN ('paid', 'sent'));"""
    snapshot = "INSERT INTO orders VALUES (1, 'paid'), (2, 'old'), (5, 'draft'), (6, 'sent')"
    report = databases("postgres", "mysql", source, COPY + snapshot).reconcile()
    assert errors(report) == {"rows-missing": (1, [4]), "rows-extra": (1, [6])}
    assert notes(report) == []


ROUTED = {
    "transforms": "route",
    "transforms.route.type": "org.apache.kafka.connect.transforms.RegexRouter",
    "transforms.route.regex": r"(shop\.\w+\.orders).*",
    "transforms.route.replacement": "$1",
}


@pytest.mark.parametrize(
    "source",
    [
        "CREATE TABLE orders (id int PRIMARY KEY, status text) PARTITION BY RANGE (id);"
        " CREATE TABLE orders_a PARTITION OF orders FOR VALUES FROM (0) TO (10);"
        " CREATE TABLE orders_b PARTITION OF orders FOR VALUES FROM (10) TO (20);",
        COPY.replace("orders", "orders_a") + COPY.replace("orders", "orders_b"),
        COPY.replace("orders", "orders_a")
        + "CREATE TABLE orders_b (PRIMARY KEY (id)) INHERITS (orders_a);",
    ],
    ids=["partitions", "shards", "inheritance"],
)
def test_tables_that_share_a_sink_table_are_compared_together(databases, source):
    source += (
        "INSERT INTO orders_a VALUES (1, 'a'); INSERT INTO orders_b VALUES (11, 'b'), (12, '')"
    )
    rows = "INSERT INTO orders VALUES (1, 'a'), (11, 'b')"
    named = {"collection.name.format": "orders"}
    report = databases("postgres", "postgres", source, COPY + rows, ROUTED, named).reconcile()
    assert errors(report) == {"rows-missing": (1, [12])}
    assert (report.rows[0].source_rows, notes(report)) == (3, [])


def test_a_key_column_that_names_the_source_tells_shards_apart(databases):
    source = "".join(ORDERS.replace("orders", name) for name in ("orders_a", "orders_b"))
    options = ROUTED | {"transforms": "unwrap,route", "transforms.unwrap.add.fields": "table"}
    ddl = kafka("orders", "id Int32, status String, __table String, __deleted String") + (
        "CREATE TABLE orders AS orders_in ENGINE = ReplacingMergeTree ORDER BY (__table, id);"
        " CREATE MATERIALIZED VIEW mv TO orders AS SELECT * FROM orders_in;"
        " INSERT INTO orders (id, status, __table) VALUES (1, 'paid', 'orders_a'),"
        " (2, 'new', 'orders_a'), (1, 'paid', 'orders_b')"
    )
    (finding,) = databases("postgres", "clickhouse", source, ddl, options).reconcile().findings
    assert (finding.rule, finding.table, finding.keys) == (
        "rows-missing",
        "public.orders_b",
        ((2,),),
    )


def test_a_table_that_no_row_reaches_is_sized_and_explained(databases):
    ddl = target("__deleted String", "ReplacingMergeTree ORDER BY id", "__deleted FROM orders_in")
    options = {"table.include.list": r"public\.other"}
    (finding,) = databases("postgres", "clickhouse", ORDERS, ddl, options).reconcile().findings
    assert (finding.rule, finding.count) == ("rows-missing", 2)
    assert "Likely cause: sink-table-not-captured" in finding.message


@pytest.mark.parametrize("dropped", ["", "DROP VIEW mv0; DROP TABLE orders_in"])
def test_the_files_name_a_table_and_tie_it_to_its_source_when_its_view_is_gone(databases, dropped):
    ddl = target("v Int64", REPLACING, "__ts AS v FROM orders_in")
    pair = databases("postgres", "clickhouse", ORDERS, ddl)
    pair.sink(f"INSERT INTO orders VALUES (1, 'paid', 1); {dropped}")
    (pair.folder / "sink.sql").write_text(ddl)
    with (pair.folder / "cdclint.toml").open("a") as settings:
        settings.write('sink = "sink.sql"\n')
    report = pair.reconcile()
    assert errors(report) == {"rows-missing": (1, [2])}
    assert [each.sink_table for each in (*report.findings, *report.rows)] == ["orders", "orders"]
