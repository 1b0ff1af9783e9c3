"""Debezium Server's options in a container's environment, or in a ConfigMap."""

from collections.abc import Iterator

from cdclint.connect.config.nodes import Member, Members, Node, Scalar, mappings, reading
from cdclint.model.record import replace

PROPERTIES_FILE = "application.properties"
_SECTIONS = ("source", "sink", "format", "transforms", "predicates")
_RABBITMQ = "routingKey routingKeyFromTopicName routingKeyDurable autoCreateRoutingKey deliveryMode"
_CAMEL_CASE = {word.lower(): word for word in _RABBITMQ.split()}


def _as_properties(variables: list[Member]) -> list[Member]:
    """Those that are Debezium Server's, under the names that a properties file gives them."""
    found = []
    for each in variables:
        words = (_CAMEL_CASE.get(word, word) for word in each.key.lower().split("_"))
        name = ".".join(words) if each.key.isupper() else each.key
        if name.startswith(tuple(f"debezium.{section}" for section in _SECTIONS)):
            found.append(replace(each, key=name))
    return found


def environments(root: Node) -> Iterator[tuple[list[Member], list[Member]]]:
    """The options of each container or ConfigMap, and the other values that spell them."""
    for node in mappings(root):
        mapping = node.child("data" if node.text("kind") == "ConfigMap" else "environment")
        options, spelling = _as_properties(mapping.members if mapping else []), []
        for item in (*node.items("environment"), *node.items("env")):
            for variable, written in _listed(item):
                for option in _as_properties([variable]):
                    options.append(option)
                    spelling.append((option.key, replace(written, key=written.key or option.key)))
        if options:
            from cdclint.connect.secret_options import SALT  # Most lints never need that module.

            yield options, [written for key, written in spelling if not SALT.search(key)]
        else:
            yield from environments([member.value for member in node.members])


def properties_file(resource: Members) -> Member | None:
    data = resource.child("data") if resource.text("kind") == "ConfigMap" else None
    is_server = data and "debezium.source." in data.text(PROPERTIES_FILE)
    return data.member(PROPERTIES_FILE) if data and is_server else None


def properties_in(file: Member) -> list[Member]:
    """They have no offsets, so `--fix` leaves them alone."""
    from cdclint.connect.config.properties_syntax import parse_properties

    text = file.value.text if isinstance(file.value, Scalar) else None
    with reading(PROPERTIES_FILE):
        roots = parse_properties(text or "").documents
    return [
        Member(each.key, file.line + each.line, replace(each.value, start=-1), 0)
        for root in mappings(roots)
        for each in root.members
        if isinstance(each.value, Scalar)
    ]


def _listed(item: Node) -> Iterator[tuple[Member, Member]]:
    """Compose's `NAME=value` or Kubernetes' name and value. A value from elsewhere is unknown."""
    if isinstance(item, Scalar):
        name, equals, value = (item.text or "").partition("=")
        variable = Member(name, item.line, Scalar(value if equals else f"${{{name}}}"), 0)
        yield variable, replace(variable, key="", value=item)
    elif isinstance(item, Members) and (named := item.member("name")):
        name = item.text("name")
        unknown = replace(named, value=Scalar(f"${{{name}}}" if item.member("valueFrom") else ""))
        yield replace(item.member("value") or unknown, key=name), named
