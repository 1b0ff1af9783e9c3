"""Finds the connectors in a parsed file: REST, bare, in a list, or as Kubernetes resources."""

from collections.abc import Iterator
from dataclasses import field

from cdclint.connect.config.environment import environments, properties_file, properties_in
from cdclint.connect.config.nodes import Member, Members, Node, Tree, mappings
from cdclint.model.record import record, replace

_OPTIONS_BY_KIND = {"KafkaConnector": "config", "Connector": "configs", "KafkaConnect": "config"}
_UNDOTTED_OPTIONS = ("topics", "transforms", "topic2TableMap")


@record
class Declaration:
    """One connector's options, as they were written."""

    line: int
    members: list[Member]
    name: Member | None = None
    kind: Member | None = None
    """The `kind` of a Kubernetes resource."""
    is_worker: bool = False
    outside: list[Member] = field(default_factory=list)
    """Keys that look like options and lie beside the config, not in it."""
    is_environment: bool = False
    """It is Debezium Server's, and may only override what a properties file sets."""


def declarations(tree: Tree) -> list[Declaration]:
    return list(_find(tree.documents)) + [
        Declaration(options[0].line, options, outside=spelling, is_environment=True)
        for options, spelling in environments(tree.documents)
    ]


def _find(root: Node) -> Iterator[Declaration]:
    for node in mappings(root):
        if node.member("kind") and (node.member("apiVersion") or node.member("spec")):
            yield from _resource(node)
        elif config := node.child("config"):
            name = node.member("name")
            yield Declaration(node.line, config.members, name, outside=_options(node))
        elif _options(node) and not all(isinstance(m.value, Members) for m in node.members):
            yield Declaration(node.line, node.members)
        else:  # As `GET /connectors?expand=info` answers.
            for member in node.members:
                if isinstance(member.value, Members) and (info := member.value.child("info")):
                    yield from _find(info)


def _resource(node: Members) -> Iterator[Declaration]:
    kind, spec = node.text("kind"), node.child("spec")
    if kind == "Template" or kind.endswith("List"):
        yield from _find(node.items("objects") + node.items("items"))
    if file := properties_file(node):
        yield Declaration(file.line, properties_in(file), _name(node), outside=[file])
    if kind == "DebeziumServer" and spec is not None:
        from cdclint.connect.config.operator import server_members

        yield Declaration(node.line, list(server_members(spec)), _name(node), node.member("kind"))
    if kind not in _OPTIONS_BY_KIND or spec is None:
        return
    config = spec.child(_OPTIONS_BY_KIND[kind])
    members = list(config.members) if config else []
    if class_name := spec.member("class"):
        members.append(replace(class_name, key="connector.class"))
    yield Declaration(
        node.line, members, _name(node), node.member("kind"), kind == "KafkaConnect", _options(spec)
    )


def _name(resource: Members) -> Member | None:
    metadata = resource.child("metadata")
    return metadata.member("name") if metadata else None


def _options(node: Members) -> list[Member]:
    return [
        member
        for member in node.members
        if "." in member.key or member.key in _UNDOTTED_OPTIONS or member.key.endswith("_CONVERTER")
    ]
