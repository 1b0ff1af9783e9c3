"""Turns written values into options, with variables filled in and what is left of them noted."""

import re
from collections.abc import Iterable, Mapping

from cdclint.connect.config.nodes import MAX_CHARACTERS, UNREAD, Member, Node, Scalar
from cdclint.connect.config.syntax import GO_TEMPLATE, unrendered
from cdclint.connect.variables import expand, fill_in_markers, names_in
from cdclint.model.config import Option
from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown

_REFERENCE = re.compile(r"\$\{([\w.]+)\}")
_NAMED_GROUP = re.compile(r"\(\?P?<([A-Za-z][A-Za-z0-9]*)>")
_RECORD_PART = re.compile(r"topic|timestamp|routedByValue|source\.\w+")
_TEMPLATE_KEYS = ("format", "replacement", "template", "pattern", "map")


def read_options(
    path: str,
    members: Iterable[Member],
    variables: Mapping[str, str],
    quarkus: bool = False,
    go_templates: bool = False,
) -> dict[str, Option]:
    """With `go_templates`, as in Conduit, `{{ }}` is part of a value and is left in it."""
    written: dict[str, Option] = {}
    for member in members:
        location = Location(member.file or path, member.line)
        if member.key == UNREAD:
            raise _unread(path, member.value)
        if not isinstance(member.value, Scalar):
            raise InputError.at(
                location,
                f"{member.key[:80]} is a list or a mapping, and Kafka Connect takes only text; "
                "write a list as one string with commas",
            )
        if not go_templates and GO_TEMPLATE.search(member.key + (member.value.text or "")):
            raise unrendered(location)
        if member.value.text is not None:
            origin = member.value.origin or (location if location.file != path else None)
            text, key = _well_formed(member.value.text), _well_formed(member.key)
            written[key] = Option(text, location, key, None, member.value.style, origin)
    groups = {name for each in written.values() for name in _NAMED_GROUP.findall(each.value)}
    options, size = {}, 0
    for key, option in written.items():
        text, location = option.value, option.location
        keep = _own_references(text, groups, variables) if key.endswith(_TEMPLATE_KEYS) else ()
        if variables:
            size += sum(len(variables.get(name, "")) * text.count(name) for name in names_in(text))
        if size > MAX_CHARACTERS:
            raise InputError.at(location, "its placeholders expand to more than any config holds")
        value, missing = expand(text, variables, keep=keep, quarkus=quarkus)
        is_template = go_templates and "{{" in value
        value, unfilled = (value, ()) if is_template else fill_in_markers(value, variables)
        unresolved = _unresolved(key, location, missing + unfilled)
        options[key] = replace(option, value=value, unresolved=unresolved)
    return options


def _unread(path: str, value: Node) -> InputError:
    names = sorted(names_in(value.text or "")) if isinstance(value, Scalar) else []
    where = value.origin if isinstance(value, Scalar) and value.origin else path
    advice = f"give {names[0]} with --var or --env-file" if names else "pass its JSON instead"
    return InputError.at(where, f"only Terraform can tell this connector's options; {advice}")


def _own_references(text: str, groups: set[str], variables: Mapping[str, str]) -> tuple[str, ...]:
    """The `${name}`s that Kafka Connect fills for each record, a misspelt group's among them."""
    return tuple(
        name
        for name in _REFERENCE.findall(text)
        if name in groups
        or _RECORD_PART.fullmatch(name)
        or (groups and name.isalnum() and name[0].islower() and name not in variables)
    )


def _unresolved(key: str, location: Location, names: tuple[str, ...]) -> Unknown | None:
    if not names:
        return None
    return Unknown(
        location,
        f"{key} holds a placeholder with no value, so what depends on it is not checked.",
        "pass " + " ".join(f"--var {name}=VALUE" for name in dict.fromkeys(names)),
    )


def _well_formed(text: str) -> str:
    """An escape can spell half a surrogate pair, which could not be printed."""
    return text.encode(errors="replace").decode()
