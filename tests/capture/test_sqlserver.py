"""Capture instances, and the databases in SQL Server's topics."""

import re

import pytest

from cdclint.cli.main import main
from cdclint.model.message import Event
from tests.capture.inline import SQL_SERVER, captured, row_of, stream_of
from tests.support.corpus import CASES

TABLE = "CREATE TABLE orders (id int PRIMARY KEY, ssn int)\n"
ENABLE = "EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'Orders'"
DISABLE = "EXEC sys.sp_cdc_disable_table 'dbo', 'orders', "
SECOND, THIRD = (f"{ENABLE}, @capture_instance = v{number}" for number in (2, 3))
ADD = "ALTER TABLE orders ADD note int"


def capture_of(*steps, options=None, version="3.6"):
    return captured(options or {}, "\n".join(steps), version, SQL_SERVER)


def fields(*steps):
    return [each.name for each in row_of(capture_of(TABLE, *steps), Event.INSERT).fields]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([ADD], "id ssn note"),
        ([ADD, ENABLE], "id ssn note"),
        ([ENABLE, ADD], "id ssn"),
        ([ENABLE, ADD, ENABLE], "id ssn"),
        ([ENABLE, ADD, SECOND], "id ssn note"),
        ([ENABLE, SECOND, ADD, THIRD], "id ssn"),
        ([ENABLE, ADD, f"{DISABLE} 'dbo_orders'", ENABLE], "id ssn note"),
        ([ENABLE, ADD, f"IF NOT EXISTS (SELECT 1 FROM cdc.change_tables) {SECOND}"], "id ssn"),
        ([ADD, f"{ENABLE}, @captured_column_list = N'[ID], note'"], "id note"),
        ([ENABLE, "EXEC sp_rename 'orders.ssn', 'tax'"], "id"),
    ],
)  # fmt: skip
def test_the_newest_instance_decides_the_columns(steps, expected):
    assert fields(*steps) == expected.split()


def test_the_steps_of_the_fix_capture_the_column_and_no_other():
    listed = f"{ENABLE}, @capture_instance = v2, @captured_column_list = 'id'"
    steps = [ENABLE, listed, ADD]
    dropped = row_of(capture_of(TABLE, *steps), Event.INSERT).dropped
    fix = next(each.cause.fix for each in dropped if each.name == "note")
    statements = re.findall(r"EXEC .*;", fix)
    assert [each.split()[1][11:] for each in statements] == [
        "disable_table",
        "enable_table",
        "disable_table",
    ]
    assert fields(*steps, *statements) == ["id", "note"]


@pytest.mark.parametrize(
    ("steps", "streams", "assumed"),
    [
        (["EXEC sys.sp_cdc_enable_db"], True, True),
        ([ENABLE], True, False),
        ([ENABLE, f"{DISABLE} 'all'"], False, False),
        ([ENABLE, "DROP TABLE orders", TABLE], False, False),
        ([ENABLE, "EXEC sp_cdc_disable_table 'dbo', @unknown, 'all'"], True, True),
    ],
)  # fmt: skip
def test_whether_a_table_streams(steps, streams, assumed):
    capture = capture_of(TABLE, *steps)
    assert (Event.INSERT in stream_of(capture).records) == streams
    assert sum("DBA" in each.reason for each in capture.unknowns) == assumed


@pytest.mark.parametrize(
    ("head", "names", "topics"),
    [
        ("", "Shop,Till", ["app.Shop.dbo.orders", "app.Till.dbo.orders"]),
        ("USE Till", "Shop,Till", ["app.Till.dbo.orders"]),
        ("USE Scratch", "Shop", ["app.Shop.dbo.orders"]),
        ("CREATE DATABASE Shop", "shop", ["app.Shop.dbo.orders"]),
        ("USE SHOP", "shop", ["app.*.dbo.orders"]),
        ("", "${DATABASE}", ["app.*.dbo.orders"]),
    ],
)
def test_each_database_has_its_topics(head, names, topics):
    capture = capture_of(head, TABLE, options={"database.names": names})
    assert [each.topic for each in capture.streams] == topics


def test_debezium_1_leaves_the_database_out():
    old = {"database.names": None, "database.dbname": "Shop", "database.server.name": "app"}
    capture = capture_of(TABLE, options=old | {"topic.prefix": None}, version="1.9")
    assert (stream_of(capture).topic, capture.faults) == ("app.dbo.orders", ())


@pytest.mark.parametrize(("name", "columns"), [("Shop", ["id", "ssn"]), ("Copy", ["other"])])
def test_of_two_tables_with_one_name_the_captured_one_counts(name, columns):
    copy = "USE Copy IF OBJECT_ID('orders') IS NULL CREATE TABLE orders (other int)"
    capture = capture_of("USE Shop", TABLE, copy, options={"database.names": name})
    assert [each.name for each in stream_of(capture).table.columns] == columns


def test_a_table_of_another_database_is_not_captured():
    capture = capture_of("USE Shop", TABLE, "CREATE TABLE Audit.dbo.log (id int)")
    assert "does not name its database, Audit" in stream_of(capture, "log").excluded.effect


@pytest.mark.parametrize(("entry", "taken"), [("Shop.dbo.orders", True), ("dbo.orders", False)])
def test_the_snapshots_list_needs_the_database(entry, taken):
    capture = capture_of(TABLE, options={"snapshot.include.collection.list": entry})
    assert (Event.SNAPSHOT in stream_of(capture).records) == taken


def test_trace_gives_each_step_of_the_fix_a_line(monkeypatch, capsys):
    monkeypatch.chdir(next(case for case in CASES if "after-the-capture-instance" in case.name))
    main(["trace", "dbo.Orders.Coupon"])
    assert re.findall(r"(?m)^│ +(\d)\. ", capsys.readouterr().out) == ["1", "2", "3", "4"]
