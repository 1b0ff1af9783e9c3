import pytest

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.sql.dialects import DIALECTS
from cdclint.sql.statements import split

ROUTINE = "CREATE PROCEDURE p() BEGIN IF a THEN SET x = CASE WHEN b THEN 1 END; END IF; END"


def statements(text, dialect, **options):
    return list(split(SourceFile("a.sql", text), DIALECTS[dialect], **options))


@pytest.mark.parametrize(
    ("dialect", "first"),
    [
        ("postgres", r"SELECT 'a;''b\', E'c\';', " + '"d;"'),
        ("postgres", "DO $a$ x; $$ y; $$ $a$"),
        ("postgres", "SELECT a$b$ /* c; /* d; */ e; */ -- f;\n, $1"),
        ("postgres", "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END"),
        ("mysql", r"""SELECT 'a\';', "b;", `c;` # d;""" + "\n, 1--1"),
        ("mysql", ROUTINE),
        ("mysql", "CREATE PROCEDURE p() BEGIN -- nothing\nEND"),
        ("mysql", "CREATE PROCEDURE p() BEGIN /* a */ l: BEGIN DO begin IS NULL; END l; END"),
        ("mysql", "CREATE TRIGGER t BEFORE INSERT ON a FOR EACH ROW SET NEW.begin = 1"),
        ("clickhouse", "SELECT `a;` // b;\n, 'c;'"),
        ("bigquery", "SELECT '''a;\n'b'''"),
    ],
)
def test_only_a_bare_semicolon_ends_a_statement(dialect, first):
    found = statements(f"-- head;\n{first};;\n\ufeffNEXT", dialect)
    assert [each.text for each in found] == [first, "NEXT"]
    assert [each.location.line for each in found] == [2, 3 + first.count("\n")]


def test_a_delimiter_may_touch_the_word_before_it():
    found = statements(f"DELIMITER $$\n{ROUTINE}$$\nA$$\ndelimiter ;\nB;", "mysql")
    assert [each.text for each in found] == [ROUTINE, "A", "B"]


def test_rows_after_copy_and_client_commands_are_not_sql():
    found = statements("\\set a 'b\nCOPY t FROM stdin;\nit's;\n\\.\nA", "postgres")
    assert [each.text for each in found] == ["\\set a 'b", "COPY t FROM stdin", "A"]


def test_skipped_rows_keep_the_count_of_lines():
    text = "INSERT INTO t VALUES ('a;\n', -1);\nBEGIN;\ninsert into t values (2);\nCOMMIT;\nA"
    (found,) = statements(text, "postgres", skip_rows=True)
    assert (found.text, found.location.line) == ("A", 6)


@pytest.mark.parametrize(
    ("dialect", "text", "what"),
    [
        ("postgres", "INSERT INTO t VALUES ('a);", "' quote"),
        ("postgres", "DO $x$ BEGIN", r"\$x\$ block"),
        ("postgres", "/* a /* b */", "comment"),
        ("mysql", "SELECT `a", "` quote"),
        ("mysql", "CREATE PROCEDURE p() BEGIN SELECT 1; SELECT 2;", "routine"),
    ],
)
def test_what_is_never_closed_is_refused_at_its_line(dialect, text, what):
    with pytest.raises(InputError, match=rf"^a\.sql:2: the {what} that opens here is never closed"):
        statements(f"A;\n{text}", dialect, skip_rows=True)
