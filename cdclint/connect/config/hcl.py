"""HCL's expressions, worked out from python-hcl2's tree as far as the files settle them."""

import json
import re
from collections.abc import Callable, Mapping
from typing import TypeAlias

import hcl2
import lark

from cdclint.connect.config.filling import borrowed, joined
from cdclint.connect.config.nodes import UNREAD, Malformed, Member, Members, Node, Scalar
from cdclint.model.config import Quoting
from cdclint.model.record import replace

Expression: TypeAlias = "lark.Tree[lark.Token]"
Resolver = Callable[[str], Node]
"""Gives what a reference such as `var.tables` stands for."""

_UNSETTLED = Scalar("${}")
_OUTER_NAME = re.compile(r"(?:var|local)\.[\w-]+|(?!var\.|local\.)[\w.-]+")
_CONVERSIONS = ("nonsensitive", "sensitive", "tolist", "tomap", "toset", "tostring", "trimspace")
_MOST_STEPS = 200_000


def parse_hcl(text: str) -> Expression:
    try:
        return hcl2.parses_to_tree(text)
    except lark.UnexpectedInput as error:  # Lark quotes what it found, which may be a password.
        raise Malformed(max(error.line, 1), "not valid HCL") from None


def parts(tree: Expression) -> list[Expression]:
    trees = (each for each in tree.children if isinstance(each, lark.Tree))
    return [each for each in trees if each.data != "new_line_or_comment"]


def written(tree: Expression) -> str:
    return "".join(tree.scan_values(lambda _: True))


def merge(maps: list[Node]) -> list[Member]:
    """One that is not settled leaves an `UNREAD` member."""
    own = (e.members if isinstance(e, Members) else [Member(UNREAD, 1, e, 0)] for e in maps)
    return [member for members in own for member in members]


class HclEvaluator:
    """What only Terraform could tell is a placeholder, named after what would settle it."""

    def __init__(self, resolve: Resolver) -> None:
        self._resolve = resolve
        self._steps = 0

    def member(self, key: str, tree: Expression, path: str, scope: Mapping[str, Node]) -> Member:
        value = self._value(tree, path, scope)
        self._steps += _size(value)
        if self._steps > _MOST_STEPS:
            raise Malformed(tree.meta.line, "its values expand to more than any config holds")
        if key and isinstance(value, Scalar) and "${}" in (value.text or ""):
            value = Scalar(f"${{{key}}}")
        member = Member(key, tree.meta.line, value, tree.meta.start_pos, file=path)
        is_in_place = isinstance(value, Scalar) and value.start == member.start
        return member if is_in_place else replace(member, value=borrowed(member))

    def _value(self, tree: Expression, path: str, scope: Mapping[str, Node]) -> Node:
        def value(each: Expression, inner: Mapping[str, Node] = scope) -> Node:
            return borrowed(self.member("", each, path, inner))

        own, span = parts(tree), (tree.meta.start_pos, tree.meta.end_pos)
        match tree.data:
            case "expr_term" | "interpolation" | "braces_index":
                return self._value(own[0], path, scope)
            case "int_lit" | "float_lit" | "literal_value":
                return Scalar(None if written(tree) == "null" else written(tree), *span)
            case "string":
                pieces = [value(parts(each)[0]) if parts(each) else _plain(each) for each in own]
                return Scalar(joined("", pieces).text, *span, Quoting.HCL)
            case "heredoc_template" | "heredoc_template_trim":
                return Scalar("\n".join(written(tree).splitlines()[1:-1]), style=Quoting.BLOCK)
            case "tuple":
                return [value(each) for each in own]
            case "object":
                return Members(tree.meta.line, [self._element(each, path, scope) for each in own])
            case "identifier" | "get_attr_expr_term" | "index_expr_term":
                return self._reference(tree, value, scope)
            case "function_call" if own[-1].data == "arguments":
                return _call(written(own[0]), [value(each) for each in parts(own[-1])])
            case "for_tuple_expr" if len(own) == len(parts(own[0])) == 2:
                name, items = written(parts(own[0])[0]), value(parts(own[0])[1])
                if isinstance(items, list):
                    return [value(own[1], {**scope, name: each}) for each in items]
        return _UNSETTLED

    def _element(self, element: Expression, path: str, scope: Mapping[str, Node]) -> Member:
        name, value = parts(element)
        is_bare = re.fullmatch(r"[\w-]+", written(name))
        key = Scalar(written(name)) if is_bare else self._value(parts(name)[0], path, scope)
        if not isinstance(key, Scalar) or "${" in (key.text or "${"):
            return Member(UNREAD, 1, key, 0)
        return replace(self.member(key.text or "", value, path, scope), start=name.meta.start_pos)

    def _reference(
        self, tree: Expression, value: Callable[[Expression], Node], scope: Mapping[str, Node]
    ) -> Node:
        name = written(tree)
        if _OUTER_NAME.fullmatch(name) and name.partition(".")[0] not in scope:
            return self._resolve(name)
        if name in scope:
            return scope[name]
        holder, step = value(parts(tree)[0]), parts(tree)[1]
        key = value(step) if step.data == "braces_index" else Scalar(written(step)[1:])
        if isinstance(holder, Members) and isinstance(key, Scalar):
            return borrowed(found) if (found := holder.member(key.text or "")) else _UNSETTLED
        return _UNSETTLED


def _size(node: Node) -> int:
    if isinstance(node, Scalar):
        return 1 + len(node.text or "") // 100
    return 1 + sum(map(_size, node if isinstance(node, list) else (m.value for m in node.members)))


def _call(function: str, arguments: list[Node]) -> Node:
    match function, arguments:
        case "merge", _:
            return Members(1, merge(arguments))
        case "join", [Scalar(text=str(separator)), list(items)]:
            return joined(separator, items)
        case "concat", _ if all(isinstance(each, list) for each in arguments):
            return [item for each in arguments if isinstance(each, list) for item in each]
        case _, [only] if function in _CONVERSIONS:
            return only
    return _UNSETTLED


def _plain(piece: Expression) -> Scalar:
    text = written(piece)
    try:
        is_escaped = text.startswith(("$${", "%%{"))
        return Scalar(text[1:] if is_escaped else json.loads(f'"{text}"', strict=False))
    except ValueError:
        cause = r"not valid HCL: a backslash must be doubled, as in public\\.orders"
        raise Malformed(piece.meta.line, cause) from None
