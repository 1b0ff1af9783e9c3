import pytest

from cdclint.connect.patterns import (
    JavaPattern,
    PatternList,
    PatternRefused,
    PatternUntranslatable,
    split_list,
)
from cdclint.model.location import Location

HERE = Location("source.json", 1)


@pytest.mark.parametrize(
    ("entry", "matched", "missed"),
    [
        ("public.orders", "PUBLIC_ORDERS", "public.orders2"),
        (r"public\.ü", "public.ü", "public.Ü"),
        (r"(?-i)public\.Payees", "public.Payees", "public.payees"),
        (r"\Qa.b\E+", "a.bb", "axb"),
        (r"\p{Alpha}+\z", "orders", "ordérs"),
        ("[a-z&&[^x]]+", "abc", "axc"),
        ("^public.orders.(?:ID|total|)$", "public_orders.id", "public.orders.idtotal"),
        ("a*+a|b", "b", "aa"),
        (r"\w+", "a_1", "é"),
        (r"^(?!.*_old$)(?<name>.*)$", "orders", "orders_old"),
    ],
)
def test_a_list_entry_has_its_java_meaning(entry, matched, missed):
    listed = PatternList([entry], HERE)
    assert (listed.matches(matched), listed.matches(missed)) == (True, False)


@pytest.mark.parametrize("source", ["*.orders", "a{1", "[a", "(a", "a)", r"\y", "(?P<n>a)", "a\\"])
def test_what_java_refuses_is_refused(source):
    with pytest.raises(PatternRefused):
        JavaPattern(source, HERE)


@pytest.mark.parametrize("source", ["(?x)a b", r"\p{IsGreek}", r"\X", "(a*)*", "a{99999}"])
def test_what_might_be_misread_is_declined(source):
    with pytest.raises(PatternUntranslatable):
        JavaPattern(source, HERE)


def test_a_list_is_split_at_every_bare_comma():
    assert split_list(" a ,\n\tb c,,d{1,2},e{1\\,2}") == ["a", "b c", "d{1", "2}", "e{1,2}"]


def test_a_long_list_tries_only_the_patterns_that_can_match(monkeypatch):
    listed = PatternList((rf"public\.t{n}\.[a-z]+" for n in range(300)), HERE)
    tried, matches = [], JavaPattern.matches
    monkeypatch.setattr(
        JavaPattern, "matches", lambda self, text: tried.append(self) or matches(self, text)
    )
    assert listed.matching("public.t42.total") == [r"public\.t42\.[a-z]+"]
    assert len(tried) == 1
