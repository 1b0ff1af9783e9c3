"""Compares each prediction with what real Debezium was recorded to send."""

import json
import re
from fnmatch import fnmatchcase

import pytest

from cdclint.cli.main import main
from cdclint.engine.analysis import predict
from cdclint.inputs.files import FileReader
from cdclint.model.message import Availability, Event
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.model.version import Version
from cdclint.output.topics import type_name
from cdclint.project.tree import WorkingTree
from tests.support.debezium.scenarios import FORMAT, RECORDINGS

RECORDED = sorted(RECORDINGS.glob("*/observed*.json"))
_WRITE = re.compile(r"^(UPDATE|DELETE) (?:FROM )?(\w+) ", re.MULTILINE)


def each_of(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def read(path):
    recorded = json.loads(path.read_text("utf-8"))
    assert recorded["format"] == FORMAT
    return recorded


RAN = [path for path in RECORDED if "refused" not in read(path)]


@each_of(RECORDED)
def test_topics_are_as_recorded(path, monkeypatch, capsys):
    recorded = read(path)
    monkeypatch.chdir(path.parent)
    inputs = "--migrations migrations --connector connector.json --format json --debezium-version"
    status = main(["topics", *inputs.split(), recorded["debezium"]])
    predicted = json.loads(capsys.readouterr().out)
    if "refused" in recorded:
        assert (status, "refused" in predicted) == (1, True), recorded["refused"]
        return
    assert (status, predicted.get("refused")) == (0, None)
    topics = {
        next((name for name in recorded["topics"] if fnmatchcase(name, pattern)), pattern): topic
        for pattern, topic in predicted["topics"].items()
    }
    shapes = {name: {"key": each["key"], "value": each["value"]} for name, each in topics.items()}
    assert shapes == recorded["topics"]
    stale = [name for name, each in topics.items() if not each["streams"]]
    assert stale == recorded.get("snapshot_only", [])


@each_of(RAN)
def test_each_kind_of_record_is_as_recorded(path):
    recorded, streams = read(path), streams_of(path)
    for seen in recorded.get("records", ()):
        expected = [
            stream.records[event]
            for stream in streams.values()
            if seen["table"] in (None, stream.table.qualified_name)
            and fnmatchcase(seen["topic"], stream.topic)
            and (event := Event(seen["event"])) in stream.records
        ]
        faults = [list(differences(each, seen, recorded["topics"])) for each in expected]
        assert [] in faults, f"{seen['event']} on {seen['topic']}: {faults or 'not predicted'}"


@each_of(RAN)
def test_a_write_is_lost_only_where_predicted(path):
    sent = {(each["table"], each["event"]) for each in read(path).get("records", ())}
    writes = _WRITE.findall((path.parent / "workload.sql").read_text("utf-8"))
    predicted, observed = set(), set()
    for name, stream in streams_of(path).items():
        for write in ((name, verb.lower()) for verb, table in writes if table == stream.table.name):
            predicted |= {write} if Event(write[1]) in stream.records else set()
            observed |= {write} & sent
    assert predicted == observed


def streams_of(path):
    version = Version.parse(read(path)["debezium"])
    pipeline = Pipeline(SqlInput("migrations"), ("connector.json",), debezium_version=version)
    (capture,) = predict(FileReader(pipeline, WorkingTree(path.parent)).source_state())
    return {each.table.qualified_name: each for each in capture.streams if not each.excluded}


def differences(record, seen, topics):
    nulls, placeholders = seen.get("null", ()), seen.get("placeholder", ())
    for side in ("key", "value"):
        root = getattr(record, side)
        if (root is None or root.availability is Availability.NULL) != (side in nulls):
            yield f"{side} is null on one side only"
        elif side not in nulls:
            if shape(root.schema) != seen.get(side, topics.get(seen["topic"], {}).get(side)):
                yield f"{side} is {shape(root.schema)}"
            for path, field in present(side, root):
                if field.availability is Availability.NULL and path not in nulls:
                    yield f"{path} is not null"
                if path in placeholders and field.availability is not Availability.PLACEHOLDER:
                    yield f"{path} holds a placeholder"
                if (field.optional and field.has_default) != (path in seen.get("defaulted", ())):
                    yield f"{path} has_default is {field.has_default}"


def has_members(schema):
    return schema.kind == "struct" and not (schema.logical or "").startswith("io.debezium.data.")


def shape(schema):
    if has_members(schema):
        return {field.name: shape(field.schema) for field in schema.fields}
    return type_name(schema)


def present(path, field):
    """The fields that the recorder marks: not those of `source`, nor those of a null struct."""
    if not (field.schema.logical or "").endswith(".Source"):
        yield path, field
        if has_members(field.schema) and field.availability is not Availability.NULL:
            for member in field.schema.fields:
                yield from present(f"{path}/{member.name}", member)
