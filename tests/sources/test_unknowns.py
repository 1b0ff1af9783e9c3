"""What the files do not settle is said, and costs only the tables that it concerns."""

import pytest

from tests.sources.replaying import column_names, replay

TABLES = "CREATE TABLE t (a int PRIMARY KEY); CREATE TABLE bystander (a int);\n"


def block(body):
    return f"DO $$ DECLARE x text := (SELECT max(a) FROM t); BEGIN {body} END $$"


INCOMPLETE = {
    "unread clause": ("postgres", "ALTER TABLE t FROB a, ADD b int", "a b", "found FROB"),
    "missing comma": ("mysql", "ALTER TABLE t ADD b int c int", "a b", "found c"),
    "missing semicolon": (
        "postgres",
        "ALTER TABLE t ADD b int ALTER TABLE u",
        "a b",
        "found ALTER",
    ),
    "guard on rows": (
        "postgres",
        block("IF x = '1' THEN ALTER TABLE t ADD b int; END IF;"),
        "a b",
        "condition",
    ),
    "early return": (
        "postgres",
        block("IF x = '1' THEN RETURN; END IF; ALTER TABLE t ADD b int;"),
        "a b",
        "condition",
    ),
    "possible drop": (
        "postgres",
        block("IF x = '1' THEN DROP TABLE t; END IF;") + "; CREATE TABLE IF NOT EXISTS t (b int)",
        "a",
        "condition",
    ),
    "column from rows": (
        "postgres",
        block("EXECUTE format('ALTER TABLE t ADD %I int', x);"),
        "a",
        "named only at run time",
    ),
    "key from rows": (
        "postgres",
        block("EXECUTE 'ALTER TABLE t DROP CONSTRAINT ' || x;"),
        "a",
        "named only at run time",
    ),
    "table from rows": (
        "postgres",
        block("EXECUTE 'ALTER TABLE t' || x || ' ADD b int';"),
        "a",
        "chosen only at run time",
    ),
    "rollback": ("postgres", "BEGIN; ALTER TABLE t ADD b int; ROLLBACK", "a b", "undoes"),
    "undone block": (
        "postgres",
        block("ALTER TABLE t ADD b int; ALTER TABLE t ADD a int; EXCEPTION WHEN OTHERS THEN NULL;"),
        "a b",
        "undoes",
    ),
    "another language": (
        "postgres",
        "DO $$ plpy.execute('ALTER TABLE t ADD b int') $$ LANGUAGE plpython3u",
        "a",
        "plpython3u",
    ),
    "misspelt": ("postgres", "ALTR TABLE t ADD b int", "a", "not a statement"),
    "string chosen by rows": (
        "mysql",
        "SET @s = IF((SELECT count(*) FROM t), 'DO 0', 'ALTER TABLE t ADD b int');"
        " PREPARE p FROM @s; EXECUTE p",
        "a b",
        "condition",
    ),
}


@pytest.mark.parametrize(
    ("dialect", "sql", "columns", "cause"), INCOMPLETE.values(), ids=INCOMPLETE
)
def test_only_the_table_concerned_is_incomplete(dialect, sql, columns, cause):
    table, bystander = replay(TABLES + sql, dialect).tables.values()
    assert [column.name for column in table.columns] == columns.split()
    assert cause in table.incomplete.reason
    assert table.incomplete.location.line == 2
    assert bystander.incomplete is None


@pytest.mark.parametrize(
    ("dialect", "sql", "cause"),
    [
        ("postgres", "FROB COLUMN u", "not a statement"),
        ("postgres", "\\i other.sql", "from elsewhere"),
        ("postgres", "CALL elsewhere()", "No migration defines the procedure elsewhere"),
        ("postgres", block("EXECUTE x;"), "built at run time"),
        ("postgres", block("EXECUTE 'CREATE TABLE t_' || now() || ' (a int)';"), "named only"),
        ("postgres", "CREATE TABLE ${schema}.u (a int)", "named only"),
        ("postgres", "SELECT partman.create_parent('t', 'a', '1 day')", "an extension"),
        ("mysql", "PREPARE p FROM @from_the_runner; EXECUTE p", "built at run time"),
    ],
)
def test_sql_that_may_make_other_tables_is_noted_with_its_line(dialect, sql, cause):
    catalog = replay(TABLES + sql, dialect)
    (unknown,) = catalog.unknowns
    assert (cause in unknown.reason, unknown.location.line) == (True, 2)
    assert catalog.may_have_other_tables
    assert [table.incomplete for table in catalog.tables.values()] == [None, None]


@pytest.mark.parametrize(
    "sql",
    [
        block("EXECUTE 'GRANT ALL ON TABLE t TO ' || x;"),
        block("EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', x);"),
        block("IF x = '1' THEN CREATE INDEX ON t (a); RAISE EXCEPTION 'no'; END IF;"),
        block("IF x = '1' THEN ALTER TABLE t ADD IF NOT EXISTS a int; END IF;"),
        block("FOR i IN 1..9999999 LOOP INSERT INTO t VALUES (i); END LOOP; DROP VIEW v;"),
        "ALTER TABLE IF EXISTS elsewhere ADD b int; ALTER TABLE t_a_seq OWNER TO app",
        "COMMENT ON TABLE t IS 'DROP TABLE t'; LOCK TABLE t; TRUNCATE TABLE t",
        "COPY t FROM stdin;\nDROP TABLE t; it's a row\n\\.\n",
    ],
)
def test_sql_that_shapes_nothing_raises_no_doubt(sql):
    catalog = replay(TABLES + sql)
    assert catalog.unknowns == ()
    assert [table.incomplete for table in catalog.tables.values()] == [None, None]


@pytest.mark.parametrize(
    ("sql", "columns", "cause"),
    [
        (
            "ALTER TABLE t ADD b int; ALTER TABLE t RENAME c TO d",
            ["b", "d"],
            "no migration creates",
        ),
        ("ALTER TABLE t ADD b int; CREATE TABLE t (a int)", ["a"], "before the migration"),
        ("CREATE TABLE t (LIKE elsewhere, b int)", ["b"], "takes its columns"),
        ("CREATE TABLE t AS SELECT * FROM some_function()", [], "takes its columns"),
    ],
)
def test_a_table_from_elsewhere_keeps_what_the_files_show(sql, columns, cause):
    catalog = replay(sql)
    assert column_names(catalog, "public.t") == columns
    assert cause in catalog.tables["public.t"].incomplete.reason


@pytest.mark.parametrize(
    "sql",
    [
        "ALTER PUBLICATION cdc ADD TABLE t",
        "CREATE PUBLICATION cdc; ALTER PUBLICATION ${name} ADD TABLE t",
        "CREATE PUBLICATION cdc FOR TABLE t u",
        "CREATE PUBLICATION cdc;" + block("EXECUTE 'ALTER PUBLICATION cdc ADD TABLE ' || x;"),
    ],
)
def test_a_publication_can_be_incomplete(sql):
    (publication,) = replay(TABLES + sql).publications.values()
    assert (publication.name, publication.incomplete.location.line) == ("cdc", 2)


def test_mysql_read_as_postgres_says_how_to_name_the_dialect():
    (unknown,) = replay("CREATE TABLE `t` (a int)").unknowns
    assert "mysql:PATH" in unknown.fix


def test_no_note_repeats_a_string():
    (unknown,) = replay("CREATE TABLE t (a int 'hunter2')").unknowns
    assert "hunter2" not in unknown.reason
