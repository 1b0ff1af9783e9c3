import pytest

from cdclint.connect.config import read_connectors
from cdclint.connect.edits import apply_edits
from cdclint.connect.patterns import split_list
from cdclint.model.config import ListEdit
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from tests.connect.samples import FORMS

KEY = "table.include.list"
ADD = (r"public\.items", None)


def edited(path, text, *changes, key=KEY):
    line = text[: text.index(KEY)].count("\n") + 1
    edits = [ListEdit(Location(path, line), key, entry, old) for entry, old in changes]
    return apply_edits(path, text, edits)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.json", '{"KEY": "a"}', r'{"KEY": "a,public\\.items"}'),
        ("a.json", '{"KEY": "a, b "}', r'{"KEY": "a, b, public\\.items "}'),
        ("a.json", r'{"KEY": "a,\n b,"}', r'{"KEY": "a,\n b,\n public\\.items,"}'),
        ("a.json", '{"KEY": ""}', r'{"KEY": "public\\.items"}'),
        ("a.json", '{"KEY": "${TABLES}"}', r'{"KEY": "${TABLES},public\\.items"}'),
        ("a.properties", "KEY = a\n# end", "KEY = a,public\\\\.items\n# end"),
        ("a.properties", "KEY=a,\\\n  b\n", "KEY=a,\\\n  b,\\\n  public\\\\.items\n"),
        ("a.yaml", "KEY: a  # why\n", "KEY: a,public\\.items  # why\n"),
        ("a.yaml", "KEY: 'a'\n", "KEY: 'a,public\\.items'\n"),
        ("a.yaml", 'KEY: "a"\n', 'KEY: "a,public\\\\.items"\n'),
        (
            "a.yaml",
            "KEY: | # a, b\n  a,\n  b\n\n",
            "KEY: | # a, b\n  a,\n  b,\n  public\\.items\n\n",
        ),
        ("a.yaml", "config: {KEY: a}\n", "config: {KEY: 'a,public\\.items'}\n"),
    ],
)
def test_an_entry_is_added_as_its_neighbours_are_written(path, before, after):
    assert edited(path, before.replace("KEY", KEY), ADD) == after.replace("KEY", KEY)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.json", '{\n\t"KEY" : "a"\n}', '{\n\t"KEY" : "a",\n\t"x.list" : "public\\\\.items"\n}'),
        ("a.json", '{"KEY": "a", "b": 1}', r'{"KEY": "a", "b": 1, "x.list": "public\\.items"}'),
        ("a.properties", "KEY = a,\\\n b", "KEY = a,\\\n b\nx.list = public\\\\.items"),
        ("a.yaml", "- KEY: a # why\n", "- KEY: a # why\n  x.list: 'public\\.items'\n"),
        ("a.yaml", "KEY: >-\n  a\n\nb: 1", "KEY: >-\n  a\nx.list: 'public\\.items'\n\nb: 1"),
        ("a.yaml", "config: {KEY: a}", "config: {KEY: a, x.list: 'public\\.items'}"),
    ],
)
def test_a_missing_option_is_made_after_the_given_one(path, before, after):
    assert edited(path, before.replace("KEY", KEY), ADD, key="x.list") == after.replace("KEY", KEY)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("path", FORMS)
def test_each_form_keeps_its_bom_line_ends_and_comments(path, line_end):
    def listed(text, key):
        (connector,) = read_connectors(SourceFile(path, text), {})
        return connector, split_list(connector.text(key))

    connector, _ = listed(FORMS[path], KEY)
    odd, where = "public\\.\"é's #1: x{1,2}", connector.where(KEY)
    if path.endswith(".sh"):  # A quote would end the shell's string, so that edit is declined.
        odd = odd.replace("'", "")
    edits = [
        ListEdit(where, connector.spelt(KEY), odd),
        ListEdit(where, connector.spelt(KEY), "public.sales", replaces=r"public\.orders"),
        ListEdit(where, connector.spelt("column.exclude.list"), odd),
    ]
    plain = apply_edits(path, FORMS[path], edits)
    assert listed(plain, KEY)[1] == ["public.sales", "public.users", odd]
    assert listed(plain, "column.exclude.list")[1] == [odd]
    assert plain.startswith(FORMS[path].partition(KEY)[0])
    saved = "\ufeff" + FORMS[path].replace("\n", line_end)
    assert apply_edits(path, saved, edits) == "\ufeff" + plain.replace("\n", line_end)


@pytest.mark.parametrize(
    ("path", "text", "change"),
    [
        ("a.json", '{"KEY": "public\\\\.items"}', ADD),
        ("a.json", '{"KEY": ${TABLES}}', ADD),
        ("a.json", '{"KEY": "${TABLE}"}', ("public.orders", "orders")),
        ("a.yaml", "- KEY: &all a\n- KEY: *all\n", ADD),
        ("a.yaml", "- &base\n  KEY: a\n- <<: *base\n", ADD),
    ],
)
def test_an_edit_that_is_needless_or_would_change_more_is_left_out(path, text, change):
    text = text.replace("KEY", KEY)
    assert edited(path, text, change) == text


def test_an_edit_that_does_not_read_back_spares_the_others():
    text = f"- {KEY}: a\n- {KEY}: &all b\n- {KEY}: *all\n- config: {{{KEY}: c}}\n"
    edits = [ListEdit(Location("a.yaml", n + 1), KEY, "x", position=n) for n in range(4)]
    mended = text.replace(": a\n", ": a,x\n").replace(": c}", ": 'c,x'}")
    assert apply_edits("a.yaml", text, edits) == mended
