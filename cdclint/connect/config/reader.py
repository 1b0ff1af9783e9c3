"""Reads the connectors, or the worker, that a file declares."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from cdclint.connect.config.cloud import self_hosted
from cdclint.connect.config.layouts import Declaration, declarations
from cdclint.connect.config.nodes import UNREAD, Scalar, Tree
from cdclint.connect.config.options import read_options
from cdclint.connect.config.server import is_server, overrides, read_server
from cdclint.connect.config.syntax import GO_TEMPLATE, TemplateValues, parse, refuse_template
from cdclint.connect.converters.classes import JSON
from cdclint.model.config import Connector, Container, Option
from cdclint.model.errors import InputError
from cdclint.model.files import Files, SourceFile
from cdclint.model.location import Location
from cdclint.model.record import replace

_CONVERTERS = ("key.converter", "value.converter")
_TELLING = re.compile(
    r"connector\.class$|^debezium\.source\.|^(topics(\.regex)?|topic\.prefix|transforms)$|(?i:topic2table)"
    rf"|^database\.server\.name$|^(table|column|schema|database)\.((in|ex)clude\.|white|black)list$|{UNREAD}"
)
"""The options that only a connector has."""


def read_connectors(
    file: SourceFile,
    variables: Mapping[str, str],
    files: Files | None = None,
    env_files: tuple[str, ...] = (),
) -> tuple[Connector, ...]:
    """Every source and sink connector in the file, of which there is at least one.

    A Terraform module or a Helm chart takes its values from `files`, and last from `env_files`.
    """
    tree = _tree(file, TemplateValues(variables, files, env_files))
    if "pipelines" in file.text:
        from cdclint.connect.config.conduit import PipelineFile, pipeline_files

        if documents := pipeline_files(tree):
            return PipelineFile(file.path, variables).connectors(documents)
    declared = declarations(tree)
    container = _container(file, tree, [e for e in declared if not _is_connector(e)], variables)
    found = tuple(
        replace(
            self_hosted(_connector(file, each, variables)), position=position, container=container
        )
        for position, each in enumerate(declared)
        if _is_connector(each)
    )
    if not found:
        refuse_template(file.path, file.text)
        raise InputError.at(
            file.path,
            "holds no connector; expected Kafka Connect JSON or properties, Debezium Server's "
            "application.properties, a Strimzi KafkaConnector, a DebeziumServer, a connector "
            "resource of Terraform or a Conduit pipeline",
        )
    return found


def read_worker(
    file: SourceFile,
    variables: Mapping[str, str],
    files: Files | None = None,
    env_files: tuple[str, ...] = (),
) -> Connector:
    """A worker's properties, its container's `CONNECT_*` variables, or a Strimzi KafkaConnect.

    Debezium Server's worker is its container, in a Compose or Kubernetes file.
    """
    tree = _tree(file, TemplateValues(variables, files, env_files))
    found = declarations(tree)
    container = _container(file, tree, found, variables)
    resource = next((each for each in found if each.is_worker), None)
    declaration = resource or next((each for each in found if not each.kind), None)
    options: dict[str, Option] = {}
    if declaration:
        written = read_options(file.path, declaration.members, variables)
        options = {_worker_key(key): option for key, option in written.items()}
    if resource:
        for key in _CONVERTERS:
            options.setdefault(key, Option(JSON, Location(file.path, resource.line), key))
    if not (container or any(key in options for key in _CONVERTERS)):
        refuse_template(file.path, file.text)
        raise InputError.at(
            file.path,
            "is not a Connect worker's config: it sets no key.converter or value.converter",
        )
    return Connector("worker", Location(file.path), options, container=container)


def read_properties(file: SourceFile, variables: Mapping[str, str]) -> dict[str, Option]:
    """The options of a Kafka client."""
    found = declarations(parse(file.path, file.text)) if file.text.strip() else []
    return read_options(file.path, found[0].members, variables) if found else {}


def _tree(file: SourceFile, values: TemplateValues) -> Tree:
    if not file.text.strip():
        raise InputError.at(file.path, "is empty")
    return parse(file.path, file.text, values)


def _is_connector(declaration: Declaration) -> bool:
    keys = [each.key for each in declaration.members]
    if declaration.is_environment:
        return "debezium.source.connector.class" in keys
    return not declaration.is_worker and bool(declaration.kind or any(map(_TELLING.search, keys)))


def _container(
    file: SourceFile, tree: Tree, declared: list[Declaration], variables: Mapping[str, str]
) -> Container | None:
    if not re.search(r"debezium[/-]server|/debezium/|DebeziumServer", file.text):
        return None
    from cdclint.connect.config.containers import Containers

    container = Containers(file.path, tree).server()
    environments = [each.members for each in declared if each.is_environment]
    if container is None or len(environments) != 1:
        return container
    return replace(container, environment=overrides(file.path, environments[0], variables))


def _connector(
    file: SourceFile, declaration: Declaration, variables: Mapping[str, str]
) -> Connector:
    embedded = is_server(declaration.members)
    if embedded:
        options, misplaced_options = read_server(file.path, declaration.members, variables)
    else:
        options = read_options(file.path, declaration.members, variables)
        outside = (member for member in declaration.outside if isinstance(member.value, Scalar))
        misplaced_options = read_options(file.path, outside, variables)
    prefixed = [option for key, option in options.items() if key.endswith(".connector.class")]
    if prefixed and "connector.class" not in options:
        prefix = prefixed[0].written_key.removesuffix("connector.class")
        cause = f"its options begin with {prefix}, which only the program that loads it can read"
        raise InputError.at(prefixed[0].location, f"{cause}; pass a copy without that prefix")
    connector = Connector(
        "",
        Location(file.path, declaration.line),
        options,
        embedded=embedded,
        misplaced_options=misplaced_options,
    )
    name = connector.text("name")
    if (given := declaration.name) and isinstance(given.value, Scalar):
        is_template = GO_TEMPLATE.search(given.value.text or "")
        named = {} if is_template else read_options(file.path, [given], variables)
        name = named["name"].value if named else name
    return replace(
        connector,
        name=name or PurePosixPath(file.path).name,
        location=connector.where("connector.class"),
    )


def _worker_key(key: str) -> str:
    return key.removeprefix("CONNECT_").lower().replace("_", ".") if key.isupper() else key
