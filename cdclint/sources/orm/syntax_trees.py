"""Writes a tree-sitter parse as Python's nodes, so that one interpreter reads every language."""

import ast
import re
from collections.abc import Iterable
from typing import Any

from tree_sitter import Language, Node, Parser

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.sources.state.values import UNKNOWN

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def source(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def children(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def call(callee: Any, *arguments: Any) -> ast.Call:
    return ast.Call(ast.Name(callee) if isinstance(callee, str) else callee, list(arguments), [])


def function(name: str, parameters: Iterable[str], body: list[Any], defaults: list[Any]) -> Any:
    signature = ast.arguments([], list(map(ast.arg, parameters)), None, [], [], None, defaults)
    return ast.FunctionDef(name, signature, body, [])


class TreeTranslator:
    """A node of type `x` is written by the method `_x`. One that has none is unknown."""

    def __init__(self, language: str, grammar: object) -> None:
        self._language, self._grammar = language, Language(grammar)

    def parse(self, file: SourceFile) -> list[Any]:
        root = fault = Parser(self._grammar).parse(file.text.encode(errors="replace")).root_node
        if not root.has_error:
            return self.inside(root)
        while inner := next((each for each in fault.children if each.has_error), None):
            fault = inner
        at = Location(file.path, fault.start_point[0] + 1)
        raise InputError.at(at, f"this is not valid {self._language}")

    def translated(self, node: Node | None) -> Any:
        if node is None:
            return None
        made = getattr(self, f"_{node.type}", self.unknown)(node)
        for each in made if isinstance(made, list) else [made]:
            each.lineno = getattr(each, "lineno", node.start_point[0] + 1)
        return made

    def unknown(self, node: Node) -> Any:
        return ast.Constant(UNKNOWN)

    def part(self, node: Node, name: str) -> Any:
        return self.translated(node.child_by_field_name(name))

    def inside(self, node: Node | None) -> list[Any]:
        return self.block(*children(node))

    def block(self, *nodes: Node | None) -> list[Any]:
        made = map(self.translated, filter(None, nodes))
        return [one for each in made for one in (each if isinstance(each, list) else [each])]

    def _true(self, node: Node) -> ast.Constant:
        return ast.Constant(source(node).lower() == "true")

    _false = _boolean = _true

    def _null(self, node: Node) -> ast.Constant:
        return ast.Constant(None)

    _nil = _null

    def _integer(self, node: Node) -> ast.Constant:
        digits = source(node).replace("_", "")
        if not re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?", digits):
            return ast.Constant(UNKNOWN)
        return ast.Constant(float(digits) if "." in digits else int(digits))

    _float = _integer

    def _string_content(self, node: Node) -> ast.Constant:
        return ast.Constant(source(node))

    def _escape_sequence(self, node: Node) -> ast.Constant:
        return ast.Constant(_ESCAPES.get(source(node)[1:], source(node)[1:]))

    def _string(self, node: Node) -> ast.JoinedStr:
        return ast.JoinedStr(self.inside(node), end_lineno=node.end_point[0] + 1)
