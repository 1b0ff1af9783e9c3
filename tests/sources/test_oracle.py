"""No Oracle server ran these scripts. `test_real_oracle.py` holds the DDL to Debezium's parser."""

from pathlib import Path
from random import Random

import pytest

from cdclint.adoption.sql_secrets import scrub_sql
from cdclint.model.errors import InputError
from tests.sources.replaying import catalog_lines, column_names, replay
from tests.sources.test_mangled_sql import ROUNDS, mangled

SCRIPTS = Path(__file__).with_name("oracle")


def test_sqlplus_and_plsql_are_followed():
    assert catalog_lines(replay((SCRIPTS / "scripts.sql").read_text("utf-8"), "oracle")) == [
        "ARCHIVE.KEPT",
        "  ID NUMBER(9) not null",
        "  JOINED DATE",
        "SHOP.BUYERS",
        "  ID NUMBER(9) not null",
        "  NOTE CLOB",
        "  JOINED DATE",
        "  TIER CHAR(1) not null default",
        "  primary key (ID)",
        "  unique BUYERS_JOINED (JOINED)",
    ]


@pytest.mark.parametrize(
    ("sql", "lines"),
    [
        ("alter table t add storage char(1)", ["  STORAGE CHAR(1)"]),
        ("alter table t add doc clob lob (doc) store as securefile", ["  DOC CLOB"]),
        ("alter table t modify id drop identity add b date", ["  B DATE"]),
        ("alter table t modify (id drop identity)", []),
        ("create unique index a on t (id); alter index a rename to b", ["  unique B (ID)"]),
        (
            "begin execute immediate 'begin return; execute immediate ''drop table t''; end;';"
            " execute immediate 'alter table t add b date'; end;",
            ["  B DATE"],
        ),
    ],
)
def test_a_clause_changes_only_what_it_names(sql, lines):
    table = "create table t (id number(9) generated always as identity not null);\n"
    found = catalog_lines(replay(table + sql, "oracle"))
    assert found == ["SHOP.T", "  ID NUMBER(9) not null", *lines]


def test_a_unit_with_no_slash_ends_before_the_next_ddl():
    sql = "create trigger g after insert on u begin null; end;\ncreate table t (a date);"
    assert column_names(replay(sql, "oracle"), "SHOP.T") == ["A"]


@pytest.mark.parametrize(
    "sql",
    [
        "@@more_tables.sql",
        "alter table t add column b date;",
        "begin execute immediate 'create table ' || to_char(sysdate) || ' (a date)'; end;",
        "begin execute immediate 'drop view v'; tools.add_audit_columns('T'); end;",
    ],
)
def test_what_cannot_be_followed_gets_a_note(sql):
    assert len(replay(f"create table t (a date);\n{sql}", "oracle").unknowns) == 1


@pytest.mark.parametrize(
    "sql",
    [
        "create user dbz identified by hunter2 quota unlimited on users;",
        'alter user dbz identified by "hunter2";',
        "connect dbz/hunter2@db",
        "begin execute immediate 'create user dbz identified by hunter2'; end;",
    ],
)
def test_a_bundle_keeps_no_bare_password(sql):
    assert "hunter2" not in scrub_sql(sql, "oracle")
    assert "dbz" in scrub_sql(sql, "oracle")


@pytest.mark.parametrize("script", sorted(SCRIPTS.glob("*.sql")), ids=lambda path: path.stem)
def test_a_mangled_script_never_crashes(script):
    sql, replayed = script.read_text("utf-8"), 0
    for seed in range(ROUNDS):
        try:
            replayed += bool(replay(mangled(sql, Random(seed)), "oracle").dialect)
        except InputError as error:
            assert str(error).startswith("a.sql:")  # noqa: PT017
    assert replayed > ROUNDS / 3
