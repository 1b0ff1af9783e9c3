"""Pastes each corpus finding's fix, as printed, into each form of config."""

import json
import re
from collections import Counter

import pytest

from cdclint import Project
from tests.support.corpus import CASES, lay_out

KEY = r"(?P<key>[a-z][\w-]*(?:\.[\w-]+)+|[a-z]+[A-Z2]\w+)"
SET = re.compile(rf"(?:^|, and |connector, )(?:set|add) {KEY}=(?P<new>PARTITIONED \S+|\S*[^\s,;])")
ADD = re.compile(r"add (?!it )(?P<new>\S+) to (?P<key>\S+(?:list|map))(?:[;,]| \(|$)")
REPLACE = re.compile(r"replace the entry with (?P<new>\S*[^\s,;])")
ENTRY = re.compile(r"[Tt]he entry (\S+) ")
REMOVE = re.compile(r"remove or narrow (?P<old>\S+) in (?P<key>\S+)$")
CHANGE = re.compile(r"change (?P<old>\w+) to (?P<new>\w+) in that entry")
RESOURCE = "apiVersion: kafka.strimzi.io/v1\nkind: KafkaConnector\nspec:\n  config:\n"


def doubled(value):
    return value.replace("\\", "\\\\")


def for_server(key):
    if key.startswith(("key.converter", "value.converter")):
        return "debezium.format." + key.replace(".converter", "", 1)
    shared = key.startswith(("transforms", "predicates"))
    return ("debezium." if shared else "debezium.source.") + key


FORMS = {
    # The file's name: its start, each option, its end, and how it writes a value.
    "c.json": ("{", '\n"{}": "{}",', '\n"tasks.max": "1"}', doubled),
    "c.properties": ("", "{}={}\n", "", doubled),
    "application.properties": ("", "{}={}\n", "", doubled),
    "plain.yaml": (RESOURCE, "    {}: {}\n", "", str),
    "quoted.yaml": (RESOURCE, '    {}: "{}"\n', "", doubled),
    "c.sh": ("curl $URL -d @- <<'E'\n{", '\n"{}": "{}",', '\n"tasks.max": "1"}\nE', doubled),
    "c.tf": (
        'resource "aiven_kafka_connector" "c" {\nconfig = {\n',
        '"{}" = "{}"\n',
        "}\n}\n",
        lambda value: doubled(value).replace("${", "$${"),
    ),
}


class Config:
    """A corpus case's JSON connector in another form. Its values are the file's raw text."""

    def __init__(self, folder, name, form):
        document = json.loads((folder / name).read_text("utf-8"))
        self.options = document.get("config", document)
        self.is_source = "topics" not in self.options and "topics.regex" not in self.options
        is_server = form == "application.properties"
        self.form = "c.properties" if is_server and not self.is_source else form
        self.path = folder / f"{name}-{self.form}".replace(".json-", "-")
        self.raw = {"name": document.get("name", "c")} | self.options
        self.raw = {key: FORMS[form][3](str(value)) for key, value in self.raw.items()}
        if is_server and self.is_source:
            self.raw = {for_server(key): value for key, value in self.raw.items()}
            for side in ("key", "value"):
                chosen = self.raw.pop(f"debezium.format.{side}", "")
                self.raw[f"debezium.format.{side}"] = "avro" if "Avro" in chosen else "json"
        settings = folder / "cdclint.toml"
        settings.write_text(
            settings.read_text("utf-8").replace(f'"{name}"', f'"{self.path.name}"'), "utf-8"
        )
        self.write(self.raw)

    def write(self, raw):
        start, line, end, _ = FORMS[self.form]
        self.path.write_text(start + "".join(map(line.format, raw, raw.values())) + end, "utf-8")


def pasted(finding, config):
    """The config's options once a person has done just what the fix says, if it gives the text."""
    raw, fix = dict(config.raw), re.split(r"[,;] or ", finding.fix)[0]
    if steps := list(SET.finditer(fix)):
        return raw | {step["key"]: step["new"] for step in steps}
    if step := ADD.match(fix):
        return raw | {step["key"]: ",".join(filter(None, [raw.get(step["key"]), step["new"]]))}
    if step := REMOVE.match(fix):
        kept = [entry for entry in raw.pop(step["key"], "").split(",") if entry != step["old"]]
        return raw | ({step["key"]: ",".join(kept)} if kept else {})
    if step := CHANGE.match(fix) or REPLACE.match(fix):
        old = step.groupdict().get("old") or FORMS[config.form][3](ENTRY.search(finding.message)[1])
        key = list(raw)[
            finding.line - 1 - (FORMS[config.form][0] + FORMS[config.form][1][:-1]).count("\n")
        ]
        return raw | {key: raw[key].replace(old, step["new"])}
    return None


def gives_text(fix):
    first = re.split(r"[,;] or ", fix)[0]
    needs_more = re.search(r", and (?!set \S+=)| and \S+=| on the unwrap| where the ", first)
    return not needs_more and (
        SET.search(first) or any(f.match(first) for f in (ADD, REMOVE, CHANGE, REPLACE))
    )


def json_connectors(case):
    settings = (case / "cdclint.toml").read_text("utf-8")
    names = re.findall(r'^(?:sink-)?connector = "([\w-]+\.json)"', settings, re.MULTILINE)
    return (
        names
        if "connector.json" in names
        and all((case / n).read_text("utf-8").startswith("{") for n in names)
        else []
    )


def fixes_of(case):
    return re.findall(r"^ +fix: (.*)", (case / "expected.txt").read_text("utf-8"), re.MULTILINE)


PASTEABLE = [c for c in CASES if json_connectors(c) and any(map(gives_text, fixes_of(c)))]


def faults(folder, base):
    return [each for each in Project(folder, base=base).lint().findings if each.severity != "info"]


def counted(findings):
    return Counter((each.rule, each.table, each.column, each.sink_table) for each in findings)


# Text with nothing to escape differs only for Debezium Server, whose options have a prefix.
RUNS = [
    pytest.param(case, form, id=f"{case.name}: {form}")
    for case in PASTEABLE
    for form in FORMS
    if form in ("c.json", "application.properties")
    or re.search(r"[\\$]|entry", " ".join(fixes_of(case)))
]


@pytest.mark.parametrize(("case", "form"), RUNS)
def test_a_pasted_fix_clears_its_finding_and_raises_no_other(case, form, tmp_path):
    base = "HEAD" if lay_out(case, tmp_path) else None
    configs = [Config(tmp_path, name, form) for name in json_connectors(case)]
    before = faults(tmp_path, base)
    for finding in filter(lambda each: gives_text(each.fix), before):
        outcomes = []
        for config in configs:
            config.write(pasted(finding, config))
            after = counted(faults(tmp_path, base))
            outcomes.append(
                (bool(counted([finding]) & (counted(before) - after)), after - counted(before))
            )
            config.write(config.raw)
        assert (True, Counter()) in outcomes, finding.fix
