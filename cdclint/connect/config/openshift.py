"""An OpenShift template's parameters, filled in as `oc process` does."""

import re
from collections.abc import Mapping

from cdclint.connect.config.filling import borrowed, filled, mapped
from cdclint.connect.config.nodes import Member, Members, Node, Scalar
from cdclint.model.record import replace

_PARAMETER = re.compile(r"\$\{\{(\w+)\}\}|\$\{(\w+)\}")


def with_parameters(path: str, template: Node, variables: Mapping[str, str]) -> Node:
    """One that has no value, or that a variable gives, is left as a placeholder."""
    if not isinstance(template, Members) or template.text("kind") != "Template":
        return template
    values: dict[str, Node] = {}
    for each in template.items("parameters"):
        if isinstance(each, Members) and each.text("name") not in variables:
            given, required = each.member("value"), each.text("required") == "true"
            if given and (each.text("value") or not (required or each.text("generate"))):
                values[each.text("name")] = borrowed(replace(given, file=path))

    def value_of(match: re.Match[str]) -> Scalar:
        value = values.get(name := match[1] or match[2])
        return value if isinstance(value, Scalar) else Scalar(f"${{{name}}}")

    def fill(member: Member) -> list[Member]:
        return [filled(member, _PARAMETER, value_of)]

    return mapped(template, fill)
