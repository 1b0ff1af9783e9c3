"""Connectors in Terraform modules, OpenShift templates and Helm charts, and `--env-file`."""

import pytest

from cdclint.connect.config import read_connectors
from cdclint.model.errors import InputError
from cdclint.model.settings import Pipeline
from cdclint.project.env_files import with_env_files
from cdclint.project.stored import StoredFiles

CLASS = "io.debezium.connector.postgresql.PostgresConnector"
DEFINITIONS = r"""
variable "env" { default = "dev" }
variable "unset" {}
variable "tables" {
  type    = list(string)
  default = ["orders", "users"]
}
variable "shops" {
  default = { west = { prefix = "w" }, east = { prefix = "e" } }
}
locals {
  prefix = "shop_${var.env}"
  common = {
    "plugin.name" = "pgoutput" # why
  }
}
"""
EXPRESSIONS = {
    r'"public\\.orders\u00e9"': r"public\.ordersé",
    '"$${topic}-%%{x}"': "${topic}-%{x}",
    "5432": "5432",
    "local.prefix": "shop_dev",
    'join(",", [for t in var.tables : "public.${t}"])': "public.orders,public.users",
    'join(",", concat(var.tables, tolist(["x"])))': "orders,users,x",
    'var.shops["west"].prefix': "w",
    "<<E\na,\nb\\.c\nE\n": "a,\nb\\.c",
}
VALUES = """
prefix: shop
empty: ""
tables: ['public\\.orders', public.users]
db: {port: 5432}
extra:
  slot.name: shop
"""
ACTIONS = {
    "{{ .Values.prefix }}": "shop",
    '"{{ .Values.prefix }}_{{ $.Values.db.port }}"': "shop_5432",
    "{{ .Values.db.port | int | quote }}": "5432",
    '{{ .Values.absent | default "a|b" }}': "a|b",
    "{{ default .Values.prefix .Values.empty }}": "shop",
    '{{ required "say it" .Values.prefix }}': "shop",
    '{{ join "," .Values.tables | quote }}': r"public\.orders,public.users",
}
RESOURCE = f"""apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata:
  name: shop
spec:
  class: {CLASS}
  config:
"""
CHART = "chart/templates/shop.yaml"


def read(path, texts, variables=None, env_files=()):
    files = StoredFiles(texts, {".": sorted(texts)})
    return read_connectors(files.read(path), variables or {}, files, env_files)


def resource(expression, kind="aiven_kafka_connector", attribute="config"):
    options = f'"connector.class" = "{CLASS}"\n    "x.format" = {expression}'
    return f'resource "{kind}" "shop" {{\n  {attribute} = {{\n    {options}\n  }}\n}}\n'


def from_module(expression, others=None, **arguments):
    texts = {"main.tf": resource(expression), "variables.tf": DEFINITIONS, **(others or {})}
    return read("main.tf", texts, **arguments)[0].options["x.format"]


def from_chart(text, others=None, **arguments):
    texts = {CHART: text, "chart/values.yaml": VALUES, **(others or {})}
    return read(CHART, texts, **arguments)[0]


@pytest.mark.parametrize(
    ("kind", "attribute"),
    [
        ("confluent_connector", "config_nonsensitive"),
        ("aiven_kafka_connector", "config"),
        ("aws_mskconnect_connector", "connector_configuration"),
        ("kafka-connect_connector", "config"),
    ],
)
def test_each_providers_resource_is_read_and_others_are_not(kind, attribute):
    text = resource('"a"', "kafka_topic") + resource('"b"', kind, attribute)
    (found,) = read("main.tf", {"main.tf": text})
    assert (found.name, found.text("x.format"), found.where("x.format").line) == ("shop", "b", 10)


@pytest.mark.parametrize(("expression", "value"), EXPRESSIONS.items())
def test_an_expression_is_worked_out(expression, value):
    option = from_module(expression)
    assert (option.value, option.unresolved, str(option.location)) == (value, None, "main.tf:4")


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("var.unset", "unset"),
        ('"${var.unset}_shop"', "unset"),
        ('var.env == "a" ? "b" : "c"', "x.format"),
        ("module.db.prefix", "module.db.prefix"),
        ('"a${md5(var.env)}"', "x.format"),
    ],
)
def test_what_only_terraform_knows_is_a_placeholder_that_a_variable_fills(expression, name):
    assert from_module(expression).unresolved.fix == f"pass --var {name}=VALUE"
    assert from_module(expression, variables={name: "a"}).unresolved is None


def test_values_of_a_variable_count_in_terraforms_order():
    others = {}
    for name in ("terraform.tfvars", "a.auto.tfvars", "b.auto.tfvars"):
        others[name] = f'env = "{name}"'
        assert from_module("var.env", others).value == name
    others["prod.tfvars"] = 'env = "prod"'
    assert from_module("var.env", others).value == "b.auto.tfvars"
    named = {"env_files": ("prod.tfvars",)}
    assert from_module("var.env", others, **named).value == "prod"
    assert from_module("var.env", others, **named, variables={"env": "qa"}).value == "qa"


def test_merged_options_keep_their_file():
    text = f"""resource "confluent_connector" "shop" {{
      config_sensitive = var.unset
      config_nonsensitive = merge(local.common, {{ name = "n", "connector.class" = "{CLASS}" }})
    }}"""
    (found,) = read("main.tf", {"main.tf": text, "variables.tf": DEFINITIONS})
    assert (found.name, str(found.where("plugin.name"))) == ("n", "variables.tf:14")


def doubling(step):
    steps = (f"a{n} = " + step.replace("*", f"local.a{n - 1}") for n in range(1, 60))
    return resource("local.a59") + 'locals {\na0 = "x"\n' + "\n".join(steps) + "\n}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (resource('"hunter2" "a"'), "main.tf:4: not valid HCL$"),
        (resource(r'"public\.orders"'), "main.tf:4: .* a backslash must be doubled"),
        (resource("local.a") + "locals {\na = local.a\n}", "refer to each other"),
        (resource("[" * 5000 + "]" * 5000), "nest too deep"),
        (doubling('"${*}${*}"'), "expand to more than"),
        (doubling("[*, *]"), "expand to more than"),
        ('resource "x_connector" "a" {\nconfig = merge(var.all, {})\n}', "give all with"),
        ('resource "x_connector" "a" {\nconfig = jsondecode(file("a"))\n}', "pass its JSON"),
        ('resource "aws_vpc" "a" {}', "holds no connector"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_module_that_cannot_be_read_is_named_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read("main.tf", {"main.tf": text})


@pytest.mark.parametrize(("action", "value"), ACTIONS.items())
def test_a_chart_fills_in_its_values(action, value):
    option = from_chart(f"{{{{/* a\nnote */}}}}\n{RESOURCE}    a.b: {action}\n").options["a.b"]
    assert (option.value, option.unresolved, option.location.line) == (value, None, 10)


def test_later_values_override_the_charts_and_an_absent_one_is_a_placeholder():
    text = RESOURCE + "    a.b: {{ .Values.db.port }}-{{ .Values.db.host }}-{{ .Release.Name }}"
    unresolved = from_chart(text).options["a.b"].unresolved
    assert unresolved.fix == "pass --var db.host=VALUE --var Release.Name=VALUE"
    given = {"variables": {"Release.Name": "r"}, "env_files": ("prod.yaml",)}
    assert from_chart(text, {"prod.yaml": "db: {host: h}"}, **given).text("a.b") == "5432-h-r"


def test_a_map_of_values_gives_options_and_helpers_outside_the_config_are_passed_over():
    named = 'name: {{ include "name" . }}\n  labels:\n  {{- include "labels" . | nindent 4 }}'
    text = (
        RESOURCE.replace("name: shop", named) + "    a.b: c\n{{ toYaml .Values.extra | indent 4 }}"
    )
    found = from_chart(text)
    assert (found.text("a.b"), str(found.where("slot.name"))) == ("c", "chart/values.yaml:7")


def test_json_in_a_charts_config_map_is_filled():
    options = f'"connector.class": "{CLASS}", "a.b": {{{{ .Values.prefix | quote }}}}'
    assert (
        from_chart(f"kind: ConfigMap\ndata:\n  a.json: |\n    {{{options}}}").text("a.b") == "shop"
    )


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("{{- range .Values.tables }}\n    a.b: c\n    {{- end }}", ":8: is an unrendered"),
        ('a.b: {{ include "tables" .Values }}', ":8: is an unrendered"),
        ("a.b: {{ .Values.prefix | b64enc }}", ":8: is an unrendered"),
        ("a.b: {{ .Values.tables }}", ":8: a.b is a list"),
        ('a.b: "{{ join "," .Values.tables }}"', ":8: not valid YAML"),
    ],
)
def test_a_chart_that_needs_more_is_refused(option, message):
    with pytest.raises(InputError, match=message):
        from_chart(f"{RESOURCE}    {option}\n")


def test_an_openshift_templates_parameters_are_filled():
    options = {"a": "${A}_x", "b": "${{B}}", "c": "${C}", "d": "${D}", "e": "${E}", "f": "x${F}"}
    body = RESOURCE + "".join(f"    {key}.x: {text}\n" for key, text in options.items())
    text = (
        "apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n- "
        + body.replace("\n", "\n  ")
        + "\nparameters:\n- {name: A, value: a}\n- {name: B, value: '1'}\n- {name: C, value: c}\n"
        "- {name: D, required: true}\n- {name: E, value: '${file:/db:e}'}\n- {name: F, value: ''}"
    )
    (found,) = read("t.yaml", {"t.yaml": text}, {"C": "given"})
    assert [found.text(f"{key}.x") for key in "abcf"] == ["a_x", "1", "given", "x"]
    assert [key for key, option in found.options.items() if option.unresolved] == ["d.x", "e.x"]
    assert found.where("b.x").line == 12


def variables_of(text, **given):
    pipeline = Pipeline(None, (), variables=given, env_files=(".env",))
    return with_env_files(pipeline, StoredFiles({".env": text})).variables


def test_an_env_file_gives_variables_and_never_reads_the_environment(monkeypatch):
    monkeypatch.setenv("HOME", "/home")
    text = "# a\nexport A=1 # b\nB=\"${A} x\"\nC='${A}'\nD=${HOME}\nE=${HOME:-e}\nF=s\\.t\nG=file"
    expected = {"A": "1", "B": "1 x", "C": "${A}", "E": "e", "F": r"s\.t", "G": "flag"}
    assert variables_of(text, G="flag") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [("A=1\n\nB='hunter2", r"^\.env:3: [^2]*$"), ("A=x\n" + "A=${A}${A}\n" * 50, "limit of 1 MB")],
)
def test_a_bad_env_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        variables_of(text)
