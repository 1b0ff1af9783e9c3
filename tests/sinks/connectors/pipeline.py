"""A one-table pipeline in which a case changes only what it is about."""

import json
from dataclasses import dataclass, field

import pytest

from cdclint import Project

JSON = "org.apache.kafka.connect.json.JsonConverter"
SCHEMAS = {"key.converter": JSON, "value.converter": JSON}
PLAIN = {
    **SCHEMAS,
    "key.converter.schemas.enable": "false",
    "value.converter.schemas.enable": "false",
}
UNWRAP = {
    "transforms": "unwrap",
    "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
}
DELETES = "transforms.unwrap.delete.tombstone.handling.mode"
ENVELOPE = dict.fromkeys(UNWRAP)
TOPIC = "shop.public.orders"
SOURCE = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "plugin.name": "pgoutput",
    "topic.prefix": "shop",
    **UNWRAP,
}


@dataclass
class Case:
    """`expected` has a `severity rule: words` for each error and warning, and any info wanted."""

    name: str
    ddl: str
    sink: dict | list | None = field(default_factory=dict)
    expected: tuple = ()
    source: dict = field(default_factory=dict)
    columns: str = "qty int"
    more: str = ""
    converters: dict = field(default_factory=lambda: SCHEMAS)
    version: str | None = "3.6"
    before: str = ""


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.name)


def lint(case, folder, dialect, defaults):
    """Options set to None are left out."""

    def write(name, options):
        config = {key: value for key, value in options.items() if value is not None}
        (folder / name).write_text(json.dumps({"name": name[:-5], "config": config}, indent=1))
        return name

    orders = f"CREATE TABLE orders (id bigint PRIMARY KEY, {case.columns});\n"
    (folder / "source.sql").write_text(case.before + orders + case.more)
    (folder / "sink.sql").write_text(case.ddl)
    sinks = [case.sink] if isinstance(case.sink, dict) else case.sink or []
    project = Project(
        folder,
        migrations="source.sql",
        connectors=write("source.json", {**SOURCE, **case.converters, **case.source}),
        sinks=[f"{dialect}:sink.sql"] if case.ddl else [],
        sink_connectors=[
            write(f"sink{number}.json", {"topics": TOPIC, **case.converters, **defaults, **sink})
            for number, sink in enumerate(sinks)
        ],
        debezium_version=case.version,
    )
    return [f"{f.severity} {f.rule}: {f.message}\nfix: {f.fix}" for f in project.lint().findings]


def check(case, folder, dialect, defaults):
    found = lint(case, folder, dialect, defaults)
    print(*found, sep="\n")
    for wanted in case.expected:
        head, _, words = wanted.partition(": ")
        match = next((text for text in found if text.startswith(head) and words in text), None)
        assert match, f"no {wanted}"
        found.remove(match)
    assert [text for text in found if not text.startswith("info ") or "not-checked" in text] == []
