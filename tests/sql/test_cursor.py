import pytest

from cdclint.model.location import Location
from cdclint.sql import tokens
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import DIALECTS
from cdclint.sql.statements import Statement
from cdclint.sql.tokens import Unreadable


def cursor(text, dialect="postgres"):
    return Cursor.of(Statement(text, Location("a.sql", 10), DIALECTS[dialect]))


@pytest.mark.parametrize(
    ("dialect", "text", "name"),
    [
        ("postgres", 'App . "Or""ders"', ("app", 'Or"ders')),
        ("postgres", "ÉCOLE", ("École",)),
        ("postgres", "é" * 40, ("é" * 31,)),
        ("mysql", "Shop.`a``b`.1st", ("Shop", "a`b", "1st")),
    ],
)
def test_names_are_read_as_the_server_stores_them(dialect, text, name):
    assert cursor(text, dialect).qualified_name() == name


@pytest.mark.parametrize(
    ("dialect", "text", "value"),
    [
        ("postgres", r"'a''b\n'", r"a'b\n"),
        ("postgres", r"E'a\'b\n'", "a'b\n"),
        ("postgres", "$x$a'$$b$x$", "a'$$b"),
        ("mysql", r'''"a""b\'\%"''', "a\"b'\\%"),
    ],
)
def test_strings_lose_their_quotes_and_escapes(dialect, text, value):
    assert cursor(text, dialect).string() == value


def test_a_list_is_cut_outside_brackets_and_keeps_its_lines():
    parts = cursor("(a numeric(9, 2), /* x, y */\n b int[1, 2],\n)").group().split()
    assert [(part.text, part.location.line) for part in parts] == [
        ("a numeric(9, 2)", 10),
        ("b int[1, 2]", 11),
    ]


def test_seeking_ignores_brackets_and_stays_put_on_failure():
    own = cursor("a (NOT NULL) NOT b NOT NULL c")
    assert (own.seek("NULL", "NOT"), own.peek()) == (False, "A")
    assert (own.seek("NOT", "NULL"), own.peek()) == (True, "C")


def test_a_statement_may_have_only_so_many_tokens(monkeypatch):
    monkeypatch.setattr(tokens, "MAX_TOKENS", 3)
    with pytest.raises(Unreadable, match="more than 3 tokens"):
        cursor("a b c d")
