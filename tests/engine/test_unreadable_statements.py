"""A typo in SQL is a warning on the tables that it concerns, and cuts none out of the pipeline."""

import json

import pytest

from cdclint import Project, Severity

CONNECTOR = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "topic.prefix": "shop",
    "column.exclude.list": "public.orders.total",
}
MIGRATIONS = """\
CREATE TABLE orders (id bigint PRIMARY KEY);
ALTER TABLE orders ADD COLUMN total bigint;
CREATE TABLE audit (id bigint PRIMARY KEY);
"""
TABLE = "CREATE TABLE orders (id bigint, total bigint);"
VIEW = "CREATE VIEW sales AS SELECT id, total FROM orders;"
SINKS = {
    "clickhouse": """\
CREATE TABLE orders (id Int64, total Int64)
ENGINE = Kafka SETTINGS kafka_topic_list = 'shop.public.orders', kafka_format = 'JSONEachRow';
CREATE TABLE sales (id Int64, total Int64) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW load ON CLUSTER main TO sales AS SELECT id, total FROM orders;
ALTER TABLE sales ADD COLUMN note String;
""",
    "snowflake": TABLE + VIEW,
    "bigquery": TABLE + VIEW,
    "postgres": TABLE,
}


def lint(folder, dialect, written="", typed="", file="sink.sql"):
    files = {"source.sql": MIGRATIONS, "sink.sql": SINKS[dialect], "c.json": json.dumps(CONNECTOR)}
    assert written in files[file]
    files[file] = files[file].replace(written, typed, 1)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    sinks = f"{dialect}:sink.sql"
    return Project(folder, migrations="source.sql", connectors="c.json", sinks=sinks).lint()


def warnings(report):
    return [
        each
        for each in report.findings
        if (each.rule, each.severity) == ("not-checked", Severity.WARNING) and each.impacts
    ]


def outline(report):
    return {table.name: table.filled_from for table in report.tables}


@pytest.mark.parametrize(
    ("dialect", "written", "typed"),
    [
        *((dialect, "CREATE TABLE", "CREAT TABLE") for dialect in SINKS),
        *((dialect, "CREATE TABLE", "CREATE TABEL") for dialect in SINKS),
        ("clickhouse", "ENGINE = Kafka", "ENGIN = Kafka"),
        ("clickhouse", "SETTINGS", "SETINGS"),
        ("clickhouse", "MATERIALIZED", "MATERIALISED"),
        ("clickhouse", "CREATE MATERIALIZED", "CRATE MATERIALIZED"),
        ("clickhouse", " FROM", " FORM"),
        ("clickhouse", "AS SELECT", "SELECT"),
        ("clickhouse", "ALTER TABLE", "ALTER TALBE"),
        ("snowflake", "CREATE VIEW", "CREATE OR REPLCE VIEW"),
        ("snowflake", "CREATE VIEW", "CREATE VEIW"),
        ("snowflake", "CREATE VIEW", "CREATE\u200b VIEW"),
        ("snowflake", "total bigint)", "total bigint"),
        ("bigquery", " FROM", " FORM"),
    ],
)
def test_a_typo_in_the_sink_ddl(tmp_path, dialect, written, typed):
    clean, report = lint(tmp_path, dialect), lint(tmp_path, dialect, written, typed)

    assert outline(report) == outline(clean)
    assert not warnings(clean)
    [warning] = warnings(report)
    assert list(outline(clean))[-1] in [each.table for each in warning.impacts]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("CREATE", "CREAT"),
        ("CREATE", "CREATE\u200b"),
        ("ALTER TABLE", "ALTER TABEL"),
        ("ADD", "AD"),
    ],
)
def test_a_typo_in_a_migration(tmp_path, written, typed):
    [warning] = warnings(lint(tmp_path, "clickhouse", written, typed, "source.sql"))

    assert [each.table for each in warning.impacts] == ["orders", "sales"]
    assert ("U+200B" in warning.fix) == ("\u200b" in typed)


def test_a_typo_about_a_table_that_no_sink_reads_is_only_a_note(tmp_path):
    report = lint(tmp_path, "clickhouse", "CREATE TABLE audit", "CREAT TABLE audit", "source.sql")

    assert [each.severity for each in report.findings if each.rule == "not-checked"] == ["info"]


@pytest.mark.parametrize(
    ("dialect", "file", "written"),
    [
        ("snowflake", "source.sql", "CREATE"),
        *((dialect, "sink.sql", "CREATE") for dialect in SINKS),
        ("clickhouse", "sink.sql", "total Int64"),
        ("clickhouse", "sink.sql", "FROM"),
    ],
)
def test_a_pasted_zero_width_space_changes_no_verdict(tmp_path, dialect, file, written):
    pasted = lint(tmp_path, dialect, written, f"\u200b{written}", file)

    assert pasted.findings == lint(tmp_path, dialect).findings
