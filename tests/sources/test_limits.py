"""SQL that never ends, or nests without end, is given up with a note."""

import pytest

from tests.sources.replaying import column_names, replay

TABLE = "CREATE TABLE t (a int);\n"
ADD = "ALTER TABLE t ADD b int;"
ENDLESS = {
    "a procedure that calls itself": (
        "mysql",
        f"CREATE PROCEDURE p() BEGIN CALL p(); CALL p(); {ADD} END; CALL p()",
        "more than 16 calls",
    ),
    "a string that runs itself": (
        "mysql",
        "PREPARE p FROM 'EXECUTE p'; EXECUTE p",
        "nested more deeply",
    ),
    "an endless loop": ("postgres", f"DO $$ BEGIN LOOP {ADD} END LOOP; END $$", "steps a file"),
    "a string that doubles": (
        "postgres",
        "DO $$ DECLARE s text := 'x'; BEGIN LOOP s := s || s; EXECUTE s; END LOOP; END $$",
        "steps a file",
    ),
    "nested blocks": (
        "postgres",
        f"DO $$ {'BEGIN ' * 5000}{ADD}{' END;' * 5000} $$",
        "nested more",
    ),
    "nested queries": (
        "postgres",
        f"CREATE TABLE u AS {'SELECT * FROM (' * 5000}TABLE t{') x' * 5000}",
        "nested more deeply",
    ),
    "too many columns": (
        "postgres",
        f"ALTER TABLE t {', '.join(f'ADD c{n} int' for n in range(4100))}",
        "more than 4,096 columns",
    ),
}


@pytest.mark.parametrize(("dialect", "sql", "cause"), ENDLESS.values(), ids=ENDLESS)
def test_a_limit_is_noted_and_later_ddl_still_applies(dialect, sql, cause, monkeypatch):
    monkeypatch.setattr("cdclint.sources.replay.MOST_STEPS", 5000)
    catalog = replay(f"{TABLE}{sql};\nCREATE TABLE later (a int)", dialect)
    assert cause in catalog.unknowns[-1].reason
    assert str(catalog.unknowns[-1].location) == "a.sql:2"
    assert list(catalog.tables.values())[-1].name == "later"


def test_views_that_double_their_columns_make_an_incomplete_table():
    views = "".join(f"CREATE VIEW v{n + 1} AS SELECT *, * FROM v{n};" for n in range(60))
    catalog = replay(f"{TABLE}CREATE VIEW v0 AS TABLE t;{views}CREATE TABLE u AS TABLE v60")
    assert catalog.tables["public.u"].incomplete


@pytest.mark.parametrize(
    "rows",
    [
        "INSERT INTO t VALUES (1, 'a; it''s');\n" * 200_000,
        "INSERT INTO t VALUES " + "(1, 'a; it''s'),\n" * 199_999 + "(1, '');\n",
    ],
    ids=["a statement for each", "one statement"],
)
def test_seed_rows_are_ordinary(rows):
    catalog = replay(TABLE + rows + ADD)
    assert (column_names(catalog, "public.t"), catalog.unknowns) == (["a", "b"], ())
    assert catalog.tables["public.t"].columns[1].location.line == 200_002
