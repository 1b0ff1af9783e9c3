"""Each corpus finding whose fix names a column's type is gone once that is pasted into the DDL."""

import json
import re

import pytest

from tests.generate.commands import cdclint
from tests.support.corpus import CASES, lay_out

_TYPE = r"\w+(?:\((?:[^()]|\([^()]*\))*\))?(?:\[\])?"
_FIX = re.compile(
    rf"(?P<strings>set decimal\.handling\.mode=string on the source connector(?:, and |$))?"
    rf"(?:(?:declare it|(?P<verb>read|extract|keep) it as) (?P<read>{_TYPE})"
    rf"(?:, convert that in a view with (?P<by>.+), and store it as (?P<stored>{_TYPE}))?"
    r"|convert it with (?P<only>.+))?"
)
_ITEM = r"(?:[^,()\n]|\((?:[^()]|\([^()]*\))*\))+?"


def names_a_type(case):
    expected = (case / "expected.txt").read_text("utf-8")
    fixes = re.findall(r"^\w+ sink-column-type .*\n(?:  .*\n)*?  fix: (.*)", expected, re.MULTILINE)
    return any(_FIX.match(fix)[0] for fix in fixes)


def pasted(ddl, column, fix):
    """The first declaration of the column is where it arrives, and any other where it is stored."""
    names = re.findall(r"[(,]\s*(\w+) [A-Z]", ddl.partition("ENGINE")[0])
    ddl = ddl.replace("SELECT * FROM", f"SELECT {', '.join(names)} FROM")
    extracted = re.search(rf"(?i)record_content:[\w:.]*{column}\b|\w+, '{column}'", ddl)
    read, stored = fix["read"], fix["stored"] or fix["read"]
    types = iter([] if extracted else [read])
    tables, select, query = re.match(r"(?s)(.*?)(?:(\bSELECT\b)(.*))?$", ddl).groups("")
    if read:
        declaration = rf"(?<=[\s(])({column} +){_TYPE}(?=[,\s)])"
        tables = re.sub(declaration, lambda found: found[1] + next(types, stored), tables)
    value = fix["by"] or column
    if fix["only"]:
        value = fix["only"].replace("value", extracted[0])
    elif extracted:
        is_path = ":" in extracted[0]
        value = f"{extracted[0]}::{read}" if is_path else f"JSONExtract({extracted[0]}, '{read}')"
        value = re.sub(r"\bx\b", value, fix["by"] or "x")
    item = rf"(^|,)(\s*)(?:{_ITEM} AS )?{column}(?=,|\s+FROM)"
    query = re.sub(item, lambda at: f"{at[1]}{at[2]}{value} AS {column}", query, count=1)
    return tables + select + query


@pytest.mark.parametrize("case", [*filter(names_a_type, CASES)], ids=lambda case: case.name)
def test_a_pasted_type_clears_its_finding_and_raises_none(case, tmp_path, monkeypatch):
    arguments = lay_out(case, tmp_path)
    monkeypatch.chdir(tmp_path)

    def found():
        return json.loads(cdclint(*arguments, "--format", "json").out)

    before = found()
    for finding in (each for each in before if each["rule"] == "sink-column-type"):
        fix = _FIX.match(finding["fix"])
        if fix["strings"]:
            connector = json.loads((tmp_path / "connector.json").read_text("utf-8"))
            connector.get("config", connector)["decimal.handling.mode"] = "string"
            (tmp_path / "connector.json").write_text(json.dumps(connector))
        for path in tmp_path.glob("sink/*.sql") if fix["read"] or fix["only"] else ():
            path.write_text(pasted(path.read_text("utf-8"), finding["column"], fix))
    rules = {each["rule"] for each in found() if each["rule"] != "toast-placeholder"}
    assert rules <= {each["rule"] for each in before} - {"sink-column-type"}
