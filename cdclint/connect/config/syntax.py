"""Tells JSON, YAML and properties apart, and parses a config file as what it is."""

import re
from pathlib import PurePosixPath

from cdclint.connect.config.json_syntax import parse_json
from cdclint.connect.config.nodes import MAX_CHARACTERS, MAX_LINES, Malformed, Tree
from cdclint.connect.config.scripts import holds_json, parse_script
from cdclint.model.errors import InputError
from cdclint.model.location import Location

GO_TEMPLATE = re.compile(
    r"\{\{(?!\.logicalClusterId)"  # Confluent Cloud fills that one itself.
    r"(?:-\s|\s*+(?:[.$]|/\*|(?:include|template|if|range|with|end|required|tpl|toYaml)\b))"
    r"(?=[^{]{0,500}\}\})"
)
_RESOURCE = re.compile(r"\bkind\W+(?:KafkaConnect|Connector|DebeziumServer)")
_YAML = re.compile(r"^(?:---|(?:apiVersion|kind):\s|(?:config|spec):[ \t\r]*$)", re.MULTILINE)


def parse(path: str, text: str) -> Tree:
    if len(text) > MAX_CHARACTERS:
        limit = MAX_CHARACTERS // 1_000_000
        raise InputError.at(path, f"is larger than {limit} MB, which no connector config is")
    if text.count("\n") > MAX_LINES:
        raise InputError.at(
            path, f"has more than {MAX_LINES:,} lines, which no connector config has"
        )
    try:
        return _parse(path, text)
    except Malformed as error:
        refuse_template(path, text)
        raise InputError.at(Location(path, error.line), str(error)) from None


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
    if holds_json(text) and not _RESOURCE.search(text):
        return parse_script(text)
    if is_yaml:
        from cdclint.connect.config.yaml_syntax import parse_yaml

        return parse_yaml(text)
    from cdclint.connect.config.properties_syntax import parse_properties

    return parse_properties(text)
