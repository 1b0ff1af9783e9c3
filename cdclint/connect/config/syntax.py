"""Tells JSON, YAML and properties apart, and parses a config file as what it is."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath

from cdclint.connect.config.json_syntax import parse_json
from cdclint.connect.config.nodes import (
    MAX_CHARACTERS,
    MAX_LINES,
    Malformed,
    Node,
    Tree,
    mappings,
    reading,
)
from cdclint.model.errors import InputError
from cdclint.model.files import Files, SourceFile
from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.project.template_files import HELM_VALUE, is_terraform, template_files

GO_TEMPLATE = re.compile(
    r"\{\{(?!\.logicalClusterId)"  # Confluent Cloud fills that one itself.
    r"(?:-\s|\s*+(?:[.$]|/\*|(?:include|template|if|range|with|end|required|tpl|toYaml)\b))"
    r"(?=[^{]{0,500}\}\})"
)
_RESOURCE = re.compile(r"\bkind\W+(?:KafkaConnect|Connector|DebeziumServer)")
_YAML = re.compile(r"^(?:---|(?:apiVersion|kind):\s|(?:config|spec):[ \t\r]*$)", re.MULTILINE)


@record
class TemplateValues:
    """What fills a template: variables, the files beside it, and further tfvars or Helm values."""

    variables: Mapping[str, str]
    files: Files | None = None
    named: tuple[str, ...] = ()

    def read_for(self, path: str) -> list[SourceFile]:
        if self.files is None:
            return []
        named = (each for each in self.named if (".tfvars" in each.lower()) == is_terraform(path))
        return [self.files.read(each) for each in (*template_files(self.files, path), *named)]


def parse(path: str, text: str, values: TemplateValues | None = None) -> Tree:
    """With no `values`, a template stays as it was written."""
    if len(text) > MAX_CHARACTERS:
        limit = MAX_CHARACTERS // 1_000_000
        raise InputError.at(path, f"is larger than {limit} MB, which no connector config is")
    if text.count("\n") > MAX_LINES:
        raise InputError.at(
            path, f"has more than {MAX_LINES:,} lines, which no connector config has"
        )
    with reading(path):
        if is_terraform(path):
            from cdclint.connect.config.terraform import TerraformModule

            given = values or TemplateValues({})
            others = partial(given.read_for, path)
            return TerraformModule(SourceFile(path, text), others, given.variables).tree()
        try:
            return _parse_template(path, text, values)
        except Malformed:
            refuse_template(path, text)
            raise


def _parse_template(path: str, text: str, values: TemplateValues | None) -> Tree:
    if HELM_VALUE.search(text):
        from cdclint.connect.config.helm import HelmTemplate

        files = values.read_for(path) if values else []
        given = [each for file in files for each in _values(file)]
        template = HelmTemplate(given, values.variables if values else {})
        return template.tree(path, text, partial(_parse, path))
    tree = _parse(path, text)
    if values and any(each.text("kind") == "Template" for each in mappings(tree.documents)):
        from cdclint.connect.config.openshift import with_parameters

        tree.documents[:] = (with_parameters(path, d, values.variables) for d in tree.documents)
    return tree


def _values(file: SourceFile) -> list[Node]:
    from cdclint.connect.config.filling import in_file
    from cdclint.connect.config.yaml_syntax import parse_yaml

    with reading(file.path):
        return [in_file(file.path, each) for each in parse_yaml(file.text).documents]


def refuse_template(path: str, text: str) -> None:
    """Raises `InputError` if a file that failed to parse is an unrendered template."""
    if tag := GO_TEMPLATE.search(text) or re.search(r"(?<!\S)\{(?:\{ *\w|%)", text):
        raise unrendered(Location(path, text.count("\n", 0, tag.start()) + 1))


def unrendered(location: Location) -> InputError:
    return InputError.at(
        location,
        "is an unrendered template; render it first (for Helm, `helm template CHART > "
        "connectors.yaml`) and lint the result",
    )


def _parse(path: str, text: str) -> Tree:
    """Any suffix counts, so that `source.json.example` is JSON; with none, the content decides."""
    suffixes = PurePosixPath(path.lower()).suffixes
    named_yaml = ".yaml" in suffixes or ".yml" in suffixes
    if not named_yaml and text.lstrip().startswith(("{", "[")):
        return parse_json(text)
    is_yaml = named_yaml or (".properties" not in suffixes and _YAML.search(text))
    if not is_yaml and ".json" in suffixes:
        return parse_json(text)
    from cdclint.connect.config.scripts import holds_json, parse_script

    if holds_json(text) and not _RESOURCE.search(text):
        return parse_script(text)
    if is_yaml:
        from cdclint.connect.config.yaml_syntax import parse_yaml

        return parse_yaml(text)
    from cdclint.connect.config.properties_syntax import parse_properties

    return parse_properties(text)
