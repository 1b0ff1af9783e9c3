"""What the catalog holds that no server can confirm: lines, former names and settings."""

from functools import partial

import pytest

from cdclint import sources
from cdclint.model.catalog import UNNAMED_DATABASE
from cdclint.model.errors import InputError
from cdclint.model.settings import SqlInput
from cdclint.sources.layouts import read_history
from tests.sources.replaying import MemoryFiles, column_names, replay

HISTORY = """CREATE TABLE orders (
    id int,
    total int,
    note text
);
ALTER TABLE orders RENAME total TO amount;
ALTER TABLE orders DROP note,
    ALTER id TYPE bigint,
    REPLICA IDENTITY FULL;
ALTER TABLE orders RENAME TO purchases;
CREATE PROCEDURE stamp(t text) LANGUAGE plpgsql AS $$ BEGIN
    EXECUTE 'ALTER TABLE ' || t || ' ADD stamp date';
    ALTER TABLE purchases ADD fixed int;
END $$;
CALL stamp('purchases');
CREATE TABLE gone ();
DROP TABLE gone;
"""


def test_each_change_keeps_its_line():
    catalog = replay(HISTORY)
    table = catalog.tables["public.purchases"]
    lines = {column.name: column.location.line for column in table.columns}
    assert lines == {"id": 2, "amount": 6, "stamp": 15, "fixed": 13}
    assert (table.columns[0].retyped_at.line, table.columns[1].former_names) == (8, ("total",))
    assert (table.dropped_columns["note"].line, table.replica_identity.location.line) == (7, 9)
    assert (table.former_names, table.renamed_at.line) == (("public.orders",), 10)
    assert catalog.dropped_tables["public.gone"].line == 17


def test_a_prepared_string_belongs_to_the_line_that_wrote_it():
    sql = "CREATE TABLE t (a int);\nSET @s = 'ALTER TABLE t ADD b int';\n"
    sql += "PREPARE p FROM @s;\nEXECUTE p"
    assert replay(sql, "mysql").tables["shop.t"].columns[1].location.line == 2


@pytest.mark.parametrize(
    ("default", "constant"),
    [
        ("-1", True),
        ("('a')::text", True),
        ("DATE '2024-01-01'", True),
        ("now()", False),
        ("1 + 1", False),
    ],
)
def test_a_default_is_constant_only_if_it_is_a_literal(default, constant):
    (column,) = (
        replay(f"CREATE TABLE t (a text DEFAULT {default} NOT NULL)").tables["public.t"].columns
    )
    assert (column.default.sql, column.default.constant) == (default, constant)


def test_a_domain_leads_to_its_base_type():
    sql = "CREATE DOMAIN price AS decimal(9, 2); CREATE TABLE t (a price[])"
    type_ = replay(sql).tables["public.t"].columns[0].type
    assert (type_.name, type_.arguments, type_.domain) == ("numeric", (9, 2), "price")
    assert (type_.dimensions, type_.array_of_domain) == (1, True)


def test_postgis_adds_its_column():
    sql = "CREATE TABLE t (a int); SELECT AddGeometryColumn('public', 't', 'g', 4326, 'POINT', 2)"
    assert column_names(replay(sql), "public.t") == ["a", "g"]


def test_placeholders_are_filled():
    sql = "CREATE TABLE ${s}.${t:-orders} (); CREATE TABLE ${flyway:defaultSchema}.u ()"
    assert list(replay(sql, variables={"s": "app"}).tables) == ["app.orders", "public.u"]


@pytest.mark.parametrize(
    ("dialect", "default", "first", "schema"),
    [
        (None, "app", "", "app"),
        ("postgresql", None, "SET search_path = app", "app"),
        ("postgres", None, "SET LOCAL search_path = app", "public"),
        ("mysql", "shop", "USE app", "app"),
        ("mariadb", None, "CREATE DATABASE app", "app"),
        ("mysql", None, "", UNNAMED_DATABASE),
    ],
)
def test_where_an_unqualified_table_goes(dialect, default, first, schema):
    files = MemoryFiles({"db/1.sql": first, "db/2.sql": "CREATE TABLE t (a int)"})
    catalog = sources.read_catalog(partial(read_history, files), SqlInput("db", dialect), default)
    assert list(catalog.tables) == [f"{schema}.t"]


def test_a_temporary_table_ends_with_its_file():
    later = "CREATE TABLE t (a int); ALTER TABLE t ADD b int"
    files = MemoryFiles({"db/1.sql": "CREATE TEMP TABLE t ()", "db/2.sql": later})
    assert column_names(
        sources.read_catalog(partial(read_history, files), SqlInput("db")), "public.t"
    ) == ["a", "b"]


def test_mariadb_has_guards_of_its_own():
    sql = """
        CREATE TABLE t (z int);
        CREATE OR REPLACE TABLE t (a int, b int AS (a) PERSISTENT, c uuid, d text COMPRESSED);
        ALTER ONLINE TABLE IF EXISTS t ADD COLUMN IF NOT EXISTS a text, DROP COLUMN IF EXISTS z,
            CHANGE COLUMN IF EXISTS d e text, ADD UNIQUE INDEX IF NOT EXISTS k (a);
        EXECUTE IMMEDIATE CONCAT('ALTER TABLE t ', 'ADD f int');
        DELIMITER //
        BEGIN NOT ATOMIC IF 1 THEN ALTER TABLE t ADD g int; END IF; END//
        DELIMITER ;
    """
    catalog = replay(sql, "mariadb")
    assert (column_names(catalog, "shop.t"), catalog.unknowns) == (list("abcefg"), ())


def test_an_empty_dump_is_refused():
    with pytest.raises(InputError, match=r"a\.sql: this holds no SQL"):
        replay("\n")


def test_an_unknown_dialect_is_refused():
    with pytest.raises(InputError, match=r"a\.sql: db2 is not a source dialect; use postgres"):
        replay("", "db2")


@pytest.mark.parametrize("gap", ["  ", "\n", " /* c */ "])
def test_alter_type_may_be_spaced_in_any_way(gap):
    catalog = replay(
        "CREATE TYPE s AS (a int); CREATE TABLE t OF s;"
        f"ALTER{gap}TYPE s ADD ATTRIBUTE h int CASCADE;"
    )
    assert column_names(catalog, "public.t") == ["a", "h"]


@pytest.mark.parametrize("column", ["*", "a"])
def test_a_view_too_deep_to_read_is_noted(column):
    query = f"SELECT {column} FROM (" * 1000 + "SELECT 1 AS a" + ") q" * 1000
    (unknown,) = replay(f"SELECT 1;\nCREATE VIEW v AS {query};").unknowns
    assert (unknown.location.line, "nested more deeply" in unknown.reason) == (2, True)
