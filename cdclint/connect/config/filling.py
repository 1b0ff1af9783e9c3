"""Puts a template's values into a parsed config, and remembers where each was written."""

import re
from collections.abc import Callable

from cdclint.connect.config.nodes import MAX_CHARACTERS, Malformed, Member, Members, Node, Scalar
from cdclint.model.location import Location
from cdclint.model.record import replace


def mapped(node: Node, change: Callable[[Member], list[Member]]) -> Node:
    """`node` with each member, at any depth, replaced by what `change` gives for it."""
    if isinstance(node, list):
        return [mapped(item, change) for item in node]
    if isinstance(node, Scalar):
        return node
    inner = (replace(each, value=mapped(each.value, change)) for each in node.members)
    return Members(node.line, [new for each in inner for new in change(each)])


def in_file(path: str, node: Node) -> Node:
    return mapped(node, lambda member: [replace(member, file=path)])


def borrowed(member: Member) -> Node:
    """Its value, for use somewhere else."""
    value = member.value
    if isinstance(value, list):
        return [borrowed(replace(member, value=item)) for item in value]
    if isinstance(value, Members) or value.origin or not member.file:
        return value
    return Scalar(value.text, style=value.style, origin=Location(member.file, member.line))


def filled(
    member: Member, reference: re.Pattern[str], value_of: Callable[[re.Match[str]], Scalar]
) -> Member:
    """`member` with a value for each reference in its key and its text."""

    def fill(text: str) -> str:
        pieces: list[Node] = []
        position = 0
        for match in reference.finditer(text):
            pieces += Scalar(text[position : match.start()]), value_of(match)
            position = match.end()
        return joined("", [*pieces, Scalar(text[position:])]).text or ""

    value = member.value
    if isinstance(value, Scalar) and value.text:
        whole = reference.fullmatch(value.text)
        given = value_of(whole) if whole else value
        value = given if given.origin else replace(value, text=fill(value.text))
    return replace(member, key=fill(member.key), value=value)


def joined(separator: str, items: list[Node]) -> Scalar:
    """One text, which counts as written where its last item is."""
    texts = [each.text or "" if isinstance(each, Scalar) else "${}" for each in items]
    if sum(map(len, texts)) + len(separator) * len(texts) > MAX_CHARACTERS:
        raise Malformed(None, "its values expand to more than any config holds")
    last = items[-1] if items and isinstance(items[-1], Scalar) else Scalar("")
    return Scalar(separator.join(texts), style=last.style, origin=last.origin)
