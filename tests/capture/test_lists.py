"""Entries that match nothing, and the edits that mend a list."""

import pytest

from cdclint.connect.patterns import JavaPattern
from cdclint.model.capture import FaultKind
from cdclint.model.message import Event
from tests.capture.inline import MYSQL, SHOP, captured, only_fault, row_of, stream_of

TABLES, COLUMNS = "table.include.list", "column.include.list"


@pytest.mark.parametrize(
    ("key", "entry", "corrected"),
    [
        (TABLES, "orders", r"public\.orders"),
        (TABLES, "orders|bg_jobs", r"public\.(orders|bg_jobs)"),
        (TABLES, "public.bg_*", r"public\.bg_.*"),
        (TABLES, "public.bg_%", r"public\.bg_.*"),
        (TABLES, "bg_*", r"public\.bg_.*"),
        (TABLES, 'public."orders"', "public.orders"),
        (TABLES, "appdb.public.orders", "public.orders"),
        (TABLES, r"public\\.orders", r"public\.orders"),
        (TABLES, "public.orders;public.bg_jobs", "public.orders|public.bg_jobs"),
        (COLUMNS, "orders.id", r"public\.orders.id"),
        (COLUMNS, "appdb.public.orders.id", "public.orders.id"),
    ],
)
def test_a_miswritten_entry_is_corrected_to_one_that_matches(key, entry, corrected):
    (fault,) = captured({key: entry}).faults
    assert (fault.edit.replaces, fault.edit.entry) == (entry, corrected)
    assert corrected in fault.fix.replace("\\\\", "\\")
    assert captured({key: corrected}).faults == ()


def test_a_table_that_two_schemas_have_is_not_corrected_unasked():
    sql = f"{SHOP} CREATE SCHEMA old; CREATE TABLE old.orders (id int PRIMARY KEY);"
    fault = only_fault(captured({TABLES: "orders"}, sql), FaultKind.TABLE_ENTRY_UNMATCHED)
    assert (fault.fix, fault.edit) == (r"replace the entry with (old|public)\\.orders", None)


@pytest.mark.parametrize(
    ("entry", "migration", "fix"),
    [
        (
            "public.orders.totl",
            "",
            r"replace the entry with public\\.orders\\.total, if that was meant",
        ),
        ("public.orders.(id|totl)", "", "change totl to total in that entry, if that was meant"),
        ("public.orders.note", "ALTER TABLE orders DROP note", "remove the entry"),
        (
            "public.orders.note",
            "ALTER TABLE orders RENAME note TO memo",
            r"replace the entry with public\\.orders\\.memo",
        ),
        ("public.orders.(id|note)", "ALTER TABLE orders DROP note", "take note out of that entry"),
        (
            "public.orders.(id|note)",
            "ALTER TABLE orders RENAME TO sales",
            r"replace the entry with public\\.sales\\.id,public\\.sales\\.note",
        ),
    ],
)
def test_an_entry_for_no_column_gets_a_hint_and_no_edit(entry, migration, fix):
    capture = captured({COLUMNS: entry}, SHOP + migration)
    fault = only_fault(capture, FaultKind.COLUMN_ENTRY_UNMATCHED)
    assert (fault.fix, fault.edit) == (fix, None)


def test_an_entry_may_match_a_column_of_a_table_created_elsewhere():
    sql = "ALTER TABLE orders ADD note text;"
    assert captured({COLUMNS: "public.orders.total"}, sql).faults == ()


def test_a_column_left_off_the_list_says_what_to_add():
    row = row_of(captured({COLUMNS: "public.orders.(id|note|ssn)"}), Event.INSERT)
    (dropped,) = row.dropped
    assert (dropped.name, dropped.cause.edit.entry) == ("total", r"public\.orders\.total")


@pytest.mark.parametrize(
    ("options", "name", "entry"),
    [
        ({TABLES: "public.bg_jobs"}, TABLES, r"public\.orders"),
        ({"table.exclude.list": ".*orders"}, "table.exclude.list", None),
        # Adding the schema would let in the other table too.
        ({"schema.include.list": "sales"}, "schema.include.list", None),
    ],
)
def test_an_excluded_table_keeps_its_topic_and_names_the_list(options, name, entry):
    stream = stream_of(captured(options))
    edit = stream.excluded.edit
    assert (stream.topic, stream.excluded.name) == ("app.public.orders", name)
    assert (edit and edit.entry) == entry


def test_the_lists_name_the_mysql_database():
    capture = captured({TABLES: r"shop\.orders,shop.bg_jobs"}, base=MYSQL)
    assert (stream_of(capture).topic, capture.faults) == ("app.shop.orders", ())


@pytest.mark.parametrize("entry", ["${TABLES}", r"public\.\p{InGreek}\X"])
def test_a_list_that_cannot_be_read_excludes_nothing(entry):
    capture = captured({TABLES: entry})
    assert (stream_of(capture).excluded, capture.faults) == (None, ())
    assert len(capture.unknowns) == 1


@pytest.mark.parametrize(
    "form", [r"public\.t{t}\.c{c}", "public.t{t}.c{c}", r"public.*\.t{t}\.c{c}x?", "t{t}.c{c}"]
)
def test_a_long_list_is_not_tried_on_every_column(form, monkeypatch):
    tables, columns = range(20), range(50)
    tries, matches = [], JavaPattern.matches
    monkeypatch.setattr(JavaPattern, "matches", lambda *a: tries.append(a) or matches(*a))
    sql = "".join(f"CREATE TABLE t{t} ({', '.join(f'c{c} int' for c in columns)});" for t in tables)
    entries = [form.format(t=t, c=c) for t in tables for c in columns]
    row = row_of(captured({COLUMNS: ",".join(entries)}, sql), Event.INSERT, table="t7")
    assert len(row.fields) == (len(columns) if "public" in form else 0)
    assert len(tries) < len(entries) * len(columns) * 2
