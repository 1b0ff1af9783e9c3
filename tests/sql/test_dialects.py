"""Shared code asks a `Dialect` what it does, and never which one it is."""

import ast
from pathlib import Path

import pytest

import cdclint
from cdclint.sql.dialects import DIALECTS

ROOT = Path(cdclint.__file__).parent
# The JDBC connectors have a dialect for each database, Conduit has a plugin for each, and `init` is
# there to tell products apart.
MAY_KNOW = {*DIALECTS, "jdbc", "polling", "conduit", "conduit.py", "init"}
# `key is str` would tell a case-sensitive dialect by its `name_key`.
TELLING_NAMES = {*map(str.upper, DIALECTS), "str"}


def names_a_dialect(node):
    match node:
        case ast.Constant(value=value):
            return value in DIALECTS
        case ast.Name(id=name) | ast.Attribute(attr=name) if name in TELLING_NAMES:
            return True
        case ast.Attribute(value=inner, attr="name") | ast.MatchValue(value=inner):
            return names_a_dialect(inner)
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            return any(map(names_a_dialect, items))
    return False


def comparisons(code):
    for node in ast.walk(ast.parse(code)):
        sides = (node.left, *node.comparators) if isinstance(node, ast.Compare) else ()
        if any(map(names_a_dialect, (node,) if isinstance(node, ast.MatchValue) else sides)):
            yield node.lineno


def test_shared_code_compares_with_no_dialect():
    paths = (path.relative_to(ROOT) for path in ROOT.rglob("*.py"))
    shared = [path for path in paths if MAY_KNOW.isdisjoint(path.parts)]
    assert Path("sql/cursor.py") in shared
    found = [
        f"{path}:{line}"
        for path in shared
        for line in comparisons((ROOT / path).read_text("utf-8"))
    ]
    assert found == []


@pytest.mark.parametrize(
    "code",
    [
        'dialect != "mysql"',
        'dialect.name in ("spark", "trino")',
        "dialect is dialects.POSTGRES",
        "name == CLICKHOUSE.name",
        "self.key is not str",
        'match dialect:\n case "snowflake": pass',
    ],
)
def test_each_kind_of_comparison_is_found(code):
    assert list(comparisons(code))
