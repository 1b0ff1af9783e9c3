import json

import pytest

from cdclint.connect.config import read_connectors, read_worker
from cdclint.connect.roles import is_source
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from tests.connect.pipeline import JSON, SINK, SOURCE, connector, names, sent
from tests.connect.samples import FORMS, REST, STRIMZI

SPLICED = REST.replace("hunter2", "'$PASSWORD'")


def read(path, text, **variables):
    return read_connectors(SourceFile(path, text), variables)


@pytest.mark.parametrize("named", [True, False], ids=["by suffix", "by content"])
@pytest.mark.parametrize("path", FORMS)
def test_each_form_gives_the_same_options_with_their_lines(path, named):
    (found,) = read(path if named or path.endswith(".tf") else "connector", FORMS[path])
    assert found.class_name == SOURCE["connector.class"]
    assert found.items("table.include.list") == [r"public\.orders", "public.users"]
    assert (found.text("database.port"), found.text("tombstones.on.delete")) == ("5432", "false")
    lines = FORMS[path].split("\n")
    for key in ("topic.prefix", "table.include.list"):
        assert key in lines[found.where(key).line - 1]


@pytest.mark.parametrize(
    "document",
    [
        [{"name": "a", "config": SOURCE}, {"name": "b", "config": SINK}],
        {
            "a": {"info": {"name": "a", "config": SOURCE}},
            "b": {"info": {"name": "b", "config": SINK}},
        },
    ],
    ids=["a list", "the REST API's expanded listing"],
)
def test_one_file_may_hold_several_connectors(document):
    found = read("all.json", json.dumps(document))
    assert [(each.name, is_source(each)) for each in found] == [("a", True), ("b", False)]


def test_yaml_merges_are_followed():
    text = "- config: &base\n    topic.prefix: a\n    x.y: 1\n- config: {<<: *base, x.y: 2}\n"
    assert [(c.text("topic.prefix"), c.text("x.y")) for c in read("all.yml", text)] == [
        ("a", "1"),
        ("a", "2"),
    ]


@pytest.mark.parametrize(
    ("written", "variables", "value"),
    [
        ("${ENV}.shop", {"ENV": "prod"}, "prod.shop"),
        ("${ENV:-dev}", {}, "dev"),
        ("${ENV:-dev}", {"ENV": ""}, "dev"),
        ("${ENV:-${STAGE}}", {"STAGE": "qa"}, "qa"),
        ("${env:ENV}", {"ENV": "prod"}, "prod"),
        ("${file:/run/shop.properties:prefix}", {"prefix": "shop"}, "shop"),
        ("$ENV", {"ENV": "prod"}, "prod"),
        ("{{ env }}", {"env": "prod"}, "prod"),
        ("<your prefix>", {"your_prefix": "shop"}, "shop"),
    ],
)
def test_placeholders_are_filled(written, variables, value):
    (found,) = read("source.json", json.dumps({"topic.prefix": written}), **variables)
    assert (found.text("topic.prefix"), found.options["topic.prefix"].unresolved) == (value, None)


def test_an_unfilled_placeholder_is_unknown_and_the_environment_is_not_read(monkeypatch):
    monkeypatch.setenv("ENV", "prod")
    (found,) = read("source.json", '{"topic.prefix": "${ENV}", "database.port": ${PORT}}')
    assert found.options["topic.prefix"].unresolved.fix == "pass --var ENV=VALUE"
    assert found.options["database.port"].unresolved.fix == "pass --var PORT=VALUE"


def test_what_connect_fills_for_each_record_is_no_placeholder():
    options = {
        "transforms.route.regex": r".*\.(?<table>.*)",
        "transforms.route.replacement": "raw_${table}",
        "table.name.format": "${topic}",
        "transforms.flat.type": "org.apache.kafka.connect.transforms.Flatten$Value",
    }
    found = connector(options)
    assert {key: found.text(key) for key in options} == options
    assert not any(option.unresolved for option in found.options.values())


def test_debezium_server_has_its_own_names_for_transforms_and_converters():
    text = FORMS["application.properties"] + (
        "debezium.transforms=unwrap\ndebezium.format.schemas.enable=false\n"
        "debezium.format.key=avro\ncolumn.exclude.list=a\n%prod.debezium.source.topic.prefix=live\n"
    )
    (found,) = read("application.properties", text)
    assert (found.text("transforms"), found.text("topic.prefix")) == ("unwrap", "live")
    assert found.text("value.converter") == JSON
    assert found.text("value.converter.schemas.enable") == "false"
    assert found.text("key.converter").endswith("AvroConverter")
    assert "column.exclude.list" in found.misplaced_options
    assert found.spelt("column.exclude.list") == "debezium.source.column.exclude.list"


@pytest.mark.parametrize("written", ["$${routedByValue}", r"\\${routedByValue}"])
def test_debezium_server_reads_an_escaped_dollar(written):
    text = f"debezium.source.a=b\ndebezium.transforms.outbox.route.topic.replacement={written}"
    option = read("application.properties", text)[0].options[
        "transforms.outbox.route.topic.replacement"
    ]
    assert (option.value, option.unresolved) == ("${routedByValue}", None)


@pytest.mark.parametrize(
    ("options", "unwrapped"),
    [
        ({"connector.class": "PostgresCdcSource"}, True),
        ({"connector.class": "PostgresCdcSource", "after.state.only": False}, False),
        ({"connector.class": "PostgresCdcSourceV2", "x.y": "{{.logicalClusterId}}"}, False),
        ({"connector.class": "PostgresCdcSourceV2", "after.state.only": True}, True),
    ],
)
def test_confluent_cloud_unwraps_by_a_switch(options, unwrapped):
    result = sent(options)
    (stream,) = result.streams
    assert ("__deleted" in names(stream.typical.value)) == unwrapped
    assert (stream.value_encoding.format, result.faults) == ("json", ())


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("worker.properties", f"value.converter={JSON}\n"),
        ("connect.env", f"CONNECT_VALUE_CONVERTER={JSON}\n"),
        ("connect.yaml", "apiVersion: v1beta2\nkind: KafkaConnect\nspec:\n  replicas: 1\n"),
    ],
)
def test_a_worker_gives_its_converter(path, text):
    assert read_worker(SourceFile(path, text), {}).text("value.converter") == JSON


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("a.json", " \n", "a.json: is empty"),
        ("a.json", REST[:150], "a.json:6: not valid JSON: the file ends"),
        ("a.json", '{"a.b": 1,\n}', "a.json:1: not valid JSON: remove the comma"),
        ("a.json", '{\n// note\n"a.b": 1}', "a.json:2: not valid JSON: JSON has no comments"),
        ("a.json", r'{"a.b": "public\.orders"}', "a backslash must be doubled"),
        ("a.json", '{"table.include.list": ["a"]}', "write a list as one string with commas"),
        ("a.json", '{"name": "shop"}', "holds no connector"),
        ("notes.txt", "a.b\nsee www.example.com", "holds no connector"),
        ("worker.properties", f"bootstrap.servers=a\nvalue.converter={JSON}", "holds no connector"),
        ("a.sh", f"curl $URL -d '{SPLICED}'", "a.sh:4: .* put together as the script runs"),
        ("a.sh", f"curl $URL -d @- <<EOF\n{REST}EOF", "a.sh:5: .* put together"),
        ("a.sh", f"curl $URL -d {json.dumps(REST)}", "a.sh:1: .* put together"),
        ("a.sh", 'x {"connector.class": "\n' * 1001, "holds more than 1,000 JSON objects"),
        ("a.properties", "app.cdc.connector.class=x", "a.properties:1: .* begin with app.cdc.,"),
        ("a.yaml", "database.password: @x", "a.yaml:1: .* starts with @.* must be quoted"),
        ("a.yaml", "spec:\n\tclass: x", "a.yaml:2: not valid YAML: a tab"),
        ("a.yaml", STRIMZI.replace("prefix: shop", "prefix: {{ .Values.p }}"), "render it first"),
        ("a.yaml", STRIMZI.replace("prefix: shop", 'prefix: "{{ .Values.p }}"'), "render it first"),
        ("a.yaml", "{{- if .Values.on }}\n" + STRIMZI + "{{- end }}\n", "a.yaml:1: is an unrend"),
        ("a.properties", "a.b=1\nc.d=\\u12", "a.properties:2: not a valid properties file"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(path, text, message):
    with pytest.raises(InputError, match=message):
        read(path, text)


def test_a_script_may_register_several_connectors_and_comment_one_out():
    def register(name, config):
        return f"curl $URL -d '{json.dumps({'name': name, 'config': config})}'\n"

    text = register("a", SOURCE) + "# " + register("old", SOURCE) + register("b", SINK)
    found = read("register.sh", text)
    assert [(each.name, each.location.line) for each in found] == [("a", 1), ("b", 3)]


def test_the_operator_names_transforms_by_their_place():
    text = FORMS["operator.yaml"] + (
        "  format:\n    value: {type: json, config: {schemas.enable: false}}\n"
        "  transforms:\n    - {type: a.First, predicate: only, config: {add.fields: op}}\n"
        "    - type: a.Second\n"
        "  predicates:\n    only: {type: a.Test, config: {pattern: shop}}\n"
    )
    (found,) = read("operator.yaml", text)
    expected = {
        "value.converter.schemas.enable": "false",
        "transforms": "t0,t1",
        "transforms.t0.predicate": "only",
        "transforms.t0.add.fields": "op",
        "transforms.t1.type": "a.Second",
        "predicates.only.pattern": "shop",
    }
    assert {key: found.text(key) for key in expected} == expected
