"""`live` through the real driver, against a stand-in. No real SQL Server takes part."""

import json

import pytest

from cdclint import Project
from cdclint.model.errors import InputError
from tests.capture.inline import SQL_SERVER
from tests.support.sqlserver import sqlserver_stand_in

pytest.importorskip("pytds")

MIGRATION = """
CREATE TYPE Code FROM varchar(8)
CREATE TABLE Orders (Id int IDENTITY PRIMARY KEY, Note nvarchar(20) DEFAULT 'none',
    Code Code UNIQUE, Total decimal(9,2) NOT NULL, Body nvarchar(max),
    PlacedAt datetime2(3), Place geography)
"""
CATALOG = """
INSERT INTO databases VALUES ('Shop', 1);
INSERT INTO schemas VALUES (1, 'dbo'), (5, 'cdc');
INSERT INTO tables VALUES (10, 1, 'Orders', 1, 0), (20, 5, 'dbo_Orders_CT', 0, 1);
INSERT INTO types VALUES (56, 'int'), (231, 'nvarchar'), (167, 'varchar'), (257, 'Code'),
    (106, 'decimal'), (42, 'datetime2'), (130, 'geography');
INSERT INTO columns VALUES (10, 1, 'Id', 56, 56, 4, 10, 0, 0, 1, 0),
    (10, 2, 'Note', 231, 231, 40, 0, 0, 1, 0, 11), (10, 3, 'Code', 167, 257, 8, 0, 0, 1, 0, 0),
    (10, 4, 'Total', 106, 106, 5, 9, 2, 0, 0, 0), (10, 5, 'Body', 231, 231, -1, 0, 0, 1, 0, 0),
    (10, 6, 'PlacedAt', 42, 42, 7, 23, 3, 1, 0, 0), (10, 7, 'Place', 240, 130, -1, 0, 0, 1, 0, 0);
INSERT INTO default_constraints VALUES (11, '(''none'')');
INSERT INTO indexes VALUES (10, 1, 'PK__Orders__32', 1, 1, 0), (10, 2, 'UQ__Orders__A2', 1, 0, 0);
INSERT INTO index_columns VALUES (10, 1, 1, 1), (10, 2, 3, 1), (10, 2, 2, 0);
INSERT INTO dm_server_services VALUES ('SQL Server (MSSQLSERVER)', 4),
    ('SQL Server Agent (MSSQLSERVER)', 4);
INSERT INTO sp_cdc_help_jobs (job_type, retention) VALUES ('capture', 0), ('cleanup', 4320);
INSERT INTO change_tables VALUES (20, 10, 'dbo_Orders', x'0000002a000001b80003', 'readers', 1);
INSERT INTO captured_columns SELECT 20, column_id, name FROM columns;
"""
CONFIG = SQL_SERVER | {
    "database.names": "shop",
    "table.include.list": "dbo.Orders",
    "value.converter": "org.apache.kafka.connect.json.JsonConverter",
    "value.converter.schemas.enable": "false",
    "transforms": "row",
    "transforms.row.delete.tombstone.handling.mode": "rewrite",
    "transforms.row.type": "io.debezium.transforms.ExtractNewRecordState",
}
SINK = """CREATE TABLE queue (Id Int32, Body Nullable(String), __deleted String)
ENGINE = Kafka('kafka:9092', 'app.Shop.dbo.Orders', 'group', 'JSONEachRow')"""


@pytest.fixture
def server():
    with sqlserver_stand_in("Shop") as server:
        server.views.executescript(CATALOG)
        yield server


@pytest.fixture
def project(server, tmp_path):
    files = {
        "schema.sql": MIGRATION,
        "connector.json": json.dumps({"name": "shop", "config": CONFIG}),
        "sink.sql": SINK,
        "cdclint.toml": 'migrations = "schema.sql"\nconnector = "connector.json"\n'
        'sink = "sink.sql"',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return lambda **urls: Project(tmp_path, source_url=server.url, debezium_version="3.6", **urls)


def found(report):
    quiet = ("null-becomes-default", "source-column-not-captured")
    return [f"{each.severity} {each.rule}" for each in report.findings if each.rule not in quiet]


def test_a_sound_server_is_what_its_migration_says(project, server):
    assert found(project().live()) == []
    assert {sql.split()[0] for sql in server.queries} == {"SELECT", "EXEC"}


@pytest.mark.parametrize(
    ("change", "finding", "words"),
    [
        ("DELETE FROM captured_columns WHERE column_id > 4", "error sink-column-not-captured",
         "was made before the table had it"),
        ("DELETE FROM captured_columns WHERE column_id = 5", "error sink-column-not-captured",
         "@captured_column_list"),
        ("UPDATE captured_columns SET column_id = 0 WHERE column_id = 5", "error snapshot-only",
         "was dropped"),
        ("DELETE FROM change_tables; UPDATE tables SET is_tracked_by_cdc = 0",
         "error snapshot-only", "has no capture instance"),
        ("UPDATE databases SET is_cdc_enabled = 0; UPDATE tables SET is_tracked_by_cdc = 0",
         "error source-not-ready", "turned off"),
        ("UPDATE dm_server_services SET status = 1", "error source-not-ready", "Agent is stopped"),
        ("DELETE FROM sp_cdc_help_jobs WHERE retention = 0", "warning source-not-ready",
         "no capture job"),
        ("UPDATE sp_cdc_help_jobs SET retention = 60", "warning log-retention", "1 hour"),
        ("UPDATE columns SET scale = 4 WHERE column_id = 4", "warning source-drift", "(9,4)"),
        ("DROP TABLE dm_server_services", "info not-checked", "Agent"),
    ],
)  # fmt: skip
def test_each_fault_gives_one_finding(project, server, change, finding, words):
    server.views.executescript(change)
    report = project().live()
    assert found(report) == [finding]
    assert any(words in each.message for each in report.findings)


def test_the_newer_of_two_instances_counts(project, server):
    server.views.executescript(
        "INSERT INTO change_tables VALUES (19, 10, 'dbo_Orders_old', x'01', NULL, 0);"
        "INSERT INTO captured_columns VALUES (19, 1, 'Id')"
    )
    assert found(project().live()) == []


def test_azure_sql_database_needs_no_agent(project, server):
    server.edition = 5
    server.views.executescript("DROP TABLE dm_server_services")
    assert found(project().live()) == []


def test_a_user_who_cannot_see_the_instances_gets_notes(project, server):
    server.views.executescript("DROP TABLE change_tables")
    assert set(found(project().live())) == {"info not-checked"}


@pytest.mark.parametrize(("lsn", "expected"), [("3", []), ("2", ["warning log-position-lost"])])
def test_the_offset_of_this_database_is_compared(project, worker, lsn, expected):
    worker.configs["shop"] = CONFIG
    commits = {"Till": "00000001:00000001:0001", "Shop": f"0000002a:000001b8:000{lsn}"}
    worker.offsets["shop"] = {
        "offsets": [
            {"partition": {"server": "app", "database": name}, "offset": {"commit_lsn": commit}}
            for name, commit in commits.items()
        ]
    }
    assert found(project(connect_url=worker.url).live()) == expected


@pytest.mark.parametrize(("ours", "other"), [("shop", "Till"), ("Stock, Shop", "Till,")])
def test_an_address_alone_finds_the_connectors_of_its_database(
    server, worker, tmp_path, ours, other
):
    worker.configs["shop"] = CONFIG | {"database.names": ours}
    worker.configs["till"] = CONFIG | {"database.names": other}
    report = Project(tmp_path, source_url=server.url, connect_url=worker.url).live()
    assert [each.message for each in report.findings if "Nothing shows" in each.message] == [
        "Nothing shows that the connector till reads this source database,"
        " so its topics are not checked."
    ]


def test_a_refused_login_names_the_cause_and_no_password(project, server):
    server.refuses_login = True
    with pytest.raises(
        InputError, match=r"^source at mssql://127\S+: cannot connect: Login failed"
    ):
        project().live()


def test_a_server_without_tls_gets_no_login_when_tls_is_asked_for(project, server):
    server.url += "?sslmode=verify-full"
    with pytest.raises(InputError, match=r"cannot connect: .*encryption"):
        project().live()


def test_the_certificate_and_its_name_are_verified(project, server, certificate):
    (path, server.tls), plain = certificate, server.url
    server.url = f"{plain}?sslrootcert={path}"
    assert found(project().live()) == []
    for url in (f"{plain}?sslmode=verify-full", server.url.replace("127.0.0.1", "localhost")):
        server.url = url
        with pytest.raises(InputError, match=r"(?i)cannot connect: .*(certificate|mismatch)"):
            project().live()


def test_reconcile_refuses(project, server):
    with pytest.raises(InputError, match="reconcile cannot compare"):
        project(warehouse_url="mysql://127.0.0.1:1/none").reconcile()
